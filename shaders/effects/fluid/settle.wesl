// Lets the dye find its level, as a heavy layer does. A thread takes one cell.
//
// Where the layer is below the ambient, clear air rises out of the sheet, and the fluid around
// flows in under it. Where it is above, it spreads and thins. Both are a swell for the next
// projection.

import super::grid::{TILE, dye_index, grid, in_grid, index_of};
import super::links::is_fluid;

struct SettleParams {
    // How much of the way to its level the layer goes in a step.
    share: f32,
}

var<uniform> params: SettleParams;
var<storage, read_write> dye: array<vec4f>;
var<storage, read_write> swell: array<f32>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec2i(thread.xy);
    if !in_grid(cell) || !is_fluid(cell) {
        return;
    }
    let parts = grid.dye_scale * grid.dye_scale;
    var sum = 0.0;
    for (var part = 0; part < parts; part++) {
        let texel = cell * grid.dye_scale + vec2i(part % grid.dye_scale, part / grid.dye_scale);
        let value = dye[dye_index(texel)];
        // A GPU may round a tiny ambient density to zero, and this would then divide 0 by 0.
        let larger = max(max(value.w, grid.ambient.w), 1e-30);
        let growth = params.share * (value.w - grid.ambient.w) / larger;
        if growth > 0.0 {
            dye[dye_index(texel)] = value / (1.0 + growth);
        }
        sum += growth;
    }
    swell[index_of(cell)] += sum / f32(parts);
}
