//! Carrying velocity and density along the flow, and the forces that follow from them.

use super::domain::{CONSTANTS, Cell, Domain, FluidParams};
use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Kernel, Shader};
use crate::{Context, Frame, wgpu};

pub(super) static PREDICT: Shader = Shader {
    name: "fluid predict",
    constants: CONSTANTS,
    files: wgsl![
        "fluid/links",
        "fluid/read_links",
        "fluid/domain",
        "fluid/transport",
        "fluid/predict"
    ],
    bindings: &[Read, Read, ReadWrite],
};
pub(super) static CORRECT: Shader = Shader {
    name: "fluid correct",
    constants: CONSTANTS,
    files: wgsl![
        "fluid/links",
        "fluid/read_links",
        "fluid/domain",
        "fluid/transport",
        "fluid/correct"
    ],
    bindings: &[Read, Read, Read, ReadWrite],
};
pub(super) static ACCELERATE: Shader = Shader {
    name: "fluid accelerate",
    constants: CONSTANTS,
    files: wgsl!["fluid/links", "fluid/read_links", "fluid/domain", "fluid/accelerate"],
    bindings: &[Read, Read, ReadWrite],
};

pub(super) struct Advection {
    scratch: [wgpu::Buffer; 2],
    predict: Kernel,
    correct: Kernel,
    accelerate: Kernel,
}

impl Advection {
    pub fn new(context: &Context, domain: Domain) -> Self {
        Self {
            scratch: [(); 2].map(|()| domain.field::<Cell>(context, "fluid advection")),
            predict: Kernel::new(context, &PREDICT),
            correct: Kernel::new(context, &CORRECT),
            accelerate: Kernel::new(context, &ACCELERATE),
        }
    }

    /// Returns the cells one step on, before their projection.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        params: &FluidParams,
        links: &wgpu::Buffer,
        state: &wgpu::Buffer,
    ) -> &wgpu::Buffer {
        let [first, second] = &self.scratch;
        self.predict.run(frame, params, &[links, state, first], params.tiles());
        self.correct.run(frame, params, &[links, state, first, second], params.tiles());
        self.accelerate.run(frame, params, &[links, second, first], params.tiles());
        first
    }
}
