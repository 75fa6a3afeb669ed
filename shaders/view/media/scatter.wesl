// The light that a step of a ray scatters toward the eye. It is worked out anew in every step, so
// shafts and beams are as sharp as the rays are dense, however large the medium is.

import package::view::light::arriving::{
    FIRST_HOOK_SOURCE, NO_SOURCE, Receiver, environment, first_light, light_at, next_light,
};
import package::view::lighting::{PackedLamp, lamp_table, lighting};
import super::blankets::past_walls;
import super::lamp_span::lit_span;
import super::mixture::{Mixture, Ray, Step, slant};

// The light that scatters once, as a share of what a white wall sends back. Later bounces add about
// as much again.
const SINGLE_SCATTERING: f32 = 0.25;
// The share of light that is taken to have bounced, and how much of the optical depth dims it.
// Chosen by eye.
const BOUNCED_SHARE: f32 = 0.3;
const BOUNCED_DEPTH_SCALE: f32 = 0.25;
// The share of scattering that later bounces even out over all directions. Chosen by eye.
const ISOTROPIC_SHARE: f32 = 0.5;
// The share of ambient light that comes from above; the rest is from below. Chosen by eye.
const OVERHEAD_SHARE: f32 = 0.75;
// A lamp within this many of a step's lengths gets a sample of its own.
const NEAR_LAMP_STEPS: f32 = 3.0;
// A lamp grows no brighter within this share of a step's length.
const BULB_SHARE: f32 = 0.02;
// Next to no light comes from behind this optical depth.
const HIDDEN_DEPTH: f32 = 5.0;
// Where more lamps and hook lights reach a step, each is worked out in only some of the steps.
const LIGHTS_PER_STEP: u32 = 8u;

// The lamps that reach the ray, and how many lights reached its last step.
var<private> ray_lamps: vec4u;
var<private> lights_before: u32;
// Counts the steps, from a random start.
var<private> turn: u32;
var<private> ambient: vec3f;

fn ambient_here() -> vec3f {
    let from_below = (1.0 - OVERHEAD_SHARE) * environment(-lighting.up, 1.0);
    return from_below + OVERHEAD_SHARE * environment(lighting.up, 1.0);
}

// Only a hook can make the ambient light differ from step to step.
@if(hooked) const IS_HOOKED: bool = true;
@if(!hooked) const IS_HOOKED: bool = false;

fn start_lighting(lamps: vec4u, offset: f32) {
    ray_lamps = lamps;
    lights_before = 0u;
    turn = u32(offset * 1024.0);
    if !IS_HOOKED {
        ambient = ambient_here();
    }
}

// Returns the share of light that gets through an optical depth. Light that has bounced gets much
// deeper than the direct beam.
fn reaching(depth: f32, bounce: f32) -> f32 {
    return mix(exp(-depth), exp(-BOUNCED_DEPTH_SCALE * depth), BOUNCED_SHARE * bounce);
}

// Returns how much light scatters through the angle with this cosine. It is Henyey and Greenstein's
// phase function, partly evened out by later bounces.
fn scattering(cosine: f32, anisotropy: f32, bounce: f32) -> f32 {
    let root = inverseSqrt(1.0 + anisotropy * (anisotropy - 2.0 * cosine));
    let phase = (1.0 - anisotropy * anisotropy) * root * root * root;
    return SINGLE_SCATTERING * (1.0 + bounce) * mix(phase, 1.0, ISOTROPIC_SHARE * bounce);
}

