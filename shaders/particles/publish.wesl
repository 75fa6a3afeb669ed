// Each thread writes one slot's metaball, in the host's units, and where that was in the last
// frame. A free slot's ball has no size.

import package::gpu::workgroups::WORKGROUP;
import package::layout::ball::Ball;
import super::color::color_of;
import super::slot::{FREE, Slot};

struct BallParams {
    slot_count: u32,
    particle_size: f32,
    // How far back toward the last substep, so that balls move between substeps too.
    rewind: f32,
    // How long the latest frame was, and whether the balls are first written for it.
    elapsed: f32,
    starts_frame: u32,
}

// A ball's radius and blend width, in particle spacings. Tuned so that the liquid looks smooth.
const RADIUS: f32 = 0.45;
const BLEND: f32 = 1.5;
// A ball that shrinks has lost its radius at this shrinkage, and in the end keeps this share of its
// blend. Both are fitted to make pointed tips. Sizes that differ by more than 3.2 to 1 would cost
// the metaballs a second grid.
const SHRINKAGE_AT_NO_RADIUS: f32 = 0.6;
const LEAST_BLEND_SHARE: f32 = 0.66;

var<uniform> params: BallParams;
var<storage, read_write> slots: array<Slot>;
var<storage, read_write> balls_out: array<Ball>;
var<storage, read_write> previous_out: array<vec4f>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < params.slot_count {
        let slot = slots[thread.x];
        let size = params.particle_size * f32(slot.is_taken != FREE);
        let center = slot.position - params.rewind * slot.velocity + slot.look.xyz;
        let shrinkage = slot.look.w;
        let radius = size * RADIUS * max(1.0 - shrinkage / SHRINKAGE_AT_NO_RADIUS, 0.0);
        let blend = size * BLEND * mix(1.0, LEAST_BLEND_SHARE, shrinkage * (2.0 - shrinkage));
        if slot.shown_at != thread.x + 1u {
            // It is new, or has filled a gap, so its ball's last place is gone.
            previous_out[thread.x] = vec4f(size * (center - params.elapsed * slot.velocity), 0.0);
            slots[thread.x].shown_at = thread.x + 1u;
        } else if params.starts_frame != 0u {
            previous_out[thread.x] = vec4f(balls_out[thread.x].center, 0.0);
        }
        balls_out[thread.x] = Ball(size * center, radius, color_of(slot.tint), blend);
    }
}
