// What was traced at one texel, and the material there.

import package::support::finite::{finite_or_zero, is_finite};
import package::view::composite::blocks::{REDRAWN_BLOCK, block_state};
import package::view::lens::{pixel_center, toward_eye, unproject};
import package::view::view::view;
import super::bodies::{materials, unpack_paint};
import super::hook_types::{Material, SurfacePoint};
import super::hooks::user_material;
import super::surface::{Ray, camera_ray, has_thickness, pivot, point_on, surface};

var normals: texture_2d<f32>;
var colors: texture_2d<f32>;
var distances: texture_2d<f32>;
var thicknesses: texture_2d<f32>;
var visibilities: texture_2d<f32>;

// Two texels are on the same surface if their distances differ by less than this many times the
// spacing of their rays, and the cosine between their normals is over this. Tuned.
const SAME_SURFACE_SPACINGS: f32 = 30.0;
const SAME_SURFACE_COSINE: f32 = 0.5;

// Whether a thread has a texel to write in this frame.
fn is_due(texel: vec2u) -> bool {
    return (block_state(texel, surface.size.x) & REDRAWN_BLOCK) != 0u && all(texel < surface.size);
}

fn clamped(texel: vec2i) -> vec2i {
    return clamp(texel, vec2i(0), vec2i(surface.size) - 1);
}

fn is_evenly_sunlit(texel: vec2i) -> bool {
    var lit = 0.0;
    @unroll for (var tap = 0; tap < 25; tap++) {
        lit += textureLoad(visibilities, clamped(texel + vec2i(tap % 5, tap / 5) - 2), 0).x;
    }
    return lit == 0.0 || lit == 25.0;
}

// How much of the sun and of the surroundings a texel sees: the mean of the sixteen different rays
// around it, among those on the same surface.
fn visibility_at(texel: vec2i, normal: vec3f, along: f32, spacing: f32) -> vec2f {
    if surface.shadow + surface.occlusion == 0.0 {
        return vec2f(1.0);
    }
    // Only at a shadow's edge do its rays differ.
    if surface.occlusion == 0.0 && is_evenly_sunlit(texel) {
        return vec2f(1.0 - surface.shadow * (1.0 - textureLoad(visibilities, texel, 0).x), 1.0);
    }
    var sum = vec3f(0.0);
    for (var tap = 0; tap < 25; tap++) {
        let offset = vec2i(tap % 5, tap / 5) - 2;
        let other = clamped(texel + offset);
        // The outer rows repeat each other's rays.
        let halves = select(vec2f(1.0), vec2f(0.5), abs(offset) == vec2i(2));
        let depth_gap = abs(textureLoad(distances, other, 0).r - along);
        let is_same = depth_gap < SAME_SURFACE_SPACINGS * spacing
            && dot(textureLoad(normals, other, 0).xyz, normal) > SAME_SURFACE_COSINE;
        let weighted = halves.x * halves.y * vec3f(textureLoad(visibilities, other, 0).xy, 1.0);
        sum += select(vec3f(0.0), weighted, is_same);
    }
    return 1.0 - vec2f(surface.shadow, surface.occlusion) * (1.0 - sum.xy / max(sum.z, 1e-6));
}

// A material with every member finite and in its range, since the hook may return anything.
fn checked(material: Material) -> Material {
    let first = saturate(finite_or_zero(vec4f(material.color, material.roughness)));
    let second = max(finite_or_zero(vec4f(material.emission, material.metallic)), vec4f(0.0));
    let third = finite_or_zero(vec4f(material.transmission, material.refractive_index, 0.0, 0.0));
    let tint_distance = max(material.tint_distance, 1e-12);
    return Material(
        first.rgb,
        first.w,
        second.rgb,
        min(second.w, 1.0),
        saturate(third.x),
        max(third.y, 1.0),
        select(1.0, tint_distance, is_finite(material.tint_distance)),
    );
}

fn to_world(vector: vec3f) -> vec3f {
    return (view.local_from_model * vec4f(vector, 0.0)).xyz;
}

struct Seen {
    // In model space.
    ray: Ray,
    along: f32,
    // The distance to the next ray.
    spacing: f32,
    // In the view's local space.
    position: vec3f,
    point: SurfacePoint,
    // Of the sun, and of the surroundings.
    visibility: vec2f,
    // The body's material, and what the balls' colour and the hook make of it.
    base: Material,
    material: Material,
}

// `normal` is that of a texel on the surface.
fn seen_at(texel: vec2u, normal: vec3f) -> Seen {
    let ray = camera_ray(texel);
    let along = textureLoad(distances, texel, 0).r;
    let in_model = point_on(ray, along);
    let ndc = pixel_center(texel, surface.extent);
    let on_near_plane = unproject(view.lens, ndc, view.lens.near_depth);
    let position = on_near_plane + to_world(along * ray.direction);
    let spacing = distance(in_model, point_on(camera_ray(texel + 1u), along));
    let visibility = visibility_at(vec2i(texel), normal, along, spacing);

    var point = SurfacePoint(
        pivot + in_model,
        normalize(surface.model_from_world_normal * normal),
        normal,
        toward_eye(view.lens, position),
        0.0,
        visibility.y,
    );
    let paint = unpack_paint(textureLoad(colors, texel, 0));
    var base = materials[paint.body];
    if has_thickness(base) {
        point.thickness = textureLoad(thicknesses, texel, 0).r;
    }
    base.color *= paint.color;
    let material = checked(user_material(point, base));
    return Seen(ray, along, spacing, position, point, visibility, base, material);
}
