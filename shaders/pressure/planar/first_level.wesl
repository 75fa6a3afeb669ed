// Builds level 1 from the stencils, with a thread for each of its cells; `coarse.wesl` explains
// slots and couplings. Each conductance is half the sum of those it stands for, since coarse cells
// are twice as far apart.

import super::level::{TILE_BLOCKS, coarse_index, coarse_size, level, pack_pair, wrap};
import super::stencil::{OUTLET, in_second_slot, is_within, step_toward, unpack_stencils};

var<storage, read> stencils: array<u32>;
var<storage, read_write> couplings_out: array<vec4u>;
var<storage, read_write> diagonals_out: array<vec2f>;
// How many cells of the grid each slot stands for, then its conductance to the open edges.
var<storage, read_write> pieces_out: array<vec4f>;

fn stencil_at(cell: vec2i) -> u32 {
    return unpack_stencils(stencils[cell.x / 4 + cell.y * level.quads_per_row])[cell.x % 4];
}

// Returns 1 for the slot of level 1 that a cell of the grid belongs to, and 0 for the other.
fn slot_of(cell: vec2i) -> vec2f {
    let is_second = in_second_slot(vec4u(stencil_at(cell)), vec4i(cell.x), cell.y).x;
    return select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), is_second);
}

@compute @workgroup_size(TILE_BLOCKS, TILE_BLOCKS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let coarse = vec2i(thread.xy);
    if !is_within(coarse, coarse_size()) {
        return;
    }
    var piece = vec4f(0.0);
    var diagonal = vec2f(0.0);
    var east = vec4f(0.0);
    var north = vec4f(0.0);
    @unroll for (var child = 0; child < 4; child++) {
        let cell = 2 * coarse + vec2i(child % 2, child / 2);
        let stencil = stencil_at(cell);
        let slot = slot_of(cell);
        piece += vec4f(slot * f32(stencil != 0u), slot * f32(stencil / OUTLET));
        @unroll for (var side = 0u; side < 4u; side++) {
            let next = wrap(cell + step_toward(side));
            if (stencil & (1u << side)) != 0u && any(next / 2 != coarse) {
                let coupling = 0.5 * slot.xyxy * slot_of(next).xxyy;
                diagonal += 0.5 * slot;
                east += coupling * f32(side == 1u);
                north += coupling * f32(side == 3u);
            }
        }
    }
    let index = coarse_index(coarse);
    couplings_out[index] = vec4u(
        pack_pair(east.xy),
        pack_pair(east.zw),
        pack_pair(north.xy),
        pack_pair(north.zw),
    );
    diagonals_out[index] = diagonal + piece.zw;
    pieces_out[index] = piece;
}
