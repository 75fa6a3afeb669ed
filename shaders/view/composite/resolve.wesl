// Turns traced texels into the viewport's pixels. Each thread makes one pixel from 3x3 texels.
//
// Where a texel knows of a silhouette nearby, that line splits the neighbourhood into front and
// back, and gives the pixel's coverage exactly. So the same step smooths edges at full resolution,
// and keeps them sharp at a lower one.

import super::blocks::{BLOCK_TEXELS, LIVE_BLOCK, REDRAWN_BLOCK, WIDE_TILE, block_state};
import super::edge::NO_EDGE;

struct ResolveParams {
    size: vec2u,
    downscale: f32,
    antialiased: u32,
}

var<uniform> params: ResolveParams;
// Straight colour, with alpha 1 on the surface and all zero off it.
var colors: texture_2d<f32>;
// The outward direction, and the texels from there to the silhouette.
var edges: texture_2d<f32>;
var depths: texture_2d<f32>;
var color_out: texture_storage_2d<rgba16float, write>;
var depth_out: texture_storage_2d<r32float, write>;
// A texel for each block: 1 if it has anything to draw.
var blocks_out: texture_storage_2d<r32float, write>;

// These are in texels, and tuned. A texel's estimate of a silhouette is trusted up to this far.
const MAX_EDGE_DISTANCE: f32 = 1.5;
// The line is only an estimate, so this close to it a texel's depth decides which side it is on.
const EDGE_UNCERTAINTY: f32 = 0.3;
// Silhouettes are averaged over this far along themselves.
const LINE_RADIUS: f32 = 1.6;
// The half width of the tent filter that smooths coverage where there is no line.
const SMOOTHING_RADIUS: f32 = 1.35;
// At a lower resolution, an outline stays this near to where that filter puts it.
const MAX_OUTLINE_STRAY: f32 = 0.3;

// Every texel weighs STRAY_WEIGHT / (STRAY_SOFTENING + distance^2) on top of its bilinear weight,
// in case a side has no nearer one. Tuned.
const STRAY_WEIGHT: f32 = 1e-4;
const STRAY_SOFTENING: f32 = 0.1;
// Silhouettes whose directions have less than this cosine between them are not averaged. Tuned.
const AGREEING_COSINE: f32 = 0.5;
// A pixel that is covered less than this is left empty. Tuned.
const MIN_COVERAGE: f32 = 1.0 / 64.0;

// A weighted sum of texels.
struct Side {
    color: vec4f,
    // Measured from the centre texel's depth, which keeps equal depths exact.
    depth: f32,
    weight: f32,
}

// The workgroup's texels, with one more all round. There are fewer at a lower resolution.
const HELD_SIDE: u32 = WIDE_TILE + 2u;

struct Texel {
    color: vec4f,
    edge: vec3f,
    depth: f32,
}

var<workgroup> held: array<Texel, HELD_SIDE * HELD_SIDE>;
// For each of them, one of these bits. Most pixels need to look at nothing else around them.
var<workgroup> kinds: array<u32, HELD_SIDE * HELD_SIDE>;

// The lanes whose pixels are near a silhouette. Those take far longer than the rest, so they are
// listed, and done side by side.
var<workgroup> split_lanes: array<u32, WIDE_TILE * WIDE_TILE>;
var<workgroup> split_count: atomic<u32>;

const MISSED: u32 = 1u;
const HIT: u32 = 2u;
const AT_SILHOUETTE: u32 = 4u;

// Loads a lane's share of the texels from `first` to `last`. Beyond the picture, its rim repeats.
fn hold_texels(first: vec2i, last: vec2i, lane: u32) {
    let size = vec2u(last - first) + 1u;
    // With no branch, so that both rounds' loads wait together. Spare lanes repeat the last texel.
    @unroll for (var round = 0u; round < 2u; round++) {
        let place = min(lane + round * WIDE_TILE * WIDE_TILE, HELD_SIDE * size.y - 1u);
        let within = min(vec2u(place % HELD_SIDE, place / HELD_SIDE), size - 1u);
        let texel = clamp(first + vec2i(within), vec2i(0), vec2i(textureDimensions(colors)) - 1);
        let color = textureLoad(colors, texel, 0);
        let edge = textureLoad(edges, texel, 0).xyz;
        held[place] = Texel(color, edge, textureLoad(depths, texel, 0).r);
        let kind = select(MISSED, HIT, color.a > 0.0);
        kinds[place] = select(kind, AT_SILHOUETTE, edge.z < MAX_EDGE_DISTANCE);
    }
}

// The offset of one of the 3x3 texels around a centre, which are numbered in row order.
fn tap_offset(tap: i32) -> vec2i {
    return vec2i(tap % 3, tap / 3) - 1;
}

// `center` is measured from the first texel that is held.
fn neighbor(center: vec2i, offset: vec2i) -> Texel {
    return held[center.x + offset.x + i32(HELD_SIDE) * (center.y + offset.y)];
}

