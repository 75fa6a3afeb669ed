//! The game's own meshes and terrain as solids.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::field::grid::MARGIN_SAMPLES;
use super::field::{Baker, Field, Figure, SampleGrid, Source};
use crate::gpu::{Registration, Stage};
use crate::spatial::TreeBox;
use crate::support::check;
use crate::{Context, Frame, Mesh, Pose, PosedVertex, Readback, Result, Shape, SolidBake};

/// A bake takes longer than is safe for a GPU's watchdog well before its buffers are too large.
const MAX_TRIANGLES: u64 = 1 << 20;

/// How finely a mesh is baked into a [`Solid`], and what counts as its inside.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct SolidSettings {
    /// Samples along the mesh's longest side, from 8 to 1,024. Six of them lie beyond it.
    pub resolution: u32,
    /// The distance between samples, in the mesh's units. If given, `resolution` is ignored.
    pub voxel_size: Option<f32>,
    /// Whether only the triangles are solid, as walls one voxel thick, and not what they enclose.
    /// For a cup or a room that is modelled as a single surface.
    pub hollow: bool,
}

impl Default for SolidSettings {
    fn default() -> Self {
        Self { resolution: 64, voxel_size: None, hollow: false }
    }
}

impl SolidSettings {
    setters! {
        with_resolution => resolution: u32,
        with_voxel_size => voxel_size: into Option<f32>,
        with_hollow => hollow: bool,
    }

    /// Checks them, and the mesh, which is frozen in its rest pose.
    fn grid_for(&self, context: &Context, mesh: &Mesh) -> Result<SampleGrid> {
        context.require_compute("Solid")?;
        check::number("resolution", self.resolution, 8..=1024)?;
        let count = mesh.triangles().len();
        check::at_most("triangles in a solid", count as u64, MAX_TRIANGLES, "simplify the mesh")?;
        context.require_items("vertices", mesh.positions().len(), size_of::<PosedVertex>())?;
        check::each("the posed positions", mesh.positions(), check::ANY)?;
        let corners = |triangle: &[u32; 3]| {
            triangle.map(|vertex| Vec3::from(mesh.positions()[vertex as usize]))
        };
        let has_area = |[a, b, c]: [Vec3; 3]| {
            /// Rounding alone bends a straight line by about this angle.
            const LEAST_SINE: f64 = 1e-6;
            let [first, second] = [b - a, c - a].map(|edge| edge.as_dvec3());
            first.cross(second).length() > LEAST_SINE * first.length() * second.length()
        };
        if !mesh.triangles().iter().map(corners).any(has_area) {
            let found = match count {
                0 => "empty".into(),
                _ => format!("degenerate: all its {count} triangles are points or lines"),
            };
            let expected = "one with a triangle that has an area";
            return Err(check::invalid("the mesh", format_args!("{found}"), expected));
        }
        let bounds = TreeBox::around(mesh.triangles().iter().flat_map(corners));
        let fitted = bounds.size().max_element() / (self.resolution - MARGIN_SAMPLES) as f32;
        let voxel = self.voxel_size.unwrap_or(fitted);
        check::number("voxel_size", voxel, check::POSITIVE)?;
        let grid = SampleGrid::around(bounds, voxel);
        grid.check().map(|()| grid)
    }
}

/// A mesh, an animated character or a terrain, as simulations meet it: a signed distance field.
///
/// [`shape`](Self::shape) and [`instance`](Self::instance) give [`Shape`]s that share it, and go
/// wherever any other does. Keep the solid for as long as you pass those on. Once it is dropped
/// they are refused, though a simulation that already has them holds on to the field.
pub struct Solid {
    context: Context,
    field: Arc<Field>,
    registration: Registration,
}

footprint!(pub Solid: field);

impl Solid {
    /// A rigid solid from a mesh in its rest pose. The mesh may be open, cut through itself, and
    /// have any number of parts. It is baked on the GPU, by [`bake`](Self::bake) or on first use.
    ///
    /// # Errors
    /// If the mesh is empty or has no area, a setting is out of range, the field or the mesh is
    /// past the limits, or the device has no compute shaders.
    pub fn from_mesh(context: &Context, mesh: &Mesh, settings: &SolidSettings) -> Result<Self> {
        let mesh = mesh.frozen();
        let grid = settings.grid_for(context, &mesh)?;
        let count = grid.sample_count() as usize;
        let vertex = |&position| PosedVertex::new(position, Vec3::ZERO);
        let posed: Vec<PosedVertex> = mesh.positions().iter().map(vertex).collect();
        let baker = Baker::new(context, &mesh, count, settings.hollow);
        let source = Source::Mesh(Box::new(baker), context.storage_with("solid vertices", &posed));
        Ok(Self::new(context, Field::new(context.storage::<f32>("solid", count), grid, source)))
    }

