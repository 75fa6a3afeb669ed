// Each thread finds one puff in the view, and each workgroup the tiles that its run may cover.

import package::gpu::workgroups::WORKGROUP;
import package::solids::shape::rotate;
import package::support::noise::{hash, unit_float};
import package::support::vector::normalize_or_zero;
import package::view::outline::{Outline, clip_at, outline_around};
import package::view::view::view;
import super::puff::{Puff, PuffRun, SeenPuff, TILE};

struct ProjectPuffParams {
    model_from_local: mat4x4f,
    puff_count: u32,
    // In model space.
    typical_radius: f32,
}

var<uniform> params: ProjectPuffParams;
var<storage, read> puffs: array<Puff>;
var<storage, read_write> seen_out: array<SeenPuff>;
var<storage, read_write> runs_out: array<PuffRun>;

// A puff fades to nothing at so many of its radii. Chosen by eye.
const PUFF_REACH: f32 = 1.5;
// Far away, puffs are grown until a typical one reaches this far, lest they fall between pixels.
// Then only enough are kept to cover the skin so many times as well as usual.
const MIN_REACH_PIXELS: f32 = 2.0;
const FAR_COVER: f32 = 1.6;

// The most of the first tiles' complements and of the tiles after the last, along x and y; and the
// bits of the largest unit.
var<workgroup> extremes: array<atomic<u32>, 5>;

// The first tile and the one after the last, around a quad.
fn tiles_around(outline: Outline) -> vec4u {
    var low = view.size;
    var high = vec2f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let clip = clip_at(outline, 2.0 * vec2f(vec2u(corner % 2u, corner / 2u)) - 1.0);
        let pixel = (0.5 + vec2f(0.5, -0.5) * clip.xy / max(clip.w, 1e-20)) * view.size;
        low = min(low, pixel);
        high = max(high, pixel);
    }
    let within = clamp(vec4f(low, high), vec4f(0.0), view.size.xyxy) / f32(TILE);
    return vec4u(vec4f(floor(within.xy), ceil(within.zw)));
}

fn rest_from_model(puff: Puff) -> mat3x3f {
    let along = rotate(puff.rest_turn, vec3f(1.0, 0.0, 0.0));
    let outward = rotate(puff.rest_turn, vec3f(0.0, 0.0, 1.0));
    let now = mat3x3f(puff.along, cross(puff.outward, puff.along), puff.outward);
    return mat3x3f(along, cross(outward, along), outward) * transpose(now);
}

fn project(index: u32) {
    let puff = puffs[index];
    let center = (view.local_from_model * vec4f(puff.center, 1.0)).xyz;
    let typical = params.typical_radius * view.model_scale;
    let pixel = typical / outline_around(center, typical).pixels;
    let growth = max(MIN_REACH_PIXELS * pixel / (PUFF_REACH * typical), 1.0);
    let kept = FAR_COVER / (growth * growth);
    let presence = saturate(3.0 * (1.0 - unit_float(hash(~index)) / kept));
    let radius = puff.radius * view.model_scale;
    let reach = PUFF_REACH * radius * growth;

    // Like a bubble, it is left out whole once its front is beyond the near or the far plane.
    let front = outline_around(center, radius).front;
    let is_seen = radius > 0.0 && presence > 0.0 && front.z >= 0.0 && front.z <= front.w;
    let tiles = tiles_around(outline_around(center, reach)) * u32(is_seen);
    if all(tiles.xy < tiles.zw) {
        atomicMax(&extremes[0], ~tiles.x);
        atomicMax(&extremes[1], ~tiles.y);
        atomicMax(&extremes[2], tiles.z);
        atomicMax(&extremes[3], tiles.w);
        atomicMax(&extremes[4], bitcast<u32>(typical * growth));
    }
    let unplacing = params.model_from_local;
    let model_from_local = mat3x3f(unplacing[0].xyz, unplacing[1].xyz, unplacing[2].xyz);
    let turn = rest_from_model(puff);
    seen_out[index] = SeenPuff(
        center,
        1.0 / max(reach, 1e-18),
        normalize_or_zero(puff.normal * model_from_local * view.model_scale),
        puff.height * view.model_scale,
        tiles.xy | (tiles.zw << vec2u(16u)),
        radius,
        presence,
        turn * model_from_local,
        puff.rest_position + turn * (puff.height * puff.normal),
        pixel,
    );
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane < 5u {
        atomicStore(&extremes[lane], 0u);
    }
    workgroupBarrier();
    if thread.x < params.puff_count {
        project(thread.x);
    }
    workgroupBarrier();
    if lane == 0u {
        let first = ~vec2u(atomicLoad(&extremes[0]), atomicLoad(&extremes[1])) & vec2u(0xffffu);
        let after = vec2u(atomicLoad(&extremes[2]), atomicLoad(&extremes[3]));
        let unit = bitcast<f32>(atomicLoad(&extremes[4]));
        runs_out[thread.x / WORKGROUP] = PuffRun(first | (after << vec2u(16u)), unit);
    }
}
