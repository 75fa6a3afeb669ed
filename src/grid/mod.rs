//! Spatial binning on the GPU: a uniform grid whose cells list every ball that reaches them.
//!
//! The grid is planned on the GPU too. One kernel measures the balls; the next picks the smallest
//! cell for which the lists provably fit their buffer, so no ball is ever left out. Counting, a
//! prefix sum and a second pass over the balls then fill the lists, in no particular order.

use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Constant, Kernel, Shader};
use crate::{Ball, Context, Frame, Result, wgpu};

const WORKGROUP: u32 = 256;
/// What a ball may need of the lists when cells are as wide as its reach: 27, and some to spare.
const ENTRIES_PER_BALL: usize = 32;
/// Small scenes get finer cells, which are faster, for little memory.
const SMALL_SCENE_FACTOR: usize = 4;
const SMALL_SCENE_ENTRIES: usize = 4 << 20;
const SMALL_SCENE_CELLS: usize = 1 << 20;

pub(crate) const BALL_CONSTANT: Constant = Constant::F32("MIN_BLEND_SHARE", Ball::MIN_BLEND_SHARE);
const CONSTANTS: &[Constant] = &[BALL_CONSTANT, Constant::U32("WORKGROUP", WORKGROUP)];

static MEASURE: Shader = Shader {
    name: "grid measure",
    constants: CONSTANTS,
    files: wgsl!["common/ball", "grid/params", "grid/survey", "grid/measure"],
    bindings: &[Read, ReadWrite, ReadWrite],
};
static PLAN: Shader = Shader {
    name: "grid plan",
    constants: CONSTANTS,
    files: wgsl!["grid/params", "grid/grid", "grid/survey", "grid/plan"],
    bindings: &[Read, ReadWrite, ReadWrite],
};
static BIN: Shader = Shader {
    name: "grid bin",
    constants: CONSTANTS,
    files: wgsl!["common/ball", "grid/params", "grid/grid", "grid/bin"],
    bindings: &[Read, Read, ReadWrite, ReadWrite],
};
static ALLOCATE: Shader = Shader {
    name: "grid allocate",
    constants: CONSTANTS,
    files: wgsl!["grid/prefix_sum", "grid/allocate"],
    bindings: &[ReadWrite, ReadWrite],
};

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
    struct Grid {
        origin: [f32; 3],
        cell_size: f32,
        size: [u32; 3],
        mean_reach: f32,
    }
}

twin! {
    /// Only the GPU reads and writes it.
    struct Survey {
        low: [f32; 3],
        max_reach: f32,
        high: [f32; 3],
        _pad: f32,
        moments: [f32; 4],
    }
}

pub(crate) struct BallGrid {
    /// A [`Grid`].
    pub layout: wgpu::Buffer,
    /// For each cell, where its list starts and ends in `entries`.
    pub cells: wgpu::Buffer,
    /// Indices of balls.
    pub entries: wgpu::Buffer,
    surveys: wgpu::Buffer,
    entries_taken: wgpu::Buffer,
    measure: Kernel,
    plan: Kernel,
    bin: Kernel,
    allocate: Kernel,
}

impl BallGrid {
    pub fn new(context: &Context) -> Self {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::UNIFORM;
        Self {
            layout: context.array::<Grid>("grid", 1, usage),
            cells: context.storage::<[u32; 2]>("grid cells", 1),
            entries: context.storage::<u32>("grid entries", 1),
            surveys: context.storage::<Survey>("grid surveys", WORKGROUP as usize),
            entries_taken: context.storage::<u32>("grid entries taken", 1),
            measure: Kernel::new(context, &MEASURE),
            plan: Kernel::new(context, &PLAN),
            bin: Kernel::new(context, &BIN),
            allocate: Kernel::new(context, &ALLOCATE),
        }
    }

    /// At the limit each ball still has half of its usual entries, and cells grow to suit.
    pub fn require_room(context: &Context, ball_count: usize) -> Result<()> {
        context.require_items("balls", ball_count, ENTRIES_PER_BALL / 2 * size_of::<u32>())
    }

    pub fn build(&mut self, frame: &mut Frame<'_>, balls: &wgpu::Buffer, ball_count: usize) {
        let counting = self.reserve(frame.context(), ball_count);
        let filling = BinParams { writes_entries: 1, ..counting };
        let (layout, cells, entries) = (&self.layout, &self.cells, &self.entries);
        let (surveys, taken) = (&self.surveys, &self.entries_taken);
        let per_ball = [counting.ball_count.div_ceil(WORKGROUP), 1];
        let per_cell = [counting.cell_capacity / WORKGROUP, 1];
        self.measure.run(frame, &counting, &[balls, surveys, cells], [WORKGROUP, 1]);
        self.plan.run(frame, &counting, &[surveys, layout, taken], [1, 1]);
        self.bin.run(frame, &counting, &[balls, layout, cells, entries], per_ball);
        self.allocate.run(frame, &(), &[cells, taken], per_cell);
        self.bin.run(frame, &filling, &[balls, layout, cells, entries], per_ball);
    }

    /// Capacities follow the count alone, not the buffers' history, so the same balls always get
    /// the same grid.
    fn reserve(&mut self, context: &Context, ball_count: usize) -> BinParams {
        let balls = ball_count.next_power_of_two().max(1024);
        let usual = balls * ENTRIES_PER_BALL;
        let entries = (usual * SMALL_SCENE_FACTOR).min(SMALL_SCENE_ENTRIES).max(usual);
        let entries = entries.min((context.max_binding_bytes() / 4).min(1 << 31) as usize);
        let cells = usual.min(SMALL_SCENE_CELLS).max(balls * 2);
        let cells = cells.min(context.max_items(size_of::<[u32; 2]>()) as usize);
        let cells = cells - cells % WORKGROUP as usize;
        context.grow::<u32>(&mut self.entries, "grid entries", entries);
        context.grow::<[u32; 2]>(&mut self.cells, "grid cells", cells);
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
pub(crate) const TWINS: &[crate::shader_tests::Twin] = &[BinParams::TWIN, Grid::TWIN, Survey::TWIN];
