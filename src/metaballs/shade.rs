//! The pass that lights the traced surface.

use super::surface::{SURFACE_CONSTANTS, Surface};
use super::trace::Tracer;
use crate::composite::{COLOR_FORMAT, NO_EDGE};
use crate::gpu::Binding::{Load, Sample, SampleCube, Sampler, Store, Uniform};
use crate::gpu::{Bindable, Image, KernelSlot, Shader, Variant};
use crate::view::{SceneDepth, VIEW_CONSTANT, ViewState};
use crate::{Context, Frame, wgpu};

macro_rules! shade_shader {
    ($name:literal $(, $material:literal)?) => {
        Shader {
            name: $name,
            constants: &[VIEW_CONSTANT, SURFACE_CONSTANTS, NO_EDGE],
            files: wgsl![
                "common/environment", "common/finite", "common/lens", "common/lights", "common/output",
                "common/reflection", "common/view", "hooks/material_types", "metaballs/surface",
                "metaballs/behind", "metaballs/shade" $(, $material)?
            ],
            bindings: &[
                Uniform, Uniform, Load, Load, Load, Load, Load, Load, SampleCube, Sampler, Sample, Load,
                Store(COLOR_FORMAT), Store(COLOR_FORMAT),
            ],
        }
    };
}

pub(super) static PLAIN: Shader = shade_shader!("metaballs shade", "hooks/plain_material");
pub(super) static HOOKED: Shader = shade_shader!("metaballs hooked shade");

twin! {
    pub(super) struct ShadeParams {
        scene_corner: [u32; 2],
    }
}

pub(super) fn variant(surface: &Surface) -> Variant<'_> {
    let hook = surface.material_hook.as_ref();
    Variant(if hook.is_some() { &HOOKED } else { &PLAIN }, hook)
}

pub(super) struct Shading {
    pub color: Image,
    pub edges: Image,
    scene_depth: Option<SceneDepth>,
    kernel: KernelSlot,
}

footprint!(Shading: color, edges, scene_depth);

impl Shading {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        let [color, edges] =
            ["surface light", "surface edges"].map(|name| context.image(name, size, COLOR_FORMAT));
        Self { color, edges, scene_depth: None, kernel: KernelSlot::default() }
    }

    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        surface: &Surface,
        view: &ViewState,
        view_uniform: &wgpu::Buffer,
        traced: &Tracer,
    ) {
        let context = frame.context().clone();
        let mut scene: [&dyn Bindable; 2] = [&context.stand_ins().flat; 2];
        let may_transmit =
            surface.settings.material.transmission > 0.0 || surface.material_hook.is_some();
        if let Some(color) = view.scene_color.as_ref().filter(|_| may_transmit) {
            let depth =
                self.scene_depth.get_or_insert_with(|| SceneDepth::new(&context, view.size));
            depth.update(frame, view, &[]);
            scene = [color, &depth.nearest];
        }
        let Tracer { uniform, normal, color, distance, thickness, exit, visibility, .. } = traced;
        let surface_images: [&dyn Bindable; 8] =
            [uniform, view_uniform, normal, color, distance, thickness, exit, visibility];
        let resources = [
            &surface_images[..],
            &view.lighting.environment(&context),
            &scene,
            &[&self.color, &self.edges],
        ]
        .concat();
        let params = ShadeParams { scene_corner: view.corner };
        self.kernel.select(&context, variant(surface)).run(
            frame,
            &params,
            &resources,
            traced.tiles,
        );
    }
}
