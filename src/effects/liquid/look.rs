//! Showing the particles as balls.

use super::LiquidSettings;
use super::grid::{Cells, LiquidGrid};
use super::substep::SubstepParams;
use crate::gpu::{Kernel, item_groups};
use crate::particles::{Showing, Swarm};
use crate::shaders::effects::liquid::look as wesl;
use crate::{Context, Frame, wgpu};

twin! {
    pub(super) struct LookParams {
        grid: LiquidGrid,
        showing: Showing,
        _pad: [u32; 3],
    }
}

pub(super) struct Look {
    pub facets: wgpu::Buffer,
    weigh: Kernel,
    publish: Kernel,
}

footprint!(Look: facets, weigh, publish);

impl Look {
    pub fn new(context: &Context, settings: &LiquidSettings) -> Self {
        Self {
            facets: context.storage::<[u32; 4]>("liquid facets", settings.capacity as usize),
            weigh: Kernel::new(context, &wesl::WEIGH_SHOWN),
            publish: Kernel::new(context, &wesl::PUBLISH),
        }
    }

    /// Writes the balls. It leaves the cells' levels as they are at the time that is shown.
    pub fn show(
        &mut self,
        frame: &mut Frame<'_>,
        (swarm, cells): (&mut Swarm, &mut Cells),
        settings: &LiquidSettings,
        showing: Showing,
    ) {
        let substep = SubstepParams::new(frame, &mut swarm.scenery, settings);
        cells.survey(frame, &swarm.scenery, &substep, false);
        let params = LookParams { grid: substep.grid, showing, _pad: [0; 3] };
        let particles = item_groups(showing.slot_count);
        frame.clear(&cells.masses);
        self.weigh.run(frame, &params, &cells.add_to(swarm.pool.shown()), particles);
        cells.level(frame, &substep);
        let bindings = cells.add_to(swarm.pool.shown()).with("facets_out", &self.facets);
        self.publish.run(frame, &params, &bindings, particles);
    }
}
