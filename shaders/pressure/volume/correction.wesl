// What the coarser level's solution adds to each cell: that of its parent. A block's cells share
// one word of codes, so a kernel that takes several of them has a form that loads it once.

import entry::coarse_pressure_at;
import super::level::{block_counts, is_cell};
import super::parents::{NO_PARENT, parent_code, parent_step, parents};
import super::stencil::index_in;

fn correction(block: vec3i, code: u32) -> f32 {
    let parent = block + parent_step(code);
    return select(coarse_pressure_at(parent), 0.0, code == NO_PARENT);
}

fn code_of(codes: u32, cell: vec3i) -> u32 {
    return parent_code(codes, u32(dot(cell & vec3i(1), vec3i(1, 2, 4))));
}

fn cell_correction(cell: vec3i) -> f32 {
    if !is_cell(cell) {
        return 0.0;
    }
    let block = cell >> vec3u(1u);
    return correction(block, code_of(parents[index_in(block_counts(), block)], cell));
}

// Returns it for one row of a block, from that row's first cell.
fn row_correction(first: vec3i) -> vec2f {
    if !is_cell(first) {
        return vec2f(0.0);
    }
    let block = first / 2;
    let codes = parents[index_in(block_counts(), block)];
    if codes == 0u {
        return vec2f(coarse_pressure_at(block));
    }
    let second = first + vec3i(1, 0, 0);
    let both = vec2u(code_of(codes, first), code_of(codes, second));
    return vec2f(correction(block, both.x), correction(block, both.y));
}

// Returns it for all of a block's cells, in the order of their numbers.
fn block_correction(block: vec3i) -> mat2x4f {
    let nearest = clamp(block, vec3i(0), block_counts() - 1);
    let own = vec4f(coarse_pressure_at(nearest));
    var cells = mat2x4f(own, own);
    let codes = parents[index_in(block_counts(), nearest)];
    for (var child = 0u; child < 8u && codes != 0u; child++) {
        let its = vec4f(correction(nearest, parent_code(codes, child)));
        cells[0] = select(cells[0], its, vec4u(child) == vec4u(0u, 1u, 2u, 3u));
        cells[1] = select(cells[1], its, vec4u(child) == vec4u(4u, 5u, 6u, 7u));
    }
    return cells;
}
