// A workgroup decides whether anything may be seen in one block, and gives its tiles their work.

import package::effects::metaballs::surface::{ENDLESS, surface};
import package::gpu::workgroups::{PIXEL_TILE, WORKGROUP};
import package::layout::ball::MIN_BALL_REACH;
import package::support::finite::{F32_MAGNITUDE_MASK, finite_or_zero};
import package::view::composite::blocks::{
    BLOCK_TEXELS, EMPTY_BLOCK, LIVE_BLOCK, REDRAWN_BLOCK, blocks_across,
};
import super::work::{BLOCK_TILES, TileWork, tile_of, tile_work};
import super::zones::{params, unpack_span};

var<storage, read> zones: array<vec2u>;
@if(!multisampled) var scene: texture_2d<f32>;
@if(multisampled) var scene: texture_multisampled_2d<f32>;
var<storage, read_write> grid_demand: atomic<u32>;
var<storage, read_write> bake_demand: atomic<u32>;
var<storage, read_write> block_states_out: array<u32>;
var blocks_out: texture_storage_2d<r32float, write>;

// Shading and smoothing look this many texels around a visible one, so those must be traced too.
const HALO_TEXELS: u32 = 4u;
// Those texels may lie deeper too: by this many times the block's diagonal, on a steep slope.
const HALO_DEPTH: f32 = 1.0;
// The host's surface is taken as this much deeper, and then this many times as far, which covers
// the rounding of depths.
const DEPTH_MARGIN: f32 = 1e-6;
const RANGE_MARGIN: f32 = 1.01;
// Beyond any ball, and small enough to be squared.
const FARTHEST_RANGE: f32 = 1e18;

// The bits of the farthest depth, inverted where depth is reversed, so that they grow with range.
var<workgroup> farthest: atomic<u32>;

fn ordered(bits: u32) -> u32 {
    return select(bits, ~bits, surface.lens.near_depth > 0.5);
}

// The farthest of the host's depths in a lane's share of the pixels from `low` up to `high`.
fn farthest_depth(low: vec2u, high: vec2u, lane: u32) -> u32 {
    var most = 0u;
    let size = high - low;
    for (var index = lane; index < size.x * size.y; index += WORKGROUP) {
        let pixel = params.corner + low + vec2u(index % size.x, index / size.x);
        for (var sample = 0; sample < params.samples; sample++) {
            let depth = saturate(finite_or_zero(textureLoad(scene, pixel, sample)).r);
            most = max(most, ordered(bitcast<u32>(depth) & F32_MAGNITUDE_MASK));
        }
    }
    return most;
}

// The range at which rays may stop, if the host's surface has at most this depth in the pixels from
// `low` to `high`; and how much further a ray must go whose neighbour is visible.
fn ranges_of_depth(depth: f32, low: vec2u, high: vec2u) -> vec2f {
    let is_reversed = surface.lens.near_depth > 0.5;
    let deeper = select(depth + DEPTH_MARGIN, depth - DEPTH_MARGIN * depth, is_reversed);
    // A cut by the near plane may always show.
    var ranges = vec2f(MIN_BALL_REACH, 0.0);
    var first = vec3f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let pixel = select(low, high, vec2(corner % 2u == 1u, corner >= 2u));
        let ndc = (2.0 * vec2f(pixel) / vec2f(params.pixel_size) - 1.0) * vec2f(1.0, -1.0);
        let point = surface.lens.local_from_clip * vec4f(ndc, deeper, 1.0);
        // At an infinite far plane, w comes to zero.
        if point.w * FARTHEST_RANGE <= length(point.xyz) {
            return vec2f(ENDLESS);
        }
        let position = point.xyz / point.w;
        first = select(first, position, corner == 0u);
        let range = RANGE_MARGIN * dot(surface.near_plane, vec4f(position, 1.0));
        ranges = max(ranges, vec2f(range, HALO_DEPTH * distance(position, first)));
    }
    return ranges;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let zone = group.xy / params.zone_blocks;
    var span = unpack_span(zones[zone.x + zone.y * params.zone_counts.x]);
    let corner = group.xy * BLOCK_TEXELS;
    let low = (max(corner, vec2u(HALO_TEXELS)) - HALO_TEXELS) * params.downscale;
    let high = min((corner + BLOCK_TEXELS + HALO_TEXELS) * params.downscale, params.pixel_size);
    var depth = 1.0 - surface.lens.near_depth;
    if span.x < span.y && params.samples > 0 {
        if lane == 0u {
            atomicStore(&farthest, 0u);
        }
        workgroupBarrier();
        atomicMax(&farthest, farthest_depth(low, high, lane));
        workgroupBarrier();
        depth = bitcast<f32>(ordered(atomicLoad(&farthest)));
    }
    let block = group.x + group.y * blocks_across(surface.size.x);
    let former_state = block_states_out[block];
    // All lanes have read the state before one replaces it.
    storageBarrier();
    if lane >= BLOCK_TILES * BLOCK_TILES {
        return;
    }
    let ranges = ranges_of_depth(depth, low, high);
    let is_live = span.x < min(span.y, ranges.x);
    span.y = min(span.y, ranges.x + ranges.y);

    let tile = tile_of(corner + PIXEL_TILE * vec2u(lane % BLOCK_TILES, lane / BLOCK_TILES));
    let empty = EMPTY_BLOCK << u32(surface.lens.near_depth);
    let is_redrawn = is_live || (former_state & empty) == 0u;
    let stages = select(vec2u(0u), params.first_stages, is_redrawn);
    tile_work[tile] = TileWork(select(vec2f(0.0), span, is_live), stages.x, stages.y);
    if lane == 0u {
        let redrawn = select(0u, REDRAWN_BLOCK, is_redrawn);
        block_states_out[block] = select(empty, LIVE_BLOCK, is_live) | redrawn;
        textureStore(blocks_out, group.xy, vec4f(f32(is_live && params.draws_live_blocks != 0u)));
        if is_live {
            atomicMax(&grid_demand, params.tickets.x);
            atomicMax(&bake_demand, params.tickets.y);
        }
    }
}
