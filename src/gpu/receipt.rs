//! Learning what became of recorded work, without waiting for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Pending,
    Done,
    Failed,
    /// The host dropped the encoder instead of submitting it.
    Dropped,
}

#[derive(Clone, Debug)]
pub(super) struct Receipt(Arc<AtomicU8>);

/// Goes into a wgpu callback. An encoder that is never submitted drops its callbacks uncalled,
/// which this reports. It holds no GPU object, as those are not `Send` in a browser.
pub(super) struct Reporter(Arc<AtomicU8>);

impl Receipt {
    pub fn new() -> (Self, Reporter) {
        let state = Arc::new(AtomicU8::new(Outcome::Pending as u8));
        (Self(Arc::clone(&state)), Reporter(state))
    }

    pub fn outcome(&self) -> Outcome {
        use Outcome::{Done, Dropped, Failed, Pending};
        [Pending, Done, Failed, Dropped][usize::from(self.0.load(Ordering::Acquire))]
    }
}

impl PartialEq for Receipt {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Reporter {
    pub fn report(self, outcome: Outcome) {
        self.0.store(outcome as u8, Ordering::Release);
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        if self.0.load(Ordering::Acquire) == Outcome::Pending as u8 {
            self.0.store(Outcome::Dropped as u8, Ordering::Release);
        }
    }
}
