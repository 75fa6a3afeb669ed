// Measures the gas at points, with a thread for each. A point sees nothing behind a wall.

import package::gpu::workgroups::WORKGROUP;
import super::grid::{cell_at, gas, limit_speed};
import super::near_walls::reachable_blend;
import super::surroundings::surroundings_of;
import super::trace::flow_at;

struct GasProbe {
    velocity: vec3f,
    smoke: f32,
    heat: f32,
    fuel: f32,
    flame: f32,
}

var contents: texture_3d<f32>;
var<storage, read> points: array<vec4f>;
var<storage, read_write> probes_out: array<GasProbe>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= gas.item_count {
        return;
    }
    let place = points[thread.x].xyz;
    var velocity = limit_speed(gas.wind);
    var held = vec4f(0.0);
    if all((place >= vec3f(0.0)) & (place <= vec3f(gas.size))) {
        velocity = flow_at(place);
        held = reachable_blend(contents, place, surroundings_of(cell_at(place)));
    }
    probes_out[thread.x] = GasProbe(velocity * gas.speed_unit, held.x, held.y, held.z, held.w);
}
