// Each thread writes one sample's signed distance. The distance to the nearest triangle is exact,
// but wrong near a hole or a buried face. That to the skin is never far off, so it sets the bounds.

import super::sample::{
    BLOCK, FROM_WITHIN, GROWTH_BITS, GROWTH_STEP, NO_SKIN, distance_to_skin, is_in_grid, number_of,
    samples,
};
import super::tree::params;
import super::votes::is_voted_inside;

var<storage, read> votes: array<u32>;
var<storage, read> finders: array<u32>;
var<storage, read_write> field_out: array<u32>;

// The skin's points are about a voxel apart, so the nearest may lie to one side: by at most the
// root of this.
const SKIN_SPACING_SQUARED: f32 = 0.75;

@compute @workgroup_size(BLOCK, BLOCK, BLOCK)
fn main(@builtin(global_invocation_id) place: vec3u) {
    if !is_in_grid(vec3i(place)) {
        return;
    }
    let number = number_of(place);
    var gap = length(samples[number].way);
    if params.is_hollow != 0u {
        field_out[number] = bitcast<u32>(gap - 0.5);
        return;
    }
    let is_inside = is_voted_inside(votes[number]);
    if finders[number] != NO_SKIN {
        let at_most = distance_to_skin(place, finders[number]);
        // Outside, something too thin to have an inside may be nearer than any skin.
        let at_least = sqrt(max(at_most * at_most - SKIN_SPACING_SQUARED, 0.0));
        gap = min(max(gap, select(0.0, at_least, is_inside)), at_most);
    }
    let thinness = samples[number].thinness;
    let behind = votes[(thinness & ~FROM_WITHIN) >> GROWTH_BITS];
    let is_thin = (!is_inside || thinness >= FROM_WITHIN) && !is_voted_inside(behind);
    let growth = select(0.0, GROWTH_STEP * f32(thinness & ((1u << GROWTH_BITS) - 1u)), is_thin);
    field_out[number] = bitcast<u32>(select(gap, -gap, is_inside) - growth);
}
