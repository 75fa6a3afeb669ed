// Where a particle's ball is drawn, and how large.

import package::support::vector::limited;

// The sum of the neighbours' weights, deep in the liquid.
const FULL_CROWD: f32 = 51.0;
// A ball is moved toward the middle of its neighbours within this radius, by this share of the way,
// so that the surface looks smooth. Chosen by eye.
const SMOOTHING_RADIUS: f32 = 2.0;
const SMOOTHING: f32 = 0.9;

// These shape a spike's tip, and are chosen by eye. A particle tapers by
// TAPER_WHEN_EMPTY - TAPER_FALLOFF * its share of a full crowd, held between 0 and 1.
const TAPER_WHEN_EMPTY: f32 = 1.6;
const TAPER_FALLOFF: f32 = 2.8;
// How fast it counts as a tip as it lies further along its moment from its neighbours' middle.
const TIP_GAIN: f32 = 2.2;
// A tip's ball is drawn this share of the way back to that middle, and then out along its moment by
// this share of how far it lay along it.
const TIP_GATHERING: f32 = 0.9;
const TIP_STRETCH: f32 = 1.1;
// The share of its size that the sharpest tip's ball loses.
const TIP_SHRINKAGE: f32 = 0.55;
// Tips are fully sharpened from a spikiness of one over this.
const SHARPENING_PER_SPIKINESS: f32 = 2.0;

// A neighbour's weight in that middle, by its squared distance.
fn smoothing_weight(squared: f32) -> f32 {
    return max(1.0 - squared / (SMOOTHING_RADIUS * SMOOTHING_RADIUS), 0.0);
}

// The offset of a particle's ball, and in w how much of its size it loses. A spike is only a few
// particles wide, so its tip would be as round as they are. Where magnetised particles thin out,
// their balls are therefore drawn onto the spike's axis and made smaller.
fn sharpened(smoothing: vec3f, crowd: vec4f, moment: vec3f) -> vec4f {
    let fullness = crowd.w / FULL_CROWD;
    let thinness = saturate(TAPER_WHEN_EMPTY - TAPER_FALLOFF * fullness);
    // Zero for a lone drop, whose only weight is its own 1.
    let company = saturate(0.5 * crowd.w - 0.5);
    let taper = dot(moment, moment) * thinness * company;
    let outward = crowd.xyz / max(crowd.w, 1.0);
    let along = dot(outward, moment);
    // A film or a thread is thin too, but ends nowhere near.
    let sharpness = taper * saturate(TIP_GAIN * abs(along));
    let onto_axis = TIP_STRETCH * along * moment - TIP_GATHERING * outward;
    return vec4f(mix(smoothing, onto_axis, sharpness), TIP_SHRINKAGE * sharpness * sharpness);
}

// `huddle` and `crowd` are weighted sums of a particle's offsets from its neighbours, with the sum
// of the weights in w: by `smoothing_weight`, and by `window_at`.
fn look_of(huddle: vec4f, crowd: vec4f, moment: vec3f, spikiness: f32) -> vec4f {
    let tip_moment = limited(moment, min(SHARPENING_PER_SPIKINESS * spikiness, 1.0));
    return sharpened(-SMOOTHING * huddle.xyz / max(huddle.w, 1.0), crowd, tip_moment);
}
