// Measures the ground's height over a rectangle, with a thread for each texel of a map. A texel
// gets the height, the mean height around it, and the slope along the rectangle's two sides.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::noise::on_spiral;
import super::shape::{PackedShape, TERRAIN, in_own_axes, shape_surface, unrotate};

struct SurveyParams {
    ground: PackedShape,
    origin: vec3f,
    // The ground lies between this height and `highest`.
    lowest: f32,
    // From one texel to the next.
    x_step: vec3f,
    highest: f32,
    y_step: vec3f,
    // The radius of the mean, or 0 if none is wanted.
    surroundings: f32,
    up: vec3f,
}

// Strides on the way down to the ground. A terrain takes one or two.
const MAX_DESCENT: u32 = 48u;
// The ground is reached within this share of its range of heights.
const LANDING_TOLERANCE: f32 = 1e-4;
// No stride toward a terrain is more than this many times the distance to it.
const MAX_STRIDE: f32 = 20.0;
const SURROUNDING_SAMPLES: u32 = 32u;

var<uniform> params: SurveyParams;
var heights_out: texture_storage_2d<rgba32float, write>;

// The height of the ground's top over a point of the rectangle, or its lowest where it has none.
fn height_over(foot: vec3f) -> f32 {
    let ground = params.ground;
    let is_terrain = ground.kind == TERRAIN;
    var height = params.highest;
    for (var stride = 0u; stride < MAX_DESCENT && height > params.lowest; stride++) {
        var position = foot + height * params.up;
        if is_terrain {
            // Beyond its sides, a terrain goes on at the height that it has there.
            let own = in_own_axes(ground, position);
            let inside = (1.0 - LANDING_TOLERANCE) * ground.half_size.xz;
            let beyond = own.xz - clamp(own.xz, -inside, inside);
            position -= unrotate(ground.inverse_rotation, vec3f(beyond.x, 0.0, beyond.y));
        }
        let surface = shape_surface(ground, position, 0.0);
        let flatness = max(dot(surface.normal, params.up), 1.0 / MAX_STRIDE);
        height -= surface.distance / select(1.0, flatness, is_terrain);
        if abs(surface.distance) <= LANDING_TOLERANCE * (params.highest - params.lowest) {
            break;
        }
    }
    return clamp(height, params.lowest, params.highest);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= textureDimensions(heights_out)) {
        return;
    }
    let steps = mat2x3f(params.x_step, params.y_step);
    let texel_size = vec2f(length(params.x_step), length(params.y_step));
    // The height here, a texel on along each side, and summed around. One loop finds them all, so
    // that `height_over` is compiled once.
    var found = vec4f(0.0);
    let count = 3u + select(0u, SURROUNDING_SAMPLES, params.surroundings > 0.0);
    for (var index = 0u; index < count; index++) {
        let part = vec4f(vec4u(min(index, 3u)) == vec4u(0u, 1u, 2u, 3u));
        let around = on_spiral(max(index, 3u) - 3u, SURROUNDING_SAMPLES) * params.surroundings;
        let place = vec2f(thread.xy) + 0.5 + part.yz + part.w * around / texel_size;
        found += part * height_over(params.origin + steps * place);
    }
    let mean = select(found.x, found.w / f32(SURROUNDING_SAMPLES), params.surroundings > 0.0);
    textureStore(heights_out, thread.xy, vec4f(found.x, mean, (found.yz - found.x) / texel_size));
}
