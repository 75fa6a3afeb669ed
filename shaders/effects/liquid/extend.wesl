// Each thread finishes those of one site's faces that particles read, but the pressure did not
// reach: just above the surface, and just within walls.
//
// Those in the air take on the change of the liquid next to them, and not its speed, so that a
// sheet or a drop can still leave. Those in a wall take its speed along the wall. With no liquid
// near, both fall freely.

import package::gpu::workgroups::WORKGROUP;
import package::support::cube::axis_step;
import super::face::{GridFace, IN_LIQUID};
import super::grid::{block_step, face_index, is_ceiling, is_cell, is_face, site_of};
import super::sight::{is_walled_off, plane_of};
@publish import super::substep::params;
import super::walls::wall::{Gate, NO_OWNER, fifteenths_open, owner_of};

var<storage, read> faces: array<GridFace>;
var<storage, read> gates: array<Gate>;
var<storage, read_write> faces_out: array<GridFace>;

// The mean of the faces in the liquid around one. Its mass is 0 if there are none.
fn liquid_around(site: vec3i, axis: u32, is_in_wall: bool) -> GridFace {
    var sum = vec4f(0.0);
    for (var neighbor = 0u; neighbor < 27u; neighbor++) {
        let step = block_step(neighbor);
        let its = faces[face_index(site + step, axis)];
        if its.mass == IN_LIQUID && (is_in_wall || !is_walled_off(site, step)) {
            let weight = exp2(-2.0 * f32(dot(step, step)));
            sum += weight * vec4f(its.speed, its.carried, its.shift, 1.0);
        }
    }
    let mean = sum / max(sum.w, 1e-6);
    return GridFace(mean.x, mean.y, mean.z, sum.w);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= params.grid.site_count {
        return;
    }
    let site = site_of(thread.x);
    var own: array<GridFace, 3>;
    var is_wanted = false;
    for (var axis = 0u; axis < 3u; axis++) {
        own[axis] = faces[face_index(site, axis)];
        is_wanted |= own[axis].mass > 0.0 && own[axis].mass < IN_LIQUID;
    }
    var is_near_liquid = vec3(false);
    // The liquid's velocity against that of the wall.
    var sliding = vec3f(0.0);
    for (var axis = 0u; axis < select(0u, 3u, is_wanted); axis++) {
        let along = vec3f(axis_step(axis));
        if own[axis].mass < IN_LIQUID {
            let is_in_wall = fifteenths_open(gates[face_index(site, axis)]) == 0u;
            let around = liquid_around(site, axis, is_in_wall);
            if around.mass > 0.0 {
                let carried = select(around.carried, own[axis].carried, own[axis].mass > 0.0);
                let speed = around.speed + select(carried - around.carried, 0.0, is_in_wall);
                own[axis] = GridFace(speed, carried, around.shift, own[axis].mass);
                is_near_liquid |= along > vec3f(0.0);
            }
        }
        sliding += along * (own[axis].speed - gates[face_index(site, axis)].speed);
    }
    for (var axis = 0u; axis < 3u; axis++) {
        if !is_face(site, axis) {
            continue;
        }
        let index = face_index(site, axis);
        if is_near_liquid[axis] && fifteenths_open(gates[index]) == 0u {
            var normal = plane_of(site).xyz;
            // The flow toward a wall ends at its surface, so behind that it is turned around.
            var turned = 0.0;
            if owner_of(gates[index]) == NO_OWNER {
                normal = vec3f(axis_step(axis)) * select(-1.0, 1.0, is_cell(site));
            } else if !is_walled_off(site, -axis_step(axis)) {
                let depth = clamp(0.5 * normal[axis] - plane_of(site).w, 0.0, 0.5);
                turned = depth / (1.0 - depth);
            }
            let parting = dot(sliding, normal);
            let barred = select(parting, min(parting, 0.0), is_ceiling(normal));
            own[axis].speed -= normal[axis] * barred * (1.0 + turned);
        }
        faces_out[index] = own[axis];
    }
}
