// Following a ray through the baked field. Its places are in cells, measured from a whole cell near
// the ray's pivot.

import package::effects::metaballs::locate::{FARTHEST_CELL, cells_to_wall, empty_box_shift, grid};
import package::effects::metaballs::surface::{Ray, pivot, point_on, settled, span_in_bounds};
import package::spatial::grid::levels::{cell_index, split};
import super::bricks::{
    BRICK_SIDE, BRICK_VOXELS, BakedCell, FIRST_BRICK, INSIDE_CELL, OUTSIDE_CELL, UNBAKED_CELL,
    brick_corner, key_of,
};

// `BakeTally`, as it is once the bake is over.
struct BakeOutcome {
    is_baking: u32,
    has_failed: u32,
}

var<storage, read> bake: BakeOutcome;
var<storage, read> baked_cells: array<BakedCell>;
var atlas: texture_2d<f32>;
var bilinear: sampler;

// A stride is this share of the way to the surface, as the gradient tells it, and lies between
// these lengths, in voxels. Tuned.
const BAKED_STRIDE_SHARE: f32 = 0.9;
const LEAST_BAKED_STRIDE: f32 = 0.2;
const MAX_BAKED_STRIDE: f32 = 1.5;
// How many places between two texels a sampler tells apart.
const SAMPLER_STEPS: f32 = 256.0;
// How many times a crossing is narrowed down.
const REFINEMENTS: u32 = 3u;
// A ray that needs more strides than this is left to the exact sum.
const MAX_BAKED_STRIDES: u32 = 1024u;
// A ray goes past a cell's wall by this many cells, and this share of its way so far.
const WALL_OVERSHOOT: f32 = 1e-3;
const WALL_OVERSHOOT_SHARE: f32 = 1e-6;

// Set once the thread has met a place of which the baked field tells nothing.
var<private> is_beyond_bake: bool = false;

fn place_of(position: vec3f) -> vec3f {
    let home = split(grid.levels[0], pivot);
    let place = (settled(home.rest) + position) * grid.levels[0].per_cell;
    return clamp(place, vec3f(-FARTHEST_CELL), vec3f(FARTHEST_CELL));
}

fn cell_at(place: vec3f) -> vec3i {
    return split(grid.levels[0], pivot).cell + vec3i(floor(place));
}

fn content_of(cell: vec3i) -> u32 {
    let held = baked_cells[cell_index(grid.levels[0], cell)];
    let is_own = held.key == key_of(cell) || held.content == UNBAKED_CELL;
    return select(OUTSIDE_CELL, held.content, is_own);
}

// Where a place lies in an atlas: between two layers of a brick.
struct BrickSpot {
    texels: mat2x2f,
    upper_share: f32,
}

// Bricks get other places in each frame, and no bit of a sample may depend on that. So a spot is
// rounded to the sampler's steps, and the atlas's sides are powers of two: all sums are then exact.
fn spot_in(content: u32, place: vec3f) -> BrickSpot {
    let within = (place - floor(place)) * f32(BRICK_VOXELS);
    let layer = min(floor(within.z), f32(BRICK_VOXELS - 1u));
    let next_layer = vec2f(f32(BRICK_SIDE), 0.0);
    let in_layer = round(within.xy * SAMPLER_STEPS) / SAMPLER_STEPS + 0.5;
    let lower = vec2f(brick_corner(content - FIRST_BRICK)) + layer * next_layer + in_layer;
    return BrickSpot(mat2x2f(lower, lower + next_layer), within.z - layer);
}

// The gradient for each voxel, and the level less 1. Without a brick, those are none and +-1.
fn baked_field(content: u32, place: vec3f) -> vec4f {
    if content < FIRST_BRICK {
        return vec4f(0.0, 0.0, 0.0, select(-1.0, 1.0, content == INSIDE_CELL));
    }
    let spot = spot_in(content, place);
    let per_size = 1.0 / vec2f(textureDimensions(atlas));
    let lower = textureSampleLevel(atlas, bilinear, spot.texels[0] * per_size, 0.0);
    let upper = textureSampleLevel(atlas, bilinear, spot.texels[1] * per_size, 0.0);
    let mixed = mix(lower, upper, spot.upper_share);
    let from_center = (place - floor(place) - 0.5) * f32(BRICK_VOXELS);
    return vec4f(mixed.xyz, mixed.w + 0.5 * dot(mixed.xyz, from_center));
}

