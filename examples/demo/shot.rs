//! What a scene gives the host to draw.

use ferrofx::{Frame, Lighting, Result, View, wgpu};
use glam::Vec3;

use super::geometry::Prop;

/// The two calls that every effect has.
pub trait Effect {
    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()>;
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View);
    /// The share of the shadow maps that it is drawn into.
    fn opacity(&self) -> f32;
}

macro_rules! effects {
    ($($name:ident: $opacity:expr),*) => {$(
        impl Effect for ferrofx::$name {
            fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
                Self::prepare(self, frame, view)
            }
            fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
                Self::draw(self, pass, view);
            }
            fn opacity(&self) -> f32 {
                $opacity(self)
            }
        }
    )*};
}
effects!(
    Metaballs: |balls: &Self| 1.0 - 0.75 * balls.settings().material.transmission,
    Fluid: |_| 0.0,
    Fog: |_| 0.0,
    Bubbles: |_| 0.0,
    Deform: |_| 0.0
);

/// All that goes into one picture.
pub struct Shot<'a> {
    pub eye: Vec3,
    /// What the camera looks at, and the centre of the sphere in which shadows fall.
    pub focus: Vec3,
    pub radius: f32,
    pub vertical_fov_degrees: f32,
    pub lighting: Lighting,
    pub backdrop: Vec3,
    pub props: Vec<Prop>,
    /// In drawing order.
    pub effects: Vec<&'a mut dyn Effect>,
}
