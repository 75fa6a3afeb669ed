// The light off a soap film.

import package::view::light::arriving::{
    NO_SOURCE, Receiver, environment, first_light, light_at, next_light,
};
import package::view::lighting::lighting;
import package::view::outline::facing_axes;
import package::view::reflection::{DIELECTRIC_REFLECTANCE, highlight};

struct FilmUniform {
    color: vec3f,
    foam: f32,
    iridescence: f32,
    wobble: f32,
    // Time, as an angle.
    phase: f32,
    // In texels; zero where there is no sprite.
    sprite_size: f32,
    // Zero where there is no fog.
    haze_reach: f32,
    // In model space; zero without a lather.
    puff_radius: f32,
}

var<uniform> style: FilmUniform;

// One wavelength each for red, green and blue.
const WAVELENGTHS_NM: vec3f = vec3f(620.0, 540.0, 450.0);
// Water's refractive index.
const WATER_INDEX: f32 = 1.33;
const TAU: f32 = 6.2831853;

// The rest are chosen by eye. The film's thickness at its equator is at least the first, and a
// bubble's random number adds up to the second.
const LEAST_THICKNESS_NM: f32 = 300.0;
const THICKNESS_SPREAD_NM: f32 = 260.0;
// How much thinner it is at the top, and thicker at the bottom.
const DRAINAGE_NM: f32 = 130.0;
// The swirl is a wave along x, bent by a moving wave along z. These are its height; for each wave,
// the radians in a radius and those over which random numbers spread it; and the bend in radians.
const SWIRL_NM: f32 = 35.0;
const SWIRL_FREQUENCY: vec2f = vec2f(5.0, 4.0);
const SWIRL_SPREAD: vec2f = vec2f(40.0, 17.0);
const SWIRL_BEND: f32 = 2.0;

// How much more the film reflects at its rim than head-on.
const RIM_REFLECTANCE: f32 = 0.7;
// How opaque thin foam is in the middle, and how much more at the rim, for each unit of foam.
const FOAM_OPACITY: f32 = 0.35;
const FOAM_RIM_OPACITY: f32 = 1.3;

// How much the film blurs what it mirrors.
const FILM_ROUGHNESS: f32 = 0.2;
// Foam scatters a light to all sides: this much of it, give or take the second toward the light.
const SCATTER_MEAN: f32 = 0.65;
const SCATTER_SWING: f32 = 0.35;
// How bright a highlight on the far wall is, beside one on the near wall.
const FAR_GLINT_SHARE: f32 = 0.35;
// How much scattered light the film adds to what it mirrors.
const SHEEN: f32 = 0.6;

// The colour that reflections take as light off the film's two faces interferes. `own` is the
// bubble's random number, from 0 to 1. The film drains downward, and swirls.
fn film_tint(normal: vec3f, facing: f32, own: f32) -> vec3f {
    let bend = sin(SWIRL_FREQUENCY.y * normal.z + SWIRL_SPREAD.y * own + style.phase);
    let swirl = sin(SWIRL_FREQUENCY.x * normal.x + SWIRL_SPREAD.x * own + SWIRL_BEND * bend);
    let own_nm = LEAST_THICKNESS_NM + THICKNESS_SPREAD_NM * own;
    let thickness_nm = own_nm - DRAINAGE_NM * dot(normal, lighting.up) + SWIRL_NM * swirl;
    let path_nm = 2.0 * thickness_nm * sqrt(WATER_INDEX * WATER_INDEX - 1.0 + facing * facing);
    return 1.0 - style.iridescence * cos(TAU * path_nm / WAVELENGTHS_NM);
}

// How milky a bubble is, from the radius that it is drawn with.
fn foam_of(signed_radius: f32) -> f32 {
    return select(style.foam, 0.0, signed_radius < 0.0);
}

// The shares that the film reflects and that its foam scatters, by the cosine to the eye.
fn film_shares(facing: f32, foam: f32) -> vec2f {
    let rim = (1.0 - facing) * (1.0 - facing);
    let reflectance = DIELECTRIC_REFLECTANCE + RIM_REFLECTANCE * rim;
    let foam_opacity = foam * mix(FOAM_OPACITY + FOAM_RIM_OPACITY * rim, 1.0, foam);
    return vec2f(reflectance, foam_opacity * (1.0 - reflectance));
}

// Straight colour and opacity, at `offset` radii from the middle of a bubble of `pixels` in radius.
fn film(center: vec3f, signed_radius: f32, offset: vec2f, pixels: f32, own: f32) -> vec4f {
    let axes = facing_axes(center);
    let to_eye = axes[2];
    let facing = sqrt(1.0 - dot(offset, offset));
    let normal = axes * vec3f(offset, facing);
    // The inside of the far wall mirrors the world too, upside down.
    let far_normal = axes * vec3f(-offset, facing);

    // A highlight narrower than a pixel would flicker.
    let roughness = max(FILM_ROUGHNESS, inverseSqrt(2.0 * pixels));
    let receiver = Receiver(center, normal, abs(signed_radius));
    var walk = first_light(receiver);
    var scattered = environment(normal, 1.0);
    var glints = vec3f(0.0);
    for (; walk.source != NO_SOURCE; walk = next_light(walk)) {
        let light = light_at(walk.source, receiver);
        scattered += light.color * (SCATTER_MEAN + SCATTER_SWING * dot(normal, light.toward));
        let near_glint = highlight(normal, to_eye, light.toward, roughness);
        let far_glint = highlight(far_normal, to_eye, light.toward, roughness);
        glints += light.color * (near_glint + FAR_GLINT_SHARE * far_glint);
    }
    let mirrored = environment(reflect(-to_eye, normal), FILM_ROUGHNESS)
        + environment(reflect(-to_eye, far_normal), FILM_ROUGHNESS);
    let shares = film_shares(facing, foam_of(signed_radius));
    let off_film = film_tint(normal, facing, own) * shares.x * (0.5 * mirrored + SHEEN * scattered);
    let off_foam = shares.y * style.color * scattered;
    let light = off_film + off_foam + DIELECTRIC_REFLECTANCE * glints;
    let alpha = min(shares.x + shares.y + DIELECTRIC_REFLECTANCE * glints.g, 1.0);
    return vec4f(light / alpha, alpha);
}
