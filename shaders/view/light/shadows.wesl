// Looking a point up in the host's shadow maps.
//
// Cascades, the faces of a cube and the tiles of an atlas are all views: a matrix, a layer and a
// rectangle. So no convention of the host's matters, such as the order of a cube's faces.

import super::maps::compared;

const MAX_SHADOW_VIEWS: u32 = 96u;
const MAX_FILTER_RADIUS: u32 = 7u;

struct PackedShadowView {
    clip_from_local: mat4x4f,
    // Gives 1 or -1 at the depth where a cascade ends. It is zero if the host named none.
    split_plane: vec4f,
    // Its viewport, in texels.
    corner: vec2f,
    size: vec2f,
    per_texture_size: vec2f,
    slot: u32,
    layer: u32,
    depth_bias: f32,
    // In world units, where clip space has a w of 1.
    normal_bias: f32,
    filter_radius: u32,
    // The share of its split or half width over which a cascade gives way to the next; otherwise 0.
    fade: f32,
    near_depth: f32,
}

struct ShadowViews {
    views: array<PackedShadowView, MAX_SHADOW_VIEWS>,
}

var<uniform> shadow_table: ShadowViews;

// A view also takes points this far beyond its sides, so that none falls between a cube's faces.
const SIDE_TOLERANCE: f32 = 1e-3;
// A surface's plane is taken to face the light by at least about this cosine. Tuned.
const MIN_PLANE_FACING: f32 = 0.15;
// With reverse Z, a point beyond the far plane is compared at this depth, which even 16 bits tell
// from that of an empty texel.
const FARTHEST_REVERSED: f32 = 2e-5;

// A point of clip space as texels from the viewport's corner, and depth.
fn in_map(map: PackedShadowView, clip: vec4f) -> vec3f {
    let ndc = clip.xyz / max(clip.w, 1e-20);
    return vec3f((0.5 + vec2f(0.5, -0.5) * ndc.xy) * map.size, ndc.z);
}

// How the depth of the plane through a point of clip space changes from texel to texel.
fn depth_slope(map: PackedShadowView, clip: vec4f, normal: vec3f) -> vec2f {
    let other = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(normal.x) > 0.7);
    let across = cross(normal, other);
    let ways = map.clip_from_local * mat2x4f(vec4f(across, 0.0), vec4f(cross(normal, across), 0.0));
    let ndc = clip.xyz / max(clip.w, 1e-20);
    let plane = cross(ways[0].xyz - ndc * ways[0].w, ways[1].xyz - ndc * ways[1].w);
    return select(vec2f(-2.0, 2.0) * plane.xy / (plane.z * map.size), vec2f(0.0), plane.z == 0.0);
}

// The lit share of the four texels around a place, for a point at this depth.
fn lit_at(map: PackedShadowView, place: vec2f, depth: f32) -> f32 {
    let is_reversed = map.near_depth > 0.5;
    let held = select(saturate(depth), FARTHEST_REVERSED, is_reversed && depth <= 0.0);
    let uv = (map.corner + place) * map.per_texture_size;
    let not_greater = compared(map.slot, map.layer, uv, held);
    return select(not_greater, 1.0 - not_greater, is_reversed);
}

// The lit share of a square of 2 r + 1 texels each way around a point. That square touches 2 r + 2,
// and the sampler weighs two of them at a time, so it takes r + 1 samples each way.
fn filtered(map: PackedShadowView, point: vec3f, slope: vec2f) -> f32 {
    let radius = map.filter_radius;
    let first = floor(point.xy - 0.5);
    let within = point.xy - 0.5 - first;
    var sum = 0.0;
    for (var tap = 0u; tap < (radius + 1u) * (radius + 1u); tap++) {
        let pair = vec2u(tap % (radius + 1u), tap / (radius + 1u));
        let before = select(vec2f(1.0), 1.0 - within, pair == vec2u(0u));
        let after = select(vec2f(1.0), within, pair == vec2u(radius));
        let weights = before + after;
        let unclamped = first + 2.0 * vec2f(pair) - f32(radius) + 0.5 + after / weights;
        let place = clamp(unclamped, vec2f(0.5), map.size - 0.5);
        // Where the surface rises toward the light, it must not shade itself.
        let rise = dot(slope, place - point.xy);
        let depth = point.z + select(min(rise, 0.0), max(rise, 0.0), map.near_depth > 0.5);
        sum += weights.x * weights.y * lit_at(map, place, depth);
    }
    return sum / f32((2u * radius + 1u) * (2u * radius + 1u));
}

// How much a view counts for a position, which is at `clip` in its clip space.
fn claim_on(map: PackedShadowView, position: vec3f, clip: vec4f) -> f32 {
    let ndc = clip.xyz / max(clip.w, 1e-20);
    let from_near = select(ndc.z, 1.0 - ndc.z, map.near_depth > 0.5);
    let from_side = 1.0 - max(abs(ndc.x), abs(ndc.y));
    let from_split = 1.0 - abs(dot(map.split_plane, vec4f(position, 1.0)));
    let has_next = map.fade > 0.0;
    // The last view also answers for what lies beyond its far plane.
    let is_in_depth = clip.w > 0.0 && from_near >= 0.0 && (from_near <= 1.0 || !has_next);
    let is_inside = is_in_depth && from_side > -SIDE_TOLERANCE && from_split > 0.0;
    let margin = select(from_side, from_split, any(map.split_plane != vec4f(0.0)));
    return f32(is_inside) * select(1.0, saturate(margin / max(map.fade, 1e-9)), has_next);
}

// The share of a light that reaches a point of a surface, by the views in a span. In a medium it is
// not filtered, since a ray's many samples do that.
fn lit_share(span: vec2u, position: vec3f, normal: vec3f, toward: vec3f, is_medium: bool) -> f32 {
    let plane = normal + max(MIN_PLANE_FACING - dot(normal, toward), 0.0) * toward;
    var lit = 0.0;
    var unclaimed = 1.0;
    for (var index = span.x; index < span.y && unclaimed > 0.0; index++) {
        let map = shadow_table.views[index];
        let own = map.clip_from_local * vec4f(position, 1.0);
        let share = unclaimed * claim_on(map, position, own);
        if share > 0.0 {
            let bias = map.depth_bias * toward + map.normal_bias * own.w * normal;
            let clip = own + map.clip_from_local * vec4f(bias, 0.0);
            let point = in_map(map, clip);
            if is_medium {
                lit += share * lit_at(map, clamp(point.xy, vec2f(0.5), map.size - 0.5), point.z);
            } else {
                lit += share * filtered(map, point, depth_slope(map, clip, plane));
            }
            unclaimed -= share;
        }
    }
    return lit + unclaimed;
}
