// One round of jump flooding (Rong and Tan). Each thread takes for its sample the nearest point of
// the skin that it, or any of 26 samples a step away, knows. The step halves in each round.

import super::sample::{BLOCK, NO_SKIN, distance_to_skin, is_in_grid, number_of};
import super::tree::params;

// For each sample, the number of the one that found its nearest point of the skin so far.
var<storage, read> finders: array<u32>;
var<storage, read_write> finders_out: array<u32>;

@compute @workgroup_size(BLOCK, BLOCK, BLOCK)
fn main(@builtin(global_invocation_id) place: vec3u) {
    let step = i32(params.first);
    if !is_in_grid(vec3i(place)) {
        return;
    }
    var best = NO_SKIN;
    var nearest = 1e9;
    for (var way = 0; way < 27; way++) {
        let other = vec3i(place) + step * (vec3i(way, way / 3, way / 9) % 3 - 1);
        if !is_in_grid(other) {
            continue;
        }
        let finder = finders[number_of(vec3u(other))];
        if finder != NO_SKIN && finder != best {
            let gap = distance_to_skin(place, finder);
            best = select(best, finder, gap < nearest);
            nearest = min(nearest, gap);
        }
    }
    finders_out[number_of(place)] = best;
}
