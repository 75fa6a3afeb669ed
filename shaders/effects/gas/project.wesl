// Takes the pressure's slope from each open face.

import super::faces::{faces_at, set_faces};
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas, limit_speed};
import super::slope::pressures_across;
import super::surroundings::{open_faces, surroundings_of};

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let site = vec3i(thread);
    if all(site <= gas.size) {
        let across = pressures_across(site);
        let is_open = open_faces(site, surroundings_of(site));
        let slope = select(vec3f(0.0), across[1] - across[0], is_open);
        set_faces(site, limit_speed(faces_at(site) - slope));
    }
}
