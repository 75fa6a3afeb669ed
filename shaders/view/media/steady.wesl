// The temporal filter. A thread averages one ray with its neighbours, and with what the frames
// before saw at the same place in the world.
//
// Blue noise makes nine neighbours span what noise can explain. The past is held within that span,
// so whatever really changes shows at once, and leaves no trail.

import package::gpu::workgroups::PIXEL_TILE;
import package::view::view::view;
import super::between_rays::{between_rays, estimate_from};
import super::rays::ray_through;

struct SteadyParams {
    // From this frame's local space.
    last_clip_from_local: mat4x4f,
    // How far the camera has come since.
    moved: vec3f,
    // The weight of this frame.
    share: f32,
    downscale: f32,
}

// A neighbour that ended this share of the distance away counts half. Tuned.
const NEIGHBOR_MISMATCH: f32 = 0.1;
// Between these mismatches, the past turns out to be that of another surface. Tuned.
const TRUSTED_MISMATCH: f32 = 0.15;
const FOREIGN_MISMATCH: f32 = 0.4;
// The past may lie this share of the neighbours' span outside it, and this share of their
// value. Both are tuned.
const SPAN_MARGIN: f32 = 0.25;
const VALUE_MARGIN: f32 = 0.02;

var<uniform> params: SteadyParams;
// This frame's rays. Those of `between_rays.wesl` are the past.
var fresh_near: texture_2d<f32>;
var fresh_far: texture_2d<f32>;
var fresh_ends: texture_2d<f32>;
var near_out: texture_storage_2d<rgba16float, write>;
var far_out: texture_storage_2d<rgba16float, write>;

struct Neighborhood {
    sum: vec4f,
    weight: f32,
    least: vec4f,
    most: vec4f,
}

fn joined(known: Neighborhood, color: vec4f, closeness: f32, mismatch: f32) -> Neighborhood {
    let doubt = mismatch / NEIGHBOR_MISMATCH;
    let weight = closeness / (1.0 + doubt * doubt * doubt * doubt);
    let sum = known.sum + weight * color;
    return Neighborhood(sum, known.weight + weight, min(known.least, color), max(known.most, color));
}

fn steadied(fresh: Neighborhood, past: vec4f, mismatch: f32, is_known: bool) -> vec4f {
    let margin = SPAN_MARGIN * (fresh.most - fresh.least) + VALUE_MARGIN * fresh.most;
    let held = clamp(past, fresh.least - margin, fresh.most + margin);
    // Which surface it was matters only as far as that shows.
    let doubt = min(mismatch, 1.0) * (1.0 - min(past.a, fresh.least.a));
    let trust = f32(is_known) * (1.0 - smoothstep(TRUSTED_MISMATCH, FOREIGN_MISMATCH, doubt));
    return mix(fresh.sum / fresh.weight, held, trust * (1.0 - params.share));
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let rays = textureDimensions(fresh_ends);
    if any(thread.xy >= rays) {
        return;
    }
    let ends = textureLoad(fresh_ends, thread.xy, 0);
    var near = Neighborhood(vec4f(0.0), 0.0, vec4f(1e30), vec4f(0.0));
    var far = near;
    for (var index = 0; index < 9; index++) {
        let offset = vec2i(index % 3, index / 3) - 1;
        let other = clamp(vec2i(thread.xy) + offset, vec2i(0), vec2i(rays) - 1);
        let its_near = textureLoad(fresh_near, other, 0);
        let its_far = textureLoad(fresh_far, other, 0);
        let its = estimate_from(its_near, its_far, textureLoad(fresh_ends, other, 0), ends.xy);
        let closeness = f32((2 - abs(offset.x)) * (2 - abs(offset.y)));
        near = joined(near, its.colors[0], closeness, its.mismatch.x);
        far = joined(far, its.colors[1], closeness, its.mismatch.y);
    }
    let ray = ray_through(thread.xy, vec2f(params.downscale));
    let clip = params.last_clip_from_local * vec4f(ray.origin + ends.z * ray.direction, 1.0);
    let before = (0.5 + vec2f(0.5, -0.5) * clip.xy / max(clip.w, 1e-20)) * view.size / params.downscale;
    let is_known = clip.w > 0.0 && all((before >= vec2f(0.0)) & (before <= vec2f(rays)));
    let distances = max(ends.xy + dot(params.moved, ray.direction), vec2f(0.0));
    let past = between_rays(select(vec2f(0.0), before - 0.5, is_known), distances);
    textureStore(near_out, thread.xy, steadied(near, past.colors[0], past.mismatch.x, is_known));
    textureStore(far_out, thread.xy, steadied(far, past.colors[1], past.mismatch.y, is_known));
}
