// What each tile has to trace, and with which kernel.
//
// Kernels run in the order of their stages, from the fastest to the one that can trace anything. A
// kernel that fails at any texel hands the whole tile on to the next.

import package::effects::metaballs::surface::surface;
import package::gpu::workgroups::PIXEL_TILE;
import package::view::composite::blocks::blocks_across;

// A tile is a square of PIXEL_TILE texels, and a block's side has this many.
const BLOCK_TILES: u32 = 4u;
// The last stage's tiles are usually none, so it has no more workgroups than this to launch, and
// each goes through several tiles.
const MAX_RAY_WORKGROUPS: u32 = 4096u;

// The baked field; the exact one, for a tile's rays together; and for each ray by itself.
const BAKED_STAGE: u32 = 1u;
const BEAM_STAGE: u32 = 2u;
const RAY_STAGE: u32 = 3u;

struct TileWork {
    // The ranges between which a surface may be seen. In a tile that is being emptied, both are 0.
    span: vec2f,
    // The last stage that must run for the rays from the eye, and for the secondary ones; or 0.
    primary_stage: u32,
    secondary_stage: u32,
}

var<storage, read_write> tile_work: array<TileWork>;

fn tile_count() -> u32 {
    let blocks = blocks_across(surface.size.x) * blocks_across(surface.size.y);
    return BLOCK_TILES * BLOCK_TILES * blocks;
}

// The texel at a place `within` a tile.
fn texel_of(tile: u32, within: vec2u) -> vec2u {
    let across = BLOCK_TILES * blocks_across(surface.size.x);
    return PIXEL_TILE * vec2u(tile % across, tile / across) + within;
}

fn tile_of(texel: vec2u) -> u32 {
    let tile = texel / PIXEL_TILE;
    return tile.x + tile.y * BLOCK_TILES * blocks_across(surface.size.x);
}

// The distances along a ray from the eye that a span of ranges comes to.
fn span_along(span: vec2f, direction: vec3f) -> vec2f {
    return span / max(dot(surface.near_plane.xyz, direction), 1e-12);
}
