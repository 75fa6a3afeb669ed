//! What a scene gives the host to draw.

use ferrofx::{Frame, Lighting, Result, View, wgpu};
use glam::Vec3;

use crate::geometry::Prop;

/// What the host needs of an effect. Implement it to draw one of your own.
pub trait Effect {
    /// Records the work that must come before a pass that shows this view.
    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()>;
    /// Draws into the host's pass.
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View);
    /// Draws into the host's pass for motion vectors, if it has any of its own.
    fn draw_motion(&self, _: &mut wgpu::RenderPass<'_>, _: &View) {}
    /// The share of the shadow maps that it is drawn into: 0 casts no shadow, and 1 a full one.
    fn opacity(&self) -> f32;
}

macro_rules! effects {
    ($($name:ident: $opacity:expr $(; $moves:ident)?),*) => {$(
        impl Effect for ferrofx::$name {
            fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
                Self::prepare(self, frame, view)
            }
            fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
                Self::draw(self, pass, view);
            }
            $(fn $moves(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
                Self::$moves(self, pass, view);
            })?
            fn opacity(&self) -> f32 {
                $opacity(self)
            }
        }
    )*};
}
effects!(
    Metaballs: |balls: &Self| 1.0 - 0.75 * balls.settings().material.transmission; draw_motion,
    Fluid: |_| 0.0,
    Fog: |_| 0.0,
    Gas: |_| 0.0,
    Bubbles: |bubbles: &Self| f32::from(bubbles.style().casts_shadows); draw_motion,
    Liquid: |_| 0.0; draw_motion,
    Deform: |_| 0.0
);

/// All that goes into one picture.
pub struct Shot<'a> {
    /// Where the camera is. Up is +Y.
    pub eye: Vec3,
    /// What the camera looks at, and the centre of the sphere in which shadows fall.
    pub focus: Vec3,
    /// Of the sphere in which shadows fall. Beyond it, props fade into the backdrop.
    pub radius: f32,
    /// The angle from the bottom of the picture to its top.
    pub vertical_fov_degrees: f32,
    /// Lights both the props and the effects.
    pub lighting: Lighting,
    /// The colour behind everything, in linear RGB.
    pub backdrop: Vec3,
    /// The meshes, which are drawn before the effects.
    pub props: Vec<Prop>,
    /// In drawing order.
    pub effects: Vec<&'a mut dyn Effect>,
}
