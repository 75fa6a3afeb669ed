//! Ray-marched metaballs.
//!
//! With d the distance to a ball's surface and k its blend width, the surface is where the sum of
//! max(0, 1 - d/k)^3 is 1. That sum has no order and each term ends at d = k, so a ray that only
//! looks at its grid cell's list sees exactly the true field. Rays advance by a step that provably
//! cannot cross the surface; `step.wesl` in `shaders/effects/metaballs` has the argument.
//!
//! For each view, `screen` finds the tiles that may show anything. Only if there are any are the
//! balls binned and baked. The tiles are then traced, by the fastest kernel that can: `beam` takes
//! a tile's rays together, `baked` reads a coarse copy of the field, and `march.wesl` can trace
//! any ray alone.

mod bake;
mod balls;
mod body;
mod deferred;
mod facets;
mod material;
mod motion;
mod passes;
mod query;
mod screen;
mod settings;
mod shade;
mod shifts;
mod surface;
mod trace;

pub use body::Body;
use deferred::Deferred;
pub use deferred::MaterialTextures;
pub use material::Material;
use passes::{Plan, ViewPasses};
use query::Queries;
pub use query::SurfaceHit;
pub use settings::MetaballSettings;
use surface::{CustomShape, Surface};

use crate::gpu::{Kernel, Role, Stage};
use crate::shaders::CUSTOM_SHAPE;
use crate::shaders::effects::metaballs as wesl;
use crate::support::check;
use crate::view::composite::{COMPOSITE, COMPOSITE_MOTION};
use crate::view::{Drawing, MotionDrawing, PerView};
use crate::{
    Ball, BallBuffer, BallReport, Context, Frame, Matrix, Ray, Readback, Result, ShaderHook, View,
    wgpu,
};

/// What a hook is checked against. In a kernel, `parameter` is that of `surface.wesl`.
const HOOK_PRELUDE: &str = concat!(
    include_str!("../../../shaders/effects/metaballs/hook_types.wgsl"),
    "fn parameter(index: u32) -> vec4f { return vec4f(f32(index)); }",
);
static MATERIAL: Role = Role {
    name: "the material hook",
    functions: &[[
        "fn material(point: SurfacePoint, base: Material) -> Material",
        "let result: Material = material(SurfacePoint(), Material());",
    ]],
    prelude: HOOK_PRELUDE,
    prefix: "user_",
    has_resources: false,
};
static SHAPE: Role = Role {
    name: "the shape hook",
    functions: &[["fn sdf(p: vec3f) -> f32", "let result: f32 = sdf(vec3f());"]],
    prelude: HOOK_PRELUDE,
    prefix: "user_",
    has_resources: false,
};

/// Balls that melt into one smooth surface, which intersects the host's geometry.
///
/// Each frame: [`set_balls`](Self::set_balls) if they moved, [`prepare`](Self::prepare) for each
/// view, and [`draw`](Self::draw) in that view's pass, after your opaque meshes.
pub struct Metaballs {
    context: Context,
    surface: Surface,
    queries: Queries,
    views: PerView<ViewPasses>,
}

footprint!(pub Metaballs: surface, queries, views);

/// What was traced for one view, one texel a ray, for the host's own passes. The textures can be
/// sampled and copied from, and are replaced when the view's size or the settings change.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SurfaceTextures<'a> {
    /// `R32Float`: depth as the host's depth buffer holds it, and the far plane's where there is
    /// no surface.
    pub depth: &'a wgpu::Texture,
    /// `Rgba16Float`: the world-space normal with alpha 1, and zero where there is no surface.
    pub normal: &'a wgpu::Texture,
    /// `R32Float`: the length of the refracted ray inside, in model units. It is there if the
    /// material transmits light, or [`MetaballSettings::thickness`] is set.
    pub thickness: Option<&'a wgpu::Texture>,
    /// It is there if the view is [`deferred`](crate::ViewInput::deferred).
    pub material: Option<MaterialTextures<'a>>,
}

impl Metaballs {
    /// Starts with no balls.
    ///
    /// # Errors
    /// If a setting is out of range, or the device has no compute shaders.
    pub fn new(context: &Context, settings: &MetaballSettings) -> Result<Self> {
        context.require_compute("Metaballs")?;
        settings.check()?;
        let metaballs = Self {
            context: context.clone(),
            surface: Surface::new(context, settings),
            queries: Queries::new(context),
            views: PerView::new(),
        };
        context.compile(&metaballs, Stage::Creation);
        Ok(metaballs)
    }

    /// The settings in use.
    pub fn settings(&self) -> &MetaballSettings {
        &self.surface.settings
    }

