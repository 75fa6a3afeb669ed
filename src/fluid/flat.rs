//! Showing the fluid on its own rectangle.

use glam::DMat4;

use super::FluidSettings;
use crate::gpu::Binding::{Sample, Sampler, Uniform};
use crate::gpu::{Coverage, DrawShader, Image, Shader};
use crate::view::{Drawing, PerView, VIEW_CONSTANT, ViewState};
use crate::{Context, Frame, Result, View, check, wgpu};

pub(super) static FLAT: DrawShader = DrawShader {
    shader: Shader {
        name: "fluid flat",
        constants: &[VIEW_CONSTANT],
        files: wgsl!["common/lens", "common/view", "common/output", "common/quad", "fluid/flat"],
        bindings: &[Uniform, Uniform, Sample, Sampler],
    },
    instances: None,
    coverage: Coverage::Translucent,
};

/// How a [`Fluid`](crate::Fluid) draws itself. Colours are linear RGB, and are not lit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlatStyle {
    /// The colour of wisps.
    pub thin_color: [f32; 3],
    /// The colour at density 1 and above.
    pub thick_color: [f32; 3],
    /// A density d hides 1 - exp(-opacity d) of what is behind it.
    pub opacity: f32,
    /// With straight alpha. It is clear by default, since the host draws its own walls.
    pub obstacle_color: [f32; 4],
}

impl Default for FlatStyle {
    fn default() -> Self {
        Self {
            thin_color: [0.55, 0.65, 0.8],
            thick_color: [1.0; 3],
            opacity: 3.0,
            obstacle_color: [0.0; 4],
        }
    }
}

impl FlatStyle {
    setters! {
        with_thin_color => thin_color: into [f32; 3],
        with_thick_color => thick_color: into [f32; 3],
        with_opacity => opacity: f32,
        with_obstacle_color => obstacle_color: into [f32; 4],
    }

    pub(super) fn check(&self) -> Result<()> {
        check::numbers("thin_color", &self.thin_color, check::NOT_NEGATIVE)?;
        check::numbers("thick_color", &self.thick_color, check::NOT_NEGATIVE)?;
        check::number("opacity", self.opacity, check::NOT_NEGATIVE)?;
        check::numbers("obstacle_color", &self.obstacle_color, check::UNIT)
    }
}

twin! {
    pub(super) struct FlatUniform {
        origin: [f32; 3],
        opacity: f32,
        x_side: [f32; 3],
        _pad0: f32,
        y_side: [f32; 3],
        _pad1: f32,
        thin_color: [f32; 3],
        _pad2: f32,
        thick_color: [f32; 3],
        _pad3: f32,
        obstacle_color: [f32; 4],
    }
}

pub(super) struct Flat {
    pub style: FlatStyle,
    pub transform: DMat4,
    sampler: wgpu::Sampler,
    views: PerView<Drawing>,
}

impl Flat {
    pub fn new(context: &Context) -> Self {
        Self {
            style: FlatStyle::default(),
            transform: DMat4::IDENTITY,
            sampler: context.bilinear_sampler(),
            views: PerView::new(),
        }
    }

    pub fn prepare(
        &mut self,
        frame: &mut Frame<'_>,
        view: &View,
        state: &ViewState,
        settings: &FluidSettings,
        flow: &Image,
    ) {
        let drawing = self.views.prepare(
            view,
            |_| true,
            || Drawing::new(view, &FLAT, &[flow, &self.sampler]),
        );
        let axes = settings.unit_axes();
        let side = |axis: usize| {
            (axes[axis] * settings.resolution[axis] as f32 * settings.cell_size).into()
        };
        let style = FlatUniform {
            origin: settings.origin,
            opacity: self.style.opacity,
            x_side: side(0),
            y_side: side(1),
            thin_color: self.style.thin_color,
            thick_color: self.style.thick_color,
            obstacle_color: self.style.obstacle_color,
            ..Default::default()
        };
        drawing.update(frame, state, self.transform, &style);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(drawing) = self.views.get(view) {
            drawing.draw(pass, 1);
        }
    }
}
