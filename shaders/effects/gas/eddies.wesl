// A flow without divergence that never repeats in time: two layers of one noise, of which one rises
// and the other sinks.

import super::grid::gas;

var eddies: texture_3d<f32>;
var repeated: sampler;

// Each component is around zero, and mostly within 1. The eddies are `fineness` times smaller than
// the settings' own; it must be a whole number, so that nothing jumps when a layer wraps around.
fn eddies_at(place: vec3f, fineness: f32) -> vec3f {
    let tiles = place * gas.eddy_frequency;
    return textureSampleLevel(eddies, repeated, fineness * (gas.rising_eddies + tiles), 0.0).xyz
        + textureSampleLevel(eddies, repeated, -fineness * (gas.sinking_eddies + tiles), 0.0).xyz;
}
