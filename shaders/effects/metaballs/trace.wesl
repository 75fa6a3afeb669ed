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

var<workgroup> has_work: atomic<u32>;

// Whether any of the workgroup's tiles is due. Usually none is, and each lane looks at another, so
// that one wait for memory tells. Every lane must call it.
fn is_any_due(first_tile: u32, lane: u32) -> bool {
    const STRIDE = PIXEL_TILE * PIXEL_TILE * MAX_RAY_WORKGROUPS;
    atomicStore(&has_work, 0u);
    workgroupBarrier();
    for (var tile = first_tile + lane * MAX_RAY_WORKGROUPS; tile < tile_count(); tile += STRIDE) {
        atomicOr(&has_work, u32(tile_work[tile].primary_stage >= RAY_STAGE));
    }
    workgroupBarrier();
    return atomicLoad(&has_work) != 0u;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) within: vec3u) {
    if !is_any_due(group.x, within.x + PIXEL_TILE * within.y) {
        return;
    }
    for (var tile = group.x; tile < tile_count(); tile += MAX_RAY_WORKGROUPS) {
        let texel = texel_of(tile, within.xy);
        if tile_work[tile].primary_stage >= RAY_STAGE && all(texel < surface.size) {
            renew_visits();
            trace_texel(texel, tile_work[tile].span);
        }
    }
}
