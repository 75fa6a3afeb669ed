//! Pushing, emitting and erasing.

use super::FluidSettings;
use super::domain::{CONSTANTS, FluidParams};
use crate::check::{self, Field};
use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Kernel, Mirror, Shader};
use crate::shape::PackedShape;
use crate::{Context, Frame, Result, Shape, wgpu};

pub(super) static PAINT: Shader = Shader {
    name: "fluid paint",
    constants: CONSTANTS,
    files: wgsl![
        "common/shape",
        "fluid/links",
        "fluid/read_links",
        "fluid/domain",
        "fluid/cull",
        "fluid/paint"
    ],
    bindings: &[Read, Read, ReadWrite],
};

/// Acts on the fluid where its shape cuts the grid. All amounts are rates, for each second.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Brush {
    /// In the fluid's model space. One thinner than a cell acts as one a cell thick.
    pub shape: Shape,
    /// An acceleration. What points out of the grid's plane is ignored.
    pub push: [f32; 3],
    /// Density added.
    pub emit: f32,
    /// Density removed: t seconds leave exp(-erase t) of it.
    pub erase: f32,
    /// The width of the soft edge, which straddles the shape's surface. It is at least a cell.
    pub feather: f32,
}

impl Brush {
    /// A brush that does nothing yet.
    pub fn new(shape: Shape) -> Self {
        Self { shape, push: [0.0; 3], emit: 0.0, erase: 0.0, feather: 0.0 }
    }

    setters! {
        with_push => push: into [f32; 3],
        with_emit => emit: f32,
        with_erase => erase: f32,
        with_feather => feather: f32,
    }

    fn pack(&self, settings: &FluidSettings, index: usize) -> Result<PackedBrush> {
        let name = |field| Field("brushes", index, field);
        check::numbers(name("push"), &self.push, check::ANY)?;
        check::number(name("emit"), self.emit, check::NOT_NEGATIVE)?;
        check::number(name("erase"), self.erase, check::NOT_NEGATIVE)?;
        check::number(name("feather"), self.feather, check::NOT_NEGATIVE)?;
        Ok(PackedBrush {
            shape: self.shape.pack("brushes", index)?.thickened(0.5 * settings.cell_size),
            push: settings.in_plane(self.push),
            emit: self.emit,
            erase: self.erase,
            feather: self.feather.max(settings.cell_size),
            _pad: [0.0; 3],
        })
    }
}

twin! {
    pub(super) struct PackedBrush {
        shape: PackedShape,
        push: [f32; 2],
        emit: f32,
        erase: f32,
        feather: f32,
        _pad: [f32; 3],
    }
}

pub(super) struct Painter {
    brushes: Mirror<PackedBrush>,
    kernel: Kernel,
}

impl Painter {
    pub fn new(context: &Context) -> Self {
        Self {
            brushes: Mirror::new(context, "fluid brushes", wgpu::BufferUsages::STORAGE),
            kernel: Kernel::new(context, &PAINT),
        }
    }

    pub fn set_brushes(&mut self, settings: &FluidSettings, brushes: &[Brush]) -> Result<()> {
        super::walls::check_shape_count("brushes", brushes.len())?;
        let packed = brushes.iter().enumerate().map(|(index, brush)| brush.pack(settings, index));
        self.brushes.set(packed.collect::<Result<Vec<_>>>()?);
        Ok(())
    }

    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        params: &FluidParams,
        seconds: f32,
        links: &wgpu::Buffer,
        cells: &wgpu::Buffer,
    ) {
        self.brushes.sync(frame);
        let params = params.with_shapes(self.brushes.items().len(), seconds);
        self.kernel.run(frame, &params, &[links, self.brushes.buffer(), cells], params.tiles());
    }
}
