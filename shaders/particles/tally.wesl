// Counts particles, and sums their positions and velocities. Workgroup 0 takes all of them, and
// each of the others those inside one shape.

import package::gpu::sum::sum_lanes;
import package::gpu::workgroups::WORKGROUP;
import package::solids::shape::{PackedShape, is_inside};
import super::slot::{PoolCounts, Slot, SlotParams};

struct Sums {
    position: vec3f,
    count: u32,
    velocity: vec3f,
    turned_away: u32,
}

var<uniform> params: SlotParams;
var<storage, read> slots: array<Slot>;
var<storage, read> shapes: array<PackedShape>;
var<storage, read> counts: PoolCounts;
var<storage, read_write> sums_out: array<Sums>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let shape = shapes[max(group.x, 1u) - 1u];
    var positions = vec4f(0.0);
    var velocities = vec4f(0.0);
    for (var index = lane; index < params.slot_count; index += WORKGROUP) {
        let slot = slots[index];
        if slot.is_taken != 0u && (group.x == 0u || is_inside(shape, slot.position)) {
            positions += vec4f(slot.position, 1.0);
            velocities += vec4f(slot.velocity, 0.0);
        }
    }
    positions = sum_lanes(lane, positions);
    velocities = sum_lanes(lane, velocities);
    if lane == 0u {
        let count = u32(positions.w);
        sums_out[group.x] = Sums(positions.xyz, count, velocities.xyz, counts.turned_away);
    }
}
