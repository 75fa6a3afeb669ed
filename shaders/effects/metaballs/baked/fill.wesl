// A workgroup sums the field at one candidate cell's samples, a thread for each, and stores them as
// a brick if the surface crosses the cell. It then takes the next candidate.
//
// Lengths are in voxels, and positions are measured from the cell's centre.

import package::effects::metaballs::bodies::{MAX_BODIES, Paint, claim_of, pack_paint, paint_of};
import package::effects::metaballs::field::NearBall;
import package::effects::metaballs::locate::{balls, cells, entries, grid};
import package::layout::ball::{Ball, blend_width, reach};
import package::spatial::grid::levels::{cell_index, split};
import super::bricks::{
    BAKED_MARGIN, BRICK_SIDE, BRICK_VOXELS, FIRST_BRICK, INSIDE_CELL, OUTSIDE_CELL, UNBAKED_CELL,
    brick_corner,
};
import super::sums::{gradient_and_level, gradient_terms, rounded};
import super::tally::{bake, baked_cells, candidates, params};

var atlas_out: texture_storage_2d<rgba16float, write>;
@if(painted) var paint_atlas_out: texture_storage_2d<rgba8unorm, write>;

// A thread for each of a brick's samples, rounded up. So many balls are loaded at a time.
const FILL_LANES: u32 = 128u;
// Beyond this many, each takes several candidates.
const MAX_FILL_WORKGROUPS: u32 = 4096u;
// A ball whose field falls to nothing within less than this is too sharp for the voxels. Tuned.
const LEAST_BAKED_BLEND: f32 = 0.8;
// Every listed ball counts this much, so that a sample which none reaches has their mean colour.
const LEAST_PAINT_WEIGHT: f32 = 6e-5;

// The bits of `findings`.
const SAMPLE_OUTSIDE: u32 = 1u;
const SAMPLE_INSIDE: u32 = 2u;
const SHARP_BALL: u32 = 4u;

struct Job {
    cell: vec3i,
    exists: u32,
    list: vec2u,
}

var<workgroup> job: Job;
var<workgroup> findings: atomic<u32>;
var<workgroup> content: u32;
var<workgroup> loaded: array<NearBall, FILL_LANES>;
@if(painted) var<workgroup> loaded_paints: array<Paint, FILL_LANES>;

struct SampleSums {
    // A third of the gradient of S, and S.
    field: vec4i,
    // The weighted sum of the colours, and the sum of the weights.
    color: vec4i,
    claim: u32,
}

@if(painted) fn load_paint(lane: u32, ball: Ball) {
    loaded_paints[lane] = paint_of(ball);
}

@if(!painted) fn load_paint(lane: u32, ball: Ball) {}

@if(painted) fn add_paint(sums: ptr<function, SampleSums>, number: u32, weight: f32) {
    let paint = loaded_paints[number];
    let least = select(0.0, LEAST_PAINT_WEIGHT, loaded[number].reach > 0.0);
    (*sums).color += rounded(max(weight, least) * vec4f(paint.color, 1.0));
    (*sums).claim = max((*sums).claim, claim_of(weight, paint.body));
}

@if(!painted) fn add_paint(sums: ptr<function, SampleSums>, number: u32, weight: f32) {}

@if(painted) fn store_paint(texel: vec2u, sums: SampleSums) {
    let color = vec3f(sums.color.rgb) / f32(sums.color.a);
    textureStore(paint_atlas_out, texel, pack_paint(Paint(color, sums.claim % MAX_BODIES)));
}

@if(!painted) fn store_paint(texel: vec2u, sums: SampleSums) {}

