// Each thread casts one texel's ray by itself. This traces the user's shape, and whatever tiles of
// balls the faster kernels have handed on.

import package::gpu::workgroups::PIXEL_TILE;
import super::screen::work::{
    MAX_RAY_WORKGROUPS, RAY_STAGE, span_along, texel_of, tile_count, tile_work,
};
import super::store_hit::{jittered_share, store_hit, store_miss};
import super::surface::{camera_ray, surface};
@if(!custom_shape) import super::march::{first_hit, look_at, renew_visits};
@if(custom_shape) import super::custom::{first_hit, look_at, renew_visits};

fn trace_texel(texel: vec2u, span: vec2f) {
    let ray = camera_ray(texel);
    let hit = first_hit(ray, span_along(span, ray.direction).y, jittered_share(texel));
    if hit.found {
        store_hit(texel, ray, hit.along, look_at(ray, hit));
    } else {
        store_miss(texel);
    }
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) within: vec3u) {
    for (var tile = group.x; tile < tile_count(); tile += MAX_RAY_WORKGROUPS) {
        let texel = texel_of(tile, within.xy);
        if tile_work[tile].primary_stage >= RAY_STAGE && all(texel < surface.size) {
            renew_visits();
            trace_texel(texel, tile_work[tile].span);
        }
    }
}
