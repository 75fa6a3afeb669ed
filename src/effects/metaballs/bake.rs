//! The baked field: a coarse copy of the balls' field around their surface, which a ray reads with
//! two texture samples. `shaders/effects/metaballs/baked/bricks.wesl` tells how it is stored.

use super::balls::Balls;
use crate::gpu::{Bindings, Image, Kernel, item_groups};
use crate::shaders::PAINTED;
use crate::shaders::effects::metaballs::baked as wesl;
use crate::shaders::effects::metaballs::baked::bricks::{ATLAS_ROW_BRICKS, BRICK_SIDE};
use crate::spatial::{BallGrid, Demand};
use crate::wgpu::TextureFormat::{Rgba8Unorm, Rgba16Float};
use crate::{Context, Frame, Readback, Result, wgpu};

/// Bricks follow the area of a liquid, which grows as the 2/3 power of its balls. A round one needs
/// a quarter of this many for each.
const BRICKS_PER_AREA: f64 = 12.0;
/// A few balls may be all surface, as in a splash, and get this many each, up to a limit.
const BRICKS_PER_FEW_BALLS: usize = 3;
const MAX_BRICKS_FOR_FEW: usize = 12_288;
/// Cells just outside and inside the surface are candidates too.
const CANDIDATES_PER_BRICK: u32 = 3;

twin! {
    pub(super) struct BakeParams {
        candidate_capacity: u32,
        brick_capacity: u32,
        ticket: u32,
    }
}

twin! {
    struct BakeOutcome {
        is_baking: u32,
        has_failed: u32,
    }
}

pub(super) struct Bake {
    pub demand: Demand,
    /// The most balls that its resources have room for.
    room: usize,
    /// Whether it holds colours and bodies too, as rays from the eye need.
    is_painted: bool,
    tally: wgpu::Buffer,
    cells: wgpu::Buffer,
    candidates: wgpu::Buffer,
    atlas: Image,
    paint_atlas: Image,
    sampler: wgpu::Sampler,
    kernels: [Kernel; 3],
}

footprint!(Bake: demand, tally, cells, candidates, atlas, paint_atlas, kernels);

impl Bake {
    pub fn new(context: &Context, balls: &Balls, is_painted: bool) -> Self {
        let room = BallGrid::planned_count(balls.count() as usize);
        let bricks = brick_capacity(context, room);
        let rows = bricks / ATLAS_ROW_BRICKS;
        let used = [ATLAS_ROW_BRICKS * BRICK_SIDE * BRICK_SIDE, rows * BRICK_SIDE];
        // For exact samples: see `spot_in` of the shaders.
        let size = used.map(u32::next_power_of_two);
        let (candidates, cells) =
            ((CANDIDATES_PER_BRICK * bricks) as usize, BallGrid::cell_capacity(room));
        let paint_size = if is_painted { size } else { [1, 1] };
        Self {
            demand: Demand::new(context),
            room,
            is_painted,
            tally: context.storage::<[u32; 4]>("bake tally", 1),
            cells: context.storage::<[u32; 2]>("baked cells", cells),
            candidates: context.storage::<[i32; 4]>("bake candidates", candidates),
            atlas: context.image("baked field", size, Rgba16Float),
            paint_atlas: context.image("baked paint", paint_size, Rgba8Unorm),
            sampler: context.bilinear_sampler(),
            kernels: Self::kernels(context, is_painted),
        }
    }

    pub fn suits(&self, balls: &Balls, is_painted: bool) -> bool {
        self.room >= balls.count() as usize && self.is_painted == is_painted
    }

    pub fn kernels(context: &Context, is_painted: bool) -> [Kernel; 3] {
        [&wesl::BEGIN, &wesl::CLASSIFY, wesl::FILL.variant(PAINTED.when(is_painted))]
            .map(|shader| Kernel::new(context, shader))
    }

    /// Adds what `walk.wesl` binds.
    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("bake", &self.tally)
            .with("baked_cells", &self.cells)
            .with("atlas", &self.atlas)
            .with("paint_atlas", &self.paint_atlas)
            .with("bilinear", &self.sampler)
    }

    /// Whether the last run gave bricks that rays can use.
    pub fn read_success(&self, frame: &mut Frame<'_>) -> Result<Readback<bool>> {
        Ok(frame
            .read_items(&self.tally, 1)?
            .map(|tallies: Vec<BakeOutcome>| tallies[0].has_failed == 0))
    }

    /// Bakes balls that have been binned. `ticket` is from the bake's demand.
    pub fn run(&mut self, frame: &mut Frame<'_>, balls: &Balls, ticket: u32) {
        // Capacities follow the count and not the room, so the same balls always bake alike.
        let count = BallGrid::planned_count(balls.count() as usize);
        let brick_capacity = brick_capacity(frame.context(), count);
        let params = BakeParams {
            candidate_capacity: CANDIDATES_PER_BRICK * brick_capacity,
            brick_capacity,
            ticket,
        };
        let bindings = balls
            .bindings()
            .with("demand", &self.demand.word)
            .with("bake", &self.tally)
            .with("baked_cells", &self.cells)
            .with("candidates", &self.candidates)
            .with("atlas_out", &self.atlas)
            .with("paint_atlas_out", &self.paint_atlas);
        let cells = BallGrid::cell_capacity(count) as u32;
        let [begin, classify, fill] = &mut self.kernels;
        begin.run(frame, &params, &bindings, [1]);
        classify.run(frame, &params, &bindings, item_groups(cells));
        fill.run(frame, &params, &bindings, [wesl::fill::MAX_FILL_WORKGROUPS]);
    }
}

/// How many bricks so many balls get: whole rows of the atlas.
fn brick_capacity(context: &Context, ball_count: usize) -> u32 {
    let for_area = (BRICKS_PER_AREA * (ball_count as f64).powf(2.0 / 3.0)) as usize;
    let bricks = (BRICKS_PER_FEW_BALLS * ball_count).min(MAX_BRICKS_FOR_FEW).max(for_area);
    let most_rows = (1 << context.device().limits().max_texture_dimension_2d.ilog2()) / BRICK_SIDE;
    (bricks as u32).div_ceil(ATLAS_ROW_BRICKS).min(most_rows) * ATLAS_ROW_BRICKS
}
