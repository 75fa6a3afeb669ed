// Shifts the velocity, with the pressure in the fourth channel; see `shift.wesl`. New parts get the
// wind.

import package::gpu::voxels::store_voxel;
import super::faces::faces_at;
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas, limit_speed};
import super::shift::{due_shift, is_shift_due};
import super::slope::pressure_at;
import super::status::status;

// Far beyond any that speeds within their limit need.
const MAX_PRESSURE: f32 = 60000.0;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let site = vec3i(thread);
    if is_shift_due() && all(site <= gas.size) {
        let old = site + due_shift();
        let is_known = all((old >= vec3i(0)) & (old <= gas.size));
        let velocity = faces_at(old) * (status.speed_unit / gas.speed_unit);
        let held = clamp(pressure_at(old), -MAX_PRESSURE, MAX_PRESSURE);
        store_voxel(site, vec4f(limit_speed(select(gas.wind, velocity, is_known)), held));
    }
}
