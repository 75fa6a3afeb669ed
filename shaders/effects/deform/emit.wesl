// Each thread lets one node flow with the spheres for one unit of time, in steps short enough that
// neighbours never cross. `src/effects/deform/sphere.rs` does the same on the CPU.

import package::gpu::workgroups::WORKGROUP;
import super::emitter::{PackedEmitter, unevenness};
import super::lattice::lattice;
import super::limits::FoldLimits;
import super::rings::{node_at, ring_of};

var<storage, read> emitters: array<PackedEmitter>;
// Each node's displacement, and in w how strongly the emitters cover it.
var<storage, read_write> nodes_out: array<vec4f>;
// Cleared here, for `limit.wesl` and `search.wesl`.
var<storage, read_write> limits: FoldLimits;

// The most by which one step may shorten the distance between two neighbours, as a share of it.
const MAX_STEP_STRAIN: f32 = 0.5;
// The flow counts as at least this steep, so that a step is at most the whole unit of time.
const MIN_STEEPNESS: f32 = 0.5;
// No emitter is stronger than its reach, so steepness is at most 2 and a step at least a quarter.
const MAX_FLOW_STEPS: u32 = 4u;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let count = lattice.emitter_count;
    let rest = vec3f(node_at(thread.x));
    if thread.x == 0u {
        limits = FoldLimits();
    }
    if ring_of(node_at(thread.x)) != 0u {
        return;
    }
    var moved = vec3f(0.0);
    var remaining = 1.0;
    var cover = 0.0;
    for (var step = 0; step < i32(MAX_FLOW_STEPS) && remaining > 0.0; step++) {
        var velocity = vec3f(0.0);
        var rate = 0.0;
        var steepness = MIN_STEEPNESS;
        for (var index = 0u; index < count; index++) {
            let emitter = emitters[index];
            let toward = emitter.center - rest - moved;
            let share = length(toward) / emitter.reach;
            // The speed changes fastest at the rim. A node may enter during the step, so that slope
            // counts beyond the rim too, fading out at 1.5 times the reach.
            let rim_slope = 2.0 * abs(emitter.strength) / emitter.reach;
            steepness = max(steepness, rim_slope * saturate(3.0 - 2.0 * share));
            if share < 1.0 {
                let even_speed = abs(emitter.strength) * (1.0 - share * share);
                let speed = even_speed * unevenness(emitter, rest);
                // The share of the way to the centre that it covers in a unit of time: at most all.
                let own_rate = min(speed, length(toward)) / max(length(toward), 1e-9);
                velocity += sign(emitter.strength) * own_rate * toward;
                rate += own_rate;
                cover += select(0.0, 1.0 - share * share, step == 0);
            }
        }
        let dt = min(MAX_STEP_STRAIN / max(min(rate, 1.0), steepness), remaining);
        moved += dt * velocity / max(rate, 1.0);
        remaining -= dt;
    }
    nodes_out[thread.x] = vec4f(moved, min(cover, 1.0));
}
