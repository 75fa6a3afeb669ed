// What each tile has to trace, and with which kernel.
//
// Kernels run in the order of their stages, from the fastest to the one that can trace anything. A
// kernel that fails at any texel hands the whole tile on to the next.

import package::effects::metaballs::surface::surface;
import package::view::composite::tiles::tile_index;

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

fn tile_of(texel: vec2u) -> u32 {
    return tile_index(texel, surface.size.x);
}

// The distances along a ray from the eye that a span of ranges comes to.
fn span_along(span: vec2f, direction: vec3f) -> vec2f {
    return span / max(dot(surface.near_plane.xyz, direction), 1e-12);
}
