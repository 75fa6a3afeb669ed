// Each thread lets gravity and the pressure act on one site's faces.

import package::gpu::workgroups::WORKGROUP;
import package::pressure::volume::stencil::index_in;
import package::support::cube::axis_step;
import super::carried::{carried_mass, carried_speed};
import super::face::{Brink, GridFace, IN_LIQUID, MOST_IN_AIR};
import super::fullness::is_liquid;
import super::grid::{TOP_SPEED, is_face, site_of};
@publish import super::substep::params;
import super::walls::wall::{Gate, fifteenths_open};

var<storage, read> gates: array<Gate>;
var<storage, read> brinks: array<Brink>;
var<storage, read> pressure: array<f32>;
var<storage, read> spreading: array<f32>;
var<storage, read_write> faces_out: array<GridFace>;

// In cells a substep. Further, and particles would pass each other.
const MAX_SHIFT: f32 = 0.5;

// Both pressures in a cell.
fn pressures_in(cell: vec3i, brink: Brink) -> vec2f {
    if !is_liquid(cell) {
        return vec2f(brink.outside, 0.0);
    }
    let index = index_in(params.grid.size, cell);
    return vec2f(pressure[index], spreading[index]);
}

fn projected(site: vec3i, axis: u32, index: i32) -> GridFace {
    let before = site - axis_step(axis);
    let is_wet = vec2(is_liquid(before), is_liquid(site));
    let is_in_liquid = any(is_wet) && fifteenths_open(gates[index]) > 0u;
    let mass = select(min(carried_mass(index), MOST_IN_AIR), IN_LIQUID, is_in_liquid);
    if mass == 0.0 {
        return GridFace();
    }
    let carried = carried_speed(site, axis);
    var push = vec2f(0.0);
    if is_in_liquid {
        var brink = Brink(1.0, 0.0);
        if !all(is_wet) {
            brink = brinks[index];
        }
        push = brink.ease * (pressures_in(before, brink) - pressures_in(site, brink));
    }
    let speed = clamp(carried + params.grid.gravity[axis] + push.x, -TOP_SPEED, TOP_SPEED);
    return GridFace(speed, carried, clamp(push.y, -MAX_SHIFT, MAX_SHIFT), mass);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let site = site_of(thread.x);
    for (var axis = 0u; axis < 3u; axis++) {
        if thread.x < params.grid.site_count && is_face(site, axis) {
            let index = i32(3u * thread.x + axis);
            faces_out[index] = projected(site, axis, index);
        }
    }
}
