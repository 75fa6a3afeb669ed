// The table of cells into which particles are sorted, so that each can find its neighbours.
//
// Space is cut into rows of cells along X, and many of those share one row of the table, so a list
// may also hold particles from far away. Within a row, each cell's list follows the last.

struct TableParams {
    // The cells in a row, and the rows, as powers of two.
    column_bits: u32,
    row_bits: u32,
    slot_count: u32,
    // The cells in a row, less one.
    last_column: u32,
}

// A sorted particle is a Place and its Traits. They lie in two arrays, since most particles are
// only looked at for their distance.
struct Place {
    position: vec3f,
    // Until that is known, what a wall adds to its density.
    pressure: f32,
}

struct Traits {
    moment: vec3f,
    slot: u32,
    velocity: vec3f,
    tint: u32,
}

// In particle spacings. A search pays for each row that it meets, but not for each cell of a row,
// so cells are short along X and fit its sphere more closely.
const CELL_LENGTH: f32 = 1.0;
const CELL_WIDTH: f32 = 2.0;
// The middle of the shortest row, so that a small liquid at the origin straddles no row's end.
const ORIGIN_COLUMN: i32 = 32;
// How far through the table a step along Z, and a whole row along X, lead: the golden ratio and the
// root of 2, as fractions of 2^32. Flat, tall and long liquids then all spread evenly over it.
const LAYER_STRIDE: u32 = 0x9e3779b9u;
const LAP_STRIDE: u32 = 0x6a09e667u;

fn column_of(x: f32) -> i32 {
    return i32(floor(x / CELL_LENGTH)) + ORIGIN_COLUMN;
}

fn row_of(yz: vec2f) -> vec2i {
    return vec2i(floor(yz / CELL_WIDTH));
}

fn cell_of(position: vec3f) -> vec3i {
    return vec3i(column_of(position.x), row_of(position.yz));
}

// The index of a cell's list. The cells of one search never share one.
fn cell_index(table: TableParams, cell: vec3i) -> u32 {
    let bits = bitcast<vec3u>(cell);
    let turn = bits.z * LAYER_STRIDE + (bits.x >> table.column_bits) * LAP_STRIDE;
    let row = (bits.y + (turn >> (32u - table.row_bits))) & ((1u << table.row_bits) - 1u);
    return (bits.x & table.last_column) | (row << table.column_bits);
}
