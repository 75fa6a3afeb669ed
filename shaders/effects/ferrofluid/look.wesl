// Where a particle's ball is drawn, and how large.
//
// A ball is moved toward its neighbours, so that the surface looks smooth. A spike is only a few
// particles wide, so its tip would be as round as they are. Where magnetised particles thin out,
// their balls are therefore drawn onto the spike's axis, closer together, and smaller toward its
// end. The last has no radius: it only draws the surface of those before it out into a point.

import package::support::vector::limited;

// A ball is moved toward the middle of its neighbours within this radius, by this share of the way.
// Chosen by eye.
const SMOOTHING_RADIUS: f32 = 2.0;
const SMOOTHING: f32 = 0.9;
// Tips are fully sharpened from a spikiness of one over this. Below it, bumps would get pimples.
const SHARPENING_PER_SPIKINESS: f32 = 1.25;
// A particle's crowd is the sum of its neighbours' weights: 51 deep in the liquid, and 8 at a tip.
// It is no part of a spike in a drop as small as the first of these, or in a surface as
// crowded as the last, and fully so between the other two.
const SPIKE_CROWDS: vec4f = vec4f(3.0, 6.0, 17.3, 25.7);
// Its lead is how far it lies along its moment from its crowd's middle: 1.25 at a tip. It is fully
// part of a spike from this lead on. A film or a thread is thin too, but has no lead.
const SPIKE_LEAD: f32 = 0.45;

// The rest are fitted, so that the tips of five crowns came closest to straight cones. A ball in a
// spike shrinks by a share that grows with its lead and falls with its crowd.
const SHRINKAGE: f32 = 0.7;
const SHRINKAGE_PER_LEAD: f32 = 0.33;
const SHRINKAGE_PER_CROWD: f32 = 0.0275;
// It is moved across its moment by this many times the way to its close neighbours' middle. That
// middle leans toward the particle itself, so the axis lies beyond it.
const GATHERING: f32 = 1.37;
// It is moved along its moment by this share of its lead, and by less as it shrinks, since small
// balls must lie close together to leave no neck between them.
const STRETCH: f32 = 0.66;
const STRETCH_LOSS: f32 = 0.43;

// A neighbour's weight in the middle that smooths, by its squared distance.
fn smoothing_weight(squared: f32) -> f32 {
    return max(1.0 - squared / (SMOOTHING_RADIUS * SMOOTHING_RADIUS), 0.0);
}

// The offset of a particle's ball, and in w how far it is shrunk, from 0 to 1. `huddle` and `crowd`
// are weighted sums of its offsets from its neighbours, with the sum of the weights in w: by
// `smoothing_weight`, and by `window_at`.
fn look_of(huddle: vec4f, crowd: vec4f, moment: vec3f, spikiness: f32) -> vec4f {
    let axis = limited(moment, min(SHARPENING_PER_SPIKINESS * spikiness, 1.0));
    let outward = huddle.xyz / max(huddle.w, 1.0);
    let lead = dot(crowd.xyz, axis) / max(crowd.w, 1.0);
    let ramps = saturate((crowd.w - SPIKE_CROWDS.xw) / (SPIKE_CROWDS.yz - SPIKE_CROWDS.xw));
    let in_spike = dot(axis, axis) * ramps.x * ramps.y * saturate(abs(lead) / SPIKE_LEAD);
    let shrinkage = in_spike
        * saturate(SHRINKAGE + SHRINKAGE_PER_LEAD * abs(lead) - SHRINKAGE_PER_CROWD * crowd.w);
    let across = outward - dot(outward, axis) * axis;
    let stretch = STRETCH - STRETCH_LOSS * shrinkage * (1.0 + shrinkage);
    let onto_axis = stretch * lead * axis - GATHERING * across;
    return vec4f(mix(-SMOOTHING * outward, onto_axis, in_spike), shrinkage);
}
