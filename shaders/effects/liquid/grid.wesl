// The box of cells. Kernels on it count lengths in cells and time in substeps, and a full cell
// weighs 1.
//
// A site is a cell and its three low faces. There is one more site than cells each way, for the
// box's high faces. A face holds the part of the velocity that goes through it.

import package::particles::units::STEP;
import package::support::cube::{axis_step, cube_corner, side_step};
import entry::params;

struct LiquidGrid {
    // The box's low corner, in the pool's units.
    origin: vec3f,
    // A bit for each side that lets liquid out, in the order of `side_step`.
    open_sides: u32,
    size: vec3i,
    site_count: u32,
    gravity: vec3f,
    // Relative speeds are measured against this: the speed of the shortest waves.
    wave_speed: f32,
}

// A cell in the pool's units: two particles at rest.
const CELL: f32 = 1.92;
const PARTICLES_IN_CELL: f32 = 8.0;
// In cells a substep.
const TOP_SPEED: f32 = 6.0;

fn to_cells(position: vec3f) -> vec3f {
    return (position - params.grid.origin) / CELL;
}

fn from_cells(place: vec3f) -> vec3f {
    return params.grid.origin + CELL * place;
}

fn to_cell_speed(velocity: vec3f) -> vec3f {
    return velocity * (STEP / CELL);
}

fn from_cell_speed(velocity: vec3f) -> vec3f {
    return velocity * (CELL / STEP);
}

fn is_in_box(place: vec3f) -> bool {
    return all((place >= vec3f(0.0)) & (place <= vec3f(params.grid.size)));
}

fn is_cell(cell: vec3i) -> bool {
    return all((cell >= vec3i(0)) & (cell < params.grid.size));
}

fn is_face(site: vec3i, axis: u32) -> bool {
    return all((site >= vec3i(0)) & (site < params.grid.size + axis_step(axis)));
}

// Whether each of the box's low sides is open, or each of its high ones.
fn are_open(is_high: bool) -> vec3<bool> {
    let shifts = vec3u(0u, 2u, 4u) + u32(is_high);
    return ((vec3u(params.grid.open_sides) >> shifts) & vec3u(1u)) != vec3u(0u);
}

fn site_of(index: u32) -> vec3i {
    let counts = vec3u(params.grid.size + 1);
    return vec3i(vec3u(index, index / counts.x, index / (counts.x * counts.y)) % counts);
}

fn site_index(site: vec3i) -> i32 {
    let counts = params.grid.size + 1;
    return site.x + counts.x * (site.y + counts.y * site.z);
}

// Beyond the box, the nearest cell or face stands in. That makes each side a mirror.
fn nearest_cell(cell: vec3i) -> vec3i {
    return clamp(cell, vec3i(0), params.grid.size - 1);
}

fn cell_index(cell: vec3i) -> i32 {
    return site_index(nearest_cell(cell));
}

fn face_index(site: vec3i, axis: u32) -> i32 {
    let last = params.grid.size - 1 + axis_step(axis);
    return 3 * site_index(clamp(site, vec3i(0), last)) + i32(axis);
}

fn face_on(cell: vec3i, side: u32) -> i32 {
    return face_index(cell + max(side_step(side), vec3i(0)), side / 2u);
}

// Where the faces of an axis lie within their sites.
fn face_offset(axis: u32) -> vec3f {
    return 0.5 - 0.5 * vec3f(axis_step(axis));
}

// The eight cells or faces around a place.
struct Corners {
    lowest: vec3i,
    within: vec3f,
}

// `offset` is where they lie within their sites.
fn corners_around(place: vec3f, offset: vec3f) -> Corners {
    // No corner's weight may round to nothing while its slope still counts.
    const MARGIN = 0.004;
    let lowest = floor(place - offset);
    return Corners(vec3i(lowest), clamp(place - offset - lowest, vec3f(MARGIN), vec3f(1 - MARGIN)));
}

// A corner's weight for linear blending in w, and that weight's slope.
fn corner_weight(corners: Corners, corner: u32) -> vec4f {
    let is_high = cube_corner(corner) == vec3i(1);
    let shares = select(1.0 - corners.within, corners.within, is_high);
    let others = shares.yzx * shares.zxy;
    return vec4f(select(-others, others, is_high), shares.x * others.x);
}

// One of the 27 steps to a neighbour or to nowhere.
fn block_step(number: u32) -> vec3i {
    return vec3i(vec3u(number, number / 3u, number / 9u) % 3u) - 1;
}

// Whether a wall that faces this way has the liquid hanging from it.
fn is_ceiling(normal: vec3f) -> bool {
    return dot(normal, params.grid.gravity) > 0.7 * length(params.grid.gravity);
}
