// Each thread casts one texel's secondary rays at the exact surface: the user's shape, or balls
// that the baked field does not tell of.

import package::effects::metaballs::screen::work::{
    MAX_RAY_WORKGROUPS, RAY_STAGE, texel_of, tile_count, tile_work,
};
import package::effects::metaballs::surface::{ENDLESS, Ray, normal_of, point_on, surface};
import package::gpu::workgroups::PIXEL_TILE;
import super::cast::{WayOut, cast_rays};
@if(!custom_shape) import package::effects::metaballs::march::{
    depth_of_bulk, feature_size, first_hit, look_at, renew_visits, stride_inside,
};
@if(custom_shape) import package::effects::metaballs::custom::{
    depth_of_bulk, feature_size, first_hit, look_at, renew_visits, stride_inside,
};

// The most strides in which a ray looks for its way out.
const MAX_STRIDES: i32 = 256;
// The first of them, in feature sizes, and the most that jitter takes off it. Tuned.
const FIRST_STRIDE: f32 = 0.5;
const FIRST_STRIDE_JITTER: f32 = 0.25;
// The ray back to the exit is this many times as long as the last stride, to cover rounding.
const BRACKET_MARGIN: f32 = 1.01;

// Rays start this many feature sizes above the surface. Those that ran out of safe steps have found
// it less exactly, so the lift falls as the step budget rises to FINE_STEP_BUDGET. Tuned.
const COARSE_LIFT: f32 = 0.02;
const FINE_LIFT: f32 = 0.003;
const FINE_STEP_BUDGET: f32 = 64.0;

// The distances to the last point that was found inside, and to the first outside.
fn bracket_exit(ray: Ray, first_stride: f32) -> vec2f {
    var bracket = vec2f(0.0, max(first_stride, depth_of_bulk(ray, first_stride)));
    for (var count = 0; count < MAX_STRIDES; count++) {
        let stride = stride_inside(point_on(ray, bracket.y));
        if stride > 0.0 {
            bracket = bracket.y + vec2f(0.0, stride);
        } else if count == 0 && bracket.y > first_stride {
            // The ray only ran alongside the bulk.
            bracket.y = first_stride;
        } else {
            break;
        }
    }
    return bracket;
}

fn way_out(inward: Ray, size: f32, jitter: f32) -> WayOut {
    let bracket = bracket_exit(inward, size * (FIRST_STRIDE - FIRST_STRIDE_JITTER * jitter));
    // Only a ray from outside can find the surface exactly.
    let back = Ray(point_on(inward, bracket.y), -inward.direction);
    let hit = first_hit(back, BRACKET_MARGIN * (bracket.y - bracket.x), 1.0);
    if !hit.found {
        return WayOut(bracket.x, inward.direction);
    }
    return WayOut(max(bracket.y - hit.along, 0.0), normal_of(look_at(back, hit), back));
}

// Only the baked field is fast enough for that.
fn further_ways(ray: Ray) -> vec2f {
    return vec2f(0.0);
}

fn is_blocked(ray: Ray) -> bool {
    return first_hit(ray, ENDLESS, 1.0).found;
}

fn is_inside(position: vec3f) -> bool {
    return stride_inside(position) > 0.0;
}

fn size_near(position: vec3f) -> f32 {
    return feature_size(position);
}

fn lift() -> f32 {
    let safe_steps = select(surface.step_budget, 0u, surface.is_baked != 0u);
    return mix(COARSE_LIFT, FINE_LIFT, saturate(f32(safe_steps) / FINE_STEP_BUDGET));
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) within: vec3u) {
    for (var tile = group.x; tile < tile_count(); tile += MAX_RAY_WORKGROUPS) {
        let texel = texel_of(tile, within.xy);
        if tile_work[tile].secondary_stage >= RAY_STAGE && all(texel < surface.size) {
            renew_visits();
            cast_rays(texel);
        }
    }
}
