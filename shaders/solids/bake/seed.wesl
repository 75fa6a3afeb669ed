// Finds the skin: where the outside ends. That is not where the triangles are, since parts of a
// mesh lie within others, and a hole is spanned by none. Each thread takes one sample, which knows
// a point of the skin if it is outside, and near a triangle or next to a sample that is inside.

import package::support::cube::side_step;
import super::sample::{BLOCK, NO_SKIN, is_in_grid, number_of, samples};
import super::tree::{SEARCH_RANGE, params};
import super::votes::is_voted_inside;

var<storage, read> votes: array<u32>;
var<storage, read_write> finders_out: array<u32>;

@compute @workgroup_size(BLOCK, BLOCK, BLOCK)
fn main(@builtin(global_invocation_id) place: vec3u) {
    if !is_in_grid(vec3i(place)) {
        return;
    }
    let number = number_of(place);
    // The sum of the steps to neighbours that are inside, and in w how many are.
    var inward = vec4f(0.0);
    for (var side = 0u; side < 6u; side++) {
        let step = side_step(side);
        let neighbor = vec3i(place) + step;
        if is_in_grid(neighbor) && is_voted_inside(votes[number_of(vec3u(neighbor))]) {
            inward += vec4f(vec3f(step), 1.0);
        }
    }
    let is_outside = params.is_hollow != 0u || !is_voted_inside(votes[number]);
    let gap = length(samples[number].way);
    // With no triangle between it and the inside, it is over a hole.
    let is_at_lid = is_outside && inward.w > 0.0 && gap > 1.0 && params.is_hollow == 0u;
    finders_out[number] = select(NO_SKIN, number, is_at_lid || (is_outside && gap <= SEARCH_RANGE));
    if is_at_lid {
        samples[number].way = 0.5 * inward.xyz / inward.w;
    }
}
