//! What liquids know of their smooth surface near each ball; see `shaders/layout/facet.wesl`.

use glam::{DMat4, DVec3};

use super::body::Placement;
use crate::gpu::{Bindings, Kernel, item_groups};
use crate::shaders::effects::metaballs as wesl;
use crate::support::matrix::narrow;
use crate::{BallBuffer, Context, Frame, Matrix, wgpu};

twin! {
    struct FacetParams {
        model_from_body: Matrix,
        first: u32,
        capacity: u32,
        _pad: [u32; 2],
    }
}

pub(super) struct Facets {
    /// One for each ball, in the order that the grid has them.
    pub buffer: wgpu::Buffer,
    /// One for each buffer, since a kernel keeps only a few bind groups.
    imports: Vec<Kernel>,
}

footprint!(Facets: buffer);

impl Facets {
    pub fn new(context: &Context) -> Self {
        Self { buffer: context.storage::<[u32; 4]>("ball facets", 1), imports: Vec::new() }
    }

    /// All that a surface with facets needs besides.
    pub fn kernels(context: &Context) -> [Kernel; 3] {
        [&wesl::IMPORT_FACETS, &wesl::polish::ENTRIES, &wesl::polish::EXITS]
            .map(|shader| Kernel::new(context, shader))
    }

    /// Fills the buffer, for `count` balls in all, of which `given`'s are the last.
    pub fn import(&mut self, frame: &mut Frame<'_>, count: u32, given: &[(BallBuffer, Placement)]) {
        let context = frame.context().clone();
        context.grow_ahead::<[u32; 4]>(&mut self.buffer, "ball facets", count as usize);
        self.imports.resize_with(given.len(), || Kernel::new(&context, &wesl::IMPORT_FACETS));
        let mut first = count - given.iter().map(|(balls, _)| balls.capacity).sum::<u32>();
        if first > 0 || given.iter().any(|(balls, _)| balls.facets().is_none()) {
            frame.clear(&self.buffer);
        }
        for ((balls, placement), kernel) in given.iter().zip(&mut self.imports) {
            if let Some(facets) = balls.facets() {
                let unscaled = DMat4::from_scale(DVec3::splat(f64::from(placement.scale).recip()));
                let model_from_body = narrow(placement.transform * unscaled);
                let params =
                    FacetParams { model_from_body, first, capacity: balls.capacity, _pad: [0; 2] };
                let bindings =
                    Bindings::new().with("given", facets).with("facets_out", &self.buffer);
                kernel.run(frame, &params, &bindings, item_groups(balls.capacity));
            }
            first += balls.capacity;
        }
    }
}
