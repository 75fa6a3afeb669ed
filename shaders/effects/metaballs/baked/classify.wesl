// Each thread takes one cell of the grid's table. It is outside, deep inside, or a candidate for a
// brick.

import package::effects::metaballs::locate::{balls, cells, entries, grid, is_filled};
import package::gpu::workgroups::WORKGROUP;
import package::layout::ball::Ball;
import package::spatial::grid::levels::{GridLevel, MAX_LIST, split};
import super::bricks::{BakedCell, INSIDE_CELL, OUTSIDE_CELL, UNBAKED_CELL, key_of};
import super::tally::{bake, baked_cells, candidates, params};

// Of the cells that wrap onto this place of the table, the one nearest to a ball.
fn cell_beside(level: GridLevel, place: vec3i, ball: Ball) -> vec3i {
    let home = split(level, ball.center);
    let sides = vec3i(1) << level.bits;
    let ahead = (place - home.cell) & (sides - 1);
    let laps = round((vec3f(ahead) + 0.5 - home.rest * level.per_cell) / vec3f(sides));
    return home.cell + ahead - vec3i(laps) * sides;
}

// Whether the centres of a cell and of the 18 across its faces and edges are well inside. A bubble
// that lies between them is lost.
fn is_deep(level: GridLevel, cell: vec3i) -> bool {
    if !is_filled(level, cell) {
        return false;
    }
    // A count, since with FXC a flag that is joined by `&=` here stays true.
    var unfilled = 0u;
    @unroll for (var number = 0u; number < 27u; number++) {
        let offset = vec3i(vec3u(number) / vec3u(1u, 3u, 9u) % 3u) - 1;
        let is_corner = offset.x * offset.y * offset.z != 0;
        unfilled += select(1u, 0u, is_filled(level, cell + offset) | is_corner);
    }
    return unfilled == 0u;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let level = grid.levels[0];
    let place = vec3u(thread.x) >> vec3u(0u, level.bits.x, level.bits.x + level.bits.y);
    if bake.is_baking == 0u || grid.level_count != 1u || place.z >> level.bits.z != 0u {
        return;
    }
    let list = cells[thread.x];
    if list.x == list.y {
        baked_cells[thread.x] = BakedCell(0u, OUTSIDE_CELL);
        return;
    }
    let cell = cell_beside(level, vec3i(place), balls[entries[list.x]]);
    var is_bakeable = list.y - list.x <= MAX_LIST;
    // Where the table wraps, a list may serve several cells, and a brick only one.
    let checked = select(list.x, list.y, level.top_shift > 0u);
    for (var entry = list.x; entry < checked && is_bakeable; entry++) {
        is_bakeable = all(cell_beside(level, vec3i(place), balls[entries[entry]]) == cell);
    }
    var content = UNBAKED_CELL;
    if is_bakeable && is_deep(level, cell) {
        content = INSIDE_CELL;
    } else if is_bakeable {
        let number = atomicAdd(&bake.candidates, 1u);
        if number < params.candidate_capacity {
            candidates[number] = vec4i(cell, 0);
        } else {
            bake.has_failed = 1u;
        }
    }
    baked_cells[thread.x] = BakedCell(key_of(cell), content);
}
