// Turns traced texels into the viewport's pixels. Each thread makes one pixel from 3x3 texels.
//
// Where a texel knows of a silhouette nearby, that line splits the neighbourhood into front and
// back, and gives the pixel's coverage exactly. So the same step smooths edges at full resolution,
// and keeps them sharp at a lower one.

import super::edge::NO_EDGE;
import super::tiles::{BLOCK_TEXELS, LIVE_TILE, REDRAWN_TILE, WIDE_TILE, tile_index, tile_states};

struct ResolveParams {
    size: vec2u,
    downscale: f32,
    antialiased: u32,
}

var<uniform> params: ResolveParams;
// Straight colour, with alpha 1 on the surface and all zero off it.
var colors: texture_2d<f32>;
// The outward direction, the texels from there to the silhouette, and alpha again.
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

// One of the 3x3 texels around `center`, numbered in row order and kept inside the texture.
fn neighbor(center: vec2i, tap: i32) -> vec2i {
    let texel = center + vec2i(tap % 3, tap / 3) - 1;
    return clamp(texel, vec2i(0), vec2i(textureDimensions(colors)) - 1);
}

fn mean_color(side: Side) -> vec4f {
    return side.color / max(side.weight, 1e-20);
}

// The mean of the silhouettes around a place that run about as the nearest does, whose `outward`
// direction this is. One alone would make the edge as ragged as its estimate is unsure.
fn mean_line(center: vec2i, place: vec2f, outward: vec2f) -> vec3f {
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let texel = neighbor(center, tap);
        let edge = textureLoad(edges, texel, 0);
        let offset = vec2f(texel) - place;
        let agreement = max(dot(edge.xy, outward) - AGREEING_COSINE, 0.0);
        let along = dot(offset, vec2f(-edge.y, edge.x));
        let weight = agreement * max(LINE_RADIUS - abs(along), STRAY_WEIGHT);
        let line = vec4f(edge.xy, edge.z + dot(edge.xy, offset), 1.0);
        sum += select(vec4f(0.0), weight * line, edge.z < MAX_EDGE_DISTANCE);
    }
    return sum.xyz / sum.w;
}

fn store_pixel(pixel: vec2u, color: vec4f, depth: f32) {
    textureStore(color_out, pixel, color);
    textureStore(depth_out, pixel, vec4f(depth));
    if color.a > 0.0 {
        textureStore(blocks_out, pixel / (BLOCK_TEXELS * u32(params.downscale)), vec4f(1.0));
    }
}

@compute @workgroup_size(WIDE_TILE, WIDE_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.size) {
        return;
    }
    // Texel centres are whole numbers here.
    let place = (vec2f(thread.xy) + 0.5) / params.downscale - 0.5;
    let center = vec2i(thread.xy / u32(params.downscale));
    let state = tile_states[tile_index(vec2u(center), textureDimensions(colors).x)];
    if (state & REDRAWN_TILE) == 0u {
        return;
    }

    // The nearest silhouette, as a line: dot(line.xy, point) < line.z is inside.
    var line = vec3f(0.0, 0.0, NO_EDGE);
    var line_distance = NO_EDGE * NO_EDGE;
    var line_texel = center;
    var hits = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let texel = neighbor(center, tap);
        let edge = textureLoad(edges, texel, 0);
        let offset = vec2f(texel) - place;
        hits += edge.w;
        if edge.z < MAX_EDGE_DISTANCE && dot(offset, offset) < line_distance {
            line = vec3f(edge.xy, edge.z + dot(edge.xy, offset));
            line_distance = dot(offset, offset);
            line_texel = texel;
        }
    }
    let own_depth = textureLoad(depths, center, 0).r;
    let is_plain = hits == 9.0 && line.z == NO_EDGE;
    // A tile that is being emptied takes nothing from its neighbours, since that would stay.
    let is_empty = hits == 0.0 || (state & LIVE_TILE) == 0u;
    if is_empty || (params.downscale == 1.0 && (is_plain || params.antialiased == 0u)) {
        store_pixel(thread.xy, textureLoad(colors, center, 0), own_depth);
        return;
    }

    if line.z != NO_EDGE {
        line = mean_line(center, place, line.xy);
    }
    let line_depth = textureLoad(depths, line_texel, 0).r;
    // The largest difference in depth from the line's texel, which is on the front surface.
    var jump = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        jump = max(jump, abs(textureLoad(depths, neighbor(center, tap), 0).r - line_depth));
    }

    // Sum the texels on each side of the line.
    var front = Side();
    var back = Side();
    var smoothed = vec2f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let texel = neighbor(center, tap);
        let offset = vec2f(texel) - place;
        let color = textureLoad(colors, texel, 0);
        let tent = max(1.0 - abs(offset), vec2f(0.0));
        let weight = tent.x * tent.y + STRAY_WEIGHT / (STRAY_SOFTENING + dot(offset, offset));
        let texel_depth = textureLoad(depths, texel, 0).r;
        let depth = weight * color.a * (texel_depth - own_depth);
        let beyond = dot(line.xy, offset) - line.z;
        let is_at_front_depth = abs(texel_depth - line_depth) <= 0.5 * jump;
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
    let inside_by = select(line.z, smoothed.x / smoothed.y - 0.5, line.z == NO_EDGE);
    var coverage = saturate(0.5 + params.downscale * inside_by);
    coverage = select(step(0.5, coverage), coverage, params.antialiased != 0u);
    coverage = select(select(coverage, 1.0, back.weight == 0.0), 0.0, front.weight == 0.0);
    let color = mix(mean_color(back), mean_color(front), coverage);

    // Depths cannot be mixed, so the pixel takes that of one side.
    var shown = front;
    if (coverage < 0.5 && mean_color(back).a > 0.5) || coverage == 0.0 {
        shown = back;
    }
    let is_own = params.downscale == 1.0 && textureLoad(colors, center, 0).a > 0.0;
    let straight = color.rgb / max(color.a, 1e-20);
    let alpha = color.a * step(MIN_COVERAGE, color.a);
    let depth_change = select(shown.depth / max(shown.color.a, 1e-20), 0.0, is_own);
    store_pixel(thread.xy, vec4f(straight, alpha), own_depth + depth_change);
}
