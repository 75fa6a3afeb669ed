// Adds up each pocket's tally at its root; see `pocket.wesl`. There is a thread for each cell, and
// those that hold a tile's tally add it. They also link straight to the root, which is then at most
// two labels from any cell.

import super::grid::{TILE, grid, in_grid, index_of};
import super::pocket::{HAS_OUTLET, label_of};
import package::spatial::union_find::root_of;
@publish import super::pocket_labels::{lower_parent, parent_of};

var<storage, read_write> tallies: array<array<atomic<u32>, 2>>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec2i(thread.xy);
    let index = index_of(min(cell, grid.size));
    let count = atomicLoad(&tallies[index][1]);
    if !in_grid(cell) || count == 0u {
        return;
    }
    let root = root_of(label_of(cell));
    if root != label_of(cell) {
        lower_parent(label_of(cell), root);
        atomicAdd(&tallies[reverseBits(root)][0], atomicLoad(&tallies[index][0]));
        atomicAdd(&tallies[reverseBits(root)][1], count & ~HAS_OUTLET);
        if count >= HAS_OUTLET {
            atomicOr(&tallies[reverseBits(root)][1], HAS_OUTLET);
        }
    }
}
