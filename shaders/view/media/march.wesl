// Marches a ray through the view's media for each block of pixels.
//
// For the picture it stops twice: at the nearest of the host's surfaces in the block, and at the
// farthest. Both sides of an edge then have their own result. For the haze, it stops at each of the
// depths that `haze.wgsl` reads.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::finite::as_two_halves;
import package::support::noise::{GOLDEN_RATIO_STEP, unit_float};
import package::view::haze::{HAZE_STOPS, haze_tile};
import package::view::view::view;
import super::lamp_span::lamps_along;
import super::rays::{ray_through, scene_distances};
import super::scatter::start_lighting;
import super::walk::{seen_distance, skip_clear_air, start_walk, walk, walk_to, walked};

struct MarchParams {
    rays: vec2u,
    pixels_per_ray: vec2f,
    // No medium is further from the near plane than this.
    reach: f32,
    steps: f32,
    jitter: f32,
    frame_index: u32,
    blanket_count: u32,
    is_haze: u32,
    // Whether a later kernel reads `ends_out`.
    keeps_ends: u32,
}

const BLUE_NOISE_SIDE: u32 = 64u;
// The pixels that are tried each way, for the farthest that a ray of the haze stands for.
const HAZE_DEPTH_TAPS: u32 = 5u;

var<uniform> params: MarchParams;
// Fractions of 2^32.
var<storage, read> blue_noise: array<u32>;
var near_out: texture_storage_2d<rgba16float, write>;
var far_out: texture_storage_2d<rgba16float, write>;
var ends_out: texture_storage_2d<rgba32float, write>;

// Returns the distances to the nearest and the farthest surface in a ray's block.
fn block_distances(block: vec2u) -> vec2f {
    var first = vec2f(block) * params.pixels_per_ray + 0.5;
    var taps = u32(params.pixels_per_ray.x);
    var spacing = vec2f(1.0);
    if params.is_haze != 0u {
        // The haze is blended between rays, so each must serve as far as its neighbours' middles.
        taps = HAZE_DEPTH_TAPS;
        first -= 0.5 * params.pixels_per_ray;
        spacing = 2.0 * params.pixels_per_ray / f32(taps - 1u);
    }
    var distances = vec2f(params.reach, 0.0);
    for (var tap = 0u; tap < taps * taps; tap++) {
        let place = first + spacing * vec2f(vec2u(tap % taps, tap / taps));
        let own = scene_distances(vec2u(clamp(place, vec2f(0.0), view.size - 1.0)), params.reach);
        distances = vec2f(min(distances.x, own.x), max(distances.y, own.y));
    }
    return distances;
}

// Blue noise across the rays, and the golden ratio across frames: near rays, and a few frames of
// one ray, each cover the range evenly.
fn offset_of(block: vec2u) -> f32 {
    let texel = block % BLUE_NOISE_SIDE;
    let own = blue_noise[texel.x + texel.y * BLUE_NOISE_SIDE];
    return 0.5 + params.jitter * (unit_float(own + params.frame_index * GOLDEN_RATIO_STEP) - 0.5);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let block = thread.xy;
    if any(block >= params.rays) {
        return;
    }
    let distances = block_distances(block);
    let ray = ray_through(block, params.pixels_per_ray);
    start_walk(ray, params.blanket_count, params.steps, offset_of(block), distances.y);
    skip_clear_air(walk.end);
    let start = walk.reached;
    let span = walk.end - start;
    if span > 0.0 {
        start_lighting(lamps_along(ray, vec2f(start, walk.end)), walk.offset);
    }
    let is_haze = params.is_haze != 0u;
    let doublings = clamp(log2(1.0 + span / seen_distance()), 0.01, 16.0);
    // One loop serves both, so that the walk is compiled once.
    for (var stop = 1u; stop <= select(2u, HAZE_STOPS, is_haze); stop++) {
        let share = (exp2(doublings * f32(stop) / f32(HAZE_STOPS)) - 1.0) / (exp2(doublings) - 1.0);
        let surface = select(distances.x, distances.y, stop == 2u);
        walk_to(select(surface, start + share * span, is_haze));
        if is_haze {
            textureStore(near_out, block + haze_tile(stop) * params.rays, walked());
        } else if stop == 1u {
            textureStore(near_out, block, walked());
        }
    }
    if is_haze {
        let first = as_two_halves(start / params.reach);
        textureStore(near_out, block, vec4f(first, span / params.reach, doublings));
        return;
    }
    textureStore(far_out, block, walked());
    if params.keeps_ends != 0u {
        let middle = select(distances.y, walk.distances / walk.sum.a, walk.sum.a > 0.0);
        textureStore(ends_out, block, vec4f(distances, middle, 0.0));
    }
}
