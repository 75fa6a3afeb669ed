// Gives every face the wind's velocity and every cell no pressure, unless a word forbids it.

import package::pressure::volume::stencil::index_in;
import super::faces::set_faces;
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas, limit_speed};

var<storage, read> is_forbidden: u32;
var<storage, read_write> pressure_out: array<f32>;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let site = vec3i(thread);
    if is_forbidden == 0u && all(site <= gas.size) {
        set_faces(site, limit_speed(gas.wind));
        if all(site < gas.size) {
            pressure_out[index_in(gas.size, site)] = 0.0;
        }
    }
}
