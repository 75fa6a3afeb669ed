// Each thread writes one slot's metaball.

import package::gpu::workgroups::WORKGROUP;
import package::particles::show::{Showing, show};
import package::particles::slot::Slot;

struct BallParams {
    showing: Showing,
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

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let showing = params.showing;
    if thread.x < showing.slot_count {
        let slot = slots[thread.x];
        let center = slot.position - showing.rewind * slot.velocity + slot.look.xyz;
        let shrinkage = slot.look.w;
        let radius = RADIUS * max(1.0 - shrinkage / SHRINKAGE_AT_NO_RADIUS, 0.0);
        let blend = BLEND * mix(1.0, LEAST_BLEND_SHARE, shrinkage * (2.0 - shrinkage));
        slots[thread.x].shown_at = show(showing, thread.x, slot, center, vec2f(radius, blend));
    }
}
