// A few threads take one ball, and give it the next place in the list of every cell that it
// reaches. The first run only counts, from zero; the second starts from each list's place and
// writes. They are one kernel so that both round alike, and agree on every cell.

import package::gpu::workgroups::WORKGROUP;
import package::layout::ball::{Ball, blend_width, is_visible, reach};
import package::spatial::allocate_lists::NO_LIST;
import package::spatial::fill_lists::{cells, count_in, take_place};
import super::levels::{
    FILLING_ONE, GridLevel, GridLevels, PEAK_ONE, TIER_SHIFT, cell_index, filling_index, mark_index,
    split,
};
import super::sizes::{class_of, listed_radius, params};

var<storage, read> balls: array<Ball>;
var<uniform> grid: GridLevels;
var<storage, read_write> entries: array<u32>;
var<storage, read_write> marks: array<atomic<u32>>;

// The bit of each axis in the number of a box's corner.
const AXIS_BITS: vec3u = vec3u(1u, 2u, 4u);
// A ball's term of the field is u^3. For a cell's filling, u stops at the first of these, and under
// the second the term is too small to be worth an atomic. Tuned.
const MAX_FILLING_CLOSENESS: f32 = 1.25;
const MIN_FILLING_CLOSENESS: f32 = 0.2;
// A peak is taken this share of the listed radius closer to the ball, to cover rays' rounding.
const PEAK_MARGIN: f32 = 0.02;
// Just over LISTED_REACH. A ball that is listed further lies where positions are coarse.
const COARSE_LISTED_REACH: f32 = 1.03;
// Just under 1, so that rounding cannot take a ball into more cells than `plan.wesl` allowed for.
const BINNED_RADIUS_SHARE: f32 = 0.999;

// Marks the boxes of every tier that the cells from `first` to `last` touch. A ball is at most
// eight cells across, so its corners find them all.
fn mark_boxes(level: GridLevel, first: vec3i, last: vec3i, mask: u32) {
    for (var shift = TIER_SHIFT; shift <= level.top_shift; shift += TIER_SHIFT) {
        let is_split = (first >> vec3u(shift)) != (last >> vec3u(shift));
        let straddles = dot(vec3u(is_split), AXIS_BITS);
        for (var corner = 0u; corner <= straddles; corner++) {
            let cell = select(first, last, (vec3u(corner) & AXIS_BITS) != vec3u(0u));
            let bit = mark_index(level, cell, shift, mask);
            let is_another_box = (corner & ~straddles) == 0u;
            if is_another_box && ((atomicLoad(&marks[bit / 32u]) >> (bit % 32u)) & 1u) == 0u {
                atomicOr(&marks[bit / 32u], 1u << (bit % 32u));
            }
        }
    }
}

// Adds a ball's term to the filling at `index`, of a cell whose centre is `away` from the ball's.
fn fill(index: u32, ball: Ball, away: f32) {
    let u = min((reach(ball) - away) / blend_width(ball), MAX_FILLING_CLOSENESS);
    if u > MIN_FILLING_CLOSENESS {
        atomicAdd(&marks[index], u32(u * u * u * FILLING_ONE));
    }
}

// The most that a ball adds anywhere in a cell that is `gap` cells from its centre. What other
// levels add is not known, so if there are any it counts in full.
fn peak(ball: Ball, gap: f32, cell_size: f32, is_only_level: bool) -> u32 {
    let padded_reach = reach(ball) + PEAK_MARGIN * listed_radius(ball);
    let u = saturate((padded_reach - gap * cell_size) / blend_width(ball));
    let is_bounded = is_only_level && listed_radius(ball) < COARSE_LISTED_REACH * reach(ball);
    return u32(ceil(select(1.0, u * u * u, is_bounded) * PEAK_ONE));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    // Read before lanes part: in a loop that no lane enters, it crashes lavapipe 26.
    let mark_mask = grid.mark_mask;
    let is_only_level = grid.level_count == 1u;
    let number = thread.x / params.team;
    let member = i32(thread.x % params.team);
    if grid.is_building == 0u || number >= params.ball_count || !is_visible(balls[number]) {
        return;
    }
    let ball = balls[number];
    var index = 0u;
    while index + 1u < grid.level_count
        && class_of(listed_radius(ball)) > grid.levels[index].last_class
    {
        index++;
    }
    let level = grid.levels[index];
    // From here on, lengths are in cells and positions are measured from `home`.
    let home = split(level, ball.center);
    let center = home.rest * level.per_cell;
    let radius = BINNED_RADIUS_SHARE * listed_radius(ball) * level.per_cell;
    let first = vec3i(floor(center - radius));
    let last = vec3i(floor(center + radius));
    if params.writes_entries == 0u && member == 0 {
        mark_boxes(level, home.cell + first, home.cell + last, mark_mask);
    }
    let rows = last.yz - first.yz + 1;
    for (var row = member; row < rows.x * rows.y; row += i32(params.team)) {
        let row_place = first.yz + vec2i(row % rows.x, row / rows.x);
        for (var x = first.x; x <= last.x; x++) {
            let cell = vec3i(x, row_place);
            let gap = center - clamp(center, vec3f(cell), vec3f(cell) + 1.0);
            if dot(gap, gap) <= radius * radius {
                let index = cell_index(level, home.cell + cell);
                if params.writes_entries == 0u {
                    count_in(index);
                    let most = peak(ball, length(gap), level.cell_size, is_only_level);
                    atomicAdd(&cells[index].start, most);
                    let filling = filling_index(index, mark_mask);
                    fill(filling, ball, distance(center, vec3f(cell) + 0.5) * level.cell_size);
                } else if atomicLoad(&cells[index].start) != NO_LIST {
                    entries[take_place(index)] = number;
                }
            }
        }
    }
}