fn mean_color(side: Side) -> vec4f {
    return side.color / max(side.weight, 1e-20);
}

// The mean of the silhouettes around a pixel that run about as the nearest does, whose `outward`
// direction this is. One alone would make the edge as ragged as its estimate is unsure.
fn mean_line(center: vec2i, shift: vec2f, outward: vec2f) -> vec3f {
    var sum = vec4f(0.0);
    @unroll for (var tap = 0; tap < 9; tap++) {
        let edge = neighbor(center, tap_offset(tap)).edge;
        let offset = vec2f(tap_offset(tap)) - shift;
        let agreement = max(dot(edge.xy, outward) - AGREEING_COSINE, 0.0);
        let along = dot(offset, vec2f(-edge.y, edge.x));
        let weight = agreement * max(LINE_RADIUS - abs(along), STRAY_WEIGHT);
        let line = vec4f(edge.xy, edge.z + dot(edge.xy, offset), 1.0);
        sum += select(vec4f(0.0), weight * line, edge.z < MAX_EDGE_DISTANCE);
    }
    return sum.xyz / sum.w;
}

struct Pixel {
    color: vec4f,
    depth: f32,
}

// A pixel with no silhouette near it, which lies `shift` texels from its centre texel.
fn plain_pixel(center: vec2i, shift: vec2f) -> Pixel {
    let toward = vec2i(sign(shift));
    let own = neighbor(center, vec2i(0));
    let across = neighbor(center, vec2i(toward.x, 0));
    let below = neighbor(center, vec2i(0, toward.y));
    let opposite = neighbor(center, toward);
    let share = abs(shift);
    let weights = vec3f(share * (1.0 - share.yx), share.x * share.y);
    let others = mat3x4f(across.color, below.color, opposite.color) * weights;
    let color = own.color * (1.0 - share.x) * (1.0 - share.y) + others;
    let rises = vec3f(across.depth, below.depth, opposite.depth) - own.depth;
    return Pixel(vec4f(color.rgb, own.color.a), own.depth + dot(rises, weights));
}

// Where silhouettes crowd or turn sharply, as among spikes, a line may be far off, and enlarged it
// would stick out. `inside_by` is how far inside the outline the texels' hits put the pixel.
fn without_spurs(alpha: f32, inside_by: f32) -> f32 {
    let strays = vec2f(-MAX_OUTLINE_STRAY, MAX_OUTLINE_STRAY);
    let bounds = saturate(0.5 + params.downscale * (inside_by + strays));
    let allowed = select(step(vec2f(0.5), bounds), bounds, params.antialiased != 0u);
    // An empty pixel has no colour to show.
    return select(alpha, clamp(alpha, allowed.x, allowed.y), params.downscale > 1.0 && alpha > 0.0);
}

// A pixel near a silhouette, which is a line: dot(line.xy, offset) < line.z is inside. The texel
// that told of it is on the front surface, at `line_depth`.
fn split_pixel(center: vec2i, shift: vec2f, line: vec3f, line_depth: f32) -> Pixel {
    let own = neighbor(center, vec2i(0));
    var jump = 0.0;
    @unroll for (var tap = 0; tap < 9; tap++) {
        jump = max(jump, abs(neighbor(center, tap_offset(tap)).depth - line_depth));
    }

    // Sum the texels on each side of the line.
    var front = Side();
    var back = Side();
    var smoothed = vec2f(0.0);
    @unroll for (var tap = 0; tap < 9; tap++) {
        let texel = neighbor(center, tap_offset(tap));
        let offset = vec2f(tap_offset(tap)) - shift;
        let color = texel.color;
        let tent = max(1.0 - abs(offset), vec2f(0.0));
        let weight = tent.x * tent.y + STRAY_WEIGHT / (STRAY_SOFTENING + dot(offset, offset));
        let depth = weight * color.a * (texel.depth - own.depth);
        let beyond = dot(line.xy, offset) - line.z;
        let is_at_front_depth = abs(texel.depth - line_depth) <= 0.5 * jump;
        let is_in_front = select(beyond < 0.0, is_at_front_depth, abs(beyond) < EDGE_UNCERTAINTY);
        if color.a > 0.0 && is_in_front {
            front = Side(front.color + weight * color, front.depth + depth, front.weight + weight);
        } else {
            back = Side(back.color + weight * color, back.depth + depth, back.weight + weight);
        }
        let wide = max(SMOOTHING_RADIUS - abs(offset), vec2f(0.0));
        smoothed += wide.x * wide.y * vec2f(color.a, 1.0);
    }

    // Corners, and shapes of a few texels, give no line: their coverage is merely smoothed.
    let smoothly_inside = smoothed.x / smoothed.y - 0.5;
    let inside_by = select(line.z, smoothly_inside, line.z == NO_EDGE);
    var coverage = saturate(0.5 + params.downscale * inside_by);
    coverage = select(step(0.5, coverage), coverage, params.antialiased != 0u);
    coverage = select(select(coverage, 1.0, back.weight == 0.0), 0.0, front.weight == 0.0);
    let color = mix(mean_color(back), mean_color(front), coverage);

    // Depths cannot be mixed, so the pixel takes that of one side.
    var shown = front;
    if (coverage < 0.5 && mean_color(back).a > 0.5) || coverage == 0.0 {
        shown = back;
    }
    let is_own = params.downscale == 1.0 && own.color.a > 0.0;
    let straight = color.rgb / max(color.a, 1e-20);
    let depth_change = select(shown.depth / max(shown.color.a, 1e-20), 0.0, is_own);
    let alpha = without_spurs(color.a, SMOOTHING_RADIUS * smoothly_inside);
    return Pixel(vec4f(straight, alpha * step(MIN_COVERAGE, alpha)), own.depth + depth_change);
}

