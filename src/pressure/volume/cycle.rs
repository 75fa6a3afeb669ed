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

/// The way from one level to the next coarser one and back.
struct Descent {
    /// That of the finer level, whose sweeps alternate between its solution and this spare.
    layout: BoxLayout,
    spare: wgpu::Buffer,
    parents: wgpu::Buffer,
    /// The coarser level's stencils, sources and solution.
    coarse: [wgpu::Buffer; 3],
    coarsen: Kernel,
    /// In tiles, or else half of one in place, for which the correction is added first.
    sweep: Kernel,
    correct: Option<Kernel>,
    hand_down: Kernel,
}

footprint!(Descent: spare, parents, coarse, coarsen, sweep, correct, hand_down);

impl Descent {
    fn new(context: &Context, layout: BoxLayout) -> Self {
        let coarse = |name| layout.coarser().field(context, name);
        let is_tiled = layout.padded_len() <= MAX_TILED_CELLS;
        Self {
            layout,
            spare: layout.field(context, "pressure smoothed"),
            parents: coarse("pressure parents"),
            coarse: ["pressure stencils", "pressure sources", "pressure solved"].map(coarse),
            coarsen: Kernel::new(context, &wesl::COARSEN),
            sweep: Kernel::new(context, if is_tiled { &wesl::SWEEP } else { &wesl::RELAX }),
            correct: (!is_tiled).then(|| Kernel::new(context, &wesl::CORRECT)),
            hand_down: Kernel::new(context, &wesl::HAND_DOWN),
        }
    }

    /// Two sweeps, which leave their result in the solution.
    fn smooth(&mut self, frame: &mut Frame<'_>, fine: [&wgpu::Buffer; 3], start: u32) {
        let [stencils, sources, solution] = fine;
        let (layout, spare) = (self.layout, &self.spare);
        let shared = Bindings::new()
            .with("stencils", stencils)
            .with("sources", sources)
            .with("parents", &self.parents)
            .with("coarse_pressure", &self.coarse[2]);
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
            .with("parents", &self.parents)
            .with("coarse_sources_out", &self.coarse[1]);
        let blocks = self.layout.coarser().0;
        let groups = [blocks.x.div_ceil(GROUP_WIDTH), blocks.y.div_ceil(GROUP_HEIGHT), blocks.z];
        self.hand_down.run(frame, &self.layout.params(), &bindings, groups);
    }
}

pub(super) struct Cycle {
    /// At least one. The last is `bottom`'s, which takes it both ways.
    descents: Vec<Descent>,
    bottom: Kernel,
}

footprint!(Cycle: descents, bottom);

impl Cycle {
    pub fn new(context: &Context, grid: BoxLayout) -> Self {
        let (mut descents, mut last) = (Vec::new(), grid);
        while descents.is_empty() || last.0.max_element() > LAST_SIDE {
            descents.push(Descent::new(context, last));
            last = last.coarser();
        }
        Self { descents, bottom: Kernel::new(context, &wesl::BOTTOM) }
    }

    /// A field of the grid that is free between cycles.
    pub fn spare_field(&self) -> &wgpu::Buffer {
        &self.descents[0].spare
    }

    /// Builds the coarse levels' equations from those of the grid.
    pub fn build(&mut self, frame: &mut Frame<'_>, stencils: &wgpu::Buffer) {
        let (grid, mut stencils) = (self.descents[0].layout, stencils);
        for (number, Descent { layout, parents, coarse, coarsen, .. }) in
            self.descents.iter_mut().enumerate()
        {
            let bindings = Bindings::new()
                .with("stencils", stencils)
                .with("parents_out", parents)
                .with("coarse_stencils_out", &coarse[0]);
            coarsen.run(frame, &layout.coarsening(grid, 1 << number), &bindings, layout.tiles());
            stencils = &coarse[0];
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
    bottom: &mut Kernel,
) {
    match descents {
        [] => {}
        [last] => {
            let [stencils, sources, solution] = level;
            let bindings = Bindings::new()
                .with("stencils", stencils)
                .with("sources", sources)
                .with("parents", &last.parents)
                .with("coarse_stencils", &last.coarse[0])
                .with("pressure_out", solution);
            bottom.run(frame, &last.layout.params(), &bindings, [1]);
        }
        [descent, beyond @ ..] => {
            descent.smooth(frame, level, FROM_ZERO);
            descent.hand_down(frame, level);
            visit(frame, beyond, descent.coarse.each_ref(), bottom);
            descent.smooth(frame, level, FROM_CORRECTED);
        }
    }
}
