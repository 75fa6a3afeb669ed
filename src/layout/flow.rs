//! Flow textures: what a fluid gives, and what fog stands on.

use glam::{DVec2, DVec3, Vec3};

use crate::support::check;
use crate::{Result, wgpu};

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

    /// The unit vector at right angles to it, on the side that `side` points to.
    pub(crate) fn normal_toward(&self, side: [f32; 3]) -> DVec3 {
        let [x_side, y_side] = self.sides();
        let normal = x_side.cross(y_side).normalize();
        normal * 1_f64.copysign(normal.dot(Vec3::from(side).as_dvec3()))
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

    pub(crate) fn sides(&self) -> [DVec3; 2] {
        [self.x_side, self.y_side].map(|side| Vec3::from(side).as_dvec3())
    }
}

/// WGSL for the host's own shaders, such as grass or particles. Put it before your source, and call
/// `sample_flow`:
///
/// ```wgsl
#[doc = include_str!("../../shaders/layout/flow.wgsl")]
/// ```
pub const FLOW_WGSL: &str = include_str!("../../shaders/layout/flow.wgsl");
