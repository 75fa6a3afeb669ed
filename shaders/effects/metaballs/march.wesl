// The balls' surface: a walk through the grid's cells, with safe steps in those that it may cross.
// `surface.wesl` says what the functions that it shares with the user's surface do.

import package::spatial::grid::report::report;
import super::field::{
    EMPTY_SPAN, NORMAL_SPAN, ROUGH_FULL, is_anchor_inside, mixture, outward, pass_by, probe,
    rough_level,
};
import super::locate::{KEPT_BITS, Neighborhood, filled_cell_size, grid, list_length, locate};
import super::step::{Budget, begin_march, take_step};
import super::surface::{Look, Ray, point_on, span_in_bounds, surface};

// A ray that is inside strides by this many. Tuned.
const INSIDE_STRIDE_CELLS: f32 = 0.7;
// The most strides through filled cells, and the cells by which a ray then backs off. Tuned.
const MAX_BULK_CELLS: i32 = 1024;
const BULK_MARGIN_CELLS: f32 = 0.8;
// So that it does not stall on a cell's wall, a ray goes past it by this share of the finest cell,
// and this share of its own distances, which is a few times an f32's rounding.
const OVERSHOOT_CELLS: f32 = 1e-4;
const OVERSHOOT_SHARE: f32 = 3e-7;

// When a texel's rays have looked at this many cells and list entries, they end wherever the
// surface might be, so no scene can hang the GPU. Some software drivers also end all loops after
// 65,535 iterations.
const MAX_VISITS: i32 = 24576;
// How many list entries finding a cell counts as. Tuned.
const VISITS_PER_CELL: i32 = 4;
// A ray that is this far overdrawn, and has still met no place where the surface might be, misses.
const MAX_OVERDRAFT: i32 = MAX_VISITS / 4;

var<private> visits_left: i32 = MAX_VISITS;

fn renew_visits() {
    visits_left = MAX_VISITS;
}

struct Hit {
    found: bool,
    along: f32,
    near: Neighborhood,
    // From the neighbourhood's anchor.
    position: vec3f,
}

// The distance from the anchor to the surface within `length`, or a negative number. Spends from
// the budget, and from `visits_left`.
fn march_cell(
    near: Neighborhood,
    direction: vec3f,
    length: f32,
    budget: ptr<function, Budget>,
) -> f32 {
    // A step costs one visit, and one for each ball that is kept or lies beyond the bits of `kept`.
    let kept_count = dot(countOneBits(near.kept), vec4u(1u));
    let visits = i32(kept_count + max(list_length(near), KEPT_BITS)) - i32(KEPT_BITS - 1u);
    var march = begin_march(vec2f(0.0, length), length, near.cell_size);
    var goes_on = true;
    while goes_on && !march.has_hit {
        let sums = probe(near, march.along * direction, direction, march.window);
        let saturated = sums.y >= ROUGH_FULL;
        goes_on = take_step(&march, budget, rough_level(sums.x), rough_level(sums.y), saturated);
        visits_left -= visits;
        march.has_hit |= visits_left < 0;
    }
    return select(-1.0, march.along, march.has_hit);
}

fn first_hit(ray: Ray, limit: f32, offset: f32) -> Hit {
    var hit = Hit();
    var budget = Budget(i32(surface.step_budget), offset);
    let inside = span_in_bounds(ray, grid.low, grid.high);
    let end = select(0.0, min(inside.y, limit) - inside.x, grid.level_count > 0u);
    // Distances are from where the ray enters the balls' bounds.
    let entrance = point_on(ray, inside.x);
    let least_step =
        OVERSHOOT_CELLS * grid.levels[0].cell_size + OVERSHOOT_SHARE * length(entrance);
    var along = 0.0;
    while along < end && !hit.found {
        // Lanes look for their next candidate cell together, and then march together.
        var span = EMPTY_SPAN;
        while span.x >= span.y && along < end {
            hit.near = locate(entrance + along * ray.direction, ray.direction);
            hit.along = inside.x + along;
            let length = min(hit.near.length, end - along) + least_step + OVERSHOOT_SHARE * along;
            let passage = pass_by(hit.near, ray.direction, length);
            span = passage.span;
            hit.near.kept = passage.kept;
            visits_left -= i32(list_length(hit.near)) + VISITS_PER_CELL;
            along = select(along + length, end, visits_left < -MAX_OVERDRAFT);
        }
        if span.x < span.y {
            hit.near.anchor += span.x * ray.direction;
            let reached = march_cell(hit.near, ray.direction, span.y - span.x, &budget);
            hit.found = reached >= 0.0;
            hit.along += span.x + reached;
            hit.position = reached * ray.direction;
        }
    }
    if visits_left < 0 {
        atomicAdd(&report.abandoned_rays, 1u);
    }
    return hit;
}

fn look_at(ray: Ray, hit: Hit) -> Look {
    let blend = mixture(hit.near, hit.position);
    return Look(outward(hit.near, hit.position, NORMAL_SPAN * blend.distance), blend.paint);
}

// The neighbourhood of a point, for a caller that goes in no direction.
fn near_point(position: vec3f) -> Neighborhood {
    return locate(position, vec3f(1.0));
}

// A stride toward the way out, or 0 outside. It may jump a gap that is thinner than it is.
fn stride_inside(position: vec3f) -> f32 {
    let near = near_point(position);
    visits_left -= i32(list_length(near) / 2u) + VISITS_PER_CELL;
    let is_inside = visits_left > 0 && is_anchor_inside(near);
    return select(0.0, INSIDE_STRIDE_CELLS * near.cell_size, is_inside);
}

// How far a ray probably stays inside. It crosses filled cells without looking at a ball, and then
// backs off from the last.
fn depth_of_bulk(ray: Ray, first_stride: f32) -> f32 {
    var along = first_stride + feature_size(ray.origin);
    var depth = 0.0;
    for (var count = 0; count < MAX_BULK_CELLS; count++) {
        let size = filled_cell_size(point_on(ray, along));
        if size == 0.0 {
            break;
        }
        depth = max(along - BULK_MARGIN_CELLS * size, 0.0);
        along += INSIDE_STRIDE_CELLS * size;
    }
    return depth;
}

fn feature_size(position: vec3f) -> f32 {
    return near_point(position).cell_size;
}
