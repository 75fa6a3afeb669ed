// Each thread casts one texel's ray by itself. This traces the user's shape, and whatever tiles of
// balls the faster kernels have handed on.

import package::gpu::workgroups::PIXEL_TILE;
import super::screen::work::{RAY_STAGE, span_along, tile_of, tile_work};
import super::store_hit::{jittered_share, store_hit, store_miss};
import super::surface::{camera_ray, surface};
@if(!custom_shape) import super::march::{first_hit, look_at};
@if(custom_shape) import super::custom::{first_hit, look_at};

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let texel = thread.xy;
    let work = tile_work[tile_of(texel)];
    if work.primary_stage < RAY_STAGE || any(texel >= surface.size) {
        return;
    }
    let ray = camera_ray(texel);
    let hit = first_hit(ray, span_along(work.span, ray.direction).y, jittered_share(texel));
    if hit.found {
        store_hit(texel, ray, hit.along, look_at(ray, hit));
    } else {
        store_miss(texel);
    }
}
