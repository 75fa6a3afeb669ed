// Turns one of the fluid's fields into a picture, with a thread for each texel of the dye.

import super::curl::curl_at;
import super::faces::center_velocity;
import super::grid::{MAX_DYE, TILE, grid, in_grid, index_of};
import super::links::is_fluid;

struct ColorizeParams {
    thin_color: vec3f,
    field: u32,
    thick_color: vec3f,
    // What brings the field to about 1.
    gain: f32,
    opacity: f32,
}

// The values of `field`.
const DYE: u32 = 0u;
const DENSITY: u32 = 1u;
const VELOCITY: u32 = 2u;
const PRESSURE: u32 = 3u;
const CURL: u32 = 4u;

// Blue for values below zero, and orange for those above. Chosen by eye.
const NEGATIVE_COLOR: vec3f = vec3f(0.05, 0.35, 1.0);
const POSITIVE_COLOR: vec3f = vec3f(1.0, 0.3, 0.03);
// The sine of a third of a turn, sqrt(3) / 2, to three places.
const SIN_THIRD_TURN: f32 = 0.866;

var<uniform> params: ColorizeParams;
var dye: texture_2d<f32>;
var<storage, read> pressure: array<f32>;
// Premultiplied, so that it can be filtered.
var picture_out: texture_storage_2d<rgba16float, write>;

// Returns a colour for the value's sign, with its magnitude in alpha.
fn signed_color(value: f32) -> vec4f {
    return vec4f(select(NEGATIVE_COLOR, POSITIVE_COLOR, value > 0.0), abs(value));
}

// Returns a hue for the velocity's direction, with its speed in alpha. Red is along the first axis,
// and green and blue each a third of a turn further.
fn direction_color(velocity: vec2f) -> vec4f {
    let direction = velocity / max(length(velocity), 1e-20);
    let primaries = mat3x2f(1.0, 0.0, -0.5, SIN_THIRD_TURN, -0.5, -SIN_THIRD_TURN);
    let hue = 0.5 + 0.5 * direction * primaries;
    return vec4f(hue * hue, length(velocity));
}

// Returns the chosen field's colour at a texel, and in alpha how much of it there is.
fn look_at(texel: vec2i, cell: vec2i) -> vec4f {
    let value = textureLoad(dye, texel, 0);
    switch params.field {
        case DENSITY: {
            let density = params.gain * value.w;
            let color = mix(params.thin_color, params.thick_color, smoothstep(0.0, 1.0, density));
            return vec4f(color, density);
        }
        case DYE: {
            return vec4f(value.rgb / max(value.w, 1e-4), params.gain * value.w);
        }
        case VELOCITY: {
            return direction_color(params.gain * center_velocity(cell));
        }
        case PRESSURE: {
            return signed_color(params.gain * pressure[index_of(cell)]);
        }
        default: {
            return signed_color(params.gain * curl_at(cell));
        }
    }
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec2i(thread.xy) / grid.dye_scale;
    if in_grid(cell) {
        let look = look_at(vec2i(thread.xy), cell);
        let alpha = f32(is_fluid(cell)) * (1.0 - exp(-params.opacity * min(look.a, MAX_DYE)));
        textureStore(picture_out, thread.xy, vec4f(min(look.rgb, vec3f(MAX_DYE)) * alpha, alpha));
    }
}
