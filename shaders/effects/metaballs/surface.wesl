// What every pass over the surface knows. Positions are in model space, measured from `pivot`.
//
// The surface is the balls' in `march.wesl`, or the user's in `custom.wesl`. Either defines:
//   first_hit(ray, limit, offset) -> Hit, with `found` and `along`; `offset` is the share of its
//     first stride that the ray takes, which jitters it
//   look_at(ray, hit) -> Look, the surface's direction and colour there
//   depth_of_bulk(ray, first_stride), how far a ray from the surface probably stays inside
//   stride_inside(position), a step toward the way out, or 0 outside
//   feature_size(position), the scale of the surface's shapes there
//   renew_visits(), before a thread turns to another texel

import package::support::ray_box::span_in_box;
import package::view::lens::{Lens, pixel_center, toward_eye, unproject};
import super::bodies::Paint;
import super::hook_types::Material;

// How many vectors the host can pass to its hooks.
const MAX_PARAMETERS: u32 = 16u;

struct SurfaceUniform {
    // In model space.
    lens: Lens,
    world_from_model_normal: mat3x3f,
    model_from_world_normal: mat3x3f,
    // Gives a position's distance beyond the near plane, which is called its range.
    near_plane: vec4f,
    // The user's shape lies between these.
    low: vec3f,
    step_budget: u32,
    high: vec3f,
    jitter: f32,
    toward_sun: vec3f,
    sun_radius: f32,
    // How many rays there are, and how many would fit the viewport exactly.
    size: vec2u,
    extent: vec2f,
    // The distance between neighbouring rays in the middle of the picture: at the near plane, and
    // what it gains for each unit of range.
    ray_spacing: vec2f,
    frame_index: u32,
    shadow: f32,
    occlusion: f32,
    occlusion_radius: f32,
    // Whether thickness is measured in opaque materials too.
    wants_thickness: u32,
    smoothing: f32,
    // Whether the baked surface is taken as it is.
    is_baked: u32,
    has_scene_color: u32,
    // Always 0, which no compiler can know.
    zero: u32,
    // The first stage that traces the exact field; see `screen/work.wesl`.
    exact_stage: u32,
    parameters: array<vec4f, MAX_PARAMETERS>,
}

var<uniform> surface: SurfaceUniform;

// A point of model space where the thread's ray starts, or near it, so that positions stay precise.
var<private> pivot: vec3f = vec3f(0.0);

struct Ray {
    origin: vec3f,
    // Of unit length.
    direction: vec3f,
}

struct Look {
    // Not of unit length, and perhaps zero.
    outward: vec3f,
    paint: Paint,
}

// Four samples at these corners, each weighted by its offset, give a gradient.
const TETRAHEDRON = mat4x3f(1.0, -1.0, -1.0, -1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, 1.0, 1.0);
// A distance beyond everything.
const ENDLESS: f32 = 1e30;

// The same value, but worked out before whatever follows. DXC and Metal reorder sums of floats, and
// far from the origin the large terms must cancel first.
fn settled(value: vec3f) -> vec3f {
    return bitcast<vec3f>(bitcast<vec3u>(value) | vec3u(surface.zero));
}

fn from_pivot(in_model: vec3f) -> vec3f {
    return settled(in_model - pivot);
}

fn has_thickness(material: Material) -> bool {
    return surface.wants_thickness != 0u || material.transmission > 0.0;
}

// One of the vectors that the host passes to its hooks.
fn parameter(index: u32) -> vec4f {
    return surface.parameters[min(index, MAX_PARAMETERS - 1u)];
}

// The ray through a texel, from the near plane. Also moves `pivot` to the camera.
fn camera_ray(texel: vec2u) -> Ray {
    pivot = surface.lens.pivot;
    let ndc = pixel_center(texel, surface.extent);
    let origin = unproject(surface.lens, ndc, surface.lens.near_depth);
    return Ray(origin, -toward_eye(surface.lens, origin));
}

fn point_on(ray: Ray, along: f32) -> vec3f {
    return ray.origin + along * ray.direction;
}

// The distances between which a ray is inside a box of model space. It misses unless x < y.
fn span_in_bounds(ray: Ray, low: vec3f, high: vec3f) -> vec2f {
    return span_in_box(from_pivot(low) - ray.origin, from_pivot(high) - ray.origin, ray.direction);
}

// The unit normal at a hit. Deep inside, where the near plane may cut, the field can be flat, and
// then it faces the ray.
fn normal_of(look: Look, ray: Ray) -> vec3f {
    return normalize(select(-ray.direction, look.outward, dot(look.outward, look.outward) > 1e-14));
}
