//! The particles' colours, and how they run into each other.

use std::fmt::Display;

use super::TableParams;
use crate::gpu::{Bindings, Kernel};
use crate::shaders::particles as wesl;
use crate::shaders::particles::color::COLOR_STEPS;
use crate::support::check;
use crate::{Context, Frame, Result};

twin! {
    pub(crate) struct MixParams {
        table: TableParams,
        rate: f32,
    }
}

/// Packs a colour as `shaders/particles/color.wesl` does. White is 0.
pub(super) fn tint_of(color: [f32; 3]) -> u32 {
    let darkness = |channel: f32| (COLOR_STEPS * (1.0 - channel.clamp(0.0, 1.0))).round() as u32;
    color.into_iter().rev().fold(0, |tint, channel| tint << 10 | darkness(channel))
}

pub(super) fn checked_tint(name: impl Display, color: [f32; 3]) -> Result<u32> {
    check::numbers(name, &color, check::UNIT).map(|()| tint_of(color))
}

pub(super) fn color_of(tint: u32) -> [f32; 3] {
    [0, 10, 20].map(|shift| 1.0 - (tint >> shift & COLOR_STEPS as u32) as f32 / COLOR_STEPS)
}

pub(crate) struct Mixer {
    kernel: Kernel,
}

footprint!(Mixer: kernel);

impl Mixer {
    pub fn new(context: &Context) -> Self {
        Self { kernel: Kernel::optional(context, &wesl::MIX_COLORS) }
    }

    /// Mixes for one substep, by `mixing` from 0 to 1.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        sorted: &Bindings<'_>,
        table: TableParams,
        mixing: f32,
    ) {
        /// At this rate a particle goes about half of the way to its neighbours' mean in a substep.
        const MAX_RATE: f32 = 0.05;
        let params = MixParams { table, rate: MAX_RATE * mixing * mixing };
        self.kernel.run(frame, &params, sorted, table.team_groups());
    }
}
