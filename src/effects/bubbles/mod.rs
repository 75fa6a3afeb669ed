//! Bubbles that stay on an animated mesh, until they are wiped off.
//!
//! Each bubble is anchored once, by a triangle and a place in it. A frame then skins the mesh's
//! vertices, casts a swipe's rays at them, and in one pass ages, wipes and moves every bubble. What
//! follows from those is only kept once it is asked for: the free bubbles in the `air`, the
//! `lather` that they merge into, and the `coat` under them.

mod air;
mod coat;
mod drift;
mod exposure;
mod film;
mod floater;
mod in_view;
mod kind;
mod lather;
mod life;
mod on_cpu;
mod on_gpu;
mod placement;
mod reading;
mod region;
mod scatter;
mod scrub;
mod settings;
mod skin;
mod sort;
mod state;
mod swipe;
mod washing;
mod weight;

use std::sync::Arc;

use glam::DMat4;

use air::Air;
pub use coat::Coat;
use coat::Soaking;
pub use drift::{DriftSettings, FreeBubble};
pub use film::BubbleStyle;
use in_view::{Drawn, InView, Pipelines, Subject};
use kind::Kind;
use lather::Lather;
use life::Pace;
use placement::Placement;
pub use region::{PaintChannel, Region};
pub use scrub::Scrub;
use scrub::Scrubber;
pub use settings::{BubbleAmount, BubbleSettings};
pub use state::{BubbleState, WipeProgress};
use swipe::Stroke;
pub use swipe::{MeshHit, Swipe};

use crate::gpu::{Kernel, Once, Stage};
use crate::shaders::effects::bubbles as wesl;
use crate::support::check;
use crate::view::{MotionDrawing, PerView, Underlay};
use crate::{Context, Frame, Matrix, Mesh, Pose, Result, VertexBuffer, View, wgpu};

twin! {
    /// One bubble as it is drawn.
    pub struct Bubble {
        /// Its middle.
        pub center: [f32; 3],
        /// Zero once it is gone.
        pub radius: f32,
    }
}

/// A radius with its lowest bits replaced, as in `shaders/effects/bubbles/bubble.wesl`.
fn marked(radius: f32, mark: u32, mask: u32) -> f32 {
    if radius == 0.0 { 0.0 } else { f32::from_bits(radius.to_bits() & !mask | mark & mask) }
}

/// One pass over the bubbles.
struct Update {
    dt: f32,
    lift: f32,
    pace: Pace,
}

/// Soap bubbles on one character's skin. They work on any device: without compute shaders they are
/// placed and wiped on the CPU.
///
/// Each frame: [`set_pose`](Self::set_pose), [`step`](Self::step), any [`wipe`](Self::wipe),
/// [`prepare`](Self::prepare) for each view, and [`draw`](Self::draw) after the character.
pub struct Bubbles {
    context: Context,
    kind: Arc<Kind>,
    placement: Placement,
    transform: DMat4,
    style: BubbleStyle,
    drift: DriftSettings,
    seconds: f64,
    /// Time that the bubbles have not aged by yet.
    owed_seconds: f32,
    /// Wetness that the coat has not lost yet.
    owed_drying: f32,
    updated: Once,
    /// Whether the lather and the coat have followed that update.
    dressed: Once,
    air: Option<Air>,
    lather: Option<Lather>,
    soaking: Option<Soaking>,
    scrubber: Option<Scrubber>,
    views: PerView<InView>,
}

footprint!(pub Bubbles: placement, air, lather, soaking, scrubber, views);

impl Bubbles {
    /// Scatters bubbles over a mesh, which starts in its rest pose.
    ///
    /// # Errors
    /// If a setting is out of range, the region is empty or names what the mesh lacks, or the mesh
    /// or the count is too large for the device.
    pub fn new(context: &Context, mesh: &Mesh, settings: &BubbleSettings) -> Result<Self> {
        settings.check()?;
        let (kind, anchors, faces) = Kind::new(context, mesh, settings)?;
        let placement = Placement::new(context, &kind, (mesh, anchors, faces), settings.force_cpu)?;
        context.compile(&placement, Stage::Creation);
        Ok(Self::at_rest(context, Arc::new(kind), placement))
    }

    /// Bubbles for another character of the same kind. They share the mesh and the scatter, and
    /// start with this style and drift, whole and in the rest pose.
    #[must_use]
    pub fn share(&self) -> Self {
        let placement = self.placement.share(&self.context, &self.kind);
        let fresh = Self::at_rest(&self.context, Arc::clone(&self.kind), placement);
        Self { style: self.style.clone(), drift: self.drift.clone(), ..fresh }
    }

