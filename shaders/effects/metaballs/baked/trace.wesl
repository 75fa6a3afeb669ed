// Each thread casts one texel's ray at the baked surface, and takes that as it is.

import package::effects::metaballs::bodies::{Paint, unpack_paint};
import package::effects::metaballs::field::mixture;
import package::effects::metaballs::locate::locate;
import package::effects::metaballs::screen::work::{BAKED_STAGE, span_along, tile_of, tile_work};
import package::effects::metaballs::spread::{around, half_spiral};
import package::effects::metaballs::store_hit::{store_hit, store_miss};
import package::effects::metaballs::surface::{Look, Ray, camera_ray, normal_of, point_on, surface};
import package::view::composite::blocks::WIDE_TILE;
import super::bricks::{BAKED_MARGIN, FIRST_BRICK};
import super::walk::{
    baked_field, baked_field_at, bilinear, cell_at, content_of, first_crossing, is_beyond_bake,
    spot_in,
};

var paint_atlas: texture_2d<f32>;

// The rest are chosen by eye. At full smoothing, normals are averaged over a disc of this radius,
// in cells, from this many pairs of opposite points.
const SMOOTHING_CELLS: f32 = 1.6;
const SMOOTHING_PAIRS: u32 = 12u;
// The disc's middle, of this many pairs, gives the plane in which the rest lie.
const MIDDLE_PAIRS: u32 = 4u;
// A point counts less as its normal turns away, down to this cosine. So ripples go, and ridges and
// spikes stay.
const SMOOTHING_COSINE: f32 = 0.75;
// Smoothing sets in between these mean weights of the points. With less, the surface is not flat.
const FLAT_SUPPORT: vec2f = vec2f(0.15, 0.5);

// The normal at a place, and how much it counts for a point that has the given `normal`.
fn nearby_normal(place: vec3f, normal: vec3f) -> vec4f {
    let field = baked_field_at(place);
    let per_slope = inverseSqrt(dot(field.xyz, field.xyz) + 1e-12);
    let theirs = -field.xyz * per_slope;
    // It has faded out where the bricks may end, so that no cell's wall shows.
    let nearness = 1.0 - smoothstep(0.5 * BAKED_MARGIN, BAKED_MARGIN, abs(field.w) * per_slope);
    return vec4f(theirs, nearness * smoothstep(SMOOTHING_COSINE, 1.0, dot(theirs, normal)));
}

// Opposite points count alike, so an evenly curved surface keeps its normal, even beside a crease.
fn smoothed(place: vec3f, own_normal: vec3f) -> vec3f {
    var sum = own_normal;
    var normal = own_normal;
    var support = 0.0;
    for (var pair = 0u; pair < SMOOTHING_PAIRS; pair++) {
        normal = select(normal, normalize(sum), pair == MIDDLE_PAIRS);
        let in_disc = SMOOTHING_CELLS * surface.smoothing * half_spiral(pair, SMOOTHING_PAIRS);
        let offset = around(normal, vec3f(in_disc, 0.0));
        let ahead = nearby_normal(place + offset, normal);
        let behind = nearby_normal(place - offset, normal);
        sum += min(ahead.w, behind.w) * (ahead.xyz + behind.xyz);
        support += min(ahead.w, behind.w) / f32(SMOOTHING_PAIRS);
    }
    return mix(own_normal, normalize(sum), smoothstep(FLAT_SUPPORT.x, FLAT_SUPPORT.y, support));
}

// The paint at a hit, which lies at a `place` in the cells and a `position` in model space.
fn paint_at(content: u32, place: vec3f, position: vec3f) -> Paint {
    let spot = spot_in(content, place);
    let per_size = 1.0 / vec2f(textureDimensions(paint_atlas));
    let uvs = mat2x2f(spot.texels[0] * per_size, spot.texels[1] * per_size);
    let lower = textureSampleLevel(paint_atlas, bilinear, uvs[0], 0.0);
    let upper = textureSampleLevel(paint_atlas, bilinear, uvs[1], 0.0);
    let lower_bodies = textureGather(3, paint_atlas, bilinear, uvs[0]);
    let upper_bodies = textureGather(3, paint_atlas, bilinear, uvs[1]);
    var paint = unpack_paint(vec4f(mix(lower.rgb, upper.rgb, spot.upper_share), lower_bodies.x));
    // Bodies' numbers cannot be mixed, and the nearest sample's would make their border a zigzag.
    if any(lower_bodies != lower_bodies.xxxx) || any(upper_bodies != lower_bodies.xxxx) {
        paint.body = mixture(locate(position, vec3f(1.0)), vec3f(0.0)).paint.body;
    }
    return paint;
}

@compute @workgroup_size(WIDE_TILE, WIDE_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let texel = thread.xy;
    let work = tile_work[tile_of(texel)];
    if work.primary_stage < BAKED_STAGE || any(texel >= surface.size) {
        return;
    }
    let ray = camera_ray(texel);
    let span = span_along(work.span, ray.direction);
    let hit = first_crossing(Ray(point_on(ray, span.x), ray.direction), span.y - span.x, -1.0, 0.0);
    let content = content_of(cell_at(hit.place));
    // Only bricks have paint. A hit elsewhere is a cut by the near plane, deep inside.
    if is_beyond_bake || (hit.found && content < FIRST_BRICK) {
        tile_work[tile_of(texel)].primary_stage = surface.exact_stage;
    } else if hit.found {
        let paint = paint_at(content, hit.place, point_on(ray, span.x + hit.along));
        var look = Look(-baked_field(content, hit.place).xyz, paint);
        if surface.smoothing > 0.0 {
            look.outward = smoothed(hit.place, normal_of(look, ray));
        }
        store_hit(texel, ray, span.x + hit.along, look);
    } else {
        store_miss(texel);
    }
}
