// Finds the highest fog over each texel of the ceilings' page, with a workgroup for each: its
// height over the ground, and its z.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::finite::LARGEST_HALF_FLOAT;
import package::view::media::blanket::CEILING_SIDE;
import super::bank::{ground_under, place_of};

// Fog that is thinner than this is not worth a step.
const LEAST_DENSITY: f32 = 1e-4;

var sheet: texture_2d<f32>;
var<storage, read_write> peaks_out: array<vec2f>;

var<workgroup> lane_peaks: array<vec2f, PIXEL_TILE * PIXEL_TILE>;

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(
    @builtin(workgroup_id) cell: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    // Filtering reaches one texel further.
    let size = textureDimensions(sheet);
    let first = max(cell.xy * size / CEILING_SIDE, vec2u(1u)) - 1u;
    let last = min((cell.xy + 1u) * size / CEILING_SIDE + 1u, size - 1u);
    var peak = vec2f(-LARGEST_HALF_FLOAT);
    for (var y = first.y + local.y; y <= last.y; y += PIXEL_TILE) {
        for (var x = first.x + local.x; x <= last.x; x += PIXEL_TILE) {
            let texel = textureLoad(sheet, vec2u(x, y), 0);
            let top = texel.x + vec2f(0.0, ground_under(place_of(vec2u(x, y), size)));
            peak = select(peak, max(peak, top), texel.y > LEAST_DENSITY);
        }
    }
    lane_peaks[lane] = peak;
    workgroupBarrier();
    if lane < PIXEL_TILE {
        for (var other = lane; other < PIXEL_TILE * PIXEL_TILE; other += PIXEL_TILE) {
            peak = max(peak, lane_peaks[other]);
        }
        lane_peaks[lane] = peak;
    }
    workgroupBarrier();
    if lane == 0u {
        for (var other = 1u; other < PIXEL_TILE; other++) {
            peak = max(peak, lane_peaks[other]);
        }
        peaks_out[cell.x + cell.y * CEILING_SIDE] = peak;
    }
}