    /// Changes the settings from the next `prepare` on.
    ///
    /// # Errors
    /// If one is out of range.
    pub fn set_settings(&mut self, settings: &MetaballSettings) -> Result<()> {
        settings.check()?;
        self.surface.settings = settings.clone();
        Ok(())
    }

    /// Places the balls' space in the world, from the next `prepare` on.
    ///
    /// # Errors
    /// If the matrix is not affine and invertible.
    pub fn set_transform(&mut self, world_from_model: impl Into<Matrix>) -> Result<()> {
        self.surface.transform = check::transform(world_from_model.into())?;
        Ok(())
    }

    /// Replaces the balls or the shape with these balls. Their order matters only to
    /// [motion vectors](Self::draw_motion).
    ///
    /// # Errors
    /// If a ball is out of range, or there are more than fit: 2,097,152 at the default limits.
    pub fn set_balls(&mut self, frame: &mut Frame<'_>, balls: &[Ball]) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.surface.balls.set_slice(&self.context, balls)?;
        self.surface.shape = None;
        self.catch_up(frame)
    }

    /// Replaces the balls or the shape with the balls of a GPU buffer, which is copied as it is at
    /// this point of the frame. A ball that is out of range is left out, and counted in the
    /// [report](Self::read_report).
    ///
    /// # Errors
    /// If a buffer lacks `STORAGE` or is too small, or the capacity is more than fits.
    pub fn set_ball_buffer(&mut self, frame: &mut Frame<'_>, balls: &BallBuffer) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.surface.balls.set_buffer(&self.context, balls)?;
        self.surface.shape = None;
        self.catch_up(frame)
    }

