// Finds how near the gas is to its speed limit, with a thread for each cell.

import package::gpu::speeds::add_speed;
import super::faces::{faces_at, high_faces};
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, MAX_SPEED, gas};

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = vec3i(thread);
    let speeds = max(abs(faces_at(cell)), abs(high_faces(cell))) * f32(all(cell < gas.size));
    add_speed(lane, max(speeds.x, max(speeds.y, speeds.z)) / MAX_SPEED);
}
