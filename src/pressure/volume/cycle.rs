//! The coarse levels, and one V-cycle through them.

use super::BoxLayout;
use crate::gpu::{Bindings, Kernel, item_groups};
use crate::shaders::pressure::volume as wesl;
use crate::shaders::pressure::volume::hand_down::{GROUP_HEIGHT, GROUP_WIDTH};
use crate::shaders::pressure::volume::level::{
    BLACK, FROM_CORRECTED, FROM_PRESSURE, FROM_ZERO, LAST_SIDE,
};
use crate::{Context, Frame, wgpu};

/// Tiles take half the dispatches, but work out three times the cells. They are faster on a level of
/// 64 cubed, and slower on one of 128 cubed.
const MAX_TILED_CELLS: usize = 1 << 19;

/// What makes the next coarser level's equations from those of a level.
struct Coarsening {
    /// That of the finer level.
    layout: BoxLayout,
    parents: wgpu::Buffer,
    stencils: wgpu::Buffer,
    kernel: Kernel,
}

footprint!(Coarsening: parents, stencils, kernel);

impl Coarsening {
    fn new(context: &Context, layout: BoxLayout) -> Self {
        let [parents, stencils] = ["pressure parents", "pressure stencils"]
            .map(|name| layout.coarser().field(context, name));
        Self { layout, parents, stencils, kernel: Kernel::new(context, &wesl::COARSEN) }
    }
}

/// The way from one level to the next coarser one and back.
struct Descent {
    coarsening: Coarsening,
    /// The finer level's sweeps alternate between its solution and this.
    spare: wgpu::Buffer,
    coarse_sources: wgpu::Buffer,
    coarse_solution: wgpu::Buffer,
    /// In tiles, or else half of one in place, for which the correction is added first.
    sweep: Kernel,
    correct: Option<Kernel>,
    hand_down: Kernel,
}

footprint!(Descent: coarsening, spare, coarse_sources, coarse_solution, sweep, correct, hand_down);

impl Descent {
    fn new(context: &Context, layout: BoxLayout) -> Self {
        let is_tiled = layout.padded_len() <= MAX_TILED_CELLS;
        Self {
            coarsening: Coarsening::new(context, layout),
            spare: layout.field(context, "pressure smoothed"),
            coarse_sources: layout.coarser().field(context, "pressure sources"),
            coarse_solution: layout.coarser().field(context, "pressure solved"),
            sweep: Kernel::new(context, if is_tiled { &wesl::SWEEP } else { &wesl::RELAX }),
            correct: (!is_tiled).then(|| Kernel::new(context, &wesl::CORRECT)),
            hand_down: Kernel::new(context, &wesl::HAND_DOWN),
        }
    }

    /// Two sweeps, which leave their result in the solution.
    fn smooth(&mut self, frame: &mut Frame<'_>, fine: [&wgpu::Buffer; 3], start: u32) {
        let [stencils, sources, solution] = fine;
        let (layout, spare) = (self.coarsening.layout, &self.spare);
        let shared = Bindings::new()
            .with("stencils", stencils)
            .with("sources", sources)
            .with("parents", &self.coarsening.parents)
            .with("coarse_pressure", &self.coarse_solution);
        let Some(correct) = &mut self.correct else {
            for (start, from, to) in [(start, solution, spare), (FROM_PRESSURE, spare, solution)] {
                let bindings = shared.clone().with("pressure", from).with("pressure_out", to);
                self.sweep.run(frame, &layout.starting(start), &bindings, layout.tiles());
            }
            return;
        };
        let bindings = shared.with("pressure", solution);
        let quads = item_groups(layout.padded_len() as u32 / 4);
        if start == FROM_CORRECTED {
            correct.run(frame, &layout.params(), &bindings, quads);
        }
        for start in [start, BLACK, FROM_PRESSURE, BLACK] {
            self.sweep.run(frame, &layout.starting(start), &bindings, quads);
        }
    }

