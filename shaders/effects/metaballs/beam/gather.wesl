// Finding the balls that reach a stretch of the beam.

import package::effects::metaballs::locate::{FARTHEST_CELL, balls, cells, entries, grid, is_marked};
import package::effects::metaballs::surface::{from_pivot, pivot, settled};
import package::layout::ball::{Ball, reach};
import package::spatial::grid::levels::{GridLevel, TIER_SHIFT, cell_index, split};
import super::beam::{beam, half_width, leg_start, point_on_axis};

// The most balls of one stretch: two for each lane.
const MAX_BEAM_BALLS: u32 = 128u;
// A ball is in the lists of many cells, so those found go into a hash set, of 2^this slots.
const SET_BITS: u32 = 8u;
const SET_SLOTS: u32 = 1u << SET_BITS;
// 2^32 over the golden ratio, which spreads consecutive indices evenly over the slots.
const SET_MULTIPLIER: u32 = 0x9e3779b9u;

// Each slot holds a ball's index plus one, or 0.
var<workgroup> found: array<atomic<u32>, SET_SLOTS>;
var<workgroup> found_count: atomic<u32>;

// A part of the beam. Positions in it are measured from `anchor`, where its axis starts.
struct Stretch {
    anchor: vec3f,
    length: f32,
    direction: vec3f,
    radius: f32,
}

fn stretch_between(start: f32, end: f32) -> Stretch {
    return Stretch(point_on_axis(start), end - start, beam.direction, half_width(end).w);
}

struct CellBox {
    low: vec3i,
    high: vec3i,
}

// The cells of one level that a leg of the beam may touch.
fn cells_of_leg(level: GridLevel, leg: u32) -> CellBox {
    let ends = mat2x3f(point_on_axis(leg_start(leg)), point_on_axis(leg_start(leg + 1u)));
    let widest = half_width(leg_start(leg + 1u)).xyz;
    let home = split(level, pivot);
    let low = (settled(home.rest) + min(ends[0], ends[1]) - widest) * level.per_cell;
    let high = (settled(home.rest) + max(ends[0], ends[1]) + widest) * level.per_cell;
    let farthest = vec3f(FARTHEST_CELL);
    return CellBox(
        home.cell + vec3i(floor(clamp(low, -farthest, farthest))),
        home.cell + vec3i(floor(clamp(high, -farthest, farthest))),
    );
}

// Goes through a box row by row. After the last cell, z lies beyond the box.
fn next_cell(cell: vec3i, box: CellBox) -> vec3i {
    let ends_row = cell.x == box.high.x;
    let ends_layer = ends_row && cell.y == box.high.y;
    let moved = cell + vec3i(1, i32(ends_row), i32(ends_layer));
    return select(moved, box.low, vec3(ends_row, ends_layer, false));
}

// Where a cell's list starts and ends in `entries`.
fn list_of(level: GridLevel, cell: vec3i) -> vec2u {
    if level.top_shift > 0u && !is_marked(level, cell, TIER_SHIFT) {
        return vec2u(0u);
    }
    return cells[cell_index(level, cell)];
}

// The length of a cell's list, or 0 if the cell is beyond the box.
fn load_of_cell(level: GridLevel, cell: vec3i, box: CellBox) -> u32 {
    let list = list_of(level, cell);
    return select(0u, list.y - list.x, cell.z <= box.high.z);
}

// How many list entries there are in the cells of a leg. With none, it holds no surface.
fn load_of_leg(leg: u32) -> u32 {
    var load = 0u;
    for (var index = 0u; index < grid.level_count; index++) {
        let level = grid.levels[index];
        let box = cells_of_leg(level, leg);
        // Four at a time, so that their loads wait together.
        var cell = box.low;
        while cell.z <= box.high.z {
            let second = next_cell(cell, box);
            let third = next_cell(second, box);
            let fourth = next_cell(third, box);
            load += load_of_cell(level, cell, box) + load_of_cell(level, second, box);
            load += load_of_cell(level, third, box) + load_of_cell(level, fourth, box);
            cell = next_cell(fourth, box);
        }
    }
    return load;
}

// Adds a ball to the set. Each slot keeps the larger index and passes the smaller on, so a ball
// ends up in it once, however many lanes add it at the same time (Shun and Blelloch, 2014).
fn add_found(ball: u32) {
    var carried = ball + 1u;
    var slot = (carried * SET_MULTIPLIER) >> (32u - SET_BITS);
    while atomicLoad(&found_count) <= MAX_BEAM_BALLS {
        let former = atomicMax(&found[slot], carried);
        if former == 0u {
            atomicAdd(&found_count, 1u);
        }
        if former == 0u || former == carried {
            break;
        }
        carried = min(carried, former);
        slot = (slot + 1u) % SET_SLOTS;
    }
}

fn reaches_stretch(ball: Ball, stretch: Stretch) -> bool {
    let center = from_pivot(ball.center) - stretch.anchor;
    let nearest = clamp(dot(center, stretch.direction), 0.0, stretch.length) * stretch.direction;
    let within = reach(ball) + stretch.radius;
    return dot(center - nearest, center - nearest) < within * within;
}

// Adds the balls of one leg's lists that reach the stretch. A team of lanes shares the lists, and
// this is its `member`. Unless the leg is the stretch's first, the leg before has had some cells.
fn gather_leg(stretch: Stretch, leg: u32, is_first: bool, member: u32, team: u32) {
    for (var index = 0u; index < grid.level_count; index++) {
        let level = grid.levels[index];
        let box = cells_of_leg(level, leg);
        let before = cells_of_leg(level, max(leg, 1u) - 1u);
        var cell = box.low;
        // The member's next entry, and the end of its list.
        var left = vec2u(0u);
        loop {
            // Lanes look for their next list together, and then load together.
            while left.x >= left.y && cell.z <= box.high.z {
                if is_first || any(cell < before.low) || any(cell > before.high) {
                    let list = list_of(level, cell);
                    left = vec2u(list.x + min(member, list.y - list.x), list.y);
                }
                cell = next_cell(cell, box);
            }
            if left.x >= left.y {
                break;
            }
            // Two at a time, so that their loads wait together.
            let pair = vec2u(entries[left.x], entries[min(left.x + team, left.y - 1u)]);
            let first_reaches = reaches_stretch(balls[pair.x], stretch);
            let second_reaches = reaches_stretch(balls[pair.y], stretch);
            if first_reaches {
                add_found(pair.x);
            }
            if second_reaches && left.x + team < left.y {
                add_found(pair.y);
            }
            left.x += 2u * team;
        }
    }
}
