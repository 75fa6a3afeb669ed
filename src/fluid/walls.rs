//! From obstacles to the open faces of each cell.

use super::FluidSettings;
use super::domain::{BLOCK, CONSTANTS, Domain, FluidParams};
use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Kernel, Mirror, Shader};
use crate::shape::PackedShape;
use crate::{Context, Frame, Result, Shape, wgpu};

pub(super) static RASTERIZE: Shader = Shader {
    name: "fluid rasterize",
    constants: CONSTANTS,
    files: wgsl!["common/shape", "fluid/links", "fluid/domain", "fluid/cull", "fluid/rasterize"],
    bindings: &[Read, ReadWrite],
};
pub(super) static LINK: Shader = Shader {
    name: "fluid link",
    constants: CONSTANTS,
    files: wgsl!["fluid/links", "fluid/domain", "fluid/link"],
    bindings: &[Read, ReadWrite, ReadWrite],
};

/// In cells. A sheet this thick holds a cell centre on every line of centres that crosses it, so
/// no face is left open through it.
const MIN_HALF_THICKNESS: f32 = 0.505;

pub(super) struct Walls {
    /// A byte for each cell; see `shaders/fluid/links.wgsl`.
    pub links: wgpu::Buffer,
    obstacles: Vec<PackedShape>,
    thickened: Mirror<PackedShape>,
    solid: wgpu::Buffer,
    rasterize: Kernel,
    link: Kernel,
}

impl Walls {
    pub fn new(context: &Context, domain: Domain) -> Self {
        Self {
            links: domain.field::<u8>(context, "fluid links"),
            obstacles: Vec::new(),
            thickened: Mirror::new(context, "fluid obstacles", wgpu::BufferUsages::STORAGE),
            solid: domain.field::<u32>(context, "fluid solids"),
            rasterize: Kernel::new(context, &RASTERIZE),
            link: Kernel::new(context, &LINK),
        }
    }

    pub fn set_obstacles(&mut self, settings: &FluidSettings, obstacles: &[Shape]) -> Result<()> {
        check_shape_count("obstacles", obstacles.len())?;
        let packed =
            obstacles.iter().enumerate().map(|(index, shape)| shape.pack("obstacles", index));
        self.obstacles = packed.collect::<Result<_>>()?;
        self.fit(settings);
        Ok(())
    }

    /// Has the next [`Self::sync`] lay the obstacles on a grid with these settings.
    pub fn fit(&mut self, settings: &FluidSettings) {
        let half_width = MIN_HALF_THICKNESS * settings.cell_size;
        self.thickened.set(self.obstacles.iter().map(|shape| shape.thickened(half_width)));
    }

    /// Brings the links up to date and empties the `cells` in solids. Returns whether they changed.
    pub fn sync(
        &mut self,
        frame: &mut Frame<'_>,
        params: &FluidParams,
        cells: &wgpu::Buffer,
    ) -> bool {
        let changed = self.thickened.sync(frame);
        if changed {
            let params = params.with_shapes(self.obstacles.len(), 0.0);
            let [columns, rows] = params.tiles();
            self.rasterize.run(
                frame,
                &params,
                &[self.thickened.buffer(), &self.solid],
                [columns, rows],
            );
            self.link.run(
                frame,
                &params,
                &[&self.solid, &self.links, cells],
                [columns.div_ceil(BLOCK), rows],
            );
        }
        changed
    }
}

/// All of a list may lie on one cell, whose thread then visits each.
pub(super) fn check_shape_count(what: &'static str, count: usize) -> Result<()> {
    const MAX_SHAPES: u64 = 16_384;
    crate::check::at_most(what, count as u64, MAX_SHAPES, "use fewer and larger shapes")
}
