// The light off lather: a soft mass, with fine bubbles in it.
//
// The fine bubbles are a pattern: spheres of several sizes fill the space around the mesh at rest,
// and show as circles where the mass's surface cuts them.

import package::support::noise::hash;
import package::support::vector::normalize_or_zero;
import package::view::lens::toward_eye;
import package::view::light::arriving::{
    NO_SOURCE, Receiver, environment, first_light, light_at, next_light,
};
import package::view::reflection::{DIELECTRIC_REFLECTANCE, highlight};
import package::view::view::view;
import super::film::style;
import super::mass::{at_rest, mass_at, rest_from_model};
import super::outline::{Outline, point_at};

// All are chosen by eye. A puff with less of a pixel than this leaves it to the others.
const LEAST_SHARE: f32 = 0.01;
// The most opaque that lather is, since the shares are taken of a logarithm.
const MOST_OPACITY: f32 = 0.998;
// The amounts of foam between which it turns from nothing to its full opacity.
const THINNEST: f32 = 0.14;
const THICKEST: f32 = 0.5;
// From this amount on, none of the skin shows through it or darkens it.
const DEEP: f32 = 1.2;
// Fine bubbles reach out into thinner foam, as a lace.
const THINNEST_LACE: f32 = 0.05;

// The lattices of fine bubbles: how many, the widest cell in typical radii, and each next one's
// share of that.
const FINE_SIZES: u32 = 4u;
const WIDEST_CELL: f32 = 0.95;
const CELL_RATIO: f32 = 0.62;
// Turns each lattice against the last, so that their rows do not line up.
const LATTICE_TURN: mat3x3f = mat3x3f(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);
// The radii in pixels between which a fine bubble fades in, so that none sparkles.
const FAINT_PIXELS: f32 = 0.6;
const CLEAR_PIXELS: f32 = 3.0;
// Where the surface is this steep, the pattern would be squeezed into streaks, so it fades out.
const SMEARING_STEEPNESS: f32 = 0.6;
// One sees into a fine bubble, so its middle is darker and more open, and its wall is brighter.
const HOLLOW_SHADE: f32 = 0.2;
const WALL_GAIN: f32 = 0.05;
const HOLLOW_OPACITY: f32 = 0.55;
const GLINT_ROUGHNESS: f32 = 0.3;

// Light spreads through foam: it shows this much of any, give or take the second toward the light.
const SPREAD_MEAN: f32 = 0.45;
const SPREAD_SWING: f32 = 0.42;
// How far the normal leans from the puffs' own toward the skin's. Puffs of few pixels in radius
// lean further, since without their fine bubbles they would look like grains.
const SKIN_LEAN: f32 = 0.2;
const SMALL_SKIN_LEAN: f32 = 0.75;
const SMALL_PIXELS: f32 = 3.0;
const LARGE_PIXELS: f32 = 14.0;
// The light that is left where foam lies on the skin, and the height in typical radii where all is.
const CONTACT_LIGHT: f32 = 0.5;
const CONTACT_HEIGHT: f32 = 1.8;
// How much it darkens the skin just beside it.
const CONTACT_SHADOW: f32 = 0.35;

struct FineBubble {
    // From its middle, in its radii, along the surface and in the space of the pattern.
    offset: vec3f,
    // How much it shows: zero outside it, and where it is too small to make out.
    clarity: f32,
    // The same, but fading out toward its wall.
    hollow: f32,
    // Its radius.
    pixels: f32,
}

// Shifts each layer and each row of a lattice along, like bricks, so that no grid shows.
fn staggered(point: vec3f) -> vec3f {
    const GOLDEN_SHARE = 0.618034;
    let layer = floor(point.z);
    let y = point.y + fract(GOLDEN_SHARE * layer);
    return vec3f(point.x + fract(GOLDEN_SHARE * (floor(y) + 4.0 * layer)), y, point.z);
}

// Those at a point of a surface, the larger over the smaller. Lengths are in the widest cells.
fn fine_bubble_at(point: vec3f, normal: vec3f, pixel: f32) -> FineBubble {
    var found = FineBubble();
    var turn = LATTICE_TURN;
    var side = 1.0;
    for (var size = 0u; size < FINE_SIZES; size++) {
        let in_cells = staggered(turn * point / side);
        let cell = bitcast<vec3u>(vec3i(floor(in_cells)));
        let bits = hash(cell.x + hash(cell.y + hash(cell.z + size)));
        let random = vec4f((vec4u(bits) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu)) / 255.0;
        // It stays within its cell, so no other cell need be asked.
        let radius = mix(0.3, 0.5, random.w);
        let middle = mix(vec3f(radius), vec3f(1.0 - radius), random.xyz);
        let offset = (fract(in_cells) - middle) * turn;
        let below = dot(offset, normal);
        let cut = sqrt(max(radius * radius - below * below, 1e-6));
        let across = (offset - below * normal) / cut;
        let pixels = cut * side / pixel;
        let is_within = saturate((1.0 - length(across)) * pixels);
        let clarity = is_within * smoothstep(FAINT_PIXELS, CLEAR_PIXELS, pixels);
        let wall = min(dot(across, across), 1.0);
        let shown = clarity * (1.0 - found.clarity);
        found.offset += shown * across;
        found.clarity += shown;
        found.hollow += shown * (1.0 - wall * wall);
        found.pixels += shown * pixels;
        turn = LATTICE_TURN * turn;
        side *= CELL_RATIO;
    }
    let per_clarity = 1.0 / max(found.clarity, 1e-6);
    found.offset *= per_clarity;
    found.pixels *= per_clarity;
    return found;
}

