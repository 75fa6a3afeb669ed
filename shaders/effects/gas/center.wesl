// Writes the flow texture: the velocity at each cell's centre, and 1 unless the cell is solid.

import super::faces::{faces_at, high_faces};
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas};
import super::rounding::store_rounded;
import super::surroundings::surroundings_of;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec3i(thread);
    if all(cell < gas.size) {
        let velocity = 0.5 * (faces_at(cell) + high_faces(cell));
        store_rounded(cell, vec4f(velocity, f32(surroundings_of(cell) != 0u)));
    }
}
