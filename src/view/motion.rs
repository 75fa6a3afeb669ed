//! Motion vectors: how the host wants them, and what effects share to write them.

use glam::{DMat4, Vec2, Vec3};

use super::{Drawing, View, ViewState, ndc_per_pixel};
use crate::gpu::{Bindings, DrawShader};
use crate::support::check;
use crate::support::matrix::narrow;
use crate::{Context, Frame, Matrix, Result, Target, wgpu};

/// The host's pass for motion vectors, and its convention. Give it to
/// [`View::set_motion_vectors`].
///
/// A vector is where a point of a surface is now, minus where it was in the last frame. That is as
/// of the effect's last `prepare` for the same view, so each camera needs a view of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionVectors {
    /// The pass of `draw_motion`: one colour attachment of 16-bit or 32-bit floats, with two or
    /// four channels, and depth. Effects write that depth unless it is read-only.
    pub target: Target,
    /// What the vectors are measured in.
    pub unit: MotionUnit,
    /// Multiplies them. With `[-1.0, -1.0]` they point back to the last frame.
    pub scale: [f32; 2],
}

/// What [`MotionVectors`] are measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MotionUnit {
    /// Shares of the viewport, to the right and down.
    #[default]
    Uv,
    /// Normalised device coordinates, to the right and up. The viewport is 2 wide.
    Ndc,
    /// Pixels, to the right and down.
    Pixels,
}

impl MotionVectors {
    /// Vectors in [`MotionUnit::Uv`], which is Bevy's convention.
    pub fn new(target: Target) -> Self {
        Self { target, unit: MotionUnit::Uv, scale: [1.0; 2] }
    }

    setters! {
        with_unit => unit: MotionUnit,
        with_scale => scale: into [f32; 2],
    }

    /// `own` is the view's target.
    pub(super) fn check(&self, context: &Context, own: &Target) -> Result<()> {
        self.target.check_for_motion(context)?;
        if self.target.opposes(own) {
            let expected =
                format_args!("one whose depth comparison runs the way of the view's {own:?}");
            return Err(check::invalid("the target of the motion vectors", self.target, expected));
        }
        check::numbers("the scale of the motion vectors", &self.scale, check::ANY)
    }

    fn per_ndc(&self, size: [u32; 2]) -> Vec2 {
        Vec2::from(self.scale)
            * match self.unit {
                MotionUnit::Uv => Vec2::new(0.5, -0.5),
                MotionUnit::Ndc => Vec2::ONE,
                MotionUnit::Pixels => ndc_per_pixel(size).recip().as_vec2(),
            }
    }
}

/// Something of an effect's, as a view sees it now and as it saw it in the frame before.
pub(crate) struct Trail<T> {
    /// The view's update, and the values before it and in it.
    seen: Option<(u32, [T; 2])>,
}

impl<T: Copy> Trail<T> {
    pub fn new() -> Self {
        Self { seen: None }
    }

    /// Whether the view has been updated since the last [`advance`](Self::advance). An effect that
    /// is prepared twice in a frame has not moved on.
    pub fn is_new_frame(&self, view: &ViewState) -> bool {
        self.seen.is_none_or(|(update, _)| update != view.frame_index)
    }

    /// Notes the present value, and returns last frame's: the same, if there was none.
    pub fn advance(&mut self, view: &ViewState, now: T) -> T {
        let before =
            self.seen.map_or(now, |(_, values)| values[usize::from(self.is_new_frame(view))]);
        self.seen = Some((view.frame_index, [before, now]));
        before
    }
}

twin! {
    struct MotionUniform {
        clip_from_local: Matrix,
        previous_clip_from_local: Matrix,
        previous_from_local: Matrix,
        per_ndc: Vec2,
        _pad: [f32; 2],
        own: [f32; 4],
    }
}

/// One effect's draw of motion vectors in one view.
pub(crate) struct MotionDrawing {
    wanted: MotionVectors,
    drawing: Drawing,
    transforms: Trail<DMat4>,
}

footprint!(MotionDrawing: drawing);

impl MotionDrawing {
    /// `None` if the view has no motion vectors.
    pub fn new(view: &View, shader: &DrawShader) -> Option<Self> {
        let wanted = view.motion?;
        let drawing =
            Drawing::of(&view.context, view.context.draw_pipeline(shader, &wanted.target));
        Some(Self { wanted, drawing, transforms: Trail::new() })
    }

    pub fn precompile(view: &View, shader: &DrawShader) {
        view.motion.inspect(|wanted| _ = view.context.draw_pipeline(shader, &wanted.target));
    }

    pub fn wanted(&self) -> &MotionVectors {
        &self.wanted
    }

    /// `own` is the shader's `style.own`.
    pub fn update(
        &mut self,
        frame: &mut Frame<'_>,
        view: &ViewState,
        world_from_model: DMat4,
        own: [f32; 4],
    ) {
        let pivot = Vec3::from(view.lens(DMat4::IDENTITY).pivot).as_dvec3();
        let [to_world, to_local] = [pivot, -pivot].map(DMat4::from_translation);
        let before = self.transforms.advance(view, world_from_model);
        // What stands still must get exactly zero.
        let previous_from_local = match before == world_from_model {
            true => DMat4::IDENTITY,
            false => to_local * before * world_from_model.inverse() * to_world,
        };
        let [clip_from_local, previous_clip_from_local] =
            view.steady.each_ref().map(|camera| narrow(camera.clip_from_world * to_world));
        let uniform = MotionUniform {
            clip_from_local,
            previous_clip_from_local,
            previous_from_local: narrow(previous_from_local),
            per_ndc: self.wanted.per_ndc(view.size),
            own,
            ..Default::default()
        };
        self.drawing.update(frame, view, world_from_model, &uniform);
    }

    pub fn bind(&mut self, context: &Context, view: &ViewState, own: Bindings<'_>) {
        self.drawing.bind(context, view, own);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, instances: u32) {
        self.drawing.draw(pass, instances);
    }
}