fn baked_field_at(place: vec3f) -> vec4f {
    return baked_field(content_of(cell_at(place)), place);
}

// Where a ray changes sides.
struct Crossing {
    found: bool,
    along: f32,
    place: vec3f,
    // Not of unit length, and zero far from any brick.
    outward: vec3f,
}

// Narrows down a crossing that lies between two distances from `origin`, by Newton's steps where
// they stay between those, and by halving elsewhere. `field` is that at the second distance.
fn refined(origin: vec3f, direction: vec3f, ends: vec2f, field: vec4f, side: f32) -> Crossing {
    var bracket = ends;
    var along = ends.y;
    var here = field;
    for (var count = 0u; ; count++) {
        let slope = f32(BRICK_VOXELS) * dot(here.xyz, direction);
        let newton = along - here.w / select(slope, 1e-9, slope == 0.0);
        let is_within = newton >= bracket.x && newton <= bracket.y;
        along = select(0.5 * (bracket.x + bracket.y), newton, is_within);
        if count == REFINEMENTS - 1u {
            break;
        }
        here = baked_field_at(origin + along * direction);
        bracket = select(vec2f(along, bracket.y), vec2f(bracket.x, along), side * here.w < 0.0);
    }
    return Crossing(true, along, origin + along * direction, -here.xyz);
}

// How far a ray that is in an inside cell gets, going a cell's length at a time to more of them.
fn across_bulk(origin: vec3f, direction: vec3f, start: f32, end: f32) -> f32 {
    let last = min(end, start + f32(MAX_BAKED_STRIDES));
    var next = start + 1.0;
    while next < last && content_of(cell_at(origin + next * direction)) == INSIDE_CELL {
        next += 1.0;
    }
    return next - 1.0;
}

// Where a ray first leaves its `side`, which is 1 inside and -1 outside. It takes the first
// `given` cells of its way to be on that side.
fn first_crossing(ray: Ray, limit: f32, side: f32, given: f32) -> Crossing {
    let level = grid.levels[0];
    let inside = span_in_bounds(ray, grid.low, grid.high);
    let end = (min(inside.y, limit) - inside.x) * level.per_cell;
    let origin = place_of(point_on(ray, inside.x));
    // The last distance that was on the ray's own side, and the one that is tried.
    var ends = vec2f(0.0, given);
    var field = vec4f(0.0);
    var has_crossed = false;
    var strides = 0u;
    is_beyond_bake |= end > 0.0 && bake.has_failed != 0u;
    while ends.x < end && !is_beyond_bake {
        var place = origin + ends.y * ray.direction;
        let cell = cell_at(place);
        let shift = empty_box_shift(level, cell);
        let content = select(OUTSIDE_CELL, content_of(cell), shift == 0u);
        strides++;
        is_beyond_bake = content == UNBAKED_CELL || strides > MAX_BAKED_STRIDES;
        field = baked_field(content, place);
        has_crossed = side * field.w < 0.0;
        if has_crossed {
            break;
        }
        if content >= FIRST_BRICK {
            let way = BAKED_STRIDE_SHARE * abs(field.w) / (length(field.xyz) + 1e-9);
            let voxels = clamp(way, LEAST_BAKED_STRIDE, MAX_BAKED_STRIDE);
            ends = ends.y + vec2f(0.0, voxels / f32(BRICK_VOXELS));
        } else {
            if content == INSIDE_CELL {
                ends.y = across_bulk(origin, ray.direction, ends.y, end);
                place = origin + ends.y * ray.direction;
            }
            let wall = ends.y + cells_to_wall(cell, place - floor(place), shift, ray.direction);
            ends = vec2f(wall, wall + WALL_OVERSHOOT + WALL_OVERSHOOT_SHARE * wall);
        }
    }
    if !has_crossed {
        return Crossing();
    }
    var crossing = refined(origin, ray.direction, ends, field, side);
    crossing.along = inside.x + crossing.along * level.cell_size;
    return crossing;
}
