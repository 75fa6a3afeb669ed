// Writes a cloud's coarse pages, with a workgroup for each brick.
//
// Near anything, a texel of the light page has the optical depths toward the sun and the sky, and
// the luminance and the warmth of the fire's light. Elsewhere its first channel is below zero:
// minus the voxels that a ray may skip from there.
//
// The flow page has the velocity; and 1 more than the stride, by which a step's length is
// multiplied. In and beside a wall, that is less than 1.

import package::gpu::voxels::store_voxel;
import package::support::cube::{axis_step, cube_corner, side_step};
import super::cloud::{BRICK_SIDE, MAX_DISPLACEMENT, coarse_size, in_page};
import super::fire::{FIRE_REGIONS, FireLook, FireRegion, extinctions, is_glowing, warmth_of};
import super::sighting::reaching;

struct CloudShadeParams {
    look: FireLook,
    size: vec3f,
    contents_page: f32,
    toward_sun: vec3f,
    light_page: i32,
    // Three directions at right angles, which lean equally toward the sky.
    toward_sky: mat3x3f,
    per_atlas_size: vec3f,
    flow_page: i32,
    // Voxels for each unit of the flow.
    scale: f32,
    detail: f32,
}

// So many bricks are searched each way, around a brick's own.
const SEARCH_REACH: i32 = 2;
const SEARCH_SIDE: i32 = 2 * SEARCH_REACH + 1;
const SEARCHED: i32 = SEARCH_SIDE * SEARCH_SIDE * SEARCH_SIDE;
const BRICK_LANES: u32 = BRICK_SIDE * BRICK_SIDE * BRICK_SIDE;
const SUN_STEPS: u32 = 20u;
const SKY_STEPS: u32 = 6u;
const GLOW_STEPS: u32 = 5u;
// The sky is looked for up to this share of the box's diagonal away.
const SKY_REACH: f32 = 0.2;
// The share of the sky's light that each of the three upward directions stands for.
const UPWARD_SHARE: f32 = 0.25;
// The first step of every way to a light is so long.
const FIRST_STEP: f32 = 2.0;
// The stride gives a step this optical depth, within its limits. In a fire it is at most 1.
const STRIDE_DEPTH: f32 = 0.3;
const MIN_STRIDE: f32 = 0.5;
const MAX_STRIDE: f32 = 3.0;

var<uniform> params: CloudShadeParams;
var fine_atlas: texture_3d<f32>;
var flow: texture_3d<f32>;
var clamped: sampler;
var<storage, read> bricks: array<u32>;
var<storage, read> regions: array<FireRegion>;

// The corners of what each brick nearby holds, in texels, of those that hold anything.
var<workgroup> held_boxes: array<mat2x3f, SEARCHED>;
var<workgroup> box_count: atomic<u32>;
// The fire as a lamp for each 2x2x2 regions: its place and luminance, and its temperature.
var<workgroup> fire_lamps: array<vec4f, BRICK_LANES>;
var<workgroup> fire_kelvins: array<f32, BRICK_LANES>;

fn find_boxes(brick: vec3i, lane: u32) {
    let counts = vec3i(ceil(coarse_size(params.size) / f32(BRICK_SIDE)));
    for (var index = i32(lane); index < SEARCHED; index += i32(BRICK_LANES)) {
        let offset = vec3i(index, index / SEARCH_SIDE, index / (SEARCH_SIDE * SEARCH_SIDE));
        let other = brick + offset % SEARCH_SIDE - SEARCH_REACH;
        let nearest = clamp(other, vec3i(0), counts - 1);
        let word = bricks[nearest.x + counts.x * (nearest.y + counts.y * nearest.z)];
        if word != 0u && all(other == nearest) {
            let layers = (vec3u(word) >> vec3u(0u, 4u, 8u)) & vec3u(15u);
            let corner = vec3f(other) * f32(BRICK_SIDE);
            let low = corner + vec3f(firstTrailingBit(layers));
            let high = corner + vec3f(firstLeadingBit(layers));
            held_boxes[atomicAdd(&box_count, 1u)] = mat2x3f(low, high);
        }
    }
}

fn find_lamp(local: vec3u, lane: u32) {
    var moments = vec4f(0.0);
    var luminance = 0.0;
    for (var child = 0u; child < 8u; child++) {
        let at = 2u * local + vec3u(cube_corner(child));
        let region = regions[at.x + FIRE_REGIONS * (at.y + FIRE_REGIONS * at.z)];
        moments += vec4f(region.place, region.kelvin);
        luminance += region.luminance;
    }
    moments /= max(luminance, 1e-20);
    fire_lamps[lane] = vec4f(moments.xyz, luminance);
    fire_kelvins[lane] = moments.w;
}

// Returns how many texels it is to the nearest that holds anything, along the furthest axis.
fn texels_to_any(texel: vec3f) -> f32 {
    var least = f32(SEARCH_REACH) * f32(BRICK_SIDE) + 1.0;
    let count = atomicLoad(&box_count);
    for (var index = 0u; index < count && least > 0.0; index++) {
        let gaps = max(held_boxes[index][0] - texel, texel - held_boxes[index][1]);
        least = min(least, max(max(gaps.x, gaps.y), max(gaps.z, 0.0)));
    }
    return least;
}

