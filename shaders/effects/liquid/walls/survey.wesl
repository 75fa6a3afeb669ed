// Each thread finds what is near one cell.

import package::effects::liquid::grid::{is_cell, site_of};
@publish import package::effects::liquid::substep::params;
import package::gpu::workgroups::WORKGROUP;
import package::support::cube::cube_corner;
import super::nearest::nearest_bound;
import super::wall::{LEAST_CLEARANCE, Wall, free_share};

var<storage, read_write> walls_out: array<Wall>;

// In a corner, leaving one surface may lead into the next.
const HOME_ROUNDS: u32 = 4u;
const HOME_CLEARANCE: f32 = 0.26;
// A cell whose centre is deeper in a solid is all solid, and one that is further out is all free.
const HALF_DIAGONAL: f32 = 0.87;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = site_of(thread.x);
    if thread.x >= params.grid.site_count || !is_cell(cell) {
        return;
    }
    var wall = Wall();
    // The home, and then each eighth. One loop, so that `nearest_bound` is compiled once.
    for (var turn = 0u; turn < HOME_ROUNDS + 8u; turn++) {
        let eighth = turn - HOME_ROUNDS;
        let to_eighth = 0.5 * vec3f(cube_corner(eighth)) - 0.25;
        let offset = select(to_eighth, wall.home, turn < HOME_ROUNDS);
        let bound = nearest_bound(vec3f(cell) + 0.5 + offset);
        if turn == 0u {
            wall = Wall(bound.normal, bound.distance, vec3f(0.0), 0u, bound.owner, 1u);
            if abs(bound.distance) > HALF_DIAGONAL {
                wall.eighths = select(0u, 0xffffffffu, bound.distance < 0.0);
                wall.has_home = u32(bound.distance > 0.0);
                break;
            }
        }
        if turn >= HOME_ROUNDS {
            wall.eighths |= u32(15.5 - 15.0 * free_share(bound.distance)) << (4u * eighth);
        } else if bound.distance > 0.9 * HOME_CLEARANCE || turn == HOME_ROUNDS - 1u {
            wall.has_home = u32(bound.distance > LEAST_CLEARANCE);
            turn = HOME_ROUNDS - 1u;
        } else {
            wall.home += (HOME_CLEARANCE - bound.distance) * bound.normal;
        }
    }
    walls_out[thread.x] = wall;
}