// Straight colour and opacity, at `offset` radii from the middle of a puff's quad.
fn lather(own: u32, outline: Outline, offset: vec2f, pixel: f32) -> vec4f {
    let unplacing = style.model_from_local;
    let model_from_local = mat3x3f(unplacing[0].xyz, unplacing[1].xyz, unplacing[2].xyz);
    let typical = style.puff_radius * view.model_scale;
    let on_ray = point_at(outline, offset);
    let mass = mass_at(own, outline.center, on_ray, typical, pixel, model_from_local);
    if mass.share < LEAST_SHARE {
        return vec4f(0.0);
    }
    let to_eye = toward_eye(view.lens, on_ray);
    let bulging = normalize_or_zero(mass.normal);
    let largeness = smoothstep(SMALL_PIXELS, LARGE_PIXELS, typical / pixel);
    let lean = mix(SMALL_SKIN_LEAN, SKIN_LEAN, largeness);
    let normal = normalize_or_zero(mix(bulging, mass.skin_normal, lean));

    let turn = rest_from_model(mass.strongest);
    let in_model = model_from_local * (mass.position - outline.center);
    let rest_from_local = turn * model_from_local * view.model_scale;
    let cell = WIDEST_CELL * style.fine_size * style.puff_radius;
    let fine = fine_bubble_at(
        at_rest(mass.strongest, own, turn, in_model) / cell,
        normalize_or_zero(rest_from_local * bulging),
        pixel / (cell * view.model_scale),
    );
    let evenness = 1.0 - smoothstep(0.0, SMEARING_STEEPNESS, mass.steepness);
    let clarity = evenness * fine.clarity;
    let hollow = evenness * fine.hollow;
    let wall = min(dot(fine.offset, fine.offset), 1.0);
    let dome = normalize_or_zero(fine.offset * rest_from_local + sqrt(1.0 - wall) * bulging);

    let receiver = Receiver(mass.position - typical * normal, normal, typical);
    var walk = first_light(receiver);
    var spread = environment(normal, 1.0);
    var glints = vec3f(0.0);
    // A glint is at least a pixel in radius, or it would twinkle.
    let roughness = max(GLINT_ROUGHNESS, inverseSqrt(max(fine.pixels, 1.0)));
    for (; walk.source != NO_SOURCE; walk = next_light(walk)) {
        let light = light_at(walk.source, receiver);
        spread += light.color * (SPREAD_MEAN + SPREAD_SWING * dot(normal, light.toward));
        glints += light.color * highlight(dome, to_eye, light.toward, roughness);
    }
    // Seen from the side there is no skin behind a puff's rim, so there is nothing to darken.
    let is_over_skin = smoothstep(0.4, 0.9, dot(mass.skin_normal, to_eye));
    let depth = smoothstep(THINNEST, DEEP, mass.amount);
    let height = mass.height * mix(1.0, depth, is_over_skin);
    let contact = mix(CONTACT_LIGHT, 1.0, smoothstep(0.0, CONTACT_HEIGHT * typical, height));
    let pattern = 1.0 + WALL_GAIN * clarity - (HOLLOW_SHADE + WALL_GAIN) * hollow;
    let glinting = DIELECTRIC_REFLECTANCE * clarity * glints;
    let light = style.color * spread * contact * pattern + glinting;

    let body = smoothstep(THINNEST, THICKEST, mass.amount);
    let lace = clarity * smoothstep(THINNEST_LACE, THICKEST * 0.5, mass.amount);
    let open = hollow * (1.0 - HOLLOW_OPACITY) * (1.0 - depth);
    let foam = style.foam * max(body, lace) * (1.0 - open);
    let is_beside = smoothstep(0.0, THINNEST, mass.amount) * (1.0 - 0.5 * body);
    let shadow = CONTACT_SHADOW * style.foam * is_over_skin * is_beside;
    let opacity = min(foam + shadow * (1.0 - foam), MOST_OPACITY);
    // What the shares let through multiplies to what the whole does.
    return vec4f(light * foam / max(opacity, 1e-6), 1.0 - pow(1.0 - opacity, mass.share));
}
