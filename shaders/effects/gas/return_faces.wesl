// Writes the shifted velocity and pressure back; see `shift.wesl`.

import package::pressure::volume::stencil::index_in;
import super::faces::set_faces;
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas};
import super::shift::is_shift_due;

var shifted: texture_3d<f32>;
var<storage, read_write> pressure_out: array<f32>;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let site = vec3i(thread);
    if is_shift_due() && all(site <= gas.size) {
        let held = textureLoad(shifted, site, 0);
        set_faces(site, held.xyz);
        if all(site < gas.size) {
            pressure_out[index_in(gas.size, site)] = held.w;
        }
    }
}
