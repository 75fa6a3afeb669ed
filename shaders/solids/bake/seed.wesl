// Finds the skin: where the inside ends. That is not where the triangles are, since parts of a mesh
// lie within others, and a hole is spanned by none. Each thread takes one sample, which is at the
// skin if it is outside and next to one that is inside.

import super::sample::{BLOCK, NO_SKIN, is_in_grid, number_of, samples, step_to_side};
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
        let step = step_to_side(side);
        let neighbor = vec3i(place) + step;
        if is_in_grid(neighbor) && is_voted_inside(votes[number_of(vec3u(neighbor))]) {
            inward += vec4f(vec3f(step), 1.0);
        }
    }
    let is_at_skin = inward.w > 0.0 && !is_voted_inside(votes[number]);
    finders_out[number] = select(NO_SKIN, number, is_at_skin);
    if is_at_skin && length(samples[number].way) > 1.0 {
        // No triangle lies between them, so this is a hole.
        samples[number].way = 0.5 * inward.xyz / inward.w;
    }
}
