// The emitters. Each one's shape and path are those of the obstacle with its index.

import package::solids::obstacle::obstacles;
import package::solids::shape::{quaternion_of, rotate, shape_distance};
import super::cull::swept_clearance;
import super::eddies::eddies_at;
import super::grid::gas;

struct PackedGasEmitter {
    // The smoke, heat and fuel that it brings the gas up to, and its rate in this step.
    amounts: vec3f,
    rate: f32,
    jet: vec3f,
    drag: f32,
    color: vec3f,
    is_colored: u32,
    erase: f32,
    expansion: f32,
    flicker: f32,
}

// How much finer than the turbulence an emitter's patches are, and how sharp. Chosen by eye.
const PATCH_FINENESS: f32 = 2.0;
const PATCH_CONTRAST: f32 = 1.2;

var<storage, read> emitters: array<PackedGasEmitter>;

// Returns how much of a cube of some side an emitter covered during the step.
fn emitter_cover(index: u32, place: vec3f, side: f32) -> f32 {
    let swept = obstacles[index];
    if swept_clearance(swept, place) > 0.5 * side {
        return 0.0;
    }
    let strides = min(ceil(swept.path_length), f32(gas.path_samples));
    var gap = 1e30;
    for (var stride = 0.0; stride <= strides; stride += 1.0) {
        let ago = stride / max(strides, 1.0);
        let offset = place - swept.pivot + ago * swept.travel;
        let seen = swept.pivot + rotate(quaternion_of(ago * swept.turn), offset);
        gap = min(gap, shape_distance(swept.shape, seen));
    }
    return saturate(0.5 - gap / side);
}

// Returns the share of its amounts that an emitter gives at a place.
fn patchiness(emitter: PackedGasEmitter, place: vec3f) -> f32 {
    let pattern = saturate(0.5 + PATCH_CONTRAST * eddies_at(place, PATCH_FINENESS).x);
    return mix(1.0, pattern, emitter.flicker);
}
