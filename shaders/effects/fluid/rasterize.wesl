// Finds what covers each cell, with a thread for each: nothing, the mask or an obstacle. An
// obstacle covers every centre that it passed during the step, so however fast it is, no cell gets
// from one side of it to the other without being emptied.

import package::solids::column::nearest_in_column;
import package::solids::obstacle::{obstacles, was_swept};
import package::solids::shape::shape_distance;
import super::column::{column_at, column_clearance, path_clearance, tallest_column};
import super::cull::visit_near_shapes;
import super::grid::{FIRST_OBSTACLE, OWNER_SHIFT, TILE, grid, in_grid, index_of};

struct RasterParams {
    // Where the mask's texels lie: the grid's corner, and a step along each of its axes.
    mask_corner: vec2f,
    mask_x_step: vec2f,
    mask_y_step: vec2f,
    mask_size: vec2i,
    mask_is_texture: u32,
    obstacle_count: u32,
    // How many samples of an obstacle's path each cell may take.
    sweep_samples: u32,
}

// The most texels of the mask that a cell reads each way, which bounds a very fine mask's cost.
const MAX_MASK_TAPS: i32 = 32;
// A texel of a mask texture is solid from this red value up: halfway between clear and set.
const MASK_THRESHOLD: f32 = 0.5;

var<uniform> params: RasterParams;
var<storage, read> mask_bits: array<u32>;
var mask_texture: texture_2d<f32>;
var<storage, read_write> owners_out: array<u32>;

// What covers the thread's cell so far, numbered as in `grid.wesl`.
var<private> owner: u32 = 0u;
// Whether that owner stands still. It then wins, so that a figure that walks into a wall moves
// nothing behind it.
var<private> is_settled: bool = false;

// Returns a lower bound on the distance from a position to all that an obstacle swept.
fn clearance(index: u32, position: vec3f) -> f32 {
    let obstacle = obstacles[index];
    let column = tallest_column(position, grid.obstacle_height);
    let by_path = path_clearance(obstacle.travel, obstacle.pivot, column) - obstacle.arm;
    return max(column_clearance(obstacle.shape, column) - obstacle.path_length, by_path);
}

// Gives the thread's cell to an obstacle that covers or swept its centre, for `cull.wesl`.
fn visit(index: u32, corner: vec2f) {
    let column = column_at(corner + 0.5, grid.obstacle_height);
    if is_settled {
        return;
    }
    let obstacle = obstacles[index];
    let gap = shape_distance(obstacle.shape, nearest_in_column(obstacle.shape, column));
    let is_near = gap <= obstacle.path_length
        && path_clearance(obstacle.travel, obstacle.pivot, column) <= obstacle.arm;
    let samples = params.sweep_samples;
    if gap <= 0.0 || (is_near && was_swept(obstacle, column, grid.cell_size, samples)) {
        owner = FIRST_OBSTACLE + index;
        is_settled = obstacle.is_moving == 0u;
    }
}

fn is_set(texel: vec2i) -> bool {
    if params.mask_is_texture != 0u {
        return textureLoad(mask_texture, texel, 0).r >= MASK_THRESHOLD;
    }
    let bit = u32(texel.x + texel.y * params.mask_size.x);
    return ((mask_bits[bit / 32u] >> (bit % 32u)) & 1u) != 0u;
}

// Returns whether the mask covers a cell: by the texel under its centre, or by any texel whose
// centre is in it, so that a fine mask loses no wall.
fn is_masked(cell: vec2f) -> bool {
    let center = params.mask_corner
        + (cell.x + 0.5) * params.mask_x_step
        + (cell.y + 0.5) * params.mask_y_step;
    let reach = max(0.5 * (abs(params.mask_x_step) + abs(params.mask_y_step)) - 0.5, vec2f(0.0));
    let bounds = vec2f(params.mask_size);
    let first = vec2i(clamp(center - reach, vec2f(0.0), bounds));
    let end = min(vec2i(clamp(center + reach + 1.0, vec2f(0.0), bounds)), first + MAX_MASK_TAPS);
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            if is_set(vec2i(x, y)) {
                return true;
            }
        }
    }
    return false;
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    is_settled = is_masked(vec2f(thread.xy));
    owner = u32(is_settled);
    visit_near_shapes(params.obstacle_count, 1.0, thread.xy, lane);
    if in_grid(vec2i(thread.xy)) {
        owners_out[index_of(vec2i(thread.xy))] = owner << OWNER_SHIFT;
    }
}
