// The staggered grid. All fields but the dye share one index, whose rows are `stride` long and
// reach one cell past the grid, so that the last cells' high faces have a place. Such a place is a
// site. Across a periodic edge, the last faces repeat the first.
//
// `faces` hold u on a cell's west face and v on its south face, in model units a second, and then
// what the last projection took from each. A closed face holds its wall's velocity.
//
// The dye has `dye_scale` texels to a cell each way, which hold colour times density, and then
// density. Axes 0 and 1 are x and y, and sides 0 to 3 are west, east, south and north.

import package::pressure::planar::stencil::{SOUTH, WEST, is_within, wrap_around};
import package::support::finite::LARGEST_HALF_FLOAT;

struct FluidGrid {
    // Model-space position of the grid's corner.
    origin: vec3f,
    cell_size: f32,
    x_axis: vec3f,
    stride: i32,
    y_axis: vec3f,
    dye_scale: i32,
    size: vec2i,
    periodic: vec2u,
    // For the west, east, south and north edges.
    edge_kinds: vec4u,
    edge_speeds: vec4f,
    edge_dyes: mat4x4f,
    // The dye of the air around the grid, which all dye fades toward.
    ambient: vec4f,
    // The velocity that one step adds: for each unit of density above the ambient, and to all
    // fluid.
    buoyancy: vec2f,
    gravity: vec2f,
    wind: vec2f,
    // From a speed to cells a step.
    cells_per_speed: f32,
    max_speed: f32,
    // What one step's dissipation leaves, and how much of the way to the wind it goes.
    dye_kept: f32,
    velocity_kept: f32,
    wind_share: f32,
    // The strength of vorticity confinement, times the seconds of a step.
    vorticity: f32,
    // Across the grid, toward the side that its thickness is on.
    up: vec3f,
    // The height of the columns in which brushes count, and then obstacles; see `column.wesl`.
    brush_height: f32,
    obstacle_height: f32,
    // The ground's least and greatest height.
    ground_span: vec2f,
}

// The side of a workgroup, in cells.
const TILE: u32 = 16u;
// Speeds are clamped to this, which bounds the walk along a trace.
const MAX_CELLS_PER_STEP: u32 = 32u;
// The most dye that a texel holds, since it is exported as half floats.
const MAX_DYE: f32 = LARGEST_HALF_FLOAT;

// The kinds of edge, in an order that matters: from OPEN on, an edge lets fluid in.
const SLIP: u32 = 0u;
const NO_SLIP: u32 = 1u;
const OPEN: u32 = 2u;
const INFLOW: u32 = 3u;
const PARABOLIC_INFLOW: u32 = 4u;

// A site's links are one word: four bits for its open faces, as in a pressure stencil, and then the
// following. This bit is set in a cell that holds fluid.
const FLUID: u32 = 16u;
// Set in a cell that an obstacle has just left.
const UNCOVERED: u32 = 32u;
// Its clearance, in four bits: the cells less than that far away, each way, hold no obstacle.
const CLEARANCE_SHIFT: u32 = 8u;
const CLEARANCE_MASK: u32 = 15u;
// Its owner, which is what covers it: 0 nothing, 1 the mask, and from 2 on the obstacles in order.
const OWNER_SHIFT: u32 = 16u;
const FIRST_OBSTACLE: u32 = 2u;

var<uniform> grid: FluidGrid;

fn index_of(site: vec2i) -> i32 {
    return site.x + site.y * grid.stride;
}

fn dye_index(texel: vec2i) -> i32 {
    return texel.x + texel.y * grid.size.x * grid.dye_scale;
}

fn in_grid(cell: vec2i) -> bool {
    return is_within(cell, grid.size);
}

fn is_site(site: vec2i) -> bool {
    return is_within(site, grid.size + 1);
}

// Brings a cell back into the grid along the periodic axes.
fn wrap(cell: vec2i) -> vec2i {
    return wrap_around(cell, grid.size, grid.periodic);
}

// Takes a point from cells to model space.
fn model_position(point: vec2f) -> vec3f {
    return grid.origin + grid.cell_size * (point.x * grid.x_axis + point.y * grid.y_axis);
}

// Returns a model-space vector's components along the grid's axes.
fn in_plane(vector: vec3f) -> vec2f {
    return vec2f(dot(vector, grid.x_axis), dot(vector, grid.y_axis));
}

// Returns whether fluid can cross a site's own two faces, the west and the south.
fn are_open(site_links: u32) -> vec2<bool> {
    return (vec2u(site_links) & vec2u(WEST, SOUTH)) != vec2u(0u);
}

fn limit_speed(velocity: vec2f) -> vec2f {
    return clamp(velocity, vec2f(-grid.max_speed), vec2f(grid.max_speed));
}
