// Marches a ray through the view's media for each block of pixels.
//
// For the picture it stops twice: at the nearest of the host's surfaces in the block, and at the
// farthest. Both sides of an edge then have their own result; see `block.wesl`. For the haze, it
// stops at each of the depths that `haze.wgsl` reads.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::noise::{GOLDEN_RATIO_STEP, unit_float};
import package::view::haze::{HAZE_STOPS, haze_tile};
import super::block::{Block, haze_block, picture_block};
import super::lamp_span::lamps_along;
import super::rays::ray_through;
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
    // Whether anything reads `ends_out`, and `far_out`.
    keeps_ends: u32,
    keeps_far: u32,
}

const BLUE_NOISE_SIDE: u32 = 64u;

var<uniform> params: MarchParams;
// Fractions of 2^32.
var<storage, read> blue_noise: array<u32>;
var near_out: texture_storage_2d<rgba16float, write>;
var far_out: texture_storage_2d<rgba16float, write>;
var ends_out: texture_storage_2d<rgba32float, write>;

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
    let is_haze = params.is_haze != 0u;
    var surfaces: Block;
    if is_haze {
        surfaces = haze_block(block, params.pixels_per_ray, params.reach);
    } else {
        surfaces = picture_block(block, params.pixels_per_ray.x, params.reach);
    }
    let distances = surfaces.distances;
    let is_split = any(surfaces.aims[0] != surfaces.aims[1]);
    var start = 0.0;
    var span = 0.0;
    var doublings = 1.0;
    // One loop serves all, so that the walk is compiled once.
    for (var stop = 1u; stop <= select(2u, HAZE_STOPS, is_haze); stop++) {
        var until = select(distances.x, distances.y, stop > 1u);
        if stop == 1u || is_split {
            let aim = select(surfaces.aims[0], surfaces.aims[1], stop > 1u);
            let ray = ray_through(aim, params.pixels_per_ray.y);
            let end = select(distances.y, until, is_split);
            start_walk(ray, params.blanket_count, params.steps, offset_of(block), end);
            skip_clear_air(walk.end);
            start = walk.reached;
            span = walk.end - start;
            doublings = clamp(log2(1.0 + span / seen_distance()), 0.01, 16.0);
            if span > 0.0 {
                start_lighting(lamps_along(ray, vec2f(start, walk.end)), walk.offset);
            }
        }
        if is_haze {
            let grown = exp2(doublings * vec2f(f32(stop) / f32(HAZE_STOPS), 1.0)) - 1.0;
            until = start + span * grown.x / grown.y;
        }
        walk_to(until);
        if is_haze || stop == 1u {
            let tile = haze_tile(stop) * u32(is_haze);
            textureStore(near_out, block + tile * params.rays, walked());
        }
    }
    if is_haze {
        // The sign, the exponent and ten bits of the fraction are exact in a half float.
        let shares = vec2f(start, span) / params.reach;
        let coarse = bitcast<f32>(bitcast<u32>(shares.x) & 0xffffe000u);
        textureStore(near_out, block, vec4f(coarse, shares.x - coarse, shares.y, doublings));
        return;
    }
    if params.keeps_far != 0u {
        textureStore(far_out, block, walked());
    }
    if params.keeps_ends != 0u {
        let middle = select(distances.y, walk.distances / walk.sum.a, walk.sum.a > 0.0);
        textureStore(ends_out, block, vec4f(distances, middle, surfaces.slack));
    }
}
