//! The passes that cast rays: one from the eye for each texel, and more from what that hit.

use super::screen::{Screen, tile_count};
use super::surface::{Material, Surface, SurfaceUniform};
use crate::gpu::{Bindings, Image, Kernel, KernelSlot, Program, pixel_tiles};
use crate::shaders::SPLASHING;
use crate::shaders::effects::metaballs as wesl;
use crate::shaders::effects::metaballs::screen::work::{
    BAKED_STAGE, BEAM_STAGE, MAX_RAY_WORKGROUPS, RAY_STAGE,
};
use crate::view::composite::{DEPTH_FORMAT, wide_tiles};
use crate::wgpu::TextureFormat::{R32Float, Rgba8Unorm, Rgba16Float};
use crate::{Context, Frame, wgpu};

/// One of the kernels that cast rays; `shaders/effects/metaballs/screen/work.wesl` has their order.
struct Stage<'a> {
    program: Program<'a>,
    workgroups: fn([u32; 2]) -> [u32; 2],
}

/// The stages for the rays from the eye, and then those for the secondary ones, where they run.
/// Each ends by smoothing what it found of a liquid.
fn stages(
    surface: &Surface,
    casts_secondary_rays: bool,
    is_oblique: bool,
) -> [Option<Stage<'_>>; 7] {
    let [primary, secondary] = surface.first_stages(is_oblique);
    let secondary = if casts_secondary_rays { secondary } else { u32::MAX };
    let stage = |runs: bool, program, workgroups| runs.then_some(Stage { program, workgroups });
    let tiles = pixel_tiles as fn([u32; 2]) -> [u32; 2];
    let is_polished = surface.shape.is_none() && surface.balls.facets.is_some();
    let through_bake = wesl::secondary::BAKED.variant(SPLASHING.when(is_polished));
    let few = (|size| [tile_count(size).min(MAX_RAY_WORKGROUPS), 1]) as _;
    [
        stage(primary <= BAKED_STAGE, Program(&wesl::baked::TRACE, None), wide_tiles as _),
        stage(primary <= BEAM_STAGE && !is_oblique, Program(&wesl::beam::TRACE, None), tiles),
        stage(primary <= RAY_STAGE, surface.program(&wesl::TRACE), few),
        stage(is_polished, Program(&wesl::polish::ENTRIES, None), wide_tiles as _),
        stage(secondary <= BAKED_STAGE, Program(through_bake, None), tiles),
        stage(secondary <= RAY_STAGE, surface.program(&wesl::secondary::EXACT), few),
        stage(
            is_polished && casts_secondary_rays,
            Program(&wesl::polish::EXITS, None),
            wide_tiles as _,
        ),
    ]
}

pub(super) struct Tracer {
    /// A [`SurfaceUniform`].
    pub uniform: wgpu::Buffer,
    /// A [`Material`] for each body.
    pub materials: wgpu::Buffer,
    pub size: [u32; 2],
    pub depth: Image,
    pub normal: Image,
    pub color: Image,
    pub distance: Image,
    /// These three are a single texel where no secondary rays are cast.
    pub thickness: Image,
    pub exit: Image,
    pub visibility: Image,
    casts_secondary_rays: bool,
    kernels: [KernelSlot; 7],
}

footprint!(Tracer: uniform, materials, depth, normal, color, distance, thickness, exit, visibility);

impl Tracer {
    pub fn new(context: &Context, size: [u32; 2], casts_secondary_rays: bool) -> Self {
        let secondary_size = if casts_secondary_rays { size } else { [1, 1] };
        Self {
            uniform: context.array::<SurfaceUniform>("surface", 1, wgpu::BufferUsages::UNIFORM),
            materials: context.storage::<Material>("materials", wesl::bodies::MAX_BODIES as usize),
            size,
            depth: context.image("surface depth", size, DEPTH_FORMAT),
            normal: context.image("surface normal", size, Rgba16Float),
            color: context.image("surface color", size, Rgba8Unorm),
            distance: context.image("surface distance", size, R32Float),
            thickness: context.image("surface thickness", secondary_size, R32Float),
            exit: context.image("surface exit", secondary_size, Rgba16Float),
            visibility: context.image("surface visibility", secondary_size, Rgba8Unorm),
            casts_secondary_rays,
            kernels: Default::default(),
        }
    }

    pub fn kernels(
        context: &Context,
        surface: &Surface,
        casts_secondary_rays: bool,
    ) -> Vec<Kernel> {
        let stages = stages(surface, casts_secondary_rays, false).into_iter().flatten();
        stages.map(|stage| Kernel::of(context, stage.program)).collect()
    }

    /// Adds what the passes after these read.
    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("surface", &self.uniform)
            .with("materials", &self.materials)
            .with("depths", &self.depth)
            .with("normals", &self.normal)
            .with("colors", &self.color)
            .with("distances", &self.distance)
            .with("thicknesses", &self.thickness)
            .with("exits", &self.exit)
            .with("visibilities", &self.visibility)
    }

    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        surface: &Surface,
        screen: &Screen,
        is_oblique: bool,
    ) {
        let mut bindings = surface
            .bindings(&self.uniform)
            .with("materials", &self.materials)
            .with("tile_work", &screen.work)
            .with("depth_out", &self.depth)
            .with("normal_out", &self.normal)
            .with("color_out", &self.color)
            .with("distance_out", &self.distance)
            .with("normals", &self.normal)
            .with("colors", &self.color)
            .with("distances", &self.distance)
            .with("thicknesses", &self.thickness)
            .with("block_states", &screen.blocks.states)
            .with("thickness_out", &self.thickness)
            .with("exit_out", &self.exit)
            .with("visibility_out", &self.visibility);
        if let Some(facets) = &surface.balls.facets {
            bindings = bindings.with("facets", &facets.buffer);
        }
        if let Some(bake) = &surface.bake {
            bindings = bake.add_to(bindings);
        }
        for (slot, stage) in
            self.kernels.iter_mut().zip(stages(surface, self.casts_secondary_rays, is_oblique))
        {
            match stage {
                Some(Stage { program, workgroups }) => slot.select(frame.context(), program).run(
                    frame,
                    &(),
                    &bindings,
                    workgroups(self.size),
                ),
                // Its bind groups would keep a bake alive.
                None => *slot = KernelSlot::default(),
            }
        }
    }
}
