// What the eye sees of a few steps in a row. Lights and shadow maps cost more than a step does, and
// change more slowly than billows do, so those steps share one look at them.

import super::mixture::{Mixture, Step};

// The share of light that is taken to have bounced. Chosen by eye.
const BOUNCED_SHARE: f32 = 0.3;

struct Sighting {
    // Distances are from here.
    start: f32,
    // What the steps add to the ray's opacity. All the rest are sums that are weighted by it.
    opacity: f32,
    // The distance, and its square.
    moments: vec2f,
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
    let width = visible * occupied;
    let middle = step.start - (*sighting).start + step.length * mixture.occupied.x + 0.5 * width;
    let to_sky = mix(mixture.to_sky.x, mixture.to_sky.y, visible * step.offset);
    let to_sun = mix(mixture.to_sun.x, mixture.to_sun.y, visible * step.offset);
    let bounce = mixture.bounce * per_depth;
    let reached = vec2f(reaching(to_sky, bounce), mixture.sunlit * reaching(to_sun, bounce));

    let weight = opacity * per_depth;
    (*sighting).opacity += opacity;
    (*sighting).moments += opacity * vec2f(middle, middle * middle + width * width / 12.0);
    (*sighting).reached += opacity * reached;
    (*sighting).shading += opacity * mixture.shading_depth / max(occupied, 1e-20);
    (*sighting).to_sky += opacity * to_sky;
    (*sighting).color += weight * mixture.color;
    (*sighting).anisotropy += weight * mixture.anisotropy;
    (*sighting).top_normal += weight * mixture.top_normal;
    (*sighting).roughness += weight * mixture.roughness;
    (*sighting).bounce += opacity * bounce;
    return vec4f(weight * mixture.emission, opacity);
}

// Returns the distances between which an even medium would be seen with the same middle and spread.
fn sighted_span(sighting: Sighting) -> vec2f {
    let moments = sighting.moments / sighting.opacity;
    let half = sqrt(3.0 * max(moments.y - moments.x * moments.x, 1e-6 * moments.y));
    return sighting.start + moments.x + vec2f(-half, half);
}
