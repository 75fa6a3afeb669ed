//! Showing one of the fluid's fields on its own rectangle, or over the viewport.

use glam::DMat4;

use super::FluidSettings;
use super::simulation::Simulation;
use crate::gpu::{Bindings, Coverage, DrawShader, Image, Kernel, Stage};
use crate::shaders::MAY_WRAP;
use crate::shaders::effects::fluid as wesl;
use crate::support::check;
use crate::view::composite::COLOR_FORMAT;
use crate::view::{Drawing, PerView, ViewState};
use crate::{Context, Frame, Result, View, wgpu};

pub(super) static FLAT: DrawShader =
    DrawShader { shader: &wesl::FLAT, instances: &[], coverage: Coverage::Translucent };

/// What a [`Fluid`](crate::Fluid) shows of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum FluidField {
    /// Density, in the colours that it was emitted with.
    Dye,
    /// Density, from the style's thin colour to its thick one.
    Density,
    /// Speed, with its direction as a hue: red is along the first axis.
    Velocity,
    /// Pressure over mass density: orange above zero, and blue below.
    Pressure,
    /// Curl: orange where the first axis turns toward the second, and blue the other way.
    Curl,
}

/// How a [`Fluid`](crate::Fluid) draws itself. Colours are linear RGB, and are not lit.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct FluidStyle {
    /// What is shown.
    pub field: FluidField,
    /// The value of that field that counts as 1.
    pub full_scale: f32,
    /// A value v hides 1 - exp(-opacity v) of what is behind it.
    pub opacity: f32,
    /// The colour of wisps of [`FluidField::Density`].
    pub thin_color: [f32; 3],
    /// Its colour at 1 and above.
    pub thick_color: [f32; 3],
    /// With straight alpha. It is clear by default, since the host draws its own walls.
    pub obstacle_color: [f32; 4],
    /// Stretches the grid over the viewport, in front of everything, with its origin at the bottom
    /// left.
    pub fills_viewport: bool,
}

impl Default for FluidStyle {
    fn default() -> Self {
        Self {
            field: FluidField::Dye,
            full_scale: 1.0,
            opacity: 3.0,
            thin_color: [0.55, 0.65, 0.8],
            thick_color: [1.0; 3],
            obstacle_color: [0.0; 4],
            fills_viewport: false,
        }
    }
}

impl FluidStyle {
    setters! {
        with_field => field: FluidField,
        with_full_scale => full_scale: f32,
        with_opacity => opacity: f32,
        with_thin_color => thin_color: into [f32; 3],
        with_thick_color => thick_color: into [f32; 3],
        with_obstacle_color => obstacle_color: into [f32; 4],
        with_fills_viewport => fills_viewport: bool,
    }

    pub(super) fn check(&self) -> Result<()> {
        check::number("full_scale", self.full_scale, check::POSITIVE)?;
        check::number("opacity", self.opacity, check::NOT_NEGATIVE)?;
        check::numbers("thin_color", &self.thin_color, check::NOT_NEGATIVE)?;
        check::numbers("thick_color", &self.thick_color, check::NOT_NEGATIVE)?;
        check::numbers("obstacle_color", &self.obstacle_color, check::UNIT)
    }

    fn params(&self, settings: &FluidSettings) -> ColorizeParams {
        use wesl::colorize::{CURL, DENSITY, DYE, PRESSURE, VELOCITY};
        /// Keeps the product with a field finite.
        const MAX_GAIN: f32 = 1e12;
        let (field, unit) = match self.field {
            FluidField::Dye => (DYE, 1.0),
            FluidField::Density => (DENSITY, 1.0),
            FluidField::Velocity => (VELOCITY, 1.0),
            FluidField::Pressure => (PRESSURE, settings.cell_speed().powi(2)),
            FluidField::Curl => (CURL, settings.cell_size.recip()),
        };
        let Self { thin_color, thick_color, opacity, .. } = *self;
        ColorizeParams {
            thin_color,
            field,
            thick_color,
            gain: (unit / self.full_scale).min(MAX_GAIN),
            opacity,
            _pad: [0.0; 3],
        }
    }
}

twin! {
    pub(super) struct ColorizeParams {
        thin_color: [f32; 3],
        field: u32,
        thick_color: [f32; 3],
        gain: f32,
        opacity: f32,
        _pad: [f32; 3],
    }
}

twin! {
    pub(super) struct FlatUniform {
        origin: [f32; 3],
        fills_viewport: u32,
        x_side: [f32; 3],
        _pad0: f32,
        y_side: [f32; 3],
        _pad1: f32,
        obstacle_color: [f32; 4],
    }
}

/// One for grids with any edges, so that changing those compiles nothing here.
fn colorize_kernel(context: &Context) -> Kernel {
    Kernel::new(context, wesl::COLORIZE.variant(MAY_WRAP))
}

struct Picture {
    /// The texture that it was made for.
    flow: wgpu::Texture,
    image: Image,
    sampler: wgpu::Sampler,
    colorize: Kernel,
    drawing: Drawing,
}

footprint!(Picture: image, drawing);

pub(super) struct Flat {
    pub style: FluidStyle,
    pub transform: DMat4,
    views: PerView<Picture>,
}

footprint!(Flat: views);

impl Flat {
    pub fn new() -> Self {
        Self { style: FluidStyle::default(), transform: DMat4::IDENTITY, views: PerView::new() }
    }

    pub fn precompile(context: &Context, view: &View) -> Result<()> {
        context.compile(&colorize_kernel(context), Stage::Creation);
        Drawing::precompile(context, view, &FLAT)
    }

    pub fn prepare(
        &mut self,
        frame: &mut Frame<'_>,
        view: &View,
        seen: &ViewState,
        settings: &FluidSettings,
        simulation: &Simulation,
    ) {
        let (flow, state) = (&simulation.publisher.flow, &simulation.grid.state);
        let Picture { image, sampler, colorize, drawing, .. } = self.views.prepare(
            view,
            |picture| picture.flow == flow.texture,
            || {
                let context = frame.context();
                let image = context.image("fluid picture", state.extent.dye_size(), COLOR_FORMAT);
                Picture {
                    flow: flow.texture.clone(),
                    image,
                    colorize: colorize_kernel(context),
                    sampler: context.bilinear_sampler(),
                    drawing: Drawing::new(view, &FLAT),
                }
            },
        );
        let area = settings.area();
        let style = FlatUniform {
            origin: area.origin,
            fills_viewport: self.style.fills_viewport.into(),
            x_side: area.x_side,
            y_side: area.y_side,
            obstacle_color: self.style.obstacle_color,
            ..Default::default()
        };
        drawing.update(frame, seen, self.transform, &style);
        let pictures =
            Bindings::new().with("picture", image).with("flow", flow).with("bilinear", sampler);
        drawing.bind(frame.context(), seen, pictures);
        let bindings = simulation
            .grid
            .bindings()
            .with("faces", &state.faces)
            .with("dye", &simulation.publisher.dye)
            .with("pressure", &state.pressure)
            .with("picture_out", image);
        colorize.run(frame, &self.style.params(settings), &bindings, state.extent.texels());
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(picture) = self.views.get(view) {
            picture.drawing.draw(pass, 1);
        }
    }
}
