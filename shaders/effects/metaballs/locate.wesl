// Finding the balls that matter at a point.

import package::layout::ball::Ball;
import package::spatial::grid::levels::{
    FILLING_ONE, GridLevel, GridLevels, MAX_CELL, MAX_LIST, TIER_SHIFT, cell_index, filling_index,
    mark_index, split,
};
import package::support::ray_box::per_component;
import super::surface::{ENDLESS, pivot, settled};

var<storage, read> balls: array<Ball>;
var<uniform> grid: GridLevels;
var<storage, read> cells: array<vec2u>;
var<storage, read> entries: array<u32>;
var<storage, read> marks: array<u32>;

// The lists of all levels at a point, numbered as one. Positions are offsets from `anchor`, so they
// keep their precision however far a ray has come.
struct Neighborhood {
    // For each list: the number after its last, and what takes its numbers to `entries`.
    ends: vec4u,
    shifts: vec4u,
    // A bit for each of the first KEPT_BITS balls, from the top down: whether it may matter. The
    // rest all may.
    kept: vec4u,
    anchor: vec3f,
    // How far along the direction the lists hold.
    length: f32,
    // Of the finest level that has a ball here.
    cell_size: f32,
}

// How many bits `kept` has, and one of its words with all of them set.
const KEPT_BITS: u32 = 128u;
const ALL_KEPT: u32 = 0xffffffffu;
// A cell whose centre has this much field is well inside the surface, which is at 1. Tuned.
const FILLED_FIELD: f32 = 1.5;
// Far beyond any ball, and still small enough for an i32.
const FARTHEST_CELL: f32 = 4.0 * MAX_CELL;

fn list_length(near: Neighborhood) -> u32 {
    return near.ends.w;
}

// The index of the ball that has this number among all of a neighbourhood's lists.
fn listed_index(near: Neighborhood, number: u32) -> u32 {
    let is_before = vec3u(number) < near.ends.xyz;
    let shifts = select(near.shifts.yw, near.shifts.xz, is_before.xz);
    return entries[number + select(shifts.y, shifts.x, is_before.y)];
}

fn listed_ball(near: Neighborhood, number: u32) -> Ball {
    return balls[listed_index(near, number)];
}

// Goes through the kept balls, until its number reaches the list's length. `ahead` has the bits of
// those still to come, starting with the word that it is in.
struct Cursor {
    number: u32,
    ahead: vec4u,
}

fn first_kept(near: Neighborhood) -> Cursor {
    return next_kept(Cursor(0u, near.kept));
}

// Moves a cursor to the highest bit that is still set, and clears that bit.
fn next_kept(cursor: Cursor) -> Cursor {
    var last = cursor.number | 31u;
    var ahead = cursor.ahead;
    if ahead.x == 0u {
        // Skip to the next word with a bit set. This is no loop, whose guard against running
        // forever would cost more than these selects do.
        let from_third = select(select(4u, 3u, ahead.w != 0u), 2u, ahead.z != 0u);
        let skipped = select(from_third, 1u, ahead.y != 0u);
        ahead = select(ahead, vec4u(ahead.zw, ALL_KEPT, ALL_KEPT), skipped > 2u);
        let after_one = vec4u(ahead.yzw, ALL_KEPT);
        let after_two = vec4u(ahead.zw, ALL_KEPT, ALL_KEPT);
        ahead = select(after_one, after_two, skipped % 2u == 0u);
        last += 32u * skipped;
    }
    let bit = firstLeadingBit(ahead.x);
    return Cursor(last - bit, vec4u(ahead.x ^ (1u << bit), ahead.yzw));
}

// Whether the box around a cell, 2^shift cells wide, may hold a ball.
fn is_marked(level: GridLevel, cell: vec3i, shift: u32) -> bool {
    let bit = mark_index(level, cell, shift, grid.mark_mask);
    return ((marks[bit / 32u] >> (bit % 32u)) & 1u) != 0u;
}

// The shift from cells to the largest empty box around one, which a ray can cross in one go. It is
// 0 if there is none.
fn empty_box_shift(level: GridLevel, cell: vec3i) -> u32 {
    var shift = 0u;
    while shift < level.top_shift && !is_marked(level, cell, shift + TIER_SHIFT) {
        shift += TIER_SHIFT;
    }
    return shift;
}

// How far a ray goes from a place `within` a cell until it leaves the box, 2^shift cells wide.
fn cells_to_wall(cell: vec3i, within: vec3f, shift: u32, direction: vec3f) -> f32 {
    let side = 1 << shift;
    let far_corner = select(vec3i(0), vec3i(side), direction >= vec3f(0.0));
    let walls = vec3f(far_corner - (cell & vec3i(side - 1)));
    let exits = (walls - within) * per_component(direction);
    return min(exits.x, min(exits.y, exits.z));
}

// Gathers every level's list at a position, and finds how far along `direction` they all hold.
fn locate(position: vec3f, direction: vec3f) -> Neighborhood {
    var near = Neighborhood(
        vec4u(0u),
        vec4u(0u),
        vec4u(ALL_KEPT),
        position,
        ENDLESS,
        grid.levels[0].cell_size,
    );
    for (var index = i32(grid.level_count) - 1; index >= 0; index--) {
        let level = grid.levels[index];
        let home = split(level, pivot);
        let in_cells = (settled(home.rest) + position) * level.per_cell;
        let from_origin = abs(vec3f(home.cell) + in_cells);
        let beyond = max(from_origin.x, max(from_origin.y, from_origin.z)) - MAX_CELL;
        if beyond > MAX_CELL {
            near.length = min(near.length, beyond * level.cell_size);
            continue;
        }
        let cell = home.cell + vec3i(floor(in_cells));
        let shift = empty_box_shift(level, cell);
        if shift == 0u {
            let list = cells[cell_index(level, cell)];
            if list.x < list.y {
                let count = min(list.y - list.x, MAX_LIST);
                near.ends = vec4u(0u, near.ends.xyz) + count;
                near.shifts = vec4u(list.x, near.shifts.xyz - count);
                near.cell_size = level.cell_size;
            }
        }
        let to_wall = cells_to_wall(cell, in_cells - floor(in_cells), shift, direction);
        near.length = min(near.length, to_wall * level.cell_size);
    }
    return near;
}

// Whether a cell's centre is well inside the surface.
fn is_filled(level: GridLevel, cell: vec3i) -> bool {
    let filling = marks[filling_index(cell_index(level, cell), grid.mark_mask)];
    return f32(filling) > FILLED_FIELD * FILLING_ONE;
}

// The side of a filled cell around the position, or 0.
fn filled_cell_size(position: vec3f) -> f32 {
    var size = 0.0;
    for (var index = i32(grid.level_count) - 1; index >= 0; index--) {
        let level = grid.levels[index];
        let home = split(level, pivot);
        let unclamped = (settled(home.rest) + position) * level.per_cell;
        let in_cells = clamp(unclamped, vec3f(-FARTHEST_CELL), vec3f(FARTHEST_CELL));
        size = select(size, level.cell_size, is_filled(level, home.cell + vec3i(floor(in_cells))));
    }
    return size;
}
