// A gap is a slot that has been emptied, before the end of those in use.

import package::particles::slot::{PoolCounts, SlotParams};

// A `Slot` as bits, since a copy of floats may change those that a liquid has packed into it.
struct RawSlot {
    position: vec3u,
    is_taken: u32,
    rest: array<vec4u, 3>,
}

var<uniform> params: SlotParams;
var<storage, read_write> slots: array<RawSlot>;
var<storage, read_write> counts: PoolCounts;
// For each workgroup's slots.
var<storage, read_write> gap_counts: array<u32>;
// For each particle that moves, its slot and then the gap that it fills.
var<storage, read_write> moves: array<u32>;

fn is_gap(index: u32) -> bool {
    // Encoders that are submitted out of order can leave slots with no thread. Nothing moves then.
    let sees_all = counts.end <= params.slot_count;
    return sees_all && index < counts.end && slots[index].is_taken == 0u;
}
