// The grid that finds the balls near a point.
//
// It has up to four lattices of cubic cells, each for balls of about its cells' size. A lattice has
// no bounds: its cells wrap around a table, and a list may also hold balls from far away, which a
// reader simply finds out of reach. Where a lattice does wrap, a hashed bit for each occupied box
// of 8, 64, 512... cells, called its mark, lets rays cross the empty space.

import package::support::noise::hash;

struct GridLevel {
    // The table's sides, as powers of two.
    bits: vec3u,
    first_cell: u32,
    // It has three significant bits, so its multiples are exact.
    cell_size: f32,
    per_cell: f32,
    // The shift from cells to the largest marked boxes; 0 where nothing wraps.
    top_shift: u32,
    // The largest size class that it holds.
    last_class: u32,
}

struct GridLevels {
    low: vec3f,
    level_count: u32,
    high: vec3f,
    mark_mask: u32,
    levels: array<GridLevel, 4>,
    // Whether the build that is being run was demanded. If not, its kernels do nothing.
    is_building: u32,
}

// A ray looks at no more of a cell's list than this.
const MAX_LIST: u32 = 1024u;
// While balls are counted, a list's start holds the most that the field can be in its cell, in this
// fixed point.
const PEAK_ONE: f32 = 1024.0;
// Each tier of marked boxes is 2^TIER_SHIFT times as wide as the one below.
const TIER_SHIFT: u32 = 3u;
// No ball lies more cells than this from the origin: 2^22.
const MAX_CELL: f32 = 4194304.0;
// Spread a box's coordinates, and its tier, over a word before it is hashed: xxHash's first four
// 32-bit primes.
const MARK_AXIS_PRIMES: vec3u = vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
const MARK_TIER_PRIME: u32 = 0x27d4eb2fu;

// The index of a cell's list, once the cell is wrapped around its level's table.
fn cell_index(level: GridLevel, cell: vec3i) -> u32 {
    let wrapped = bitcast<vec3u>(cell) & ((vec3u(1u) << level.bits) - 1u);
    let row = wrapped.y | (wrapped.z << level.bits.y);
    return level.first_cell + (wrapped.x | (row << level.bits.x));
}

// The index of the mark for the box, 2^shift cells wide, that holds a cell.
fn mark_index(level: GridLevel, cell: vec3i, shift: u32, mask: u32) -> u32 {
    let box_key = dot(bitcast<vec3u>(cell >> vec3u(shift)), MARK_AXIS_PRIMES);
    let tier_key = MARK_TIER_PRIME * (level.first_cell + shift);
    return hash(box_key + tier_key) & mask;
}

// After the marks comes a word for each cell, its filling: the field at its centre, in this fixed
// point.
const FILLING_ONE: f32 = 256.0;

// The index of a cell's filling in the buffer of marks.
fn filling_index(cell_index: u32, mark_mask: u32) -> u32 {
    return mark_mask / 32u + 1u + cell_index;
}

// A point in cells, as a whole number near it and an exact remainder in model units.
struct Split {
    cell: vec3i,
    rest: vec3f,
}

fn split(level: GridLevel, point: vec3f) -> Split {
    let whole = clamp(trunc(point * level.per_cell), vec3f(-MAX_CELL), vec3f(MAX_CELL));
    return Split(vec3i(whole), point - whole * level.cell_size);
}
