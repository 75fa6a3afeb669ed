// Which parts of a traced picture need work, so that the cost follows what is on the screen.
//
// A tile is a square of PIXEL_TILE texels. Its pictures are only written while something may be in
// it, and once more to empty it. A block is a square of tiles, which the draw covers with a quad.

import package::gpu::workgroups::PIXEL_TILE;

// A block's side, in tiles and in texels.
const BLOCK_TILES: u32 = 4u;
const BLOCK_TEXELS: u32 = 32u;
// The side of a workgroup in a kernel that does little for each texel. Most are only launched to
// find their tiles idle, and larger ones are fewer.
const WIDE_TILE: u32 = 16u;

// The bits of a tile's state. Something may be in it:
const LIVE_TILE: u32 = 1u;
// Its texels are written in this frame.
const REDRAWN_TILE: u32 = 2u;
// Its texels are empty, with a far plane at depth 1. The next bit is for one at depth 0.
const EMPTY_TILE: u32 = 4u;

var<storage, read_write> tile_states: array<u32>;

// The index of a texel's tile, in a picture that is `width` texels wide and padded to whole blocks.
fn tile_index(texel: vec2u, width: u32) -> u32 {
    let tile = texel / PIXEL_TILE;
    return tile.x + tile.y * BLOCK_TILES * ((width + BLOCK_TEXELS - 1u) / BLOCK_TEXELS);
}
