//! Spatial binning on the GPU: lattices whose cells list every ball that reaches them.
//!
//! The lattices are planned on the GPU too. One kernel measures the balls; the next gives each range
//! of sizes the smallest cells for which the lists provably fit their buffer, so no ball is ever
//! left out. Counting, a prefix sum and a second pass over the balls then fill the lists, in no
//! particular order. `shaders/grid/grid.wgsl` tells how a lattice does without bounds.

use crate::gpu::Binding::{Read, ReadWrite, Uniform};
use crate::gpu::{Bindable, Constant, Kernel, Shader};
use crate::{Ball, Context, Frame, Result, wgpu};

const WORKGROUP: u32 = 256;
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

/// What the shaders that fill or read the lists need printed before them.
pub(crate) const GRID_CONSTANTS: Constant = Constant::All(&[
    Constant::F32("MIN_BLEND_SHARE", Ball::MIN_BLEND_SHARE),
    Constant::U32("MAX_LIST", 1024),
    Constant::F32("PEAK_ONE", 1024.0),
    Constant::U32("NO_LIST", u32::MAX),
]);
const CONSTANTS: &[Constant] = &[GRID_CONSTANTS, Constant::U32("WORKGROUP", WORKGROUP)];

static MEASURE: Shader = Shader {
    name: "grid measure",
    constants: CONSTANTS,
    files: wgsl!["common/ball", "grid/sizes", "grid/measure"],
    bindings: &[Read, ReadWrite, ReadWrite, ReadWrite, ReadWrite],
};
static PLAN: Shader = Shader {
    name: "grid plan",
    constants: CONSTANTS,
    files: wgsl![
        "common/ball",
        "common/noise",
        "grid/grid",
        "grid/report",
        "grid/sizes",
        "grid/plan"
    ],
    bindings: &[Read, ReadWrite, ReadWrite, ReadWrite, ReadWrite],
};
static BIN: Shader = Shader {
    name: "grid bin",
    constants: CONSTANTS,
    files: wgsl!["common/ball", "common/noise", "grid/grid", "grid/sizes", "grid/bin"],
    bindings: &[Read, Uniform, ReadWrite, ReadWrite, ReadWrite],
};
static ALLOCATE: Shader = Shader {
    name: "grid allocate",
    constants: CONSTANTS,
    files: wgsl!["grid/prefix_sum", "grid/take_room", "grid/report", "grid/allocate"],
    bindings: &[ReadWrite, ReadWrite, ReadWrite],
};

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
    struct Grid {
        low: [f32; 3],
        level_count: u32,
        high: [f32; 3],
        mark_mask: u32,
        levels: [GridLevel; 4],
    }
}

pub(crate) struct BallGrid {
    /// A [`BallReport`].
    pub report: wgpu::Buffer,
    /// A [`Grid`].
    layout: wgpu::Buffer,
    /// For each cell, where its list starts and ends in `entries`.
    cells: wgpu::Buffer,
    /// Indices of balls.
    entries: wgpu::Buffer,
    marks: wgpu::Buffer,
    bounds: wgpu::Buffer,
    class_counts: wgpu::Buffer,
    entries_taken: wgpu::Buffer,
    measure: Kernel,
    plan: Kernel,
    bin: Kernel,
    allocate: Kernel,
}

footprint!(BallGrid: report, layout, cells, entries, marks, bounds, class_counts, entries_taken, measure, plan, bin, allocate);

impl BallGrid {
    pub fn new(context: &Context) -> Self {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::UNIFORM;
        Self {
            report: context.storage::<BallReport>("ball report", 1),
            layout: context.array::<Grid>("grid", 1, usage),
            cells: context.storage::<[u32; 2]>("grid cells", 1),
            entries: context.storage::<u32>("grid entries", 1),
            marks: context.storage::<u32>("grid marks", 1),
            bounds: context.storage::<[[f32; 4]; 2]>("grid bounds", WORKGROUP as usize),
            class_counts: context.storage::<u32>("grid class counts", WORKGROUP as usize),
            entries_taken: context.storage::<u32>("grid entries taken", 1),
            measure: Kernel::new(context, &MEASURE),
            plan: Kernel::new(context, &PLAN),
            bin: Kernel::new(context, &BIN),
            allocate: Kernel::new(context, &ALLOCATE),
        }
    }

    /// What `shaders/metaballs/locate.wgsl` binds after the balls.
    pub fn lists(&self) -> [&dyn Bindable; 5] {
        [&self.layout, &self.cells, &self.entries, &self.marks, &self.report]
    }

    /// At the limit each ball still has half of its usual entries, and cells grow to suit.
    pub fn require_room(context: &Context, ball_count: usize) -> Result<()> {
        context.require_items("balls", ball_count, ENTRIES_PER_BALL / 2 * size_of::<u32>())
    }

    pub fn build(&mut self, frame: &mut Frame<'_>, balls: &wgpu::Buffer, ball_count: usize) {
        let counting = self.reserve(frame.context(), ball_count);
        let filling = BinParams { writes_entries: 1, ..counting };
        let Self {
            report, layout, cells, entries, marks, bounds, class_counts, entries_taken, ..
        } = self;
        let per_ball = [counting.ball_count.div_ceil(WORKGROUP), 1];
        let per_cell = [counting.cell_capacity / WORKGROUP, 1];
        self.measure.run(
            frame,
            &counting,
            &[balls, bounds, class_counts, cells, marks],
            [WORKGROUP, 1],
        );
        self.plan.run(
            frame,
            &counting,
            &[bounds, class_counts, layout, entries_taken, report],
            [1, 1],
        );
        self.bin.run(frame, &counting, &[balls, layout, cells, entries, marks], per_ball);
        self.allocate.run(frame, &(), &[cells, entries_taken, report], per_cell);
        self.bin.run(frame, &filling, &[balls, layout, cells, entries, marks], per_ball);
    }

    /// Capacities follow the count alone, not the buffers' history, so the same balls always get
    /// the same grid.
    fn reserve(&mut self, context: &Context, ball_count: usize) -> BinParams {
        let balls = ball_count.next_power_of_two().max(1024);
        let usual = balls * ENTRIES_PER_BALL;
        let entries = (usual * SMALL_SCENE_FACTOR).min(SMALL_SCENE_ENTRIES).max(usual);
        let entries = entries.min((context.max_binding_bytes() / 4).min(1 << 31) as usize);
        let cells = usual.min(SMALL_SCENE_CELLS).max(balls * 2).clamp(MIN_CELLS, MAX_CELLS);

        context.grow::<u32>(&mut self.entries, "grid entries", entries);
        context.grow::<[u32; 2]>(&mut self.cells, "grid cells", cells);
        context.grow::<u32>(&mut self.marks, "grid marks", cells / 2 + cells);
        BinParams {
            ball_count: ball_count as u32,
            cell_capacity: cells as u32,
            entry_capacity: entries as u32,
            writes_entries: 0,
        }
    }
}

#[cfg(test)]
pub(crate) static SHADERS: &[&Shader] = &[&MEASURE, &PLAN, &BIN, &ALLOCATE];
#[cfg(test)]
pub(crate) const TWINS: &[crate::shader_tests::Twin] =
    &[BinParams::TWIN, Grid::TWIN, GridLevel::TWIN, BallReport::TWIN];
