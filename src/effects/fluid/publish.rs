//! The textures that the host and other effects read.

use half::f16;

use super::FluidSettings;
use super::grid::{Extent, GridBuffers, dye, max_speed};
use crate::gpu::{Features, Image, Kernel};
use crate::shaders::effects::fluid as wesl;
use crate::{Context, FLOW_FORMAT, Frame, wgpu};

twin! {
    pub(super) struct PublishParams {
        keeps_dye: u32,
        steps_ahead: f32,
        dye_kept: f32,
    }
}

pub(super) struct Publisher {
    pub flow: Image,
    pub dye: Image,
    /// For the time since the last step.
    ahead: PublishParams,
    kernel: Kernel,
}

footprint!(Publisher: flow, dye, kernel);

impl Publisher {
    pub fn new(context: &Context, extent: Extent, features: Features) -> Self {
        Self {
            flow: context.image("fluid flow", extent.size, FLOW_FORMAT),
            dye: context.image("fluid dye", extent.dye_size(), FLOW_FORMAT),
            ahead: PublishParams::default(),
            kernel: Kernel::new(context, wesl::PUBLISH.variant(features)),
        }
    }

    /// Fills the textures of a new fluid with its air, since no frame can do that yet.
    pub fn show_air(&self, context: &Context, settings: &FluidSettings) {
        let dye = dye(settings.ambient_color, settings.ambient_density);
        let wind = settings.in_plane(settings.wind).clamp_length_max(max_speed(settings));
        for (image, texel) in [(&self.flow, [wind.x, wind.y, dye[3], 1.0]), (&self.dye, dye)] {
            context.fill(image, texel.map(|it| f16::from_f32(it).to_le_bytes()).as_flattened());
        }
    }

    /// Has the textures show the dye as it is this long after the last step. Returns whether that
    /// is another time than before.
    pub fn look_ahead(&mut self, settings: &FluidSettings, seconds: f32) -> bool {
        /// Less than this is rounding in the frame's time.
        const LEAST_STEPS: f32 = 1e-3;
        let steps = (seconds / settings.time_step).min(1.0);
        let steps_ahead = if steps < LEAST_STEPS { 0.0 } else { steps };
        let dye_kept = (-settings.density_dissipation * steps_ahead * settings.time_step).exp();
        let ahead = PublishParams { keeps_dye: 0, steps_ahead, dye_kept };
        std::mem::replace(&mut self.ahead, ahead).steps_ahead != steps_ahead
    }

    pub fn after_edit(&mut self, frame: &mut Frame<'_>, grid: &GridBuffers) {
        self.run(frame, grid, [&grid.state.dye, &grid.spare.dye], false);
    }

    /// Writes the textures after a step, and brings the spare dye back into the state.
    pub fn after_step(&mut self, frame: &mut Frame<'_>, grid: &GridBuffers) {
        self.run(frame, grid, [&grid.spare.dye, &grid.state.dye], true);
    }

    fn run(
        &mut self,
        frame: &mut Frame<'_>,
        grid @ GridBuffers { state, .. }: &GridBuffers,
        [dye, copy]: [&wgpu::Buffer; 2],
        keeps_dye: bool,
    ) {
        let params = PublishParams { keeps_dye: keeps_dye.into(), ..self.ahead };
        let bindings = grid
            .bindings()
            .with("faces", &state.faces)
            .with("dye", dye)
            .with("kept_out", copy)
            .with("flow_out", &self.flow)
            .with("dye_out", &self.dye);
        self.kernel.run(frame, &params, &bindings, state.extent.cells());
    }
}
