//! Filling a grid from another: this is resizing, scrolling, loading and resetting.

use glam::Vec2;

use super::FluidSettings;
use super::grid::{Fields, FluidGrid, Grid, grid_shader};
use crate::gpu::{Kernel, Once, Shader};
use crate::{Context, Frame};

pub(super) static RESAMPLE_FLOW: Shader = grid_shader!(
    "resample flow",
    ["fluid/resample", "fluid/resample_flow"],
    [Read, Read, Read, Read, ReadWrite, ReadWrite, ReadWrite, ReadWrite]
);
pub(super) static RESAMPLE_DYE: Shader =
    grid_shader!("resample dye", ["fluid/resample", "fluid/resample_dye"], [Read, Read, ReadWrite]);

twin! {
    pub(super) struct ResampleParams {
        corner: Vec2,
        scale: Vec2,
        size: [u32; 2],
        stride: u32,
        dye_scale: u32,
    }
}

struct Transfer {
    recorded: Once,
    params: ResampleParams,
    source: Fields,
    destination: Grid,
    layout: FluidGrid,
}

/// Keeps each transfer, and so its source, until the GPU has done it: a dropped encoder must not
/// lose the picture.
pub(super) struct Resampler {
    pending: Vec<Transfer>,
    flow: Kernel,
    dye: Kernel,
}

impl Resampler {
    pub fn new(context: &Context) -> Self {
        Self {
            pending: Vec::new(),
            flow: Kernel::new(context, &RESAMPLE_FLOW),
            dye: Kernel::new(context, &RESAMPLE_DYE),
        }
    }

    /// `corner` is the destination's, and `scale` the size of its cells, in the source's cells.
    pub fn add(
        &mut self,
        source: Fields,
        corner: Vec2,
        scale: Vec2,
        destination: &Grid,
        settings: &FluidSettings,
    ) {
        let extent = source.extent;
        let params = ResampleParams {
            corner,
            scale,
            size: extent.size,
            stride: extent.lattice().padded()[0],
            dye_scale: extent.dye_scale,
        };
        self.pending.push(Transfer {
            recorded: Once::default(),
            params,
            source,
            destination: destination.clone(),
            layout: FluidGrid::new(settings),
        });
    }

    /// Records those that are due, and returns whether there were any. They overwrite the uniform,
    /// and leave only the owners in the links.
    pub fn sync(&mut self, frame: &mut Frame<'_>) -> bool {
        self.pending.retain(|transfer| !transfer.recorded.is_done());
        let mut any = false;
        for Transfer { recorded, params, source, destination, layout } in &mut self.pending {
            if !recorded.is_due(frame) {
                continue;
            }
            any = true;
            let Grid { uniform, state, spare } = &*destination;
            frame.upload(uniform, &[*layout]);
            self.flow.run(
                frame,
                params,
                &[
                    uniform,
                    &source.links,
                    &source.faces,
                    &source.pressure,
                    &source.swell,
                    &spare.links,
                    &spare.faces,
                    &spare.pressure,
                    &spare.swell,
                ],
                state.extent.sites(),
            );
            self.dye.run(
                frame,
                params,
                &[uniform, &source.links, &source.dye, &spare.dye],
                state.extent.texels(),
            );
            for (from, to) in spare.buffers().into_iter().zip(state.buffers()) {
                frame.copy(from, to);
            }
            if source.faces != state.faces {
                self.flow.forget_resources();
                self.dye.forget_resources();
            }
        }
        any
    }
}
