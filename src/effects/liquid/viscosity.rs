//! The rounds that let viscosity act, however thick the liquid is.

use super::substep::SubstepParams;
use crate::gpu::{Bindings, Kernel};
use crate::shaders::effects::liquid::VISCOSITY;
use crate::shaders::effects::liquid::viscosity::{FINISHING, REFINING, SEEDING};
use crate::{Context, Frame, wgpu};

/// The gain and the inertia of each round, for a viscosity in cells and substeps.
fn chebyshev_rounds(viscosity: f32) -> Vec<(f32, f32)> {
    // The eigenvalues of the equations, each divided by its diagonal, lie between these: a diagonal
    // is at most so much more than a face's mass, and a stress joins four faces.
    let least = 1.0 / (1.0 + 12.0 * viscosity);
    let most = (1.0 + 36.0 * viscosity).min(4.0);
    // That leaves 4% of the slowest error.
    let count = (2.0 * (most / least).sqrt()).round() as usize;
    let (middle, half_width) = (0.5 * (most + least), 0.5 * (most - least));
    let mut ratio = half_width / middle;
    let later = (1..count).map(|_| {
        let before = ratio;
        ratio = 1.0 / (2.0 * middle / half_width - before);
        (2.0 * ratio / half_width, ratio * before)
    });
    std::iter::once((1.0 / middle, 0.0)).chain(later).collect()
}

pub(super) struct Viscosity {
    /// The latest are in the first. Both stay small until a liquid is thick.
    guesses: [wgpu::Buffer; 2],
    kernel: Kernel,
}

footprint!(Viscosity: guesses, kernel);

impl Viscosity {
    pub fn new(context: &Context) -> Self {
        let guesses = [(); 2].map(|()| context.storage::<u32>("liquid guesses", 3));
        Self { guesses, kernel: Kernel::optional(context, &VISCOSITY) }
    }

    /// Changes the `faces` among the bindings.
    pub fn run(&mut self, frame: &mut Frame<'_>, params: &SubstepParams, bindings: &Bindings<'_>) {
        for buffer in &mut self.guesses {
            let sites = params.grid.site_count as usize;
            frame.context().grow::<[[f32; 3]; 3]>(buffer, "liquid guesses", sites);
        }
        let rounds = chebyshev_rounds(params.viscosity);
        let stages = (0..rounds.len())
            .map(|round| if round + 1 < rounds.len() { REFINING } else { FINISHING });
        let all = std::iter::once((SEEDING, (0.0, 0.0))).chain(stages.zip(rounds.iter().copied()));
        for (left, (stage, (gain, inertia))) in (0..=rounds.len()).rev().zip(all) {
            let [before, after] = [&self.guesses[1 - left % 2], &self.guesses[left % 2]];
            let bindings = bindings.clone().with("guesses", before).with("guesses_out", after);
            let params = SubstepParams { stage, gain, inertia, ..*params };
            self.kernel.run(frame, &params, &bindings, params.grid.groups());
        }
    }

    pub fn result(&self) -> &wgpu::Buffer {
        &self.guesses[0]
    }
}
