//! Ray picks and distances, in batches.

use glam::{DVec3, Vec3, Vec4};

use super::surface::{Surface, SurfaceUniform};
use crate::gpu::{KernelSlot, Mirror};
use crate::shaders::effects::metaballs as wesl;
use crate::shaders::gpu::workgroups::PIXEL_TILE;
use crate::support::check;
use crate::{Context, Frame, Ray, Readback, Result, wgpu};

/// As many workgroups as one dispatch has.
const MAX_QUERIES: u64 = 65_535;
/// A distance looks at every ball eight times.
const MAX_PAIRS: u64 = 1 << 28;
/// What is this far away is the shader's `ENDLESS`, less rounding.
const BEYOND_ALL: f32 = 0.1 * wesl::surface::ENDLESS;

twin! {
    pub(super) struct QueryParams {
        count: u32,
    }
}

/// Where a ray met the surface, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceHit {
    /// The point.
    pub position: [f32; 3],
    /// Outward, and of unit length.
    pub normal: [f32; 3],
    /// From the ray's origin; zero if that is inside.
    pub distance: f32,
    /// The balls' blended colour there.
    pub color: [f32; 3],
    /// The index of the [`Body`](crate::Body) whose ball counts most there; 0 without bodies.
    pub body: u32,
}

pub(super) struct Queries {
    uniform: wgpu::Buffer,
    questions: Mirror<[f32; 4]>,
    answers: wgpu::Buffer,
    pick: KernelSlot,
    distance: KernelSlot,
}

footprint!(Queries: uniform, questions, answers);

impl Queries {
    pub fn new(context: &Context) -> Self {
        Self {
            uniform: context.array::<SurfaceUniform>(
                "query surface",
                1,
                wgpu::BufferUsages::UNIFORM,
            ),
            questions: Mirror::new(context, "surface questions", wgpu::BufferUsages::STORAGE),
            answers: context.storage::<[f32; 4]>("surface answers", 1),
            pick: KernelSlot::default(),
            distance: KernelSlot::default(),
        }
    }

    pub fn pick(
        &mut self,
        frame: &mut Frame<'_>,
        surface: &Surface,
        rays: &[Ray],
    ) -> Result<Readback<Vec<Option<SurfaceHit>>>> {
        check::at_most("rays", rays.len() as u64, MAX_QUERIES, "ask in several calls")?;
        let in_model = Ray::all_in_model(rays, surface.transform)?;
        if self.ask(frame, surface, in_model.iter().flat_map(|ray| [ray.origin, ray.direction])) {
            let count = rays.len() as u32;
            let bindings = surface
                .bindings(&self.uniform)
                .with("rays", self.questions.buffer())
                .with("hits_out", &self.answers);
            let kernel = self.pick.select(frame.context(), surface.program(&wesl::PICK));
            let groups = [count.div_ceil(PIXEL_TILE * PIXEL_TILE)];
            kernel.run(frame, &QueryParams { count }, &bindings, groups);
        }
        let (rays, to_world) = (rays.to_vec(), surface.world_from_model_normal());
        Ok(frame.read_items(&self.answers, rays.len())?.map(move |answers: Vec<[[f32; 4]; 2]>| {
            let hit = |(index, [found, color]): (usize, [[f32; 4]; 2])| {
                let distance = (f64::from(found[3]) / in_model[index].stretch) as f32;
                (found[3] >= 0.0).then(|| SurfaceHit {
                    position: rays[index].point_at(distance),
                    normal: (to_world * Vec3::from_slice(&found).as_dvec3())
                        .normalize()
                        .as_vec3()
                        .into(),
                    distance,
                    color: Vec4::from(color).truncate().into(),
                    body: color[3] as u32,
                })
            };
            answers.into_iter().enumerate().map(hit).collect()
        }))
    }

    pub fn distances(
        &mut self,
        frame: &mut Frame<'_>,
        surface: &Surface,
        points: &[[f32; 3]],
    ) -> Result<Readback<Vec<f32>>> {
        let count = if surface.shape.is_some() { 0 } else { surface.balls.count() };
        let most = MAX_QUERIES.min(MAX_PAIRS / u64::from(count.max(1)));
        check::at_most(
            "points among this many balls",
            points.len() as u64,
            most,
            "ask over several frames",
        )?;
        check::each("points", points, check::ANY)?;
        if self.ask(frame, surface, points.iter().map(|&point| Vec3::from(point).as_dvec3())) {
            let bindings = surface
                .bindings(&self.uniform)
                .with("points", self.questions.buffer())
                .with("distances_out", &self.answers);
            let kernel = self.distance.select(frame.context(), surface.distance_program());
            kernel.run(frame, &QueryParams { count }, &bindings, [points.len() as u32]);
        }
        let finite = |distance: f32| if distance < BEYOND_ALL { distance } else { f32::INFINITY };
        Ok(frame
            .read_items(&self.answers, points.len())?
            .map(move |distances| distances.into_iter().map(finite).collect()))
    }

    /// Uploads the vectors, and returns whether there are any.
    fn ask(
        &mut self,
        frame: &mut Frame<'_>,
        surface: &Surface,
        vectors: impl Iterator<Item = DVec3>,
    ) -> bool {
        self.questions.set(vectors.map(|vector| vector.as_vec3().extend(0.0).into()));
        self.questions.sync(frame);
        let count = self.questions.items().len();
        frame.context().grow_ahead::<[f32; 4]>(&mut self.answers, "surface answers", count);
        frame.upload(&self.uniform, &[surface.uniform_without_view()]);
        count > 0
    }
}
