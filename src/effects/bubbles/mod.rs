//! Bubbles that stay on an animated mesh, until they are wiped off.
//!
//! Each bubble is anchored once, by a triangle and a place in it. A frame then skins the mesh's
//! vertices, casts a swipe's rays at them, and in one pass ages, wipes and moves every bubble.

mod film;
mod in_view;
mod life;
mod on_cpu;
mod on_gpu;
mod placement;
mod reading;
mod region;
mod scatter;
mod settings;
mod sort;
mod state;
mod swipe;

use glam::DMat4;

pub use film::BubbleStyle;
use in_view::{InView, Pipelines, Subject};
use life::{GONE, Pace, WHOLE};
use placement::Placement;
pub use region::{PaintChannel, Region};
pub use settings::{BubbleAmount, BubbleSettings};
use state::Identity;
pub use state::{BubbleState, WipeProgress};
use swipe::Stroke;
pub use swipe::{MeshHit, Swipe};

use crate::gpu::{Kernel, Once, Stage};
use crate::shaders::effects::bubbles as wesl;
use crate::support::check;
use crate::view::{MotionDrawing, PerView, Underlay};
use crate::{Context, Error, Frame, Matrix, Mesh, Pose, Result, VertexBuffer, View, wgpu};

twin! {
    /// One bubble as it is drawn.
    pub struct Bubble {
        /// Its middle.
        pub center: [f32; 3],
        /// Zero once it is gone.
        pub radius: f32,
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Counts {
    pops: u32,
    wiped: u32,
    _pad: [u32; 2],
}

impl Counts {
    fn new(pops: u32, wiped: u32) -> Self {
        Self { pops, wiped, _pad: [0; 2] }
    }
}

/// One pass over the bubbles.
struct Update {
    dt: f32,
    lift: f32,
    pace: Pace,
    stroke: Option<Stroke>,
}

/// Soap bubbles on one character's skin. They work on any device: without compute shaders they are
/// placed and wiped on the CPU.
///
/// Each frame: [`set_pose`](Self::set_pose), [`step`](Self::step), any [`wipe`](Self::wipe),
/// [`prepare`](Self::prepare) for each view, and [`draw`](Self::draw) after the character.
pub struct Bubbles {
    context: Context,
    identity: Identity,
    lift: f32,
    rest_pose: Pose,
    placement: Placement,
    transform: DMat4,
    style: BubbleStyle,
    seconds: f64,
    /// Time that the bubbles have not aged by yet.
    owed_seconds: f32,
    updated: Once,
    views: PerView<InView>,
}

footprint!(pub Bubbles: placement, views);

impl Bubbles {
    /// Scatters bubbles over a mesh, which starts in its rest pose.
    ///
    /// # Errors
    /// If a setting is out of range, the region is empty or names what the mesh lacks, or the mesh
    /// or the count is too large for the device.
    pub fn new(context: &Context, mesh: &Mesh, settings: &BubbleSettings) -> Result<Self> {
        settings.check()?;
        let anchors = scatter::scatter(context, mesh, settings)?;
        let identity = Identity {
            bubbles: anchors.len() as u32,
            triangles: mesh.triangles().len() as u32,
            seed: settings.seed,
        };
        let placement = Placement::new(context, mesh, anchors, settings.force_cpu)?;
        context.compile(&placement, Stage::Creation);
        Ok(Self::at_rest(context, identity, settings.lift, mesh.rest_pose(), placement))
    }

    /// Bubbles for another character of the same kind. They share the mesh and the scatter, and
    /// start in this style, whole and in the rest pose.
    #[must_use]
    pub fn share(&self) -> Self {
        let placement = self.placement.share(&self.context, self.count());
        let fresh =
            Self::at_rest(&self.context, self.identity, self.lift, &self.rest_pose, placement);
        Self { style: self.style.clone(), ..fresh }
    }

    fn at_rest(
        context: &Context,
        identity: Identity,
        lift: f32,
        rest_pose: &Pose,
        mut placement: Placement,
    ) -> Self {
        placement.set_pose(rest_pose);
        Self {
            context: context.clone(),
            identity,
            lift,
            rest_pose: rest_pose.clone(),
            placement,
            transform: DMat4::IDENTITY,
            style: BubbleStyle::default(),
            seconds: 0.0,
            owed_seconds: 0.0,
            updated: Once::default(),
            views: PerView::new(),
        }
    }

    /// How many were scattered.
    pub fn count(&self) -> u32 {
        self.identity.bubbles
    }

    /// The style in use.
    pub fn style(&self) -> &BubbleStyle {
        &self.style
    }

    /// Changes the style from the next `prepare` on.
    ///
    /// # Errors
    /// If a value is out of range, or the sprite cannot be sampled.
    pub fn set_style(&mut self, style: &BubbleStyle) -> Result<()> {
        style.check(&self.context)?;
        (self.style, self.updated) = (style.clone(), Once::default());
        Ok(())
    }

    /// Places the model in the world. Bubbles stay round under any scale.
    ///
    /// # Errors
    /// If the matrix is not affine and invertible.
    pub fn set_transform(&mut self, world_from_model: impl Into<Matrix>) -> Result<()> {
        self.transform = check::transform(world_from_model.into())?;
        Ok(())
    }

    /// Moves the bubbles with the mesh.
    ///
    /// # Errors
    /// If the pose is not finite, or has other counts than [`Mesh::rest_pose`].
    pub fn set_pose(&mut self, frame: &mut Frame<'_>, pose: &Pose) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        pose.check(&self.rest_pose)?;
        self.placement.set_pose(pose);
        self.updated = Once::default();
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
        self.updated = Once::default();
        self.sync(frame)
    }

    /// Lets `dt` seconds pass, in which bubbles leave, grow and wobble.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn step(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        check::number("dt", dt, 0.0..=f32::MAX)?;
        self.seconds += f64::from(dt.min(1.0));
        self.owed_seconds = (self.owed_seconds + dt).min(check::HUGE);
        self.updated = Once::default();
        Ok(())
    }

    /// Wipes off the bubbles along a swipe, on the side of the skin that faces it.
    ///
    /// # Errors
    /// If a ray is not finite or has no direction, or the radius is negative.
    pub fn wipe(&mut self, frame: &mut Frame<'_>, swipe: &Swipe) -> Result<()> {
        self.update(frame, self.lift, Some(swipe.stroke(self.transform, false)?))
    }

    /// Brings back the wiped bubbles along a swipe, with the same brush.
    ///
    /// # Errors
    /// As [`Self::wipe`].
    pub fn lather(&mut self, frame: &mut Frame<'_>, swipe: &Swipe) -> Result<()> {
        self.update(frame, self.lift, Some(swipe.stroke(self.transform, true)?))
    }

    /// Brings all bubbles back at once.
    ///
    /// # Errors
    /// If the frame is of another context.
    pub fn reset(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.load(frame, vec![WHOLE; self.count() as usize])
    }

    /// Takes all bubbles away at once.
    ///
    /// # Errors
    /// As [`Self::reset`].
    pub fn wipe_all(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.load(frame, vec![GONE; self.count() as usize])
    }

    /// Puts back what [`read_state`](Self::read_state) gave.
    ///
    /// # Errors
    /// [`Error::InvalidState`] if it is of another count, mesh or seed.
    pub fn load_state(&mut self, frame: &mut Frame<'_>, state: &BubbleState) -> Result<()> {
        if state.identity != self.identity {
            return Err(Error::InvalidState(format!(
                "it is for {:?}, and these are {:?}",
                state.identity, self.identity
            )));
        }
        let life = |&is_wiped| if is_wiped { GONE } else { WHOLE };
        self.load(frame, state.wiped.iter().map(life).collect())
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
            Pipelines::new(context, view, &light, &self.style, needs_underlay)?;
        }
        MotionDrawing::precompile(view, &in_view::MOTION);
        if let Placement::Gpu(gpu) = &self.placement {
            let sorts =
                [&wesl::SORT_WITHIN, &wesl::SORT_ACROSS].map(|shader| Kernel::new(context, shader));
            context.compile(&(&**gpu, sorts), Stage::Precompile);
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
        self.catch_up(frame)?;
        let Self { placement, transform, style, seconds, .. } = self;
        let count = self.identity.bubbles;
        let subject = Subject { placement, count, transform: *transform, style, seconds: *seconds };
        let in_view = self.views.prepare(view, |_| true, || InView::new(&self.context));
        in_view.update(frame, view, state, pipelines, &subject);
        Ok(())
    }

    /// Blends all bubbles into the pass in one instanced draw, if they were prepared for this
    /// view. They test depth and write none, but in a shadow map if they
    /// [cast shadows](BubbleStyle::casts_shadows). With a light hook, it also sets bind group 1.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(in_view) = self.views.get(view) {
            in_view.draw(pass, &self.placement, self.count());
        }
    }

    /// Draws the motion vectors of the bubbles as they were last prepared for this view, if it
    /// [has any](View::set_motion_vectors), into the pass that they describe. They follow the
    /// camera, the transform and the pose. It also sets vertex buffer 1.
    pub fn draw_motion(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(in_view) = self.views.get(view) {
            in_view.draw_motion(pass, self.count());
        }
    }

    fn load(&mut self, frame: &mut Frame<'_>, lives: Vec<f32>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.placement.load(&self.context, lives);
        (self.owed_seconds, self.updated) = (0.0, Once::default());
        Ok(())
    }

    fn sync(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.placement.sync(frame);
        Ok(())
    }

    /// Updates the bubbles if anything has changed, or the last update's frame was dropped.
    fn catch_up(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        if self.updated.claim(frame) { self.update(frame, self.lift, None) } else { Ok(()) }
    }

    fn update(&mut self, frame: &mut Frame<'_>, lift: f32, stroke: Option<Stroke>) -> Result<()> {
        self.sync(frame)?;
        self.updated = Once::default();
        self.updated.claim(frame);
        let dt = std::mem::take(&mut self.owed_seconds);
        self.placement.update(frame, Update { dt, lift, pace: self.style.pace(), stroke });
        Ok(())
    }
}

opaque_debug!(Bubbles);