    /// A character, which [`set_pose`](Self::set_pose) moves. It starts in its rest pose, for which
    /// the settings are meant.
    ///
    /// # Errors
    /// As [`Self::from_mesh`].
    pub fn animated(context: &Context, mesh: &Mesh, settings: &SolidSettings) -> Result<Self> {
        let frozen = mesh.frozen();
        let at_rest = settings.grid_for(context, &frozen)?;
        let mut figure = Figure::new(context, [mesh, &frozen], &at_rest, settings.hollow)?;
        let grid = figure.set_pose(mesh.rest_pose(), false)?;
        // A distance, and two words of its shift.
        let words = context.storage::<[u32; 3]>("animated solid", figure.room as usize);
        Ok(Self::new(context, Field::new(words, grid, Source::Figure(Box::new(figure)))))
    }

    /// The ground under a height map. `heights` has `counts[0]` along +X in each of `counts[1]`
    /// rows along +Z. The first is at the origin, and the last at `size` in X and Z.
    ///
    /// # Errors
    /// If a side has under two heights, there is not one for each place, a number is out of range,
    /// or the device has no compute shaders.
    pub fn terrain(
        context: &Context,
        heights: &[f32],
        counts: impl Into<[u32; 2]>,
        size: impl Into<[f32; 2]>,
    ) -> Result<Self> {
        Self::load(context, &SolidBake::of_terrain(heights, counts.into(), size.into())?)
    }

    /// A rigid solid from an earlier [bake](Self::read_bake), which needs no mesh.
    ///
    /// # Errors
    /// If the device has no compute shaders.
    pub fn load(context: &Context, bake: &SolidBake) -> Result<Self> {
        context.require_compute("Solid")?;
        let words = context.storage_with("solid", &bake.samples);
        Ok(Self::new(context, Field::new(words, bake.grid, Source::Nothing)))
    }

    fn new(context: &Context, field: Field) -> Self {
        context.compile(&field, Stage::Creation);
        let field = Arc::new(field);
        Self { context: context.clone(), registration: context.register(&field), field }
    }

    /// The solid where its mesh or height map lies.
    pub fn shape(&self) -> Shape {
        self.instance(Vec3::ZERO, Quat::IDENTITY, Vec3::ONE)
    }

    /// The solid scaled along its own axes, turned by the quaternion `[x, y, z, w]`, and moved so
    /// that its origin is at `position`. A negative scale mirrors it. An obstacle turns about that
    /// position, unless it has a pivot.
    pub fn instance(
        &self,
        position: impl Into<[f32; 3]>,
        rotation: impl Into<[f32; 4]>,
        scale: impl Into<[f32; 3]>,
    ) -> Shape {
        Shape::instance(self.registration.id, position.into(), rotation.into(), scale.into())
    }

    /// The lowest and the highest corner of a box around it, in its own space and its latest pose.
    /// For a mesh that leaves a margin of two or three voxels.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.field.snapshot().grid.corners()
    }

    /// The distance between its samples, in its own units; for a terrain, along X. Details smaller
    /// than this are lost.
    pub fn voxel_size(&self) -> f32 {
        self.field.snapshot().grid.voxel.x
    }

    /// Gives an [animated](Self::animated) solid the pose that it has at the end of the coming
    /// step, `dt` seconds after the last. Its limbs push at the speed that this takes, for one step
    /// of each simulation. With a `dt` of 0 it is just there, as after a cut or a loaded game,
    /// and so it is in its first pose.
    ///
    /// # Errors
    /// If the solid is rigid, the pose does not suit its mesh, or `dt` is negative or not finite.
    pub fn set_pose(&mut self, pose: &Pose, dt: f32) -> Result<()> {
        check::number("dt", dt, 0.0..=f32::MAX)?;
        self.field.set_pose(pose, if dt > 0.0 { dt.clamp(check::TINY, check::HUGE) } else { 0.0 })
    }

    /// Bakes it now, while loading, rather than in the frame that first uses it.
    ///
    /// # Errors
    /// If the frame is of another context.
    pub fn bake(&self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.field.bake(frame);
        self.field.tidy();
        Ok(())
    }

    /// The field, to save or to look at. A character's is that of its latest pose.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_bake(&self, frame: &mut Frame<'_>) -> Result<Readback<SolidBake>> {
        self.bake(frame)?;
        let grid = self.field.snapshot().grid;
        let samples = frame.read_items(&self.field.words, grid.sample_count() as usize)?;
        Ok(samples.map(move |samples| SolidBake { grid, samples }))
    }
}

opaque_debug!(Solid);
