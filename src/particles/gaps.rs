//! Closing the gaps that drains leave in the pool, by moving its last particles into them.

use super::pool::SlotParams;
use crate::gpu::{Bindings, Kernel, item_groups};
use crate::shaders::particles::gaps as wesl;
use crate::{Context, Frame, wgpu};

pub(super) struct Gaps {
    gap_counts: wgpu::Buffer,
    /// Two words for each particle that moves, as at most half of them do.
    moves: wgpu::Buffer,
    count: Kernel,
    pair: Kernel,
    fill: Kernel,
}

footprint!(Gaps: gap_counts, moves, count, pair, fill);

impl Gaps {
    pub fn new(context: &Context, capacity: u32) -> Self {
        Self {
            gap_counts: context.storage::<u32>("gap counts", item_groups(capacity)[0] as usize),
            moves: context.storage::<u32>("particle moves", capacity as usize),
            count: Kernel::new(context, &wesl::COUNT),
            pair: Kernel::new(context, &wesl::PAIR),
            fill: Kernel::new(context, &wesl::FILL),
        }
    }

    /// `pool` binds the slots and their counts.
    pub fn close(&mut self, frame: &mut Frame<'_>, pool: Bindings<'_>, slot_count: u32) {
        let bindings = pool.with("gap_counts", &self.gap_counts).with("moves", &self.moves);
        let params = SlotParams { slot_count };
        self.count.run(frame, &params, &bindings, item_groups(slot_count));
        self.pair.run(frame, &params, &bindings, item_groups(slot_count));
        self.fill.run(frame, &(), &bindings, item_groups(slot_count.div_ceil(2)));
    }
}
