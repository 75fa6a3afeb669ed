// Which parts of a traced picture need work, so that the cost follows what is on the screen.
//
// A block is a square of texels. They are only written while something may be in it, and once more
// to empty it. The draw covers each block that shows anything with a quad.

const BLOCK_TEXELS: u32 = 32u;
// The side of a workgroup in a kernel that does little for each texel. Most are only launched to
// find their block idle, and larger ones are fewer.
const WIDE_TILE: u32 = 16u;

// The bits of a block's state. Something may be in it:
const LIVE_BLOCK: u32 = 1u;
// Its texels are written in this frame.
const REDRAWN_BLOCK: u32 = 2u;
// Its texels are empty, with a far plane at depth 1. The next bit is for one at depth 0.
const EMPTY_BLOCK: u32 = 4u;

var<storage, read> block_states: array<u32>;

fn blocks_across(width: u32) -> u32 {
    return (width + BLOCK_TEXELS - 1u) / BLOCK_TEXELS;
}

// The state of a texel's block, in a picture that is `width` texels wide.
fn block_state(texel: vec2u, width: u32) -> u32 {
    return block_states[texel.x / BLOCK_TEXELS + texel.y / BLOCK_TEXELS * blocks_across(width)];
}
