// Rounds off the fog's sides, and writes its sheet and its motion. A thread compares one texel with
// those around it: where they are lower on average, it is near a side, and sinks as a dome does.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::finite::finite_or_zero;
import package::support::noise::on_spiral;
import super::bank::{bank, clamped, place_of};
import super::carried::MeanFlow;

const ROUNDING_SAMPLES: u32 = 24u;
// The radius of the rounding in nominal heights, for the larger of `softness` and `detail`.
const ROUNDING_RADIUS: f32 = 1.2;
// What is left of the height at the very side. Chosen by eye.
const SIDE_HEIGHT: f32 = 0.25;
// Billows do not eat into less of a side than this, such as that of a narrow trench.
const LEAST_ERODED_SIDE: f32 = 0.2;
// No hill leaves less of it than this.
const LEAST_ON_HILLS: f32 = 0.3;

// See `gather.wesl`.
var rough: texture_2d<f32>;
var flow: texture_2d<f32>;
var<storage, read> mean: MeanFlow;
var motion_out: texture_storage_2d<rgba16float, write>;
var sheet_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let size = textureDimensions(sheet_out);
    if any(thread.xy >= size) {
        return;
    }
    let own = textureLoad(rough, thread.xy, 0);
    let radius = ROUNDING_RADIUS * max(bank.softness, bank.detail) * bank.size.z / bank.size.xy;
    var sum = vec2f(0.0);
    var total = 0.0;
    @unroll for (var index = 0u; index < ROUNDING_SAMPLES; index++) {
        let offset = on_spiral(index, ROUNDING_SAMPLES);
        let place = place_of(thread.xy, size) + radius * offset;
        let weight = 1.0 - dot(offset, offset);
        let other = textureSampleLevel(rough, clamped, place, 0.0);
        sum += weight * vec2f(min(other.x, 1.0), other.z);
        total += weight;
    }
    let around = sum / total;
    let fullness = min(own.x, 1.0);
    // It is a half at a straight side, and less for a wisp.
    let company = saturate(around.x / max(fullness, 1e-4) + 1e-3);
    let side = saturate(2.0 - 2.0 * company);
    let share = fullness * mix(SIDE_HEIGHT, 1.0, sqrt(1.0 - side * side));
    let relief = share * (own.y + around.y);
    let top = max(relief + share * own.w, LEAST_ON_HILLS * relief);
    let erosion = smoothstep(LEAST_ERODED_SIDE, 1.0, side);
    textureStore(sheet_out, thread.xy, vec4f(top, own.x, min(relief, top), erosion));

    let current = finite_or_zero(textureSampleLevel(flow, clamped, place_of(thread.xy, size), 0.0));
    let velocity = select(bank.carry * current.xy, mean.velocity, bank.is_distant != 0u);
    let moved = bank.drifted + bank.seconds * velocity;
    textureStore(motion_out, thread.xy, finite_or_zero(vec4f(moved, 0.0, 0.0)));
}
