// One workgroup chooses the grid: each lane tries one cell size, and the smallest that fits wins.

@group(1) @binding(0) var<storage, read> surveys: array<Survey>;
@group(1) @binding(1) var<storage, read_write> grid: Grid;
@group(1) @binding(2) var<storage, read_write> entries_taken: u32;

// The fastest cell size, in mean reaches.
const PREFERRED_CELL: f32 = 1.01;
// These bound the loops of one ball over its cells, and of one ray across the grid.
const MAX_CELLS_PER_REACH: f32 = 12.0;
const MAX_CELLS_PER_SIDE: f32 = 1024.0;
// The last lane's cell is then larger than the whole box, and that always fits.
const SIZES_PER_DOUBLING: f32 = 16.0;

var<workgroup> first_fitting_lane: atomic<u32>;

// An upper bound on the length of all lists together, wherever the balls are.
fn most_entries(survey: Survey, cell_size: f32, cell_count: f32) -> f32 {
    let across = floor(2.002 * survey.max_reach / cell_size) + 2.0;
    let by_largest_ball = survey.moments.x * min(across * across * across, cell_count);
    // The cells that a sphere meets lie inside it grown by a cell each way. Steiner's formula
    // gives that volume as a cubic in the reach; the margin covers rounding.
    let per_cell = 1.0 / cell_size;
    let terms = vec4f(8.0, 24.0, 18.85, 4.19) * survey.moments;
    let by_volume = terms.x + per_cell * (terms.y + per_cell * (terms.z + per_cell * terms.w));
    return min(by_largest_ball, 1.01 * by_volume);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        atomicStore(&first_fitting_lane, WORKGROUP - 1u);
    }
    let survey = merge_lanes(lane, surveys[lane]);
    let any_balls = survey.moments.x > 0.0;
    let extent = select(vec3f(1.0), survey.high - survey.low, any_balls);
    let mean_reach = survey.moments.y / max(survey.moments.x, 1.0);
    let smallest = max(
        max(PREFERRED_CELL * mean_reach, survey.max_reach / MAX_CELLS_PER_REACH),
        max(extent.x, max(extent.y, extent.z)) / MAX_CELLS_PER_SIDE,
    );
    let cell_size = smallest * exp2(f32(lane) / SIZES_PER_DOUBLING);
    let size = floor(extent / cell_size) + 1.0;
    let cell_count = size.x * size.y * size.z;
    if cell_count <= f32(params.cell_capacity) && most_entries(survey, cell_size, cell_count) <= f32(params.entry_capacity) {
        atomicMin(&first_fitting_lane, lane);
    }
    workgroupBarrier();
    if lane == atomicLoad(&first_fitting_lane) {
        grid = Grid(survey.low, cell_size, vec3u(size) * u32(any_balls), mean_reach);
        entries_taken = 0u;
    }
}
