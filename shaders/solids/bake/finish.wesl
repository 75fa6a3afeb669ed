// Each thread writes one sample's signed distance. The distance to the nearest triangle is exact,
// but known only near one, and wrong near a hole or a buried face. That to the skin is never far
// off, so it sets the bounds.

import super::sample::{
    BLOCK, FROM_WITHIN, GROWTH_BITS, GROWTH_STEP, NO_SKIN, distance_to_skin, is_in_grid, number_of,
    samples, shift_word,
};
import super::tree::{SEARCH_RANGE, params};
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
    let is_hollow = params.is_hollow != 0u;
    let is_inside = !is_hollow && is_voted_inside(votes[number]);
    let finder = finders[number];
    var gap = length(samples[number].way);
    if finder != NO_SKIN {
        if gap > SEARCH_RANGE && params.is_animated != 0u {
            field_out[shift_word(number)] = field_out[shift_word(finder)];
            field_out[shift_word(number) + 1u] = field_out[shift_word(finder) + 1u];
        }
        let at_most = distance_to_skin(place, finder);
        let at_least = sqrt(max(at_most * at_most - SKIN_SPACING_SQUARED, 0.0));
        gap = min(max(gap, select(0.0, at_least, is_inside)), at_most);
    }
    let thinness = samples[number].thinness;
    let behind = votes[(thinness & ~FROM_WITHIN) >> GROWTH_BITS];
    let is_thin = (!is_inside || thinness >= FROM_WITHIN) && !is_voted_inside(behind);
    let if_thin = GROWTH_STEP * f32(thinness & ((1u << GROWTH_BITS) - 1u));
    let growth = select(select(0.0, if_thin, is_thin), 0.5, is_hollow);
    field_out[number] = bitcast<u32>(select(gap, -gap, is_inside) - growth);
}
