use super::Frame;
use super::receipt::{Outcome, Receipt};

/// Bounds the cost for a host that records very many frames before it submits any.
const MAX_CARRIERS: usize = 8;

/// Work that must reach the GPU, even if the host drops the encoder that carried it.
#[derive(Default, PartialEq)]
pub(crate) struct Once {
    /// The frames that it was recorded in.
    carriers: Vec<Receipt>,
}

impl Once {
    /// Returns whether the caller must record the work in this frame, because it is neither done
    /// nor on its way.
    pub fn claim(&mut self, frame: &Frame<'_>) -> bool {
        self.claim_among(frame, 1)
    }

    /// Claims likewise, but being on its way is not enough: that encoder may yet be dropped, and
    /// this one submitted. For work that is harmless to repeat, and on which lasting state is
    /// built.
    pub fn claim_until_done(&mut self, frame: &Frame<'_>) -> bool {
        self.claim_among(frame, MAX_CARRIERS)
    }

    fn claim_among(&mut self, frame: &Frame<'_>, most_carriers: usize) -> bool {
        self.carriers.retain(|carrier| carrier.outcome() != Outcome::Dropped);
        let is_due = self.carriers.len() < most_carriers
            && !self.is_done()
            && !self.carriers.contains(frame.receipt());
        if is_due {
            self.carriers.push(frame.receipt().clone());
        }
        is_due
    }

    /// Whether it was recorded, but only in frames that have been dropped.
    pub fn was_dropped(&self) -> bool {
        let is_dropped = |carrier: &Receipt| carrier.outcome() == Outcome::Dropped;
        !self.carriers.is_empty() && self.carriers.iter().all(is_dropped)
    }

    pub fn is_done(&self) -> bool {
        self.carriers.iter().any(|carrier| carrier.outcome() == Outcome::Done)
    }
}