fn contents_at(place: vec3f) -> vec4f {
    let texel = in_page(place, params.size, params.contents_page);
    return textureSampleLevel(fine_atlas, clamped, texel * params.per_atlas_size, 0.0);
}

// Looks as far around as the longest step goes. One that ended deep in thick smoke would be lit as
// that is, and show as a dark speck.
fn stride_at(place: vec3f) -> f32 {
    var most = contents_at(place);
    for (var corner = 0u; corner < 8u; corner++) {
        let offset = vec3f(cube_corner(corner));
        most = max(most, contents_at(place + 4.0 * offset - 2.0));
    }
    for (var side = 0u; side < 6u; side++) {
        let way = vec3f(side_step(side));
        most = max(most, contents_at(place + (MAX_STRIDE + 0.5) * way));
    }
    let stride = STRIDE_DEPTH / max(extinctions(params.look, most).x, 1e-9);
    let is_fire = is_glowing(most) || most.w > 0.0;
    let in_smoke = clamp(stride, clamp(1.5 * stride, MIN_STRIDE, 1.0), MAX_STRIDE);
    return select(in_smoke, clamp(stride, MIN_STRIDE, 1.0), is_fire);
}

// Returns the smoke's optical depth along a way, in steps that each grow by the same factor.
fn depth_along(start: vec3f, direction: vec3f, reach: f32, steps: u32) -> f32 {
    let first = min(FIRST_STEP, reach / f32(steps));
    let growth = pow(reach / first, 1.0 / f32(steps - 1u));
    var span = vec2f(0.0, first);
    var depth = 0.0;
    for (var step = 0u; step < steps; step++) {
        let place = start + 0.5 * (span.x + span.y) * direction;
        let held = contents_at(place);
        let is_inside = all((place >= vec3f(0.0)) & (place <= params.size));
        depth += (span.y - span.x) * extinctions(params.look, held).x * f32(is_inside);
        span = vec2f(span.y, span.y * growth);
    }
    return depth;
}

// Returns the one optical depth that lets as much of the sky through as six directions do.
fn depth_to_sky(place: vec3f) -> f32 {
    // Light that has bounced gets so much deeper, as `reaching` has it.
    const DEEPER = 4.0;
    let reach = SKY_REACH * length(params.size);
    var through = 0.0;
    for (var way = 0u; way < 6u; way++) {
        let is_upward = way < 3u;
        let leaning = params.toward_sky * vec3f(axis_step(way % 3u));
        let depth = depth_along(place, select(-leaning, leaning, is_upward), reach, SKY_STEPS);
        through += select(1.0 / 3.0 - UPWARD_SHARE, UPWARD_SHARE, is_upward) * exp(-depth / DEEPER);
    }
    return -DEEPER * log(clamp(through, 1e-10, 1.0));
}

// Returns the mean radiance of the fire's light over all directions, and its warmth. It is
// shaded along the way toward where most of it comes from.
fn fire_light(place: vec3f) -> vec2f {
    const FOUR_PI = 12.566371;
    // A lamp is as large as its regions, so it grows no brighter within half of their side.
    let bulb = dot(params.size, params.size) / (3.0 * f32(FIRE_REGIONS * FIRE_REGIONS));
    var moments = vec4f(0.0);
    var total = 0.0;
    for (var index = 0u; index < BRICK_LANES; index++) {
        let offset = fire_lamps[index].xyz - place;
        let arriving = fire_lamps[index].w / (dot(offset, offset) + bulb);
        moments += arriving * vec4f(offset, fire_kelvins[index]);
        total += arriving;
    }
    if !(total > 0.0) {
        return vec2f(0.0);
    }
    let way = moments.xyz / total;
    let reach = max(length(way), 1e-3);
    let depth = depth_along(place, way / reach, reach, GLOW_STEPS);
    return vec2f(total / FOUR_PI * reaching(depth, 1.0), warmth_of(moments.w / total));
}

@compute @workgroup_size(BRICK_SIDE, BRICK_SIDE, BRICK_SIDE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) brick: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    if lane == 0u {
        atomicStore(&box_count, 0u);
    }
    workgroupBarrier();
    find_boxes(vec3i(brick), lane);
    find_lamp(local, lane);
    workgroupBarrier();
    if any(vec3f(thread) >= coarse_size(params.size)) {
        return;
    }
    let place = vec3f(2u * thread + 1u);
    let gap = texels_to_any(vec3f(thread));
    // A sample reaches half a voxel further than detail displaces it.
    let clear_way = 2.0 * (gap - 1.0) - min(params.detail, MAX_DISPLACEMENT) - 0.5;
    var light = vec4f(-max(clear_way, 0.0), 0.0, 0.0, 0.0);
    var stride = MAX_STRIDE;
    if gap <= 2.0 {
        stride = stride_at(place);
    }
    if gap <= 1.0 {
        let to_sun = depth_along(place, params.toward_sun, length(params.size), SUN_STEPS);
        light = vec4f(to_sun, depth_to_sky(place), fire_light(place));
    }
    store_voxel(vec3i(thread) + vec3i(0, 0, params.light_page), light);
    let moving = textureSampleLevel(flow, clamped, place / params.size, 0.0);
    let in_voxels = vec4f(moving.xyz * params.scale, moving.w + stride * floor(moving.w));
    store_voxel(vec3i(thread) + vec3i(0, 0, params.flow_page), in_voxels);
}
