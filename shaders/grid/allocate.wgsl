// Turns each cell's count into an empty list with that much room, and reports crowded ones.

@group(1) @binding(0) var<storage, read_write> cells: array<vec2u>;
@group(1) @binding(1) var<storage, read_write> entries_taken: atomic<u32>;
@group(1) @binding(2) var<storage, read_write> report: BallReport;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    // A cell in which the field stays below 1 holds no surface, and needs no list.
    let is_needed = f32(cells[thread.x].x) > 0.99 * PEAK_ONE;
    let count = select(0u, cells[thread.x].y, is_needed);
    if count > 0u && count > atomicLoad(&report.longest_list) {
        atomicMax(&report.longest_list, count);
    }
    if count > MAX_LIST {
        atomicAdd(&report.overflowing_cells, 1u);
    }
    cells[thread.x] = vec2u(select(NO_LIST, take_room(lane, count), is_needed));
}
