// The brush along where a swipe's rays landed. `Stroke::touches` does the same on the CPU.
//
// It all happens in touch space, which has the world's shape, so that the brush is round however
// the model is stretched, and the model's origin and about its size, so that floats stay precise.

import package::support::ordered::ordered_bits;
import package::support::vector::normalize_or_zero;
import super::skin::Spot;

struct PackedStroke {
    touch_from_model: mat4x4f,
    for_normals: mat4x4f,
    radius: f32,
    ray_count: u32,
    lathers: u32,
    // How far a lather stands off the skin, in touch space; zero for separate bubbles.
    overhang: f32,
}

struct SkinRay {
    origin: vec3f,
    distance: f32,
    direction: vec3f,
}

struct CastRays {
    // The box around all hits, as `ordered_bits`. `cast.wesl` finds it.
    highest: vec3u,
    inverted_lowest: vec3u,
    list: array<SkinRay>,
}

var<storage, read> rays: CastRays;

// The distance of a ray that has met nothing.
const MISS: f32 = 1e30;
// The cosine between a ray and a normal beyond which that skin is the far side.
const FAR_SIDE: f32 = 0.25;
// Two rays' hits are on the same stretch of skin if their depths differ by no more than the brush's
// radius and this many times the gap between the rays. Tuned.
const MAX_SKIN_SLOPE: f32 = 4.0;
// A ray has passed some foam by if it lands so many of the brush's reaches behind that, or never.
const PASSING_REACHES: f32 = 2.0;

fn point_at(ray: SkinRay, distance: f32) -> vec3f {
    return ray.origin + distance * ray.direction;
}

// Whether a bubble's skin faces the swipe and is within the brush's radius of the path through its
// hits. A hidden one may face any way: where it shows at all, it pokes through from inside.
fn is_on_the_path(brush: PackedStroke, spot: Spot, position: vec3f) -> bool {
    let radius = brush.radius + brush.overhang;
    if any(ordered_bits(position - radius) > rays.highest)
        || any(ordered_bits(position + radius) < ~rays.inverted_lowest)
    {
        return false;
    }
    let facing = (brush.for_normals * vec4f(spot.normal, 0.0)).xyz;
    let normal = normalize_or_zero(facing) * f32(!spot.is_hidden);
    var touched = false;
    for (var index = 0u; index < brush.ray_count && !touched; index++) {
        let ray = rays.list[index];
        if ray.distance < MISS && dot(normal, ray.direction) < FAR_SIDE {
            let next = rays.list[min(index + 1u, brush.ray_count - 1u)];
            let start = point_at(ray, ray.distance);
            let ray_gap = distance(start, point_at(next, ray.distance));
            // The next ray may have gone over an edge, to another limb.
            let is_joined = abs(next.distance - ray.distance) <= radius + MAX_SKIN_SLOPE * ray_gap;
            let path = select(vec3f(0.0), point_at(next, next.distance) - start, is_joined);
            let along = saturate(dot(position - start, path) / max(dot(path, path), 1e-30));
            let aside = position - start - along * path;
            touched = dot(aside, aside) <= radius * radius;
        }
    }
    return touched;
}

// A finger on a lather's rim has no skin under it, and must take that rim all the same.
fn is_brushed_in_passing(brush: PackedStroke, position: vec3f) -> bool {
    let ray_count = select(0u, brush.ray_count, brush.overhang > 0.0);
    var touched = false;
    for (var index = 0u; index < ray_count && !touched; index++) {
        let ray = rays.list[index];
        let reach = brush.radius + brush.overhang;
        let along = max(dot(position - ray.origin, ray.direction), 0.0);
        let lands_later = ray.distance > along + PASSING_REACHES * reach;
        touched = lands_later && distance(position, point_at(ray, along)) <= reach;
    }
    return touched;
}

fn is_touched(brush: PackedStroke, spot: Spot) -> bool {
    let position = (brush.touch_from_model * vec4f(spot.position, 0.0)).xyz;
    if is_on_the_path(brush, spot, position) {
        return true;
    }
    return is_brushed_in_passing(brush, position);
}

// Whether a ray passes within `radius` of a sphere before it lands.
fn is_on_a_ray(sphere: vec4f, radius: f32, ray_count: u32) -> bool {
    var touched = false;
    for (var index = 0u; index < ray_count && !touched; index++) {
        let ray = rays.list[index];
        let along = clamp(dot(sphere.xyz - ray.origin, ray.direction), 0.0, ray.distance);
        touched = distance(sphere.xyz, point_at(ray, along)) <= sphere.w + radius;
    }
    return touched;
}
