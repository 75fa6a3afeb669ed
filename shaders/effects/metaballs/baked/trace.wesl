// Each thread casts one texel's ray at the baked surface, and takes that as it is.

import package::effects::metaballs::bodies::{Paint, unpack_paint};
import package::effects::metaballs::screen::work::{
    BAKED_STAGE, BEAM_STAGE, span_along, tile_of, tile_work,
};
import package::effects::metaballs::spread::{around, spiral};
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
// in cells, from this many points.
const SMOOTHING_CELLS: f32 = 1.6;
const SMOOTHING_POINTS: u32 = 24u;
// The disc's middle, of this many points, gives the plane in which the rest lie.
const MIDDLE_POINTS: u32 = 8u;
// A point counts less as its normal turns away, down to this cosine. So ripples go, and ridges and
// spikes stay.
const SMOOTHING_COSINE: f32 = 0.75;

fn smoothed(place: vec3f, own_normal: vec3f) -> vec3f {
    var sum = own_normal;
    var normal = own_normal;
    for (var point = 0u; point < SMOOTHING_POINTS; point++) {
        normal = select(normal, normalize(sum), point == MIDDLE_POINTS);
        let offset = SMOOTHING_CELLS * surface.smoothing * spiral(point, SMOOTHING_POINTS);
        let field = baked_field_at(place + around(normal, vec3f(offset, 0.0)));
        let per_slope = inverseSqrt(dot(field.xyz, field.xyz) + 1e-12);
        let theirs = -field.xyz * per_slope;
        // It has faded out where the bricks may end, so that no cell's wall shows.
        let nearness = 1.0 - smoothstep(0.5 * BAKED_MARGIN, BAKED_MARGIN, abs(field.w) * per_slope);
        sum += nearness * smoothstep(SMOOTHING_COSINE, 1.0, dot(theirs, normal)) * theirs;
    }
    return sum;
}

fn paint_at(content: u32, place: vec3f) -> Paint {
    let spot = spot_in(content, place);
    let per_size = 1.0 / vec2f(textureDimensions(paint_atlas));
    let lower = textureSampleLevel(paint_atlas, bilinear, spot.texels[0] * per_size, 0.0);
    let upper = textureSampleLevel(paint_atlas, bilinear, spot.texels[1] * per_size, 0.0);
    // Bodies' numbers cannot be mixed.
    let nearest = vec2u(select(spot.texels[0], spot.texels[1], spot.upper_share > 0.5));
    let body = textureLoad(paint_atlas, nearest, 0).a;
    return unpack_paint(vec4f(mix(lower.rgb, upper.rgb, spot.upper_share), body));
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
        tile_work[tile_of(texel)].primary_stage = BEAM_STAGE;
    } else if hit.found {
        var look = Look(-baked_field(content, hit.place).xyz, paint_at(content, hit.place));
        if surface.smoothing > 0.0 {
            look.outward = smoothed(hit.place, normal_of(look, ray));
        }
        store_hit(texel, ray, span.x + hit.along, look);
    } else {
        store_miss(texel);
    }
}
