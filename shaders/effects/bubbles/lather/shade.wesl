// The light off a sheet of lather.

import package::support::vector::normalize_or_zero;
import package::view::light::arriving::{
    NO_SOURCE, Receiver, environment, first_light, light_at, next_light,
};
import package::view::lighting::lighting;
import package::view::reflection::{DIELECTRIC_REFLECTANCE, highlight};
import package::view::view::view;
import super::fine::{WIDEST_CELL, fine_bubble_at};
import super::mass::{Mass, Sight};
import super::tile_list::seen;

struct ShadeLatherParams {
    color: vec3f,
    foam: f32,
    // In model space.
    typical_radius: f32,
    fine_size: f32,
    puff_count: u32,
}

var<uniform> params: ShadeLatherParams;

// All are chosen by eye. The amounts of foam between which it turns from nothing to opaque.
const THINNEST: f32 = 0.17;
const THICKEST: f32 = 0.62;
// From this amount on, none of the skin shows through it or darkens it.
const DEEP: f32 = 1.3;
// Fine bubbles reach out into thinner foam, as a lace.
const THINNEST_LACE: f32 = 0.05;

// Where the surface is this steep, the pattern would be squeezed into streaks, so it fades out.
const SMEARING_STEEPNESS: f32 = 0.6;
// One sees into a fine bubble, so its middle is darker and more open, and its wall is brighter.
const HOLLOW_SHADE: f32 = 0.2;
const WALL_GAIN: f32 = 0.05;
const HOLLOW_OPACITY: f32 = 0.55;
const GLINT_ROUGHNESS: f32 = 0.3;

// Light spreads through foam: it shows this much of any, and up to the second more as it turns
// toward the light.
const SPREAD_LEAST: f32 = 0.08;
const SPREAD_GAIN: f32 = 0.85;
// Skylight spreads to its underside too, as if that faced so much further up.
const SKYWARD: f32 = 0.45;
// How far the normal leans from the puffs' own toward the skin's. Puffs of few pixels in radius
// lean further, since without their fine bubbles they would look like grains.
const SKIN_LEAN: f32 = 0.1;
const SMALL_SKIN_LEAN: f32 = 0.75;
const SMALL_PIXELS: f32 = 3.0;
const LARGE_PIXELS: f32 = 14.0;
// The light that is left where foam lies on the skin, and the height in typical radii where all is.
const CONTACT_LIGHT: f32 = 0.45;
const CONTACT_HEIGHT: f32 = 1.8;
// In a trough of deep foam more is left, or that would look like a stain.
const TROUGH_LIGHT: f32 = 0.72;
// How much it darkens the skin just beside it.
const CONTACT_SHADOW: f32 = 0.35;

// Premultiplied, with the shadow on the skin beside it.
fn shaded(mass: Mass, sight: Sight) -> vec4f {
    let strongest = seen[mass.strongest];
    let typical = params.typical_radius * view.model_scale;
    let pixel = strongest.pixel;
    let to_eye = -sight.direction;
    let position = sight.origin + mass.distance * sight.direction;
    let bulging = normalize_or_zero(mass.normal);
    let largeness = smoothstep(SMALL_PIXELS, LARGE_PIXELS, typical / pixel);
    let lean = mix(SMALL_SKIN_LEAN, SKIN_LEAN, largeness);
    let normal = normalize_or_zero(mix(bulging, mass.skin_normal, lean));

    let rest_from_local = strongest.rest_from_local * view.model_scale;
    let cell = WIDEST_CELL * params.fine_size * params.typical_radius;
    let fine = fine_bubble_at(
        (strongest.rest_center + strongest.rest_from_local * (position - strongest.center)) / cell,
        normalize_or_zero(rest_from_local * bulging),
        pixel / (cell * view.model_scale),
    );
    let evenness = 1.0 - smoothstep(0.0, SMEARING_STEEPNESS, mass.steepness);
    let clarity = evenness * fine.clarity;
    let hollow = evenness * fine.hollow;
    let wall = min(dot(fine.offset, fine.offset), 1.0);
    let dome = normalize_or_zero(fine.offset * rest_from_local + sqrt(1.0 - wall) * bulging);

    let receiver = Receiver(position - typical * normal, normal, typical);
    var walk = first_light(receiver);
    var spread = environment(normalize_or_zero(normal + SKYWARD * lighting.up), 1.0);
    var glints = vec3f(0.0);
    // A glint is at least a pixel in radius, or it would twinkle.
    let roughness = max(GLINT_ROUGHNESS, inverseSqrt(max(fine.pixels, 1.0)));
    for (; walk.source != NO_SOURCE; walk = next_light(walk)) {
        let light = light_at(walk.source, receiver);
        let wrapped = 0.5 + 0.5 * dot(normal, light.toward);
        spread += light.color * (SPREAD_LEAST + SPREAD_GAIN * wrapped * wrapped);
        glints += light.color * highlight(dome, to_eye, light.toward, roughness);
    }
    // Seen from the side there is no skin behind a puff's rim, so there is nothing to darken.
    let is_over_skin = smoothstep(0.4, 0.9, dot(mass.skin_normal, to_eye));
    let depth = smoothstep(THINNEST, DEEP, mass.amount);
    let height = mass.height * mix(1.0, depth, is_over_skin);
    let darkest = mix(CONTACT_LIGHT, TROUGH_LIGHT, depth * depth);
    let contact = mix(darkest, 1.0, smoothstep(0.0, CONTACT_HEIGHT * typical, height));
    let pattern = 1.0 + WALL_GAIN * clarity - (HOLLOW_SHADE + WALL_GAIN) * hollow;
    let glinting = DIELECTRIC_REFLECTANCE * clarity * glints;
    let light = params.color * spread * contact * pattern + glinting;

    let body = smoothstep(THINNEST, THICKEST, mass.amount);
    let lace = clarity * smoothstep(THINNEST_LACE, THICKEST * 0.5, mass.amount);
    let open = hollow * (1.0 - HOLLOW_OPACITY) * (1.0 - depth);
    let foam = max(body, lace) * (1.0 - open);
    let is_beside = smoothstep(0.0, THINNEST, mass.amount) * (1.0 - 0.5 * body);
    let shadow = CONTACT_SHADOW * is_over_skin * is_beside;
    return vec4f(light * foam, foam + shadow * (1.0 - foam));
}
