// Finds the light that the fog scatters toward the eye, with a thread for each point of the
// lattice. It is stored times the flow's openness (1 in fluid, 0 in a solid), so that filtering
// takes none from inside a wall.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::finite::{LARGEST_HALF_FLOAT, finite_or_zero};
import package::view::lens::toward_eye;
import package::view::light::arriving::{
    FIRST_HOOK_SOURCE, NO_SOURCE, Receiver, environment, first_light, light_at, next_light,
};
import package::view::lighting::lighting;
import package::view::view::view;
import super::bank::{fog, span_in_bank, to_local};
import super::columns::{lattice, shadow_index, way_to};
import super::density::{clamped, extinction_at, flow};

var<storage, read> shadows: array<f32>;
var<storage, read_write> light_out: array<vec2u>;

// The light that fog sends back, as a share of what a white wall does. Single scattering gives a
// quarter, and later bounces about as much again.
const SCATTERED_SHARE: f32 = 0.5;
// The share of light that is taken to have bounced, and how much of the optical depth dims it.
// Chosen by eye.
const BOUNCED_SHARE: f32 = 0.3;
const BOUNCED_DEPTH_SCALE: f32 = 0.25;
// The share of scattering that later bounces even out over all directions. Chosen by eye.
const ISOTROPIC_SHARE: f32 = 0.5;
// The share of ambient light that comes from above; the rest is from below. Chosen by eye.
const OVERHEAD_SHARE: f32 = 0.75;
// Samples of the fog on the way to each kind of light. Tuned.
const SKY_SAMPLES: f32 = 4.0;
const SUN_SAMPLES: f32 = 8.0;
const LAMP_SAMPLES: f32 = 4.0;
// How much of a wall's shadow fades from one layer of the lattice to the next. Chosen by eye.
const SHADOW_FADE_PER_LAYER: f32 = 0.5;
// The least openness that light is stored with, so that the march can always divide by it.
const MIN_STORED_OPENNESS: f32 = 0.01;

// From the IEEE 754 formats. An f32's exponent is biased by 127 and an f16's by 15, and their
// fractions have 23 bits and 10.
const EXPONENT_REBIAS: u32 = (127u - 15u) << 23u;
const DROPPED_BITS: u32 = 23u - 10u;
// Half of the last bit that is kept, which rounds to the nearest.
const HALF_LAST_BIT: u32 = 1u << (DROPPED_BITS - 1u);
// Below 2^-14 an f16 is subnormal, and its bits count steps of 2^-24.
const SMALLEST_NORMAL_HALF: f32 = 1.0 / 16384.0;
const SUBNORMAL_STEPS_PER_UNIT: f32 = 16777216.0;

// Returns the optical depth that shades a point from one direction, out to `limit` or the box's
// side. Samples crowd near the point, where they shape its own billow.
fn optical_depth(point: vec3f, direction: vec3f, limit: f32, samples: f32) -> f32 {
    let end = max(min(span_in_bank(point, direction).y, limit), 0.0);
    var sum = 0.0;
    for (var index = 0.5; index < samples; index += 1.0) {
        let share = index / samples;
        sum += 2.0 * share * extinction_at(point + end * share * share * direction);
    }
    return fog.shadow * sum / samples * end * length(direction * fog.size);
}

// Returns the share of light that gets through an optical depth. Light that has bounced gets much
// deeper than the direct beam.
fn reaching(depth: f32) -> f32 {
    return mix(exp(-depth), exp(-BOUNCED_DEPTH_SCALE * depth), BOUNCED_SHARE);
}

// Returns how strongly light scatters through the angle with this cosine, with a mean of 1. It is
// Henyey and Greenstein's phase function, partly evened out by later bounces.
fn phase(cosine: f32) -> f32 {
    let g = fog.anisotropy;
    let lobe = pow(1.0 + g * g - 2.0 * g * cosine, -1.5);
    return ISOTROPIC_SHARE + (1.0 - ISOTROPIC_SHARE) * (1.0 - g * g) * lobe;
}

// Packs four values that are not negative as half floats. `pack2x16float` needs a capability that
// some devices lack.
fn half_floats(values: vec4f) -> vec2u {
    let bits = bitcast<vec4u>(min(values, vec4f(LARGEST_HALF_FLOAT)));
    let normal = (bits - EXPONENT_REBIAS + HALF_LAST_BIT) >> vec4u(DROPPED_BITS);
    let subnormal = vec4u(values * SUBNORMAL_STEPS_PER_UNIT);
    let halves = select(normal, subnormal, values < vec4f(SMALLEST_NORMAL_HALF));
    return halves.xz | (halves.yw << vec2u(16u));
}

// The share of a source's light that the flow's walls leave to a point of the lattice at this
// height. A hook's lights have only their own shadows.
fn above_walls(texel: vec3u, height: f32, source: u32) -> f32 {
    if fog.wall_height == 0.0 || source >= FIRST_HOOK_SOURCE {
        return 1.0;
    }
    let above_shadow = height - shadows[shadow_index(texel.xy, source)];
    return saturate(0.5 + above_shadow * SHADOW_FADE_PER_LAYER * f32(lattice.size.z));
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    if any(texel >= lattice.size) {
        return;
    }
    let point = (vec3f(texel) + 0.5) / vec3f(lattice.size);
    let position = to_local(point);
    let to_eye = toward_eye(view.lens, position);
    let receiver = Receiver(position, vec3f(0.0), 0.0);
    var walk = first_light(receiver);
    let from_above = OVERHEAD_SHARE * environment(lighting.up, 1.0);
    let from_below = (1.0 - OVERHEAD_SHARE) * environment(-lighting.up, 1.0);
    let sky = from_above + from_below;
    var light = sky * reaching(optical_depth(point, vec3f(0.0, 0.0, 1.0), 1.0, SKY_SAMPLES));
    let spacing = distance(position, to_local(point + 1.0 / vec3f(lattice.size)));
    for (; walk.source != NO_SOURCE; walk = next_light(walk)) {
        let source = light_at(walk.source, receiver);
        let lit = above_walls(texel, point.z, walk.source);
        if lit > 0.0 && any(source.color > vec3f(0.0)) {
            let way = way_to(source);
            // A lamp in the fog is brighter nearby than the lattice can show, so within one spacing
            // its inverse square is cancelled.
            let spacings = way.w / spacing;
            let near_fade = min(1.0, spacings * min(spacings, 1.0));
            let samples = select(LAMP_SAMPLES, SUN_SAMPLES, walk.source == 0u);
            let depth = optical_depth(point, way.xyz, way.w, samples);
            let arriving = lit * near_fade * reaching(depth);
            light += SCATTERED_SHARE * source.color * arriving * phase(-dot(source.toward, to_eye));
        }
    }
    let flow_texel = finite_or_zero(textureSampleLevel(flow, clamped, point.xy, 0.0));
    let openness = max(saturate(flow_texel.a), MIN_STORED_OPENNESS);
    let place = texel.x + lattice.pitch * (texel.y + lattice.size.y * texel.z);
    light_out[place] = half_floats(vec4f(light * fog.color, 1.0) * openness);
}
