// Visits, out of a long list of shapes, only those near a workgroup's tile. It goes in rounds. In
// each, every lane (a thread of the workgroup) tests one shape against the whole tile, and then all
// lanes visit those that passed, in the list's order.
//
// The kernel supplies `clearance(index, position)`, a lower bound on the distance to where a shape
// has any effect, and `visit(index, corner)`, which gets the thread's low corner in cells.

import super::grid::{TILE, grid, model_position};
import entry::{clearance, visit};

// The threads of a workgroup, and so the shapes of a round.
const LANES: u32 = TILE * TILE;
// The words that hold a bit for each shape of a round.
const ROUND_WORDS: u32 = LANES / 32u;
// From a unit square's centre to its corner: sqrt(2) / 2, rounded up.
const HALF_DIAGONAL: f32 = 0.71;

var<workgroup> passed: array<atomic<u32>, ROUND_WORDS>;

// Calls `visit` for each of `count` shapes that may reach the tile. `own` is the thread's global
// position, and a thread is `1 / scale` cells wide. Every thread must call it, for its barriers.
fn visit_near_shapes(count: u32, scale: f32, own: vec2u, lane: u32) {
    let tile_center = model_position((vec2f(own / TILE) + 0.5) * f32(TILE) / scale);
    let tile_radius = HALF_DIAGONAL * f32(TILE) / scale * grid.cell_size;
    for (var first = 0u; first < count; first += LANES) {
        if lane < ROUND_WORDS {
            atomicStore(&passed[lane], 0u);
        }
        workgroupBarrier();
        if first + lane < count && clearance(first + lane, tile_center) <= tile_radius {
            atomicOr(&passed[lane / 32u], 1u << (lane % 32u));
        }
        workgroupBarrier();
        for (var word = 0u; 32u * word < min(count - first, LANES); word++) {
            for (var bits = atomicLoad(&passed[word]); bits != 0u; bits &= bits - 1u) {
                visit(first + 32u * word + firstTrailingBit(bits), vec2f(own) / scale);
            }
        }
        workgroupBarrier();
    }
}
