// The temporal filter. A thread averages one ray with its neighbours, and with what the frames
// before saw of the same billow.
//
// Blue noise makes nine neighbours span what noise can explain. The past is held within that span,
// so whatever really changes shows at once, and leaves no trail.

import package::gpu::workgroups::PIXEL_TILE;
import package::view::lighting::{lamp_table, lighting};
import package::view::view::view;
import super::between_rays::{between_rays, estimate_from};
import super::blankets::blanket_motion;
@if(clouds) import super::clouds::{cloud_count, cloud_motion};
@if(!clouds) import super::no_clouds::{cloud_count, cloud_motion};
import super::lamp_span::lit_span;
import super::mixture::Ray;
import super::rays::ray_through;

struct SteadyParams {
    // From this frame's local space.
    last_clip_from_local: mat4x4f,
    // A bit for each lamp that has moved or turned since.
    moving_lamps: vec4u,
    // How far the camera has come since.
    moved: vec3f,
    // The weight of this frame.
    share: f32,
    downscale: f32,
    blanket_count: u32,
    // The longest way that a lamp without a cone has gone.
    lamp_way: f32,
}

// A neighbour that ended this share of the distance away counts half. Tuned.
const NEIGHBOR_MISMATCH: f32 = 0.1;
// Between these mismatches, the past turns out to be that of another surface. Tuned.
const TRUSTED_MISMATCH: f32 = 0.15;
const FOREIGN_MISMATCH: f32 = 0.4;
// The past may lie this share of the neighbours' span outside it, and this share of their
// value. All are tuned.
const SPAN_MARGIN: f32 = 0.25;
const VALUE_MARGIN: f32 = 0.015;
const LONELY_MARGIN: f32 = 0.6;
// That of the ray itself, among the nine.
const OWN_WEIGHT: f32 = 4.0;
// By chance, all nine may miss a thin shaft of light. So the margin also gets this share of how far
// the ray's own sample has lately strayed from their mean. That memory fades by the other factor in
// a frame. Both are tuned.
const STRAY_MARGIN: f32 = 0.6;
const STRAY_KEPT: f32 = 0.95;
// Within that, a frame counts as differing from the past by at most this share, so that one stray
// sample does not show. Tuned.
const OUTLIER_SHARE: f32 = 0.2;
// Each move of the past blurs it. So from the first to the second of these rays a frame, the weight
// of the present rises to the third. All are tuned.
const LEAST_MOTION: f32 = 0.1;
const FULL_MOTION: f32 = 0.8;
const MOVING_SHARE: f32 = 0.3;
// The past then also stays within this share of the present. A carried lamp's beam would otherwise
// lag as far as the span lets it, and show how rough that is.
const MOVING_MARGIN: f32 = 0.12;
// Motion fades by this factor in a frame, so that the past catches up once it is over.
const MOTION_KEPT: f32 = 0.8;
// A ray starts to count as moving, and fully does, where a lamp changes these shares of its light.
// The edge of a cone or a shadow is taken to change the other share of the lamp's own. Tuned.
const MOVING_LIGHT: vec2f = vec2f(0.02, 0.06);
const EDGE_CHANGE: f32 = 0.2;
// About what a white medium sends to the eye of the light that arrives.
const SCATTERED_SHARE: f32 = 0.4;

var<uniform> params: SteadyParams;
// This frame's rays. Those of `between_rays.wesl` are the past.
var fresh_near: texture_2d<f32>;
var fresh_far: texture_2d<f32>;
var fresh_ends: texture_2d<f32>;
// What each ray remembers: how far its sample has strayed, as a share of its light; and its motion.
var memories: texture_2d<f32>;
var memories_out: texture_storage_2d<rgba16float, write>;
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
    let total = known.weight + weight;
    return Neighborhood(sum, total, min(known.least, color), max(known.most, color));
}

fn stray_of(fresh: Neighborhood, own: vec4f) -> f32 {
    let mean = fresh.sum.rgb / fresh.weight;
    return distance(own.rgb, mean) / max(length(mean), 1e-9);
}

// Returns the least and the most that the past may be.
fn bounds_of(fresh: Neighborhood, slack: f32) -> mat2x4f {
    // A ray that alone sees through a gap has no neighbours to tell what its noise is.
    let loneliness = saturate(2.0 - fresh.weight / OWN_WEIGHT);
    let share_of_value = VALUE_MARGIN + slack + LONELY_MARGIN * loneliness;
    let value = vec4f(vec3f(length(fresh.most.rgb)), fresh.most.a);
    let margin = SPAN_MARGIN * (fresh.most - fresh.least) + share_of_value * value;
    return mat2x4f(fresh.least - margin, fresh.most + margin);
}

