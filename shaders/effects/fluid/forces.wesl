// Finds the force and torque that pressure and viscosity put on obstacles. A workgroup takes one
// obstacle, and its threads share out the cells within that obstacle's reach.

import package::solids::obstacle::obstacles;
import package::gpu::sum::sum_lanes;
import package::pressure::planar::stencil::step_toward;
import super::faces::faces;
import super::grid::{
    FIRST_OBSTACLE, OWNER_SHIFT, TILE, are_open, grid, in_grid, in_plane, index_of, wrap,
};
import super::links::{is_fluid, links_at};

struct ForceParams {
    // From a pressure to the force on one face.
    per_pressure: f32,
    viscosity: f32,
}

struct Force {
    force: vec3f,
    torque: vec3f,
}

var<uniform> params: ForceParams;
var<storage, read> pressure: array<f32>;
var<storage, read_write> forces_out: array<Force>;

// Returns the force of a fluid cell on the obstacle's cell to one side of it: the momentum that the
// solver's own differences carry into the wall. A face alongside a straight wall is half a cell
// from it and is found from two cells; at a corner it is a whole cell away, and found from one.
fn traction(cell: vec2i, side: u32) -> vec2f {
    let normal = side / 2u;
    let tangent = 1u - normal;
    let along = step_toward(2u * tangent + 1u);
    var shear = 0.0;
    for (var end = 0; end < 2; end++) {
        let site = wrap(cell + end * along);
        if are_open(links_at(site))[tangent] {
            let wall = wrap(site + step_toward(side));
            shear += (faces[index_of(site)] - faces[index_of(wall)])[tangent];
        }
    }
    let outward = step_toward(side);
    let far_face = faces[index_of(cell + max(-outward, vec2i(0)))];
    let wall_face = faces[index_of(cell + max(outward, vec2i(0)))];
    let stretch = (far_face - wall_face)[normal];
    let by_pressure = params.per_pressure * pressure[index_of(cell)] * vec2f(outward);
    let by_viscosity = params.viscosity * (shear * vec2f(along) + stretch * vec2f(along.yx));
    return by_pressure + by_viscosity;
}

@compute @workgroup_size(TILE * TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let obstacle = obstacles[group.x];
    let center = in_plane(obstacle.shape.center - grid.origin) / grid.cell_size;
    let pivot = in_plane(obstacle.pivot - grid.origin) / grid.cell_size;
    let reach = obstacle.reach / grid.cell_size + 1.0;
    let first = vec2i(clamp(center - reach, vec2f(0.0), vec2f(grid.size)));
    let extent = vec2i(clamp(center + reach + 1.0, vec2f(0.0), vec2f(grid.size))) - first;
    // The force in xy, and in z the torque with its arm in cells.
    var own = vec4f(0.0);
    for (var index = i32(lane); index < extent.x * extent.y; index += i32(TILE * TILE)) {
        let solid = first + vec2i(index % extent.x, index / extent.x);
        if (links_at(solid) >> OWNER_SHIFT) != FIRST_OBSTACLE + group.x {
            continue;
        }
        for (var side = 0u; side < 4u; side++) {
            let cell = wrap(solid - step_toward(side));
            if in_grid(cell) && is_fluid(cell) {
                let force = traction(cell, side);
                let arm = vec2f(solid) + 0.5 - 0.5 * vec2f(step_toward(side)) - pivot;
                own += vec4f(force, arm.x * force.y - arm.y * force.x, 0.0);
            }
        }
    }
    let sum = sum_lanes(lane, own);
    if lane == 0u {
        let force = sum.x * grid.x_axis + sum.y * grid.y_axis;
        let torque = sum.z * grid.cell_size * cross(grid.x_axis, grid.y_axis);
        forces_out[group.x] = Force(force, torque);
    }
}
