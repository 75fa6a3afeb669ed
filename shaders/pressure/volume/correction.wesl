// What the coarser level's solution adds to each cell: that of its parent.

import super::level::{block_counts, is_cell};
import super::parents::{NO_PARENT, parent_code, parent_step};
import super::stencil::index_in;

var<storage, read> parents: array<u32>;
var<storage, read> coarse_pressure: array<f32>;

fn correction(block: vec3i, code: u32) -> f32 {
    let parent = block + parent_step(code);
    return select(coarse_pressure[index_in(block_counts(), parent)], 0.0, code == NO_PARENT);
}

// Returns it for one row of a block, from that row's first cell.
fn row_correction(first: vec3i) -> vec2f {
    if !is_cell(first) {
        return vec2f(0.0);
    }
    let block = first / 2;
    let codes = parents[index_in(block_counts(), block)];
    if codes == 0u {
        return vec2f(coarse_pressure[index_in(block_counts(), block)]);
    }
    let child = u32(dot(first & vec3i(1), vec3i(1, 2, 4)));
    return vec2f(
        correction(block, parent_code(codes, child)),
        correction(block, parent_code(codes, child + 1u)),
    );
}
