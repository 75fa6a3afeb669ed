// Which coarse cell each fine one belongs to.
//
// A coarse cell that joined the two sides of a thin wall would let pressure through it, and the
// solver would all but stall in a house. So it stands only for the largest well-connected piece of
// its block: its members. Each other cell lodges with the member that it is best connected to,
// which is mostly in the next block, on its own side of the wall.
//
// A block has a word, with four bits for each of its cells. They are zero for a member, and
// otherwise LODGER plus the side on which that coarse cell is. Side 6 is the block's own.

import package::support::cube::side_step;

const LODGER: u32 = 8u;
const OWN_BLOCK: u32 = 6u;
// For a cell that is connected to no member. Only smoothing reaches it.
const NO_PARENT: u32 = 15u;

var<storage, read> parents: array<u32>;

fn parent_code(word: u32, child: u32) -> u32 {
    return (word >> (4u * child)) & 15u;
}

// Returns the step from a cell's block to its parent.
fn parent_step(code: u32) -> vec3i {
    return side_step(select(code - LODGER, OWN_BLOCK, code == 0u));
}