    fn hand_down(&mut self, frame: &mut Frame<'_>, fine: [&wgpu::Buffer; 3]) {
        let [stencils, sources, solution] = fine;
        let bindings = Bindings::new()
            .with("stencils", stencils)
            .with("sources", sources)
            .with("pressure", solution)
            .with("parents", &self.coarsening.parents)
            .with("coarse_sources_out", &self.coarse_sources);
        let blocks = self.coarsening.layout.coarser().0;
        let groups = [blocks.x.div_ceil(GROUP_WIDTH), blocks.y.div_ceil(GROUP_HEIGHT), blocks.z];
        self.hand_down.run(frame, &self.coarsening.layout.params(), &bindings, groups);
    }
}

/// The last two levels, which one workgroup takes both ways.
struct Bottom {
    coarsening: Coarsening,
    kernel: Kernel,
}

footprint!(Bottom: coarsening, kernel);

impl Bottom {
    fn solve(&mut self, frame: &mut Frame<'_>, level: [&wgpu::Buffer; 3]) {
        let [stencils, sources, solution] = level;
        let bindings = Bindings::new()
            .with("stencils", stencils)
            .with("sources", sources)
            .with("parents", &self.coarsening.parents)
            .with("coarse_stencils", &self.coarsening.stencils)
            .with("pressure_out", solution);
        self.kernel.run(frame, &self.coarsening.layout.params(), &bindings, [1]);
    }
}

pub(super) struct Cycle {
    grid: BoxLayout,
    /// None for a grid that is small enough for the bottom.
    descents: Vec<Descent>,
    bottom: Bottom,
    /// The first descent's, if there is one.
    spare: wgpu::Buffer,
}

footprint!(Cycle: descents, bottom, spare);

impl Cycle {
    pub fn new(context: &Context, grid: BoxLayout) -> Self {
        let (mut descents, mut last) = (Vec::new(), grid);
        while last.coarser().0.max_element() > LAST_SIDE {
            descents.push(Descent::new(context, last));
            last = last.coarser();
        }
        let (coarsening, kernel) =
            (Coarsening::new(context, last), Kernel::new(context, &wesl::BOTTOM));
        let spare = match descents.first() {
            Some(first) => first.spare.clone(),
            None => grid.field(context, "pressure spare"),
        };
        Self { grid, descents, bottom: Bottom { coarsening, kernel }, spare }
    }

    /// A field of the grid that is free between cycles.
    pub fn spare_field(&self) -> &wgpu::Buffer {
        &self.spare
    }

    /// Builds the coarse levels' equations from those of the grid.
    pub fn build(&mut self, frame: &mut Frame<'_>, stencils: &wgpu::Buffer) {
        let mut fine = stencils;
        let above = self.descents.iter_mut().map(|descent| &mut descent.coarsening);
        for (number, Coarsening { layout, parents, stencils, kernel }) in
            above.chain([&mut self.bottom.coarsening]).enumerate()
        {
            let bindings = Bindings::new()
                .with("stencils", fine)
                .with("parents_out", parents)
                .with("coarse_stencils_out", stencils);
            let params = layout.coarsening(self.grid, 1 << number);
            kernel.run(frame, &params, &bindings, layout.tiles());
            fine = stencils;
        }
    }

    /// From the grid's stencils and sources, fills its solution with a rough answer.
    pub fn run(&mut self, frame: &mut Frame<'_>, grid: [&wgpu::Buffer; 3]) {
        visit(frame, &mut self.descents, grid, &mut self.bottom);
    }
}

/// Solves one level, roughly, by way of those beyond it.
fn visit(
    frame: &mut Frame<'_>,
    descents: &mut [Descent],
    level: [&wgpu::Buffer; 3],
    bottom: &mut Bottom,
) {
    let [descent, beyond @ ..] = descents else {
        return bottom.solve(frame, level);
    };
    descent.smooth(frame, level, FROM_ZERO);
    descent.hand_down(frame, level);
    let coarse = [&descent.coarsening.stencils, &descent.coarse_sources, &descent.coarse_solution];
    visit(frame, beyond, coarse, bottom);
    descent.smooth(frame, level, FROM_CORRECTED);
}