// `rates` are the present's weight, and from 0 to 1 how much the picture moves.
fn steadied(fresh: Neighborhood, past: vec4f, mismatch: f32, slack: f32, rates: vec2f) -> vec4f {
    let share = rates.x;
    let motion = rates.y;
    let now = fresh.sum / fresh.weight;
    let bounds = bounds_of(fresh, slack);
    let leash = MOVING_MARGIN / max(motion, 1e-3) * (now + 1e-3);
    let held = clamp(past, max(bounds[0], now - leash), min(bounds[1], now + leash));
    // Which surface it was matters only as far as that shows.
    let doubt = min(mismatch, 1.0) * (1.0 - min(past.a, fresh.least.a));
    let trust = 1.0 - smoothstep(TRUSTED_MISMATCH, FOREIGN_MISMATCH, doubt);
    let larger = max(now.rgb, held.rgb);
    let brightest = max(larger.r, max(larger.g, larger.b));
    // Where motion has raised the share, the change is more likely real.
    let most = OUTLIER_SHARE * share / params.share * vec4f(vec3f(brightest), 0.5);
    return mix(now, held + share * clamp(now - held, -most, most), trust * f32(share < 1.0));
}

// Returns where what is at a position was in the last frame.
fn came_from(position: vec3f) -> vec3f {
    var sum = vec4f(0.0);
    for (var index = 0u; index < params.blanket_count; index++) {
        sum += blanket_motion(index, position);
    }
    for (var index = 0u; index < cloud_count(); index++) {
        sum += cloud_motion(index, position);
    }
    return position - sum.xyz / max(sum.w, 1e-20);
}

// Returns from 0 to 1 how much the lamps' light moves on a ray, which has `seen` this. A cone or a
// shadow has edges that move wherever it reaches, while a bare lamp changes little far from itself.
// Neither matters where other light drowns it.
fn motion_of_light(ray: Ray, end: f32, seen: vec4f) -> f32 {
    let all_light = length(seen.rgb) / max(seen.a, 1e-6);
    var most = 0.0;
    for (var index = 0u; index < lighting.lamp_count; index++) {
        let lamp = lamp_table.lamps[index];
        if ((params.moving_lamps[index / 32u] >> (index % 32u)) & 1u) == 0u {
            continue;
        }
        let lit = lit_span(lamp, ray, vec2f(0.0, end));
        if lit.x < lit.y {
            let closest = clamp(dot(lamp.position - ray.origin, ray.direction), lit.x, lit.y);
            let away = max(distance(ray.origin + closest * ray.direction, lamp.position), 1e-9);
            let own_light = SCATTERED_SHARE * length(lamp.color) / (away * away);
            let share = min(own_light / max(all_light, 1e-9), 1.0);
            let has_shadow = lamp.shadow_span.x < lamp.shadow_span.y;
            let has_edges = has_shadow || any(lamp.cone_axis != vec3f(0.0));
            most = max(most, share * select(params.lamp_way / away, EDGE_CHANGE, has_edges));
        }
    }
    return smoothstep(MOVING_LIGHT.x, MOVING_LIGHT.y, most);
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
    let ray = ray_through((vec2f(thread.xy) + 0.5) * params.downscale, params.downscale);
    let seen = came_from(ray.origin + ends.z * ray.direction);
    let clip = params.last_clip_from_local * vec4f(seen, 1.0);
    let on_screen = 0.5 + vec2f(0.5, -0.5) * clip.xy / max(clip.w, 1e-20);
    let before = on_screen * view.size / params.downscale;
    let is_known = clip.w > 0.0 && all((before >= vec2f(0.0)) & (before <= vec2f(rays)));
    let distances = max(ends.xy + dot(params.moved, ray.direction), vec2f(0.0));
    let past = between_rays(select(vec2f(0.0), before - 0.5, is_known), distances);
    var motion = smoothstep(LEAST_MOTION, FULL_MOTION, distance(before, vec2f(thread.xy) + 0.5));
    if any(params.moving_lamps != vec4u(0u)) {
        motion = max(motion, motion_of_light(ray, ends.y, far.sum / far.weight));
    }
    let last_ray = min(vec2u(select(vec2f(0.0), before, is_known)), rays - 1u);
    let memory = textureLoad(memories, last_ray, 0);
    motion = max(motion, MOTION_KEPT * memory.y);
    let stray = stray_of(far, textureLoad(fresh_far, thread.xy, 0));
    let lately = max(STRAY_KEPT * memory.x * (1.0 - motion), stray);
    textureStore(memories_out, thread.xy, vec4f(lately, motion, 0.0, 0.0));
    let slack = STRAY_MARGIN * lately;
    let share = select(1.0, max(params.share, MOVING_SHARE * motion), is_known);
    let steady_near = steadied(near, past.colors[0], past.mismatch.x, slack, vec2f(share, motion));
    let steady_far = steadied(far, past.colors[1], past.mismatch.y, slack, vec2f(share, motion));
    textureStore(near_out, thread.xy, steady_near);
    textureStore(far_out, thread.xy, steady_far);
}