    /// Replaces the balls or the shape with several bodies, each with its own place and material.
    /// They share one set of pictures and passes, so many small ones cost far less than an effect
    /// for each. Bodies that touch melt together. Call it again whenever one moves.
    ///
    /// # Errors
    /// If there are more than 256, a transform stretches its body, or for a reason that
    /// [`set_balls`](Self::set_balls) or [`set_ball_buffer`](Self::set_ball_buffer) gives.
    pub fn set_bodies(&mut self, frame: &mut Frame<'_>, bodies: &[Body<'_>]) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.surface.balls.set_bodies(&self.context, bodies)?;
        self.surface.shape = None;
        self.catch_up(frame)
    }

    /// Replaces the balls with a shape of your own, which the box from `low` to `high` cuts off.
    /// The hook declares `fn sdf(p: vec3f) -> f32`: in model space, negative inside, and never more
    /// than the true distance. It is compiled here, so set it while loading, and animate it with
    /// [`set_parameters`](Self::set_parameters).
    ///
    /// # Errors
    /// If the hook has a mistake, the platform's compiler refuses it, or the box is empty.
    /// What was drawn before then stays.
    pub fn set_shape(
        &mut self,
        hook: &ShaderHook,
        low: impl Into<[f32; 3]>,
        high: impl Into<[f32; 3]>,
    ) -> Result<()> {
        let (low, high) = (low.into(), high.into());
        check::each("bounds", &[low, high], check::ANY)?;
        check::numbers(
            "high - low",
            &[0, 1, 2].map(|axis| high[axis] - low[axis]),
            check::POSITIVE,
        )?;
        let shaders = [&wesl::TRACE, &wesl::secondary::EXACT, &wesl::PICK, &wesl::CUSTOM_DISTANCE]
            .map(|shader| shader.variant(CUSTOM_SHAPE));
        self.surface.shape = Some(CustomShape {
            kernels: hook.compile(&self.context, &SHAPE, &shaders)?,
            bounds: [low, high],
        });
        Ok(())
    }

    /// Lets a hook change the material at each point, or with `None` removes it. The hook declares
    /// `fn material(point: SurfacePoint, base: Material) -> Material`, and returns a changed copy
    /// of `base`. Later releases may add fields to both structs, so do not construct them.
    ///
    /// ```wgsl
    #[doc = include_str!("../../../shaders/effects/metaballs/hook_types.wgsl")]
    /// ```
    ///
    /// # Errors
    /// If the hook has a mistake, or the platform's compiler refuses it.
    /// The material from before then stays.
    pub fn set_material_hook(&mut self, hook: Option<&ShaderHook>) -> Result<()> {
        self.surface.material_hook =
            hook.map(|hook| hook.compile(&self.context, &MATERIAL, &[&wesl::SHADE])).transpose()?;
        Ok(())
    }

    /// Sets what `parameter(index)` gives both hooks; the rest are zero. Nothing is recompiled.
    ///
    /// # Errors
    /// If there are more than 16, or one is not finite.
    pub fn set_parameters(&mut self, parameters: &[[f32; 4]]) -> Result<()> {
        self.surface.set_parameters(parameters)
    }

    /// Builds now every pipeline that any call may need at the present settings and hooks, and
    /// those for a view as it was last updated. Call it while loading, on any thread.
    ///
    /// # Errors
    /// If the view is of another context, or the platform's compiler refuses its light hook.
    pub fn precompile(&self, view: &View) -> Result<()> {
        let Self { context, surface, .. } = self;
        Drawing::precompile(context, view, &COMPOSITE)?;
        MotionDrawing::precompile(view, &COMPOSITE_MOTION);
        let mut kernels = ViewPasses::kernels(context, view, surface)?;
        let queries = [surface.program(&wesl::PICK), surface.distance_program()];
        kernels.extend(queries.map(|program| Kernel::of(context, program)));
        context.compile(&(self, kernels), Stage::Precompile);
        Ok(())
    }

    /// Traces and lights the surface for one view.
    ///
    /// # Errors
    /// If the view has not been updated, it or the frame is of another context, or the platform's
    /// compiler refuses its light hook.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        let state = view.state_for(&self.context, frame)?;
        let plan = Plan::new(&self.surface, view, state.size);
        let shading =
            plan.shades.then(|| self.surface.shading_program(&self.context, &state.light));
        let shading = shading.transpose()?;
        if plan.is_deferred {
            Deferred::build(&self.context, &self.surface)?;
        }
        self.catch_up(frame)?;
        let create = || ViewPasses::new(&self.context, view, plan);
        let passes = self.views.prepare(view, |passes| passes.plan == plan, create);
        passes.run(frame, &mut self.surface, state, shading.as_ref());
        Ok(())
    }

    /// Draws what was last prepared for this view, if anything, writing colour and depth.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(passes) = self.views.get(view) {
            passes.draw(pass);
        }
    }

    /// Draws the motion vectors of what was last prepared for this view, if it
    /// [has any](View::set_motion_vectors), into the pass that they describe.
    ///
    /// They follow the camera, the transforms and the balls' centres. A ball of a slice is taken to
    /// be the one that had its index in the last frame, if the count is the same; otherwise see
    /// [`Body::with_previous_centers`]. A buffer brings [its own](BallBuffer::previous_centers).
    pub fn draw_motion(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(passes) = self.views.get(view) {
            passes.draw_motion(pass);
        }
    }

    /// The depth, normals, thickness and material that were last prepared for this view, if any.
    pub fn surface(&self, view: &View) -> Option<SurfaceTextures<'_>> {
        self.views.get(view).map(|ViewPasses { plan, tracer, deferred, .. }| SurfaceTextures {
            material: deferred.as_ref().map(Deferred::textures),
            depth: &tracer.depth.texture,
            normal: &tracer.normal.texture,
            thickness: plan.measures_thickness.then_some(&tracer.thickness.texture),
        })
    }

    /// Where each ray first meets the surface, at this point of the frame.
    ///
    /// # Errors
    /// If a ray is not finite or has no direction, there are more than 65,535, or too many
    /// readbacks are pending.
    pub fn read_hits(
        &mut self,
        frame: &mut Frame<'_>,
        rays: &[Ray],
    ) -> Result<Readback<Vec<Option<SurfaceHit>>>> {
        self.catch_up(frame)?;
        self.surface.bin(frame);
        self.queries.pick(frame, &self.surface, rays)
    }

    /// How far each point is from the surface: negative inside, and infinite if there are no balls.
    /// It is exact beside a lone ball, and never too much where balls blend.
    ///
    /// # Errors
    /// If a point is not finite, there are more than 65,535 or than 2<sup>28</sup> over the number
    /// of balls, or too many readbacks are pending.
    pub fn read_distances(
        &mut self,
        frame: &mut Frame<'_>,
        points: &[[f32; 3]],
    ) -> Result<Readback<Vec<f32>>> {
        self.catch_up(frame)?;
        self.queries.distances(frame, &self.surface, points)
    }

    /// Whether any of the latest balls were left out or too crowded, up to this point of the frame.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_report(&mut self, frame: &mut Frame<'_>) -> Result<Readback<BallReport>> {
        self.catch_up(frame)?;
        self.surface.bin(frame);
        Ok(frame.read_items(&self.surface.balls.grid.report, 1)?.map(|reports| reports[0]))
    }

    /// Whether the latest balls can be baked. If their sizes differ too much, or they have too much
    /// surface, [`MetaballSettings::baked`] does nothing, and glass, shadow and occlusion are slow.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_bakeable(&mut self, frame: &mut Frame<'_>) -> Result<Readback<bool>> {
        self.catch_up(frame)?;
        self.surface.force_bake(frame).read_success(frame)
    }

    fn catch_up(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.surface.sync(frame);
        Ok(())
    }
}

opaque_debug!(Metaballs);
