//! Bubbles that stay on an animated mesh.
//!
//! Each bubble is anchored once, by a triangle and a place in it. A frame then skins the mesh's
//! vertices, and moves every bubble to where its anchor has gone.

mod film;
mod on_cpu;
mod on_gpu;
mod scatter;
mod settings;

use glam::DMat4;

pub use film::BubbleStyle;
use film::{BILLBOARD, FilmUniform};
use on_cpu::OnCpu;
use on_gpu::OnGpu;
pub use settings::{BubbleSettings, Channel, Region};

use crate::view::{Drawing, PerView};
use crate::{Context, Frame, Matrix, Mesh, Pose, PosedVertex, Readback, Result, View, check, wgpu};

twin! {
    /// One bubble as it is drawn.
    pub struct Bubble {
        /// In model space.
        pub center: [f32; 3],
        /// In model space.
        pub radius: f32,
    }
}

/// Soap bubbles on a character's skin. They work on any device: without compute shaders they are
/// placed on the CPU.
///
/// Each frame: [`set_pose`](Self::set_pose), [`prepare`](Self::prepare) for each view, and
/// [`draw`](Self::draw) in that view's pass, after the character.
pub struct Bubbles {
    context: Context,
    count: u32,
    rest_pose: Pose,
    placement: Placement,
    transform: DMat4,
    film: FilmUniform,
    views: PerView<Drawing>,
}

enum Placement {
    Gpu(Box<OnGpu>),
    Cpu(Box<OnCpu>),
}

impl Bubbles {
    /// Scatters bubbles over a mesh, which starts in its rest pose.
    ///
    /// # Errors
    /// If a setting is out of range, the region is empty or names paint that the mesh lacks, or
    /// the mesh or the count is too large for the device.
    pub fn new(context: &Context, mesh: &Mesh, settings: &BubbleSettings) -> Result<Self> {
        settings.check()?;
        context.require_items("bubbles", settings.count as usize, size_of::<Bubble>())?;
        let anchors = scatter::scatter(mesh, settings)?;
        let mut placement = if settings.force_cpu || context.require_compute("Bubbles").is_err() {
            Placement::Cpu(Box::new(OnCpu::new(context, mesh, anchors, settings.lift)))
        } else {
            Placement::Gpu(Box::new(OnGpu::new(context, mesh, &anchors, settings.lift)?))
        };
        placement.set_pose(mesh.rest_pose())?;
        Ok(Self {
            context: context.clone(),
            count: settings.count,
            rest_pose: mesh.rest_pose().clone(),
            placement,
            transform: DMat4::IDENTITY,
            film: BubbleStyle::default().uniform()?,
            views: PerView::new(),
        })
    }

    /// Moves the bubbles with the mesh.
    ///
    /// # Errors
    /// If the pose is not finite, or has other counts than [`Mesh::rest_pose`].
    pub fn set_pose(&mut self, frame: &mut Frame<'_>, pose: &Pose) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        pose.check(&self.rest_pose)?;
        self.placement.set_pose(pose)?;
        self.catch_up(frame)
    }

    /// Changes the look from the next `prepare` on.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn set_style(&mut self, style: &BubbleStyle) -> Result<()> {
        self.film = style.uniform()?;
        Ok(())
    }

    /// Places the model in the world, from the next `prepare` on. Bubbles stay round under any scale.
    ///
    /// # Errors
    /// If the matrix is not affine and invertible.
    pub fn set_transform(&mut self, world_from_model: impl Into<Matrix>) -> Result<()> {
        self.transform = check::transform(world_from_model.into())?;
        Ok(())
    }

    /// Builds the pipeline for a view now, rather than in its first `prepare`.
    ///
    /// # Errors
    /// If the view is of another context.
    pub fn precompile(&self, view: &View) -> Result<()> {
        Drawing::precompile(&self.context, view, &BILLBOARD)
    }

    /// Readies the bubbles for one view.
    ///
    /// # Errors
    /// If the view has not been updated, or it or the frame is of another context.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        let state = view.state_for(&self.context, frame)?;
        self.catch_up(frame)?;
        let drawing = self.views.prepare(view, |_| true, || Drawing::new(view, &BILLBOARD));
        let (haze, mut film) = (state.layers.haze(), self.film);
        let mut hazes: [&dyn crate::gpu::Bindable; 2] = [&self.context.stand_ins().flat; 2];
        if let Some(haze) = &haze {
            hazes = [&haze.light, &haze.profile];
            (film.haze_reach, film.haze_downscale) = (haze.reach, haze.downscale as f32);
        }
        drawing.bind(&self.context, &[state.lighting.environment(&self.context), hazes].concat());
        drawing.update(frame, state, self.transform, &film);
        Ok(())
    }

    /// Blends all bubbles into the pass in one instanced draw, if they were prepared for this
    /// view. They test depth and write none.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(drawing) = self.views.get(view) {
            pass.set_vertex_buffer(0, self.placement.bubbles().slice(..));
            drawing.draw(pass, self.count);
        }
    }

    /// The bubbles at this point of the frame, always in the same order.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_bubbles(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<Bubble>>> {
        self.catch_up(frame)?;
        frame.read_items(self.placement.bubbles(), self.count as usize)
    }

    /// The mesh's vertices as the bubbles see them at this point of the frame.
    ///
    /// # Errors
    /// As [`Self::read_bubbles`].
    pub fn read_vertices(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<PosedVertex>>> {
        self.catch_up(frame)?;
        match &self.placement {
            Placement::Gpu(gpu) => gpu.read_vertices(frame),
            Placement::Cpu(cpu) => Ok(Readback::ready(cpu.posed.clone())),
        }
    }

    /// Applies a pose that is new, or whose frame was dropped.
    fn catch_up(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        match &mut self.placement {
            Placement::Gpu(gpu) => gpu.sync(frame),
            Placement::Cpu(cpu) => _ = cpu.bubbles.sync(frame),
        }
        Ok(())
    }
}

impl Placement {
    fn set_pose(&mut self, pose: &Pose) -> Result<()> {
        match self {
            Self::Gpu(gpu) => gpu.set_pose(pose),
            Self::Cpu(cpu) => cpu.set_pose(pose)?,
        }
        Ok(())
    }

    fn bubbles(&self) -> &wgpu::Buffer {
        match self {
            Self::Gpu(gpu) => &gpu.bubbles,
            Self::Cpu(cpu) => cpu.bubbles.buffer(),
        }
    }
}

opaque_debug!(Bubbles);

#[cfg(test)]
pub(crate) static SHADERS: &[&crate::gpu::Shader] =
    &[&on_gpu::SKIN, &on_gpu::PLACE, &BILLBOARD.shader];
#[cfg(test)]
pub(crate) const TWINS: &[crate::shader_tests::Twin] = &[
    Bubble::TWIN,
    scatter::Anchor::TWIN,
    on_gpu::SkinParams::TWIN,
    on_gpu::PlaceParams::TWIN,
    FilmUniform::TWIN,
];