    fn at_rest(context: &Context, kind: Arc<Kind>, placement: Placement) -> Self {
        Self {
            context: context.clone(),
            soaking: kind.coat.as_ref().map(|plan| Soaking::new(context, plan, &placement)),
            kind,
            placement,
            transform: DMat4::IDENTITY,
            style: BubbleStyle::default(),
            drift: DriftSettings::default(),
            seconds: 0.0,
            owed_seconds: 0.0,
            owed_drying: 0.0,
            updated: Once::default(),
            dressed: Once::default(),
            air: None,
            lather: None,
            scrubber: None,
            views: PerView::new(),
        }
    }

    /// How many were scattered.
    pub fn count(&self) -> u32 {
        self.kind.count()
    }

    /// The style in use.
    pub fn style(&self) -> &BubbleStyle {
        &self.style
    }

    /// Changes the style from the next `prepare` on.
    ///
    /// # Errors
    /// If a value is out of range, the sprite cannot be sampled, or the style
    /// [merges](BubbleStyle::merges) too many bubbles or a sprite.
    pub fn set_style(&mut self, style: &BubbleStyle) -> Result<()> {
        style.check(&self.context, self.count())?;
        if style.is_lather(&self.context) {
            // Here, since a game sets its style while it loads.
            self.kind.puffs();
        }
        self.style = style.clone();
        self.invalidate();
        Ok(())
    }

    /// A [`Coat`] for each of the mesh's vertices, if the settings
    /// [keep one](BubbleSettings::keeps_coat). It is always the same buffer, and `prepare` brings
    /// it up to date. It has `VERTEX` usage, and `STORAGE` unless the CPU places the bubbles.
    pub fn coat_buffer(&self) -> Option<&wgpu::Buffer> {
        self.soaking.as_ref().map(|own| own.coat.buffer())
    }

    /// Places the model in the world. Bubbles stay round under any scale, and free ones stay where
    /// they are.
    ///
    /// # Errors
    /// If the matrix is not affine and invertible.
    pub fn set_transform(&mut self, world_from_model: impl Into<Matrix>) -> Result<()> {
        self.transform = check::transform(world_from_model.into())?;
        if self.air.is_some() {
            self.invalidate();
        }
        Ok(())
    }

    /// Moves the bubbles with the mesh.
    ///
    /// # Errors
    /// If the pose is not finite, or has other counts than [`Mesh::rest_pose`].
    pub fn set_pose(&mut self, frame: &mut Frame<'_>, pose: &Pose) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        pose.check(&self.kind.rest_pose)?;
        self.placement.set_pose(pose, &self.kind.rest_pose);
        self.invalidate();
        self.sync(frame)
    }

