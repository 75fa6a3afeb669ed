use super::Frame;
use super::receipt::{Outcome, Receipt};

/// Work that must reach the GPU once, even if the host drops the encoder that carried it.
#[derive(Default)]
pub(crate) struct Once(Option<Receipt>);

impl Once {
    /// Whether the work is neither done nor on its way. If so, the caller records it in this frame.
    pub fn is_due(&mut self, frame: &Frame<'_>) -> bool {
        let is_due = (self.0.as_ref()).is_none_or(|carrier| carrier.outcome() == Outcome::Dropped);
        if is_due {
            self.0 = Some(frame.receipt().clone());
        }
        is_due
    }

    pub fn is_done(&self) -> bool {
        self.0.as_ref().is_some_and(|carrier| carrier.outcome() == Outcome::Done)
    }
}
