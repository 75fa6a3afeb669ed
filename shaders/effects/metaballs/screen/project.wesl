// Finds the zones of the screen that the balls reach, and how near and far they are in each. A
// workgroup maps its share of the balls by itself, so that few atomics go to the buffer.

import package::effects::metaballs::surface::{ENDLESS, from_pivot, pivot, surface};
import package::gpu::workgroups::WORKGROUP;
import package::layout::ball::{Ball, MIN_BALL_REACH, reach};
import package::view::composite::blocks::BLOCK_TEXELS;
import super::zones::{MAX_ZONES, pack_span, params};

var<storage, read> balls: array<Ball>;
var<storage, read_write> zones_out: array<atomic<u32>>;

// A silhouette is smoothed this many texels outward, at most.
const SPILL_TEXELS: f32 = 2.0;
// A sphere is taken this much larger, and by this share of its distance, which covers rounding.
const RADIUS_MARGIN: f32 = 1.02;
const DISTANCE_MARGIN: f32 = 4e-6;
// Well off the screen, however few texels that has.
const ENDLESS_NDC: f32 = 64.0;
// Beyond this many, each thread takes several balls.
const MAX_WORKGROUPS: u32 = 512u;

var<workgroup> own_zones: array<atomic<u32>, 2u * MAX_ZONES>;

// Where a sphere starts and ends along one axis of the screen, in normalised device coordinates.
// `row` and `w_row` give a position's clip coordinate and its w.
fn extent_on_screen(row: vec4f, w_row: vec4f, center: vec3f, radius: f32) -> vec2f {
    let w = dot(w_row, vec4f(center, 1.0));
    let w_reach = radius * length(w_row.xyz);
    if w <= RADIUS_MARGIN * w_reach {
        // It is beside the eye, where it has no outline. It may still lie beyond a side.
        let sides = mat2x4f(w_row + row, w_row - row);
        let reaches = radius * vec2f(length(sides[0].xyz), length(sides[1].xyz));
        let is_beyond = any(vec4f(center, 1.0) * sides < -reaches);
        return select(vec2f(-1.0, 1.0), vec2f(ENDLESS), is_beyond);
    }
    // The planes through the eye that touch the sphere are the roots of a quadratic. It is solved
    // for their offsets from the middle, which keeps small spheres precise.
    let middle = dot(row, vec4f(center, 1.0)) / w;
    let across = (row.xyz - middle * w_row.xyz) * (radius / w);
    let ahead = w_row.xyz * (radius / w);
    let square = 1.0 - dot(ahead, ahead);
    let linear = dot(across, ahead);
    let root = sqrt(linear * linear + square * dot(across, across));
    return middle + (vec2f(-root, root) - linear) / square;
}

fn map_sphere(in_model: vec3f, size: f32, member: u32) {
    let center = from_pivot(in_model);
    let radius = RADIUS_MARGIN * size + DISTANCE_MARGIN * length(center);
    let span = dot(surface.near_plane, vec4f(center, 1.0)) + vec2f(-radius, radius);
    let rows = transpose(surface.lens.clip_from_local);
    let x = extent_on_screen(rows[0], rows[3], center, radius);
    let y = extent_on_screen(-rows[1], rows[3], center, radius);
    let ndc = clamp(vec4f(x.x, y.x, x.y, y.y), vec4f(-ENDLESS_NDC), vec4f(ENDLESS_NDC));
    let low = (0.5 + 0.5 * ndc.xy) * surface.extent - SPILL_TEXELS;
    let high = (0.5 + 0.5 * ndc.zw) * surface.extent + SPILL_TEXELS;
    if span.y <= 0.0 || any(high < vec2f(0.0)) || any(low > vec2f(surface.size)) {
        return;
    }
    let side = params.zone_blocks * BLOCK_TEXELS;
    let first = min(vec2u(max(low, vec2f(0.0))) / side, params.zone_counts - 1u);
    let last = min(vec2u(high) / side, params.zone_counts - 1u);
    let words = pack_span(vec2f(select(0.0, span.x, span.x > 0.0), span.y));
    for (var row = first.y + member; row <= last.y; row += params.team) {
        for (var column = first.x; column <= last.x; column++) {
            let zone = column + row * params.zone_counts.x;
            atomicMax(&own_zones[2u * zone], words.x);
            atomicMax(&own_zones[2u * zone + 1u], words.y);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let words = 2u * params.zone_counts.x * params.zone_counts.y;
    for (var word = lane; word < words; word += WORKGROUP) {
        atomicStore(&own_zones[word], 0u);
    }
    workgroupBarrier();
    pivot = surface.lens.pivot;
    let stride = MAX_WORKGROUPS * WORKGROUP / params.team;
    let first = (group.x * WORKGROUP + lane) / params.team;
    for (var index = first; index < params.ball_count; index += stride) {
        let ball = balls[index];
        let sphere = select(vec4f(ball.center, reach(ball)), params.sphere, params.sphere.w > 0.0);
        if sphere.w >= MIN_BALL_REACH {
            map_sphere(sphere.xyz, sphere.w, lane % params.team);
        }
    }
    workgroupBarrier();
    for (var word = lane; word < words; word += WORKGROUP) {
        let own = atomicLoad(&own_zones[word]);
        if own > atomicLoad(&zones_out[word]) {
            atomicMax(&zones_out[word], own);
        }
    }
}
