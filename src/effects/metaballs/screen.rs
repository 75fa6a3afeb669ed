//! The passes that find which tiles of a view the balls may be seen in.

use glam::Vec3;

use super::passes::Plan;
use super::surface::{Surface, Tickets};
use crate::gpu::{Bindings, Kernel, KernelSlot, Program, item_groups, team_size};
use crate::shaders::MULTISAMPLED;
use crate::shaders::effects::metaballs::screen as wesl;
use crate::shaders::view::composite::blocks::BLOCK_TEXELS;
use crate::view::composite::Blocks;
use crate::view::{ViewState, host_depth};
use crate::{Context, Frame, wgpu};

twin! {
    pub(super) struct ScreenParams {
        sphere: [f32; 4],
        zone_counts: [u32; 2],
        corner: [u32; 2],
        pixel_size: [u32; 2],
        zone_blocks: u32,
        ball_count: u32,
        downscale: u32,
        samples: u32,
        first_stages: [u32; 2],
        tickets: [u32; 2],
        draws_live_blocks: u32,
        team: u32,
    }
}

twin! {
    /// Only the GPU reads and writes it.
    pub(super) struct TileWork {
        span: [f32; 2],
        primary_stage: u32,
        secondary_stage: u32,
    }
}

/// How many tiles a picture has, once it is padded to whole blocks.
pub(super) fn tile_count(texels: [u32; 2]) -> u32 {
    texels.map(|side| side.div_ceil(BLOCK_TEXELS) * wesl::work::BLOCK_TILES).iter().product()
}

pub(super) struct Screen {
    pub blocks: Blocks,
    /// A [`TileWork`] for each tile.
    pub work: wgpu::Buffer,
    zones: wgpu::Buffer,
    /// A zone's side, in blocks.
    zone_blocks: u32,
    /// Takes the tickets for a field that is not baked.
    no_demand: wgpu::Buffer,
    project: Kernel,
    cull: KernelSlot,
}

footprint!(Screen: blocks, work, zones, no_demand);

impl Screen {
    pub fn new(context: &Context, texels: [u32; 2]) -> Self {
        let blocks = Blocks::new(context, texels);
        let ([across, down], most) = (blocks.counts, wesl::zones::MAX_ZONES);
        let mut zone_blocks = 1;
        while across.div_ceil(zone_blocks) * down.div_ceil(zone_blocks) > most {
            zone_blocks += 1;
        }
        Self {
            work: context.storage::<TileWork>("tile work", tile_count(texels) as usize),
            blocks,
            zones: context.storage::<[u32; 2]>("screen zones", most as usize),
            zone_blocks,
            no_demand: context.storage::<u32>("no demand", 1),
            project: Kernel::new(context, &wesl::PROJECT),
            cull: KernelSlot::default(),
        }
    }

    /// All that a view may need. The scene's depth can have samples though the target has none.
    pub fn kernels(context: &Context) -> [Kernel; 3] {
        let multisampled = wesl::CULL.variant(MULTISAMPLED.when(context.reads_depth_samples()));
        [&wesl::PROJECT, &wesl::CULL, multisampled].map(|shader| Kernel::new(context, shader))
    }

    /// Gives each tile its work, and demands the grid and the bake if any tile has some. `uniform`
    /// is the surface's for this view.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        surface: &Surface,
        view: &ViewState,
        plan: &Plan,
        uniform: &wgpu::Buffer,
        tickets: Tickets,
    ) {
        let context = frame.context().clone();
        let scene = view.scene_depth.as_ref().filter(|_| surface.settings.depth_culling);
        let (scene, samples) = host_depth(&context, scene);
        let around = |[low, high]: [Vec3; 2]| low.midpoint(high).extend(0.5 * low.distance(high));
        let sphere = surface.shape.as_ref().map(|shape| around(shape.bounds.map(Vec3::from)));
        let ball_count = if sphere.is_some() { 1 } else { surface.balls.count() };
        let params = ScreenParams {
            sphere: sphere.unwrap_or_default().into(),
            zone_counts: self.blocks.counts.map(|count| count.div_ceil(self.zone_blocks)),
            corner: view.corner,
            pixel_size: view.size,
            zone_blocks: self.zone_blocks,
            ball_count,
            downscale: plan.downscale,
            samples,
            first_stages: surface.first_stages(view.is_oblique()),
            tickets: [tickets.grid, tickets.bake].map(Option::unwrap_or_default),
            draws_live_blocks: (!plan.resolves).into(),
            team: team_size(ball_count),
        };
        let bake_demand = surface.bake.as_ref().map_or(&self.no_demand, |bake| &bake.demand.word);
        let bindings: Bindings<'_> = surface
            .bindings(uniform)
            .with("zones_out", &self.zones)
            .with("zones", &self.zones)
            .with("scene", scene)
            .with("grid_demand", &surface.balls.grid.demand.word)
            .with("bake_demand", bake_demand)
            .with("block_states_out", &self.blocks.states)
            .with("tile_work", &self.work)
            .with("blocks_out", &self.blocks.drawn);
        frame.clear(&self.zones);
        let groups =
            item_groups(ball_count * params.team)[0].clamp(1, wesl::project::MAX_WORKGROUPS);
        self.project.run(frame, &params, &bindings, [groups]);
        let cull = wesl::CULL.variant(MULTISAMPLED.when(params.samples > 1));
        let cull = self.cull.select(&context, Program(cull, None));
        cull.run(frame, &params, &bindings, self.blocks.counts);
    }
}
