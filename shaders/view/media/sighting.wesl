// What the eye sees of a few steps in a row. Lights and shadow maps cost more than a step does, and
// change more slowly than billows do, so those steps share one look at them.

import super::mixture::{Mixture, Step};

// The share of light that is taken to have bounced. Chosen by eye.
const BOUNCED_SHARE: f32 = 0.3;

struct Sighting {
    // The distances along the ray between which it met anything.
    span: vec2f,
    // What the steps add to the ray's opacity. All the rest are sums that are weighted by it.
    opacity: f32,
    // The distance from the start of that span.
    along: f32,
    // The shares of the sky's and the sun's light that get through the medium.
    reached: vec2f,
    // The extinction that shades lamps.
    shading: f32,
    // As in a `Mixture`.
    to_sky: f32,
    color: vec3f,
    anisotropy: f32,
    top_normal: vec3f,
    roughness: f32,
    bounce: f32,
    bulb: f32,
    // A bit for each blanket that it is in.
    blankets: u32,
}

// Returns the share of light that gets through an optical depth. Light that has bounced gets four
// times as deep as the direct beam.
fn reaching(depth: f32, bounce: f32) -> f32 {
    let bounced = exp(-0.25 * depth);
    let squared = bounced * bounced;
    return mix(squared * squared, bounced, BOUNCED_SHARE * bounce);
}

// Adds a step that a share `seen` of the light gets back from. Returns the light that it gives off,
// and the opacity that it adds.
fn add_step(sighting: ptr<function, Sighting>, step: Step, mixture: Mixture, seen: f32) -> vec4f {
    let per_depth = 1.0 / mixture.depth;
    let through = exp(-mixture.depth);
    let opacity = seen * (1.0 - through);
    // Of a thick step, mostly the start is seen: this share of it has the same middle.
    let exact = 2.0 * (per_depth - through / max(1.0 - through, 1e-3));
    let visible = select(exact, 1.0 - mixture.depth / 6.0, mixture.depth < 0.5);
    let occupied = step.length * (mixture.occupied.y - mixture.occupied.x);
    let span = step.start + step.length * mixture.occupied;
    let is_first = (*sighting).opacity == 0.0;
    (*sighting).span = vec2f(select((*sighting).span.x, span.x, is_first), span.y);
    let to_sky = mix(mixture.to_sky.x, mixture.to_sky.y, visible * step.offset);
    let to_sun = mix(mixture.to_sun.x, mixture.to_sun.y, visible * step.offset);
    let bounce = mixture.bounce * per_depth;
    let reached = vec2f(reaching(to_sky, bounce), mixture.sunlit * reaching(to_sun, bounce));

    let weight = opacity * per_depth;
    (*sighting).opacity += opacity;
    (*sighting).along += opacity * (span.x - (*sighting).span.x + 0.5 * visible * occupied);
    (*sighting).reached += opacity * reached;
    (*sighting).shading += opacity * mixture.shading_depth / max(occupied, 1e-20);
    (*sighting).to_sky += opacity * to_sky;
    (*sighting).color += weight * mixture.color;
    (*sighting).anisotropy += weight * mixture.anisotropy;
    (*sighting).top_normal += weight * mixture.top_normal;
    (*sighting).roughness += weight * mixture.roughness;
    (*sighting).bounce += opacity * bounce;
    (*sighting).bulb += weight * mixture.bulb;
    return vec4f(weight * mixture.emission, opacity);
}

// How much of each part of a sighting is seen: as of an even medium, with the same middle.
struct Ramp {
    start: f32,
    length: f32,
    // That medium's optical depth, which is below zero if the end is seen most; and its opacity.
    depth: f32,
    opacity: f32,
}

fn ramp_of(sighting: Sighting) -> Ramp {
    // A smaller depth would be lost to rounding in the opacity.
    const LEAST_DEPTH = 0.01;
    let whole = max(sighting.span.y - sighting.span.x, 1e-20);
    let lean = clamp(1.0 - 2.0 * sighting.along / sighting.opacity / whole, -0.9, 0.999);
    // The lean is Langevin's function of half the depth. This is Cohen's (1991) inverse of that.
    let fitted = 2.0 * lean * (3.0 - lean * lean) / (1.0 - lean * lean);
    let depth = select(fitted, LEAST_DEPTH, abs(fitted) < LEAST_DEPTH);
    return Ramp(sighting.span.x, whole, depth, 1.0 - exp(-depth));
}

// Returns the shares of what is seen that lie before two distances.
fn seen_before(ramp: Ramp, distances: vec2f) -> vec2f {
    let shares = saturate((distances - ramp.start) / ramp.length);
    return (1.0 - exp(-ramp.depth * shares)) / ramp.opacity;
}

// Undoes `seen_before`.
fn distance_seen(ramp: Ramp, share: f32) -> f32 {
    return ramp.start - ramp.length * log(max(1.0 - share * ramp.opacity, 1e-9)) / ramp.depth;
}

// Returns the share of what is seen for each unit of length, at a distance.
fn seen_at(ramp: Ramp, distance: f32) -> f32 {
    let through = exp(-ramp.depth * (distance - ramp.start) / ramp.length);
    return ramp.depth * through / (ramp.opacity * ramp.length);
}
