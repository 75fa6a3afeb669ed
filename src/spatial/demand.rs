//! Work that waits until something on the GPU needs it; see `shaders/spatial/demand.wesl`.

use crate::gpu::Once;
use crate::{Context, Frame, wgpu};

/// The CPU never learns whether the work ran, so it records it for every view that may need it.
/// After this many it has it done regardless, so that what does not change costs nothing more.
const MAX_OFFERS: u32 = 4;

pub(crate) struct Demand {
    /// The highest ticket that was wanted.
    pub word: wgpu::Buffer,
    offers_left: u32,
    forced: Once,
}

footprint!(Demand: word);

impl Demand {
    pub fn new(context: &Context) -> Self {
        let word = context.storage::<u32>("demand", 1);
        Self { word, offers_left: MAX_OFFERS, forced: Once::default() }
    }

    /// Notes that the work has to be done anew.
    pub fn renew(&mut self, frame: &mut Frame<'_>) {
        (self.offers_left, self.forced) = (MAX_OFFERS, Once::default());
        frame.clear(&self.word);
    }

    /// Whether the frame that was to do the work has been dropped. Later ones have counted on it.
    pub fn was_lost(&self) -> bool {
        self.forced.was_dropped()
    }

    /// The ticket with which to record the work, after whatever may want it, unless it is done.
    pub fn offer(&mut self, frame: &Frame<'_>) -> Option<u32> {
        if self.offers_left == 0 {
            return self.force(frame);
        }
        self.offers_left -= 1;
        Some(self.offers_left + 1)
    }

    /// Likewise, for a caller that is sure to need it.
    pub fn force(&mut self, frame: &Frame<'_>) -> Option<u32> {
        self.offers_left = 0;
        self.forced.claim(frame).then_some(0)
    }
}
