// Carries the dye one step along the projected flow, and fades it. A thread traces back from one
// texel of the dye.

import super::carried_dye::dye_after;
import super::grid::{TILE, dye_index, grid, in_grid};

var<storage, read_write> dye_out: array<vec4f>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let texel = vec2i(thread.xy);
    if in_grid(texel / grid.dye_scale) {
        dye_out[dye_index(texel)] = dye_after(texel, 1.0, grid.dye_kept);
    }
}
