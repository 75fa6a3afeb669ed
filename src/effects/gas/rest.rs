//! Whether a gas needs stepping.
//!
//! The GPU alone decides when a gas is empty, and calms it then. The CPU hears of that some frames
//! later, and only stops recording steps that would change nothing. So a run does not depend on
//! when the news arrives.

use crate::{Frame, Readback, wgpu};

pub(super) enum Rest {
    /// Something drives it, so it does not calm down.
    Driven,
    /// It is left to itself. The question, if any, is whether it still holds anything.
    Fading(Option<Readback<u32>>),
    Asleep,
}

impl Rest {
    pub fn is_asleep(&self) -> bool {
        matches!(self, Self::Asleep)
    }

    /// Takes the answer if it has come, and asks again after a failure or a yes.
    pub fn listen(&mut self) {
        let Self::Fading(Some(question)) = self else { return };
        match question.try_take() {
            Ok(None) => {}
            Ok(Some(0)) => *self = Self::Asleep,
            _ => *self = Self::Fading(None),
        }
    }

    /// Notes steps that nothing drove. The first word of `status` tells whether anything is left.
    pub fn fade(&mut self, frame: &mut Frame<'_>, status: &wgpu::Buffer) {
        if matches!(self, Self::Driven | Self::Fading(None)) {
            *self = Self::Fading(Some(frame.read_word(status)));
        }
    }
}