// The kinds of a held texel and of those to its left and right.
fn kinds_in_row(place: u32) -> u32 {
    return kinds[place - 1u] | kinds[place] | kinds[place + 1u];
}

fn is_plain(center: vec2i) -> bool {
    let place = u32(center.x) + HELD_SIDE * u32(center.y);
    let in_other_rows = kinds_in_row(place - HELD_SIDE) | kinds_in_row(place + HELD_SIDE);
    let all_kinds = kinds_in_row(place) | in_other_rows;
    return all_kinds == MISSED || all_kinds == HIT;
}

fn pixel_at_silhouette(center: vec2i, shift: vec2f) -> Pixel {
    // The nearest texel that knows of a silhouette.
    var nearest = vec2i(0);
    var nearest_distance = NO_EDGE;
    @unroll for (var tap = 0; tap < 9; tap++) {
        let texel = neighbor(center, tap_offset(tap));
        let offset = vec2f(tap_offset(tap)) - shift;
        if texel.edge.z < MAX_EDGE_DISTANCE && dot(offset, offset) < nearest_distance {
            nearest = tap_offset(tap);
            nearest_distance = dot(offset, offset);
        }
    }
    var line = vec3f(0.0, 0.0, NO_EDGE);
    if nearest_distance < NO_EDGE {
        line = mean_line(center, shift, neighbor(center, nearest).edge.xy);
    }
    return split_pixel(center, shift, line, neighbor(center, nearest).depth);
}

fn texel_under(pixel: vec2u) -> vec2u {
    return vec2u((vec2f(pixel) + 0.5) / params.downscale);
}

// Where a pixel lies among the texels that are held.
struct PixelPlace {
    pixel: vec2u,
    center: vec2i,
    shift: vec2f,
}

fn place_of(corner: vec2u, lane: u32) -> PixelPlace {
    let pixel = corner + vec2u(lane % WIDE_TILE, lane / WIDE_TILE);
    let texel = texel_under(pixel);
    let shift = (vec2f(pixel) - params.downscale * vec2f(texel) + 0.5) / params.downscale - 0.5;
    return PixelPlace(pixel, vec2i(texel - texel_under(corner)) + 1, shift);
}

fn store(place: PixelPlace, pixel: Pixel, block: vec2u) {
    textureStore(color_out, place.pixel, pixel.color);
    textureStore(depth_out, place.pixel, vec4f(pixel.depth));
    if pixel.color.a > 0.0 {
        textureStore(blocks_out, block, vec4f(1.0));
    }
}

@compute @workgroup_size(WIDE_TILE, WIDE_TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let corner = group.xy * WIDE_TILE;
    let first = texel_under(corner);
    let block = first / BLOCK_TEXELS;
    let state = block_state(first, textureDimensions(colors).x);
    if (state & REDRAWN_BLOCK) == 0u {
        return;
    }
    hold_texels(vec2i(first) - 1, vec2i(texel_under(corner + WIDE_TILE - 1u)) + 1, lane);
    if lane == 0u {
        atomicStore(&split_count, 0u);
    }
    workgroupBarrier();
    let own = place_of(corner, lane);
    if all(own.pixel < params.size) {
        // A block that is being emptied takes nothing from its neighbours, since that would stay.
        let is_emptied = (state & LIVE_BLOCK) == 0u;
        if !is_emptied && !is_plain(own.center) {
            split_lanes[atomicAdd(&split_count, 1u)] = lane;
        } else if is_emptied || params.downscale == 1.0 {
            let texel = neighbor(own.center, vec2i(0));
            store(own, Pixel(texel.color, texel.depth), block);
        } else {
            store(own, plain_pixel(own.center, own.shift), block);
        }
    }
    workgroupBarrier();
    if lane < atomicLoad(&split_count) {
        let taken = place_of(corner, split_lanes[lane]);
        store(taken, pixel_at_silhouette(taken.center, taken.shift), block);
    }
}
