// Each thread turns one cell's count into an empty list with that much room, and reports the cell
// if it is crowded.

import package::gpu::workgroups::WORKGROUP;
import package::spatial::allocate_lists::{allocate_list, cells};
import super::levels::{GridLevels, MAX_LIST, PEAK_ONE};
import super::report::report;

var<uniform> grid: GridLevels;

// A cell in which the field stays below 1 holds no surface, and needs no list. This is that 1, less
// a margin for rounding.
const LEAST_NEEDED_PEAK: f32 = 0.99;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    if grid.is_building == 0u {
        return;
    }
    let is_needed = f32(cells[thread.x].x) > LEAST_NEEDED_PEAK * PEAK_ONE;
    let count = allocate_list(thread.x, lane, is_needed);
    if count > 0u && count > atomicLoad(&report.longest_list) {
        atomicMax(&report.longest_list, count);
    }
    if count > MAX_LIST {
        atomicAdd(&report.overflowing_cells, 1u);
    }
}