// Loads one ball of a job's list, or one of no size.
fn load_ball(own: Job, entry: u32, lane: u32) {
    loaded[lane] = NearBall();
    load_paint(lane, Ball());
    if entry < own.list.y {
        let level = grid.levels[0];
        let ball = balls[entries[entry]];
        let home = split(level, ball.center);
        let center = vec3f(home.cell - own.cell) - 0.5 + home.rest * level.per_cell;
        let per_voxel = f32(BRICK_VOXELS) * level.per_cell;
        let blend = blend_width(ball) * per_voxel;
        loaded[lane] = NearBall(center * f32(BRICK_VOXELS), reach(ball) * per_voxel, 1.0 / blend);
        load_paint(lane, ball);
        if blend < LEAST_BAKED_BLEND {
            atomicOr(&findings, SHARP_BALL);
        }
    }
}

fn add_ball(sums: ptr<function, SampleSums>, number: u32, position: vec3f) {
    let terms = gradient_terms(loaded[number], position);
    (*sums).field += rounded(terms);
    add_paint(sums, number, terms.w);
}

// What a cell holds, by all that its samples found. It takes a brick if it needs one.
fn content_for(found: u32) -> u32 {
    if found >= SHARP_BALL {
        return UNBAKED_CELL;
    }
    if found != (SAMPLE_OUTSIDE | SAMPLE_INSIDE) {
        return select(OUTSIDE_CELL, INSIDE_CELL, found == SAMPLE_INSIDE);
    }
    let brick = atomicAdd(&bake.bricks, 1u);
    if brick >= params.brick_capacity {
        bake.has_failed = 1u;
        return UNBAKED_CELL;
    }
    return FIRST_BRICK + brick;
}

fn job_for(candidate: u32) -> Job {
    if bake.is_baking == 0u || bake.has_failed != 0u || candidate >= atomicLoad(&bake.candidates) {
        return Job();
    }
    let cell = candidates[candidate].xyz;
    return Job(cell, 1u, cells[cell_index(grid.levels[0], cell)]);
}

@compute @workgroup_size(FILL_LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    // The spare lanes repeat the first samples.
    let sample = vec3u(lane) / vec3u(1u, BRICK_SIDE, BRICK_SIDE * BRICK_SIDE) % BRICK_SIDE;
    let position = vec3f(sample) - 0.5 * f32(BRICK_VOXELS);
    for (var candidate = group.x; ; candidate += MAX_FILL_WORKGROUPS) {
        if lane == 0u {
            job = job_for(candidate);
            atomicStore(&findings, 0u);
        }
        let own = workgroupUniformLoad(&job);
        if own.exists == 0u {
            break;
        }
        var sums = SampleSums();
        for (var first = own.list.x; first < own.list.y; first += FILL_LANES) {
            load_ball(own, first + lane, lane);
            workgroupBarrier();
            for (var number = 0u; number < min(own.list.y - first, FILL_LANES); number += 4u) {
                add_ball(&sums, number, position);
                add_ball(&sums, number + 1u, position);
                add_ball(&sums, number + 2u, position);
                add_ball(&sums, number + 3u, position);
            }
            workgroupBarrier();
        }
        let field = gradient_and_level(sums.field);
        let gradient = field.xyz;
        let level = field.w;
        let doubt = BAKED_MARGIN * length(gradient);
        let may_be_outside = select(0u, SAMPLE_OUTSIDE, level - doubt < 1.0);
        atomicOr(&findings, may_be_outside | select(0u, SAMPLE_INSIDE, level + doubt >= 1.0));
        workgroupBarrier();
        if lane == 0u {
            content = content_for(atomicLoad(&findings));
            baked_cells[cell_index(grid.levels[0], own.cell)].content = content;
        }
        let held = workgroupUniformLoad(&content);
        if held >= FIRST_BRICK {
            let layer_corner = brick_corner(held - FIRST_BRICK) + vec2u(BRICK_SIDE * sample.z, 0u);
            let texel = layer_corner + sample.xy;
            let at_center = level - 1.0 - 0.5 * dot(gradient, position);
            textureStore(atlas_out, texel, vec4f(gradient, at_center));
            store_paint(texel, sums);
        }
    }
}
