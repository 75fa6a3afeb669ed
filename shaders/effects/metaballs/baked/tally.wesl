// How a bake is going.

import super::bricks::{BakeParams, BakedCell};

struct BakeTally {
    // Whether the bake that is being run was demanded. If not, its kernels do nothing.
    is_baking: u32,
    // Whether the balls are of too many sizes, or need too many bricks. Rays then use none, since
    // which cells found room would differ from frame to frame.
    has_failed: u32,
    // Cells that the surface may cross.
    candidates: atomic<u32>,
    bricks: atomic<u32>,
}

var<uniform> params: BakeParams;
var<storage, read_write> bake: BakeTally;
var<storage, read_write> baked_cells: array<BakedCell>;
// Each one's cell.
var<storage, read_write> candidates: array<vec4i>;
