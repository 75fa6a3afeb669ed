// What smoke and flames do to light: how much they take, and what they give off.
//
// Whatever absorbs light also emits it, by Kirchhoff's law, in the colour of a black body of its
// temperature.

// Lengths are in voxels.
struct FireLook {
    // The share of the light that smoke scatters, and its extinction for each unit of smoke.
    color: vec3f,
    extinction: f32,
    // Multiplies a black body's colour at REFERENCE_KELVIN, whose luminance is 1.
    flame_color: vec3f,
    flame_extinction: f32,
    contrast: f32,
}

const AIR_KELVIN: f32 = 293.0;
const REFERENCE_KELVIN: f32 = 1800.0;
// By Wien's law, luminance goes as exp(-this / T): the second radiation constant over 580 nm.
const LUMINANCE_KELVIN: f32 = 24800.0;
// A glow sets in between these, around the Draper point.
const DARK_KELVIN: f32 = 700.0;
const GLOWING_KELVIN: f32 = 1000.0;
// A cooler flame is thinned, since it would hide more light than it gives, and show as a dark rim.
const FLAME_KELVIN: f32 = 1400.0;
// The fire's light on its smoke is a mix of these two.
const RED_KELVIN: f32 = 1200.0;
const PALE_KELVIN: f32 = 4000.0;
const LUMINANCE: vec3f = vec3f(0.2126, 0.7152, 0.0722);
// A flame is a sheet where the fuel runs out and meets the air. It has risen by the first amount of
// fuel, and fallen to its core's share by the second. Chosen by eye.
const SHEET_FUEL: f32 = 0.05;
const CORE_FUEL: f32 = 0.25;
const CORE_SHARE: f32 = 0.25;
// The fire's light is gathered in so many regions along each axis.
const FIRE_REGIONS: u32 = 8u;

// The light that leaves one region.
struct FireRegion {
    // Radiance times area, and its luminance. The rest are sums that are weighted by that.
    power: vec3f,
    luminance: f32,
    place: vec3f,
    kelvin: f32,
}

// Returns a black body's colour in linear sRGB, at a luminance of 1, by Krystek's (1985) fit to the
// Planckian locus. Below 1,900 K that lies outside sRGB, and blue is held at zero.
fn black_body(kelvin: f32) -> vec3f {
    let t = max(kelvin, GLOWING_KELVIN);
    let powers = vec3f(1.0, t, t * t);
    let u = dot(powers, vec3f(0.860117757, 1.54118254e-4, 1.28641212e-7))
        / dot(powers, vec3f(1.0, 8.42420235e-4, 7.08145163e-7));
    let v = dot(powers, vec3f(0.317398726, 4.22806245e-5, 4.20481691e-8))
        / dot(powers, vec3f(1.0, -2.89741816e-5, 1.61456053e-7));
    let xyz = vec3f(1.5 * u, v, 2.0 - 0.5 * u - 5.0 * v) / v;
    let srgb_from_xyz = mat3x3f(
        vec3f(3.2406, -0.9689, 0.0557),
        vec3f(-1.5372, 1.8758, -0.2040),
        vec3f(-0.4986, 0.0415, 1.0570),
    );
    return max(srgb_from_xyz * xyz, vec3f(0.0));
}

// Returns the radiance of a thick layer at some heat. A true black body's spans five decades from
// 1,000 to 2,000 K, of which the contrast keeps a share.
fn radiance_at(look: FireLook, heat: f32) -> vec3f {
    let kelvin = AIR_KELVIN + heat;
    let level = exp(look.contrast * LUMINANCE_KELVIN * (1.0 / REFERENCE_KELVIN - 1.0 / kelvin));
    let onset = smoothstep(DARK_KELVIN, GLOWING_KELVIN, kelvin);
    return look.flame_color * black_body(kelvin) * (level * onset);
}

fn is_glowing(held: vec4f) -> bool {
    return held.y > DARK_KELVIN - AIR_KELVIN;
}

// Returns the extinction of the smoke in some contents, and of the flame.
fn extinctions(look: FireLook, held: vec4f) -> vec2f {
    let core = mix(1.0, CORE_SHARE, smoothstep(SHEET_FUEL, CORE_FUEL, held.z));
    let brightness = saturate((AIR_KELVIN + held.y - DARK_KELVIN) / (FLAME_KELVIN - DARK_KELVIN));
    let flame = held.w * smoothstep(0.0, SHEET_FUEL, held.z) * core * brightness * brightness;
    return vec2f(look.extinction * held.x, look.flame_extinction * flame);
}

// Returns the part of those that is absorption, for smoke of some colour.
fn absorption(both: vec2f, color: vec3f) -> f32 {
    return both.x * (1.0 - max(color.r, max(color.g, color.b))) + both.y;
}

// Returns where a temperature lies between those of `glow_of`, in the reciprocals by which colours
// change evenly.
fn warmth_of(kelvin: f32) -> f32 {
    return saturate((1.0 - RED_KELVIN / kelvin) / (1.0 - RED_KELVIN / PALE_KELVIN));
}

// Returns about the black body's colour, at a cost that every step of a ray can bear.
fn glow_of(warmth: f32) -> vec3f {
    return mix(black_body(RED_KELVIN), black_body(PALE_KELVIN), warmth);
}
