// Each thread overrules one sample's vote if nearly all the neighbours that it sees have the other.
// That happens where its lines all chance to pass through small holes.

import package::support::cube::side_step;
import super::sample::{BLOCK, is_in_grid, number_of};
import super::votes::{OPEN, OVERRULED, is_voted_inside, link_of};

var<storage, read_write> votes: array<atomic<u32>>;

// So many more of its six neighbours must be against it than for it.
const MAJORITY: i32 = 2;

@compute @workgroup_size(BLOCK, BLOCK, BLOCK)
fn main(@builtin(global_invocation_id) place: vec3u) {
    if !is_in_grid(vec3i(place)) {
        return;
    }
    let own = atomicLoad(&votes[number_of(place)]);
    var against = 0;
    for (var side = 0u; side < 6u; side++) {
        let neighbor = vec3i(place) + side_step(side);
        if is_in_grid(neighbor) && link_of(own, side / 2u, side % 2u == 1u) == OPEN {
            let theirs = atomicLoad(&votes[number_of(vec3u(neighbor))]) & ~OVERRULED;
            against += select(1, -1, is_voted_inside(theirs) == is_voted_inside(own));
        }
    }
    if against >= MAJORITY {
        atomicOr(&votes[number_of(place)], OVERRULED);
    }
}
