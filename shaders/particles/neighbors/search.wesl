// Finding the runs of sorted particles that may lie within a sphere. A run is the part of a row of
// cells that the sphere meets. A team finds each run once, and its members then take every
// TEAM_SIZE-th particle of it, so that they read adjacent memory.

import super::table::{CELL_WIDTH, TableParams, cell_index, column_of, row_of};
import super::team::{Member, TEAMS, TEAM_SIZE};

var<storage, read> cells: array<vec2u>;

// The most particles of one run that are looked at, so that a pile cannot hang the GPU: six times
// what a liquid has.
const MAX_RUN: u32 = 320u;
// A run is one word: its start, and in this many low bits its length.
const RUN_LENGTH_BITS: u32 = 9u;
// Two runs for each of 4 x 4 rows, which is enough for a radius of 3. One more keeps teams in
// different banks of memory.
const TEAM_RUNS: u32 = 33u;

var<workgroup> team_runs: array<u32, TEAMS * TEAM_RUNS>;

struct Search {
    member: Member,
    position: vec3f,
    radius: f32,
    run_count: u32,
}

// The particles in the cells from `first` to the column `last`, of one row of the table.
fn packed_run(table: TableParams, first: vec3i, last: i32) -> u32 {
    let index = cell_index(table, first);
    let start = cells[index].x;
    return (start << RUN_LENGTH_BITS) | min(cells[index + u32(last - first.x)].y - start, MAX_RUN);
}

// What a sphere meets of a row: up to the end of the table's row, and after that.
fn runs_in_row(table: TableParams, position: vec3f, radius: f32, row: vec2i) -> vec2u {
    let nearest = clamp(position.yz, CELL_WIDTH * vec2f(row), CELL_WIDTH * vec2f(row + 1));
    let gap = position.yz - nearest;
    let half_chord_squared = radius * radius - dot(gap, gap);
    var runs = vec2u(0u);
    if half_chord_squared > 0.0 {
        let half_chord = sqrt(half_chord_squared);
        let first = column_of(position.x - half_chord);
        let last = column_of(position.x + half_chord);
        let row_end = first | i32(table.last_column);
        runs.x = packed_run(table, vec3i(first, row), min(last, row_end));
        if last > row_end {
            runs.y = packed_run(table, vec3i(row_end + 1, row), last);
        }
    }
    return runs;
}

// Finds the runs within a radius of up to 3. Every lane of the workgroup must call it.
fn search_around(table: TableParams, member: Member, position: vec3f, radius: f32) -> Search {
    let side = u32(ceil(2.0 * radius / CELL_WIDTH)) + 1u;
    let rows = side * side;
    let corner = row_of(position.yz - radius);
    for (var number = member.seat; number < rows; number += TEAM_SIZE) {
        // Diagonal by diagonal, so that any few runs that follow each other are about as full.
        let row = corner + vec2i(vec2u(number, number + number / side) % side);
        let runs = runs_in_row(table, position, radius, row);
        team_runs[member.team * TEAM_RUNS + number] = runs.x;
        team_runs[member.team * TEAM_RUNS + number + rows] = runs.y;
    }
    workgroupBarrier();
    let ends = vec2i(column_of(position.x - radius), column_of(position.x + radius));
    let laps = ends >> vec2u(table.column_bits);
    let run_count = select(rows, 2u * rows, laps.x != laps.y);
    return Search(member, position, radius, select(0u, run_count, member.has_particle));
}

// The sorted index of this member's first particle in a run, and the end of the run.
fn own_share(search: Search, number: u32) -> vec2u {
    let run = team_runs[search.member.team * TEAM_RUNS + number];
    let run_length = run & ((1u << RUN_LENGTH_BITS) - 1u);
    return (run >> RUN_LENGTH_BITS) + vec2u(search.member.seat, run_length);
}
