//! All that happens for one view.

use super::bake::Bake;
use super::screen::Screen;
use super::shade::Shading;
use super::surface::Surface;
use super::trace::Tracer;
use crate::gpu::{Bindings, Kernel};
use crate::shaders::view::composite::RESOLVE;
use crate::view::composite::{Blocks, COMPOSITE, Resolver};
use crate::view::{Drawing, OpaqueLayer, SceneDepth, ViewState};
use crate::{Context, Frame, View, wgpu};

/// Which passes a view needs, and at what size.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Plan {
    size: [u32; 2],
    pub downscale: u32,
    casts_secondary_rays: bool,
    pub measures_thickness: bool,
    shades: bool,
    pub resolves: bool,
}

impl Plan {
    pub fn new(surface: &Surface, view: &View, size: [u32; 2]) -> Self {
        let (settings, shades) = (&surface.settings, view.target().has_color());
        let measures_thickness =
            if shades { surface.measures_thickness() } else { settings.thickness };
        Self {
            size,
            downscale: if shades { settings.downscale } else { 1 },
            casts_secondary_rays: measures_thickness || (shades && surface.casts_secondary_rays()),
            measures_thickness,
            shades,
            resolves: shades && (settings.antialiasing || settings.downscale > 1),
        }
    }
}

pub(super) struct ViewPasses {
    pub plan: Plan,
    pub tracer: Tracer,
    drawing: Drawing,
    screen: Screen,
    shading: Option<Shading>,
    resolver: Option<Resolver>,
}

footprint!(ViewPasses: tracer, drawing, screen, shading, resolver);

impl ViewPasses {
    pub fn new(context: &Context, view: &View, plan: Plan) -> Self {
        let rays = plan.size.map(|side| side.div_ceil(plan.downscale));
        Self {
            plan,
            tracer: Tracer::new(context, rays, plan.casts_secondary_rays),
            drawing: Drawing::new(view, &COMPOSITE),
            screen: Screen::new(context, rays),
            shading: plan.shades.then(|| Shading::new(context, rays)),
            resolver: plan.resolves.then(|| Resolver::new(context, plan.size)),
        }
    }

    /// The kernels that a view needs at the surface's present settings.
    pub fn kernels(context: &Context, view: &View, surface: &Surface) -> Vec<Kernel> {
        let plan = Plan::new(surface, view, [1, 1]);
        let mut kernels = Tracer::kernels(context, surface, plan.casts_secondary_rays);
        kernels.extend(Screen::kernels(context));
        if surface.shape.is_none() && (surface.settings.baked || plan.casts_secondary_rays) {
            kernels.extend(Bake::kernels(context, surface.settings.baked));
        }
        if plan.shades {
            kernels.extend([
                Kernel::of(context, surface.shading_program()),
                Kernel::new(context, &RESOLVE),
            ]);
            kernels.extend(SceneDepth::kernels(context));
        }
        kernels
    }

    pub fn run(&mut self, frame: &mut Frame<'_>, surface: &mut Surface, view: &ViewState) {
        // The uploads come first, since one between the kernels would split their compute pass.
        self.drawing.update(frame, view, surface.transform, &Blocks::style(self.plan.downscale));
        let lighting = self.plan.shades.then(|| view.lighting_group(frame));
        frame.upload(&self.tracer.uniform, &[surface.uniform(view, self.plan.downscale)]);
        frame.upload(&self.tracer.materials, &surface.packed_materials());

        let tickets = surface.offer(frame, self.plan.casts_secondary_rays);
        self.screen.run(frame, surface, view, &self.plan, &self.tracer.uniform, tickets);
        surface.build(frame, tickets);
        self.tracer.run(frame, surface, &self.screen);
        let blocks = &self.screen.blocks;
        // A view without colour only asks which texels were hit, and the normals' alpha tells.
        let mut picture =
            OpaqueLayer { color: self.tracer.normal.clone(), depth: self.tracer.depth.clone() };
        if let Some((shading, lighting)) = self.shading.as_mut().zip(lighting) {
            let seen = Bindings::new()
                .with("view", &self.drawing.uniform)
                .with("block_states", &blocks.states)
                .lit_by(&lighting);
            shading.run(frame, surface, view, seen, &self.tracer);
            picture.color = shading.color.clone();
            if let Some(resolver) = &mut self.resolver {
                resolver.run(
                    frame,
                    &picture,
                    &shading.edges,
                    blocks,
                    self.plan.downscale,
                    surface.settings.antialiasing,
                );
                picture = resolver.pixels.clone();
            }
        }
        let bindings = Bindings::new()
            .with("layer_color", &picture.color)
            .with("layer_depth", &picture.depth)
            .with("layer_blocks", &blocks.drawn);
        self.drawing.bind(frame.context(), view, bindings);
        view.layers.add_opaque(picture);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.drawing.draw(pass, self.screen.blocks.counts.iter().product());
    }
}