    /// Moves the bubbles with the mesh's vertices as you have posed them, which are copied at this
    /// point of the frame. A vector that is not finite counts as zero.
    ///
    /// # Errors
    /// If the buffer lacks `STORAGE` or is too small, or the bubbles are placed on the CPU.
    pub fn set_vertex_buffer(
        &mut self,
        frame: &mut Frame<'_>,
        vertices: &VertexBuffer,
    ) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.context.require_compute("Reading a vertex buffer")?;
        let Placement::Gpu(gpu) = &mut self.placement else {
            return Err(check::invalid("force_cpu", true, "false, to read a vertex buffer"));
        };
        gpu.skinning.set_vertices(&self.context, vertices)?;
        gpu.set_scale(skin::PoseScale::UNIT);
        self.invalidate();
        self.sync(frame)
    }

    /// Lets `dt` seconds pass, in which bubbles leave, grow, wobble and drift, and the coat dries.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn step(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        check::number("dt", dt, 0.0..=f32::MAX)?;
        self.seconds += f64::from(dt.min(1.0));
        self.owed_seconds = (self.owed_seconds + dt).min(check::HUGE);
        self.owed_drying =
            (self.owed_drying + dt / self.style.dry_seconds.max(check::TINY)).min(1.0);
        self.invalidate();
        Ok(())
    }

    /// Builds now every pipeline that any call may need in the present style, and those for a view
    /// as it was last updated. Call it while loading, on any thread.
    ///
    /// # Errors
    /// If the view is of another context, or the platform's compiler refuses its light hook.
    pub fn precompile(&self, view: &View) -> Result<()> {
        let context = &self.context;
        view.require_context(context)?;
        let needs_underlay = view.may_need_underlay();
        for light in view.likely_lights() {
            Pipelines::new(context, view, &light, &self.style, needs_underlay)?.compile(context);
        }
        MotionDrawing::precompile(view, &in_view::MOTION);
        if let Placement::Gpu(gpu) = &self.placement {
            // These belong to parts that are only made when they are first used.
            let shaders =
                [&wesl::SORT_WITHIN, &wesl::SORT_ACROSS, &wesl::DRIFT, &wesl::lather::PLACE];
            let later =
                (shaders.map(|shader| Kernel::new(context, shader)), Scrubber::new(context));
            context.compile(&((&**gpu, &self.soaking), later), context.last_stage());
        }
        context.compile(&needs_underlay.then(|| Underlay::kernels(context)), Stage::Precompile);
        Ok(())
    }

    /// Readies the bubbles for one view.
    ///
    /// # Errors
    /// If the view has not been updated, it or the frame is of another context, or the platform's
    /// compiler refuses its light hook.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        let state = view.state_for(&self.context, frame)?;
        let needs_underlay = view.needs_underlay(state);
        let pipelines =
            Pipelines::new(&self.context, view, &state.light, &self.style, needs_underlay)?;
        self.dress(frame)?;
        let Self { kind, placement, lather, style, .. } = self;
        let on_cpu = match &*placement {
            Placement::Cpu(cpu) => {
                Some(lather.as_ref().map_or(&cpu.bubbles, |own| &own.spheres).items())
            }
            Placement::Gpu(_) => None,
        };
        let subject = Subject {
            drawn: Drawn {
                buffer: lather.as_ref().map_or(placement.bubbles(), |own| own.spheres.buffer()),
                on_cpu,
                count: if self.air.is_some() { kind.capacity() as u32 } else { kind.count() },
            },
            lather: lather.as_ref(),
            transform: self.transform,
            style,
            seconds: self.seconds,
        };
        let in_view = self.views.prepare(view, |_| true, || InView::new(&self.context));
        in_view.update(frame, view, state, pipelines, &subject);
        Ok(())
    }

    /// Blends all bubbles into the pass in one instanced draw, or two for a lather, if they were
    /// prepared for this view. They test depth and write none, but in a shadow map if they
    /// [cast shadows](BubbleStyle::casts_shadows). With a light hook, it also sets bind group 1.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(in_view) = self.views.get(view) {
            in_view.draw(pass);
        }
    }

    /// Draws the motion vectors of the bubbles as they were last prepared for this view, if it
    /// [has any](View::set_motion_vectors), into the pass that they describe. They follow the
    /// camera, the transform and the pose. It also sets vertex buffer 1.
    pub fn draw_motion(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(in_view) = self.views.get(view) {
            in_view.draw_motion(pass);
        }
    }

    fn invalidate(&mut self) {
        self.updated = Once::default();
    }

    fn sync(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.placement.sync(frame);
        Ok(())
    }

    /// Updates the bubbles if anything has changed, or the last update's frame was dropped.
    fn catch_up(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        if self.updated.claim(frame) { self.update(frame, self.kind.lift, None) } else { Ok(()) }
    }

    fn update(
        &mut self,
        frame: &mut Frame<'_>,
        lift: f32,
        mut stroke: Option<Stroke>,
    ) -> Result<()> {
        self.sync(frame)?;
        (self.updated, self.dressed) = Default::default();
        self.updated.claim(frame);
        let Self { context, kind, placement, air, drift, .. } = self;
        if let Some(Stroke { rays, space, .. }) = &mut stroke {
            placement.cast(frame, rays, space);
        }
        let dt = std::mem::take(&mut self.owed_seconds);
        if drift.sheds() {
            air.get_or_insert_with(|| Air::new(context, kind, placement));
        }
        if let Some(air) = air {
            let params = air.plan(kind, drift, self.transform, dt);
            air.step(frame, placement, params, stroke.as_ref());
        }
        placement.update(frame, Update { dt, lift, pace: self.style.pace() }, stroke.as_ref());
        Ok(())
    }

    /// Catches up, and has the lather and the coat follow.
    fn dress(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.catch_up(frame)?;
        if self.dressed.claim(frame) {
            self.soak(frame);
            let Self { context, kind, placement, lather, style, .. } = self;
            if style.is_lather(context) {
                let lather = lather.get_or_insert_with(|| Lather::new(context, kind, placement));
                lather.update(frame, kind, placement, style.large_share);
            } else {
                *lather = None;
            }
        }
        Ok(())
    }

    fn soak(&mut self, frame: &mut Frame<'_>) {
        let drying = std::mem::take(&mut self.owed_drying);
        if let (Some(soaking), Some(plan)) = (&mut self.soaking, &self.kind.coat) {
            soaking.update(frame, plan, &self.placement, drying);
        }
    }
}

opaque_debug!(Bubbles);
