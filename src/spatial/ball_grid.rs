//! Lattices whose cells list every ball that reaches them.
//!
//! The lattices are planned on the GPU too. One kernel measures the balls; the next gives each
//! range of sizes the smallest cells for which the lists provably fit their buffer, so no ball is
//! ever left out. A counting sort then fills the lists. `shaders/spatial/grid/levels.wesl` tells
//! how a lattice does without bounds.

use super::{CountingSort, Demand, Pass};
use crate::gpu::{Bindings, Kernel, item_groups, team_size};
use crate::shaders::gpu::workgroups::WORKGROUP;
use crate::shaders::spatial::grid as wesl;
use crate::{Context, Frame, Result, wgpu};

/// What a ball may need of the lists when cells are as wide as its reach: 27, and some to spare.
const ENTRIES_PER_BALL: usize = 32;
/// Small scenes get finer cells, which are faster, for little memory.
const SMALL_SCENE_FACTOR: usize = 4;
const SMALL_SCENE_ENTRIES: usize = 4 << 20;
const SMALL_SCENE_CELLS: usize = 1 << 20;
/// Four lattices of 32 cells each way.
const MIN_CELLS: usize = 1 << 17;
/// As many as one dispatch allocates.
const MAX_CELLS: usize = 1 << 23;

twin! {
    /// What became of the latest balls.
    #[non_exhaustive]
    pub struct BallReport {
        /// How many have a size, and so count.
        pub balls: u32,
        /// How many of a GPU buffer's were left out as negative, over 1e9 or not numbers.
        pub ignored: u32,
        /// The most that reach any one cell. Tracing is fast up to about 100.
        pub longest_list: u32,
        /// How many cells are reached by more than 1,024. Rays there see some 1,024 of them, so the
        /// surface lies a little too far in.
        pub overflowing_cells: u32,
        /// How many rays have ended early because they had looked at 24,576 cells and balls.
        pub abandoned_rays: u32,
    }
}

twin! {
    struct BinParams {
        ball_count: u32,
        cell_capacity: u32,
        entry_capacity: u32,
        writes_entries: u32,
        ticket: u32,
        team: u32,
    }
}

twin! {
    /// Only the GPU reads and writes it.
    struct GridLevel {
        bits: [u32; 3],
        first_cell: u32,
        cell_size: f32,
        per_cell: f32,
        top_shift: u32,
        last_class: u32,
    }
}

twin! {
    /// Only the GPU reads and writes it.
    struct GridLevels {
        low: [f32; 3],
        level_count: u32,
        high: [f32; 3],
        mark_mask: u32,
        levels: [GridLevel; 4],
        is_building: u32,
        _pad: [u32; 3],
    }
}

pub(crate) struct BallGrid {
    /// A [`BallReport`].
    pub report: wgpu::Buffer,
    pub demand: Demand,
    /// A [`GridLevels`].
    layout: wgpu::Buffer,
    sort: CountingSort,
    /// All lists, as indices of balls.
    entries: wgpu::Buffer,
    marks: wgpu::Buffer,
    bounds: wgpu::Buffer,
    class_counts: wgpu::Buffer,
    measure: Kernel,
    plan: Kernel,
    bin: Kernel,
}

footprint!(
    BallGrid: report, demand, layout, sort, entries, marks, bounds, class_counts, measure, plan, bin
);

impl BallGrid {
    pub fn new(context: &Context) -> Self {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::UNIFORM;
        Self {
            report: context.storage::<BallReport>("ball report", 1),
            demand: Demand::new(context),
            layout: context.array::<GridLevels>("grid", 1, usage),
            sort: CountingSort::new(context, 1, &wesl::ALLOCATE),
            entries: context.storage::<u32>("grid entries", 1),
            marks: context.storage::<u32>("grid marks", 1),
            bounds: context.storage::<[[f32; 4]; 2]>("grid bounds", WORKGROUP as usize),
            class_counts: context.storage::<u32>("grid class counts", WORKGROUP as usize),
            measure: Kernel::new(context, &wesl::MEASURE),
            plan: Kernel::new(context, &wesl::PLAN),
            bin: Kernel::new(context, &wesl::BIN),
        }
    }

    /// What a kernel binds to look balls up.
    pub fn bindings(&self) -> Bindings<'_> {
        self.sort.add_to(
            Bindings::new()
                .with("grid", &self.layout)
                .with("entries", &self.entries)
                .with("marks", &self.marks)
                .with("report", &self.report),
        )
    }

    /// At the limit each ball still has half of its usual entries, and cells grow to suit.
    pub fn require_room(context: &Context, ball_count: usize) -> Result<()> {
        context.require_items("balls", ball_count, ENTRIES_PER_BALL / 2 * size_of::<u32>())
    }

    /// `ticket` is from the grid's [`Demand`].
    pub fn build(
        &mut self,
        frame: &mut Frame<'_>,
        balls: &wgpu::Buffer,
        ball_count: usize,
        ticket: u32,
    ) {
        let counting = BinParams { ticket, ..self.reserve(frame.context(), ball_count) };
        let filling = BinParams { writes_entries: 1, ..counting };
        let bindings = Bindings::new()
            .with("balls", balls)
            .with("demand", &self.demand.word)
            .with("bounds_out", &self.bounds)
            .with("bounds", &self.bounds)
            .with("class_counts", &self.class_counts)
            .with("grid", &self.layout)
            .with("entries", &self.entries)
            .with("marks", &self.marks)
            .with("report", &self.report);
        let per_ball = item_groups(counting.ball_count * counting.team);
        self.sort.run(
            frame,
            counting.cell_capacity,
            bindings,
            |frame, pass, bindings| match pass {
                // Measuring empties the lists on the side.
                Pass::Empty => {
                    self.measure.run(frame, &counting, bindings, [WORKGROUP]);
                    self.plan.run(frame, &counting, bindings, [1]);
                }
                Pass::Count => self.bin.run(frame, &counting, bindings, per_ball),
                Pass::Fill => self.bin.run(frame, &filling, bindings, per_ball),
            },
        );
    }

    /// How many balls there is room for. It changes seldom, so that buffers are seldom replaced.
    pub fn planned_count(ball_count: usize) -> usize {
        ball_count.next_power_of_two().max(1024)
    }

    /// The length of the table of cells.
    pub fn cell_capacity(ball_count: usize) -> usize {
        let balls = Self::planned_count(ball_count);
        (balls * ENTRIES_PER_BALL).min(SMALL_SCENE_CELLS).max(balls * 2).clamp(MIN_CELLS, MAX_CELLS)
    }

    /// Capacities follow the count alone, not the buffers' history, so the same balls always get
    /// the same grid.
    fn reserve(&mut self, context: &Context, ball_count: usize) -> BinParams {
        let usual = Self::planned_count(ball_count) * ENTRIES_PER_BALL;
        let entries = (usual * SMALL_SCENE_FACTOR).min(SMALL_SCENE_ENTRIES).max(usual);
        let entries = entries.min((context.max_binding_bytes() / 4).min(1 << 31) as usize);
        let cells = Self::cell_capacity(ball_count);

        context.grow::<u32>(&mut self.entries, "grid entries", entries);
        context.grow::<u32>(&mut self.marks, "grid marks", cells / 2 + cells);
        BinParams {
            ball_count: ball_count as u32,
            cell_capacity: cells as u32,
            entry_capacity: entries as u32,
            team: team_size(ball_count as u32),
            ..Default::default()
        }
    }
}
