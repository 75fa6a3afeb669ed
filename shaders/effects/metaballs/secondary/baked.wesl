// Each thread casts one texel's secondary rays through the baked field.

import package::effects::metaballs::baked::bricks::{BRICK_VOXELS, UNBAKED_CELL};
import package::effects::metaballs::baked::sums::{gradient_and_level, gradient_terms, rounded};
import package::effects::metaballs::baked::walk::{
    bake, baked_field, cell_at, content_of, first_crossing, is_beyond_bake, place_of,
};
import package::effects::metaballs::field::near_ball;
import package::effects::metaballs::locate::{Neighborhood, grid, list_length, locate};
import package::effects::metaballs::screen::work::{BAKED_STAGE, RAY_STAGE, tile_of, tile_work};
import package::effects::metaballs::surface::{ENDLESS, Ray, point_on, surface};
import package::gpu::workgroups::PIXEL_TILE;
import super::cast::{WayOut, cast_rays};

// In cells: more than the baked surface lies outside the exact one. Tuned.
const BAKED_LIFT: f32 = 0.02;
// A ray that has just gone in is taken to be inside for this many cells. Tuned.
const SURE_DEPTH: f32 = 0.1;
// The most that the exact sum may move a way out, in cells. More means that the ray only grazes.
const MAX_CORRECTION: f32 = 0.1;

// The gradient of the level for each voxel, and the level, at a neighbourhood's anchor.
fn exact_field(near: Neighborhood) -> vec4f {
    let voxel = near.cell_size / f32(BRICK_VOXELS);
    let count = list_length(near);
    var sums = vec4i(0);
    // Two at a time, so that their loads wait together. They must round alike, or the sum would
    // depend on the list's order.
    for (var number = 0u; number < count; number += 2u) {
        let first = near_ball(near, number);
        let second = near_ball(near, min(number + 1u, count - 1u));
        let per_voxel = vec4f(vec3f(voxel), 1.0);
        sums += rounded(per_voxel * gradient_terms(first, vec3f(0.0)));
        sums += i32(number + 1u < count) * rounded(per_voxel * gradient_terms(second, vec3f(0.0)));
    }
    return gradient_and_level(sums);
}

// The way out by one of Newton's steps on the exact sum, from where the baked field has it.
fn corrected(inward: Ray, baked: WayOut, size: f32) -> WayOut {
    let near = locate(point_on(inward, baked.thickness), inward.direction);
    let field = exact_field(near);
    let slope = dot(field.xyz, inward.direction) * f32(BRICK_VOXELS) / size;
    if slope >= 0.0 {
        return baked;
    }
    let step = clamp((1.0 - field.w) / slope, -MAX_CORRECTION * size, MAX_CORRECTION * size);
    return WayOut(max(baked.thickness + step, 0.0), normalize(-field.xyz));
}

fn way_out(inward: Ray, size: f32, jitter: f32) -> WayOut {
    let crossing = first_crossing(inward, ENDLESS, 1.0, SURE_DEPTH);
    let has_normal = dot(crossing.outward, crossing.outward) > 1e-12;
    let normal = normalize(select(inward.direction, crossing.outward, has_normal));
    if surface.is_baked != 0u || is_beyond_bake {
        return WayOut(crossing.along, normal);
    }
    return corrected(inward, WayOut(crossing.along, normal), size);
}

@if(!splashing)
fn further_ways(ray: Ray) -> vec2f {
    return vec2f(0.0);
}

@if(splashing)
fn further_ways(ray: Ray) -> vec2f {
    // Drops may lie between. After so many, the rest is left out.
    const MAX_CROSSINGS = 6u;
    let was_beyond_bake = is_beyond_bake;
    var ways = vec2f(0.0);
    var along = 0.0;
    for (var count = 0u; count < MAX_CROSSINGS; count++) {
        let is_in = count % 2u == 1u;
        let onward = Ray(point_on(ray, along), ray.direction);
        let crossing = first_crossing(onward, ENDLESS, select(-1.0, 1.0, is_in), SURE_DEPTH);
        if !crossing.found {
            break;
        }
        along += crossing.along;
        // The gaps count as one, before the liquid.
        ways = select(ways, vec2f(along - ways.y - crossing.along, ways.y + crossing.along), is_in);
    }
    // A tint is not worth tracing the tile again.
    is_beyond_bake = was_beyond_bake;
    return ways;
}

fn is_blocked(ray: Ray) -> bool {
    return first_crossing(ray, ENDLESS, -1.0, 0.0).found;
}

fn is_inside(position: vec3f) -> bool {
    let place = place_of(position);
    let content = content_of(cell_at(place));
    is_beyond_bake |= content == UNBAKED_CELL;
    return baked_field(content, place).w >= 0.0;
}

fn size_near(position: vec3f) -> f32 {
    return grid.levels[0].cell_size;
}

fn lift() -> f32 {
    return BAKED_LIFT;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let tile = tile_of(thread.xy);
    if tile_work[tile].secondary_stage < BAKED_STAGE || any(thread.xy >= surface.size) {
        return;
    }
    is_beyond_bake = bake.has_failed != 0u;
    if !is_beyond_bake {
        cast_rays(thread.xy);
    }
    if is_beyond_bake {
        tile_work[tile].secondary_stage = RAY_STAGE;
    }
}
