//! All that happens for one view.

use super::bake::Bake;
use super::deferred::Deferred;
use super::facets::Facets;
use super::motion::Motion;
use super::screen::Screen;
use super::shade::Shading;
use super::shifts::Shifts;
use super::surface::Surface;
use super::trace::Tracer;
use crate::gpu::{Bindings, Kernel};
use crate::shaders::view::composite::RESOLVE;
use crate::view::composite::{Blocks, COMPOSITE, Resolver};
use crate::view::{Backdrop, Drawing, LitProgram, OpaqueLayer, SceneDepth, ViewState};
use crate::{Context, Frame, MotionVectors, Result, View, wgpu};

/// Which passes a view needs, and at what size.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Plan {
    size: [u32; 2],
    pub downscale: u32,
    casts_secondary_rays: bool,
    pub measures_thickness: bool,
    pub shades: bool,
    pub may_be_clear: bool,
    pub resolves: bool,
    pub is_deferred: bool,
    motion: Option<MotionVectors>,
}

impl Plan {
    pub fn new(surface: &Surface, view: &View, size: [u32; 2]) -> Self {
        let (settings, shades) = (&surface.settings, view.target().has_color());
        let has_material = shades || view.is_deferred();
        let measures_thickness =
            if has_material { surface.measures_thickness() } else { settings.thickness };
        Self {
            size,
            downscale: if shades { settings.downscale } else { 1 },
            casts_secondary_rays: measures_thickness
                || (has_material && surface.casts_secondary_rays()),
            measures_thickness,
            shades,
            may_be_clear: surface.transmits() || surface.material_hook.is_some(),
            resolves: shades && (settings.antialiasing || settings.downscale > 1),
            is_deferred: view.is_deferred(),
            motion: view.motion_vectors().copied(),
        }
    }
}

pub(super) struct ViewPasses {
    pub plan: Plan,
    pub tracer: Tracer,
    pub deferred: Option<Deferred>,
    drawing: Drawing,
    screen: Screen,
    shading: Option<Shading>,
    resolver: Option<Resolver>,
    motion: Option<Motion>,
}

footprint!(ViewPasses: tracer, deferred, drawing, screen, shading, resolver, motion);

impl ViewPasses {
    pub fn new(context: &Context, view: &View, plan: Plan) -> Self {
        let rays = plan.size.map(|side| side.div_ceil(plan.downscale));
        Self {
            plan,
            tracer: Tracer::new(context, rays, plan.casts_secondary_rays),
            deferred: plan.is_deferred.then(|| Deferred::new(context, rays)),
            drawing: Drawing::new(view, &COMPOSITE),
            screen: Screen::new(context, rays),
            shading: plan.shades.then(|| Shading::new(context, rays, &plan)),
            resolver: plan.resolves.then(|| Resolver::new(context, plan.size)),
            motion: Motion::new(context, view, rays),
        }
    }

    /// The kernels that a view needs at the surface's present settings.
    ///
    /// # Errors
    /// If the platform's compiler refuses one with its hooks.
    pub fn kernels(context: &Context, view: &View, surface: &Surface) -> Result<Vec<Kernel>> {
        let plan = Plan::new(surface, view, [1, 1]);
        let mut kernels = Tracer::kernels(context, surface, plan.casts_secondary_rays);
        kernels.extend(Screen::kernels(context));
        if surface.shape.is_none() && (surface.settings.baked || plan.casts_secondary_rays) {
            kernels.extend(Bake::kernels(context, surface.settings.baked));
        }
        if plan.shades {
            for light in view.likely_lights() {
                kernels.push(Kernel::of(context, surface.shading_program(context, &light)?.get()));
            }
            kernels.push(Kernel::new(context, &RESOLVE));
            kernels.extend(SceneDepth::kernels(context));
            kernels.extend(plan.may_be_clear.then(|| Backdrop::kernel(context)));
        }
        if plan.is_deferred {
            Deferred::build(context, surface)?;
            kernels.push(Kernel::of(context, Deferred::program(surface)));
        }
        if surface.balls.facets.is_some() {
            kernels.extend(Facets::kernels(context));
        }
        if plan.motion.is_some() {
            kernels.extend([Motion::kernel(context), Shifts::kernel(context)]);
        }
        Ok(kernels)
    }

    /// `shading` is the program for that, if the plan has it.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        surface: &mut Surface,
        view: &ViewState,
        shading: Option<&LitProgram>,
    ) {
        // The uploads come first, since one between the kernels would split their compute pass.
        self.drawing.update(frame, view, surface.transform, &Blocks::style(self.plan.downscale));
        let light = self.plan.shades.then(|| view.light.for_kernels(frame));
        frame.upload(&self.tracer.uniform, &[surface.uniform(view, self.plan.downscale)]);
        frame.upload(&self.tracer.materials, &surface.packed_materials());
        if let Some(motion) = &mut self.motion {
            motion.upload(frame, surface, view, self.plan.downscale);
        }

        let tickets = surface.offer(frame, self.plan.casts_secondary_rays);
        self.screen.run(frame, surface, view, &self.plan, &self.tracer.uniform, tickets);
        surface.build(frame, tickets);
        self.tracer.run(frame, surface, &self.screen, view.is_oblique());
        let blocks = &self.screen.blocks;
        let seen = (self.tracer)
            .add_to(light.as_ref().map_or_else(Bindings::new, |light| light.bindings()))
            .with("view", &self.drawing.uniform)
            .with("block_states", &blocks.states);
        if let Some(deferred) = &mut self.deferred {
            deferred.run(frame, surface, seen.clone());
        }
        // A view without colour only asks which texels were hit, and the normals' alpha tells.
        let mut picture =
            OpaqueLayer { color: self.tracer.normal.clone(), depth: self.tracer.depth.clone() };
        if let Some((shading, program)) = self.shading.as_mut().zip(shading) {
            let own = self.resolver.as_ref().map_or(&picture, |resolver| &resolver.pixels);
            shading.run(frame, program.get(), view, seen, &view.layers.opaque_besides(own));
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
        let layer = Bindings::new()
            .with("layer_color", &picture.color)
            .with("layer_depth", &picture.depth)
            .with("layer_blocks", &blocks.drawn);
        if let Some(motion) = &mut self.motion {
            motion.run(frame, surface, view, &self.tracer, &blocks.states, layer.clone());
        }
        self.drawing.bind(frame.context(), view, layer);
        view.layers.add_opaque(picture, self.shading.as_ref().and_then(Shading::clearness));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.drawing.draw(pass, self.block_count());
    }

    pub fn draw_motion(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.motion.iter().for_each(|motion| motion.drawing.draw(pass, self.block_count()));
    }

    fn block_count(&self) -> u32 {
        self.screen.blocks.counts.iter().product()
    }
}
