// The light on every effect. Positions are in the view's local space.
//
// The resources of this file are the view's one lighting bind group. One that is added here, and in
// `src/view/light/on_gpu.rs`, is there for every effect. `light/arriving.wesl` turns them into the
// light at a point.

import package::support::finite::finite_or_zero;

// The room that the uniform has for lights besides the sun.
const MAX_LAMPS: u32 = 128u;
// Along each axis; see `light/lamps.wesl`.
const LAMP_SLICES: u32 = 64u;

// The sky without a cubemap, chosen by eye. A matt surface that faces straight up sees this share
// of the horizon's colour, and one that faces the horizon sees MATT_HORIZON_GAIN more.
const MATT_HORIZON_SHARE: f32 = 0.15;
const MATT_HORIZON_GAIN: f32 = 0.35;
// Half the height, as a sine, over which the ground fades into the sky in a mirror.
const HORIZON_SOFTNESS: f32 = 0.02;

struct PackedLamp {
    position: vec3f,
    range: f32,
    color: vec3f,
    // The cone lets through the square of this plus a direction's product with the axis, within 0
    // and 1.
    cone_offset: f32,
    cone_axis: vec3f,
    // Its first shadow view, and the one after its last.
    shadow_span: vec2u,
}

struct LampTable {
    // Slices are finest here, and widen with the distance in such lengths.
    middle: vec3f,
    per_length: f32,
    slices_per_octave: vec3f,
    // For each slice along x, then y and then z, a bit for each lamp that reaches it.
    slices: array<vec4u, 3u * LAMP_SLICES>,
    lamps: array<PackedLamp, MAX_LAMPS>,
}

struct LightingUniform {
    sun_direction: vec3f,
    exposure: f32,
    sun_color: vec3f,
    filmic: u32,
    ambient: vec3f,
    encode_srgb: u32,
    up: vec3f,
    lamp_count: u32,
    zenith: vec3f,
    has_cubemap: u32,
    horizon: vec3f,
    // The mip level for a matt surface.
    cubemap_blur: f32,
    ground: vec3f,
    // The sun's shadow views come first.
    sun_shadow_count: u32,
}

var<uniform> lighting: LightingUniform;
// It holds nothing unless there are lamps.
var<uniform> lamp_table: LampTable;
var cubemap: texture_cube<f32>;
var trilinear: sampler;

// The sky or the cubemap in a direction, blurred as a surface of this roughness reflects it.
fn sky_light(direction: vec3f, roughness: f32) -> vec3f {
    if lighting.has_cubemap != 0u {
        let mip_level = roughness * lighting.cubemap_blur;
        let texel = textureSampleLevel(cubemap, trilinear, direction, mip_level);
        return lighting.ambient + max(finite_or_zero(texel).rgb, vec3f(0.0));
    }
    let height = dot(direction, lighting.up);
    let blur = roughness * roughness;
    let lowness = 1.0 - saturate(height);
    let matt_haze = MATT_HORIZON_SHARE + MATT_HORIZON_GAIN * lowness;
    let haze = mix(lowness * lowness * lowness, matt_haze, blur);
    let above = mix(lighting.zenith, lighting.horizon, haze);
    let edge = HORIZON_SOFTNESS + blur;
    return lighting.ambient + mix(lighting.ground, above, smoothstep(-edge, edge, height));
}
