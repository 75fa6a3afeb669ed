//! The pass that lights the traced surface.

use super::trace::Tracer;
use super::{MetaballSettings, TILE, TILE_CONSTANT};
use crate::composite::{COLOR_FORMAT, Layer};
use crate::gpu::Binding::{Load, Store, Uniform};
use crate::gpu::{Kernel, Shader};
use crate::view::VIEW_CONSTANT;
use crate::{Context, Frame};

pub(crate) static SHADE: Shader = Shader {
    name: "metaballs shade",
    constants: &[VIEW_CONSTANT, TILE_CONSTANT],
    files: wgsl![
        "common/lens",
        "common/view",
        "common/lighting",
        "common/output",
        "metaballs/shade"
    ],
    bindings: &[Uniform, Load, Load, Load, Store(COLOR_FORMAT)],
};

twin! {
    pub(crate) struct ShadeParams {
        roughness: f32,
        metallic: f32,
    }
}

pub(super) struct Shading(Kernel);

impl Shading {
    pub fn new(context: &Context) -> Self {
        Self(Kernel::new(context, &SHADE))
    }

    /// Fills the layer's colour.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        settings: &MetaballSettings,
        traced: &Tracer,
        layer: &Layer,
    ) {
        let params = ShadeParams { roughness: settings.roughness, metallic: settings.metallic };
        self.0.run(
            frame,
            &params,
            &[&layer.drawing.uniform, &layer.depth, &traced.normal, &traced.albedo, &layer.color],
            layer.size.map(|side| side.div_ceil(TILE)),
        );
    }
}
