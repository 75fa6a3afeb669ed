//! The GPU layouts through which effects, and the host's own shaders, meet.

use glam::{DVec2, DVec3, Vec3};

use crate::check::{self, Field};
use crate::{Result, wgpu};

twin! {
    /// One metaball: 32 bytes, laid out like the WGSL
    /// `struct Ball { center: vec3f, radius: f32, color: vec3f, blend: f32 }`.
    pub struct Ball {
        /// In the effect's model space.
        pub center: [f32; 3],
        /// The ball's size when it is alone.
        pub radius: f32,
        /// Linear RGB, from 0 to 1. It multiplies the material's, and mixes where balls join.
        pub color: [f32; 3],
        /// How far beyond its radius the ball draws others in: two equal balls join when their gap
        /// is under 0.413 of this. Less than 1% of the radius counts as 1%.
        pub blend: f32,
    }
}

impl Ball {
    /// A sharper ball would be thinner than the samples that find its normal are apart.
    pub(crate) const MIN_BLEND_SHARE: f32 = 0.01;

    /// A white ball that blends over its own radius.
    pub fn new(center: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self { center: center.into(), radius, color: [1.0; 3], blend: radius }
    }

    setters! {
        with_color => color: into [f32; 3],
        with_blend => blend: f32,
    }

    pub(crate) fn check(&self, index: usize) -> Result<()> {
        let name = |field| Field("balls", index, field);
        check::numbers(name("center"), &self.center, check::ANY)?;
        check::number(name("radius"), self.radius, check::NOT_NEGATIVE)?;
        check::numbers(name("color"), &self.color, check::UNIT)?;
        check::number(name("blend"), self.blend, check::NOT_NEGATIVE)
    }
}

/// Balls that are already on the GPU, such as a particle system's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BallBuffer {
    /// An array of [`Ball`]s, with `STORAGE` usage.
    pub buffer: wgpu::Buffer,
    /// How many of them to read at most.
    pub capacity: u32,
    /// A `STORAGE` buffer and the byte offset in it of a `u32` that says how many to read.
    pub count: Option<(wgpu::Buffer, u64)>,
}

impl BallBuffer {
    /// All the balls that the buffer has room for.
    pub fn new(buffer: &wgpu::Buffer) -> Self {
        let capacity = (buffer.size() / size_of::<Ball>() as u64).try_into().unwrap_or(u32::MAX);
        Self { buffer: buffer.clone(), capacity, count: None }
    }

    setters! {
        with_capacity => capacity: u32,
    }

    /// Sets [`count`](Self::count).
    #[must_use]
    pub fn with_count(self, buffer: &wgpu::Buffer, offset: u64) -> Self {
        Self { count: Some((buffer.clone(), offset)), ..self }
    }
}

/// The format of a flow texture, which has one texel for each cell of a fluid.
///
/// | Channel | Holds |
/// |---|---|
/// | R, G | Velocity at the cell's centre along the grid's two axes, in units a second |
/// | B | Density |
/// | A | 1 in fluid, 0 in an obstacle |
///
/// Texel (0, 0) is the cell at the grid's origin.
pub const FLOW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

twin! {
    /// The rectangle in model space that a texture covers: 48 bytes, laid out like the struct of
    /// this name in [`FLOW_WGSL`].
    pub struct FlowArea {
        /// The corner of texel (0, 0).
        pub origin: [f32; 3],
        _pad0: f32,
        /// From there along the first row.
        pub x_side: [f32; 3],
        _pad1: f32,
        /// From there along the first column, at right angles to `x_side`.
        pub y_side: [f32; 3],
        _pad2: f32,
    }
}

impl FlowArea {
    /// A rectangle from its corner and its two sides.
    pub fn new(
        origin: impl Into<[f32; 3]>,
        x_side: impl Into<[f32; 3]>,
        y_side: impl Into<[f32; 3]>,
    ) -> Self {
        Self {
            origin: origin.into(),
            x_side: x_side.into(),
            y_side: y_side.into(),
            ..Self::default()
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::numbers("area.origin", &self.origin, check::ANY)?;
        for side in self.sides() {
            check::number(
                "the length of a side of the area",
                side.length() as f32,
                check::POSITIVE,
            )?;
        }
        check::perpendicular("the area's sides", [self.x_side, self.y_side])
    }

    /// Where a point lies in it, from 0 to 1 each way.
    pub(crate) fn coordinates(&self, point: impl Into<[f32; 3]>) -> DVec2 {
        self.steps(Vec3::from(point.into()).as_dvec3() - Vec3::from(self.origin).as_dvec3())
    }

    /// The coordinates in this area of a grid's corner, and what one of its cells adds each way.
    pub(crate) fn locate(&self, grid: &Self, resolution: [u32; 2]) -> [DVec2; 3] {
        let step = |axis: usize| self.steps(grid.sides()[axis]) / f64::from(resolution[axis]);
        [self.coordinates(grid.origin), step(0), step(1)]
    }

    fn steps(&self, offset: DVec3) -> DVec2 {
        self.sides().map(|side| offset.dot(side) / side.length_squared()).into()
    }

    fn sides(&self) -> [DVec3; 2] {
        [self.x_side, self.y_side].map(|side| Vec3::from(side).as_dvec3())
    }
}

/// WGSL for the host's own shaders, such as grass or particles. Put it before your source, and call
/// `sample_flow`:
///
/// ```wgsl
#[doc = include_str!("../shaders/common/flow.wgsl")]
/// ```
pub const FLOW_WGSL: &str = include_str!("../shaders/common/flow.wgsl");

twin! {
    /// A posed mesh vertex: 32 bytes, with the position at offset 0 and the normal at 16.
    pub struct PosedVertex {
        /// In the effect's model space.
        pub position: [f32; 3],
        _pad0: f32,
        /// Of unit length, or zero where the pose has collapsed the surface.
        pub normal: [f32; 3],
        _pad1: f32,
    }
}

impl PosedVertex {
    pub(crate) fn new(position: impl Into<[f32; 3]>, normal: impl Into<[f32; 3]>) -> Self {
        Self { position: position.into(), normal: normal.into(), ..Self::default() }
    }
}

/// A mesh's vertices that the host has already posed on the GPU. Positions and normals are three
/// `f32` each. Offsets and the stride are in bytes, and multiples of 4.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VertexBuffer {
    /// It needs `STORAGE` usage.
    pub buffer: wgpu::Buffer,
    /// From one vertex to the next.
    pub stride: u32,
    /// Of the first vertex's position in the buffer.
    pub position_offset: u32,
    /// Of its normal. Without normals, the triangles' own are used.
    pub normal_offset: Option<u32>,
}

impl VertexBuffer {
    /// Positions alone.
    pub fn new(buffer: &wgpu::Buffer, stride: u32, position_offset: u32) -> Self {
        Self { buffer: buffer.clone(), stride, position_offset, normal_offset: None }
    }

    setters! {
        with_normal_offset => normal_offset: into Option<u32>,
    }

    pub(crate) fn check(&self, context: &crate::Context, vertex_count: usize) -> Result<()> {
        let layout = [self.stride, self.position_offset, self.normal_offset.unwrap_or(0)];
        if self.stride < 12 || layout.iter().any(|bytes| bytes % 4 != 0) {
            return Err(check::invalid(
                "the vertices' stride and offsets",
                layout,
                "multiples of 4, with a stride of at least 12",
            ));
        }
        let last = u64::from(self.stride) * vertex_count.saturating_sub(1) as u64;
        context.require_storage(
            "the vertex buffer",
            &self.buffer,
            last + u64::from(layout[1].max(layout[2])) + 12,
        )
    }
}
