// Turns each cell's count into an empty list with that much room.

@group(1) @binding(0) var<storage, read_write> counts: array<u32>;
@group(1) @binding(1) var<storage, read_write> cells: array<vec2u>;
@group(1) @binding(2) var<storage, read_write> entries_taken: atomic<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    cells[thread.x] = vec2u(take_room(lane, counts[thread.x]));
    counts[thread.x] = 0u;
}