// Returns a distance along the ray at which to ask a lamp for its light, and that sample's weight.
// `span` is an even medium of this optical depth, and `usual` a sample of that by what is seen of it.
fn lamp_sample(lamp: PackedLamp, ray: Ray, span: vec2f, depth: f32, usual: vec2f) -> vec2f {
    var lit = lit_span(lamp, ray, span);
    let span_length = span.y - span.x;
    let closest = dot(lamp.position - ray.origin, ray.direction);
    let miss = distance(ray.origin + closest * ray.direction, lamp.position);
    let gap = abs(closest - clamp(closest, lit.x, lit.y));
    if lit.x >= lit.y || (all(lit == span) && max(miss, gap) > NEAR_LAMP_STEPS * span_length) {
        return vec2f(usual.x, f32(lit.x < lit.y));
    }
    // Samples at even angles from the lamp cancel its inverse square (Kulla and Fajardo, 2012).
    let extinction = depth / span_length;
    lit.y = min(lit.y, lit.x + HIDDEN_DEPTH / extinction);
    let bulb = BULB_SHARE * span_length;
    let arm = max(max(miss, bulb), 0.25 * gap);
    let angles = atan((lit - closest) / arm);
    let along = clamp(closest + arm * tan(mix(angles.x, angles.y, usual.y)), lit.x, lit.y);
    let past = along - closest;
    let width = (angles.y - angles.x) * (arm + past * past / arm);
    let opacity = select(1.0 - exp(-depth), depth, depth < 1e-3);
    let seen = extinction * exp(-extinction * (along - span.x)) / opacity;
    return vec2f(along, width * seen * min((miss * miss + past * past) / (bulb * bulb), 1.0));
}

// Returns the colour of a step, which its opacity is yet to multiply. `blankets` has a bit for each
// that the step is in.
fn step_color(ray: Ray, step: Step, mixture: Mixture, blankets: u32) -> vec3f {
    let depth = mixture.depth;
    let anisotropy = mixture.anisotropy / depth;
    let bounce = mixture.bounce / depth;
    let span = step.start + step.length * mixture.occupied;
    // Of a thick step, mostly the start is seen.
    let seen = -log(1.0 - step.offset * (1.0 - exp(-depth))) / depth;
    let share = select(saturate(seen), step.offset, depth < 0.01);
    let along = mix(span.x, span.y, share);
    let to_sky = mix(mixture.to_sky.x, mixture.to_sky.y, share);
    let shading = mixture.shading_depth / max(span.y - span.x, 1e-20);

    var walk = first_light(Receiver(ray.origin + along * ray.direction, vec3f(0.0), 0.0));
    walk.lamps = ray_lamps;
    if IS_HOOKED {
        ambient = ambient_here();
    }
    var sum = ambient * reaching(to_sky, bounce);
    let turns = max((lights_before + LIGHTS_PER_STEP - 1u) / LIGHTS_PER_STEP, 1u);
    lights_before = 0u;
    turn++;
    for (; walk.source != NO_SOURCE; walk = next_light(walk)) {
        let is_sun = walk.source == 0u;
        let is_lamp = !is_sun && walk.source < FIRST_HOOK_SOURCE;
        var taken = vec2f(along, select(1.0, mixture.sunlit, is_sun));
        if is_lamp {
            let lamp = lamp_table.lamps[walk.source - 1u];
            taken = lamp_sample(lamp, ray, span, depth, vec2f(along, step.offset));
        }
        if !is_sun && taken.y > 0.0 {
            lights_before++;
            if turns > 1u {
                taken.y *= f32(turns) * f32((turn + lights_before) % turns == 0u);
            }
        }
        if !(taken.y > 0.0) {
            continue;
        }
        let position = ray.origin + taken.x * ray.direction;
        let light = light_at(walk.source, Receiver(position, vec3f(0.0), 0.0));
        var dimming = mix(mixture.to_sun.x, mixture.to_sun.y, share);
        if !is_sun {
            let rise = dot(mixture.top_normal, light.toward) / depth;
            let through_top = to_sky * slant(rise, mixture.roughness / depth);
            dimming = min(through_top, shading * min(light.distance, 1e9));
        }
        for (var left = blankets * u32(is_lamp); left != 0u; left &= left - 1u) {
            taken.y *= past_walls(firstTrailingBit(left), walk.source - 1u, position);
        }
        let scattered = scattering(dot(light.toward, ray.direction), anisotropy, bounce);
        sum += light.color * (taken.y * scattered * reaching(dimming, bounce));
    }
    return (sum * mixture.color + mixture.emission) / depth;
}
