// Each thread finds what is near one cell.

import package::effects::liquid::grid::{is_cell, site_of};
import package::effects::liquid::sight::CellLevel;
@publish import package::effects::liquid::substep::params;
import package::gpu::workgroups::WORKGROUP;
import package::support::cube::cube_corner;
import super::nearest::nearest_bound;
import super::wall::{
    HOME_CLEARANCE, LEAST_CLEARANCE, NO_OWNER, WALL_REACH, Wall, free_share, pack_plane,
};

var<storage, read_write> walls_out: array<Wall>;
var<storage, read_write> levels_out: array<CellLevel>;

// The turns of the search. The first find the home: in a corner, leaving one surface may lead into
// the next. Then come the other surfaces of that corner, and the eighths.
const CORNER_TURN: u32 = 4u;
const EIGHTHS_TURN: u32 = 6u;
// A cell whose centre is deeper in a solid is all solid, and one that is further out is all free.
const HALF_DIAGONAL: f32 = 0.87;
// Another surface is looked for from this far off those that are known, and counts if the cosine
// to those is less than this.
const CORNER_REACH: f32 = 0.9;
const CORNER_COSINE: f32 = 0.7;

// One loop, so that `nearest_bound` is compiled once.
fn wall_near(center: vec3f) -> Wall {
    var wall = Wall();
    var others = vec2u(pack_plane(vec3f(0.0), WALL_REACH));
    var second_normal = vec3f(0.0);
    for (var turn = 0u; turn < EIGHTHS_TURN + 8u; turn++) {
        let eighth = turn - EIGHTHS_TURN;
        var offset = wall.home;
        if turn >= EIGHTHS_TURN {
            offset = 0.5 * vec3f(cube_corner(eighth)) - 0.25;
        } else if turn >= CORNER_TURN {
            offset += CORNER_REACH * (wall.normal + second_normal);
        }
        let bound = nearest_bound(center + offset);
        // Of the centre, from the plane that touches the surface there.
        let distance = bound.distance - dot(offset, bound.normal);
        if turn == 0u {
            wall = Wall(bound.normal, distance, vec3f(0.0), 0u, vec3u(0u), bound.owner, 1u);
            if abs(distance) > HALF_DIAGONAL {
                wall.eighths = select(0u, 0xffffffffu, distance < 0.0);
                wall.has_home = u32(distance > 0.0);
                break;
            }
        }
        if turn >= EIGHTHS_TURN {
            wall.eighths |= u32(15.5 - 15.0 * free_share(bound.distance)) << (4u * eighth);
        } else if turn >= CORNER_TURN {
            let cosine = max(dot(bound.normal, wall.normal), dot(bound.normal, second_normal));
            let faces_home = distance + dot(wall.home, bound.normal) > LEAST_CLEARANCE;
            if cosine < CORNER_COSINE && faces_home && bound.owner != NO_OWNER {
                others = vec2u(pack_plane(bound.normal, distance), others.x);
                second_normal = bound.normal;
            } else {
                turn = EIGHTHS_TURN - 1u;
            }
        } else if bound.distance > 0.9 * HOME_CLEARANCE || turn == CORNER_TURN - 1u {
            wall.has_home = u32(bound.distance > LEAST_CLEARANCE);
            // In the middle of a thin wall, the normal at the centre may point anywhere.
            if wall.distance < 0.0 && wall.has_home != 0u {
                wall.normal = bound.normal;
                wall.distance = distance;
            }
            turn = CORNER_TURN - 1u;
        } else {
            wall.home += (HOME_CLEARANCE - bound.distance) * bound.normal;
        }
    }
    wall.planes = vec3u(pack_plane(wall.normal, wall.distance), others);
    return wall;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = site_of(thread.x);
    if thread.x < params.grid.site_count && is_cell(cell) {
        let wall = wall_near(vec3f(cell) + 0.5);
        walls_out[thread.x] = wall;
        levels_out[thread.x].planes = wall.planes;
    }
}
