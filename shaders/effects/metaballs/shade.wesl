// Each thread lights one texel of the traced surface, and finds where the nearest silhouette lies
// between the texels.

import package::support::finite::{LARGEST_HALF_FLOAT, finite_or_zero, is_finite};
import package::support::vector::limited;
import package::view::composite::blocks::{REDRAWN_BLOCK, WIDE_TILE, block_state};
import package::view::composite::edge::NO_EDGE;
import package::view::lens::{pixel_center, toward_eye, unproject};
import package::view::lighting::{environment, light_at, light_count};
import package::view::reflection::{entering, head_on_reflectance};
import package::view::view::view;
import super::behind::{Refraction, light_behind};
import super::bodies::{materials, unpack_paint};
import super::gloss::{Footprint, mean_environment, mean_grazing_gain, mean_highlight};
import super::hook_types::{Material, SurfacePoint};
import super::hooks::user_material;
import super::spread::around;
import super::surface::{camera_ray, has_thickness, pivot, point_on, surface};

var normals: texture_2d<f32>;
var colors: texture_2d<f32>;
var distances: texture_2d<f32>;
var thicknesses: texture_2d<f32>;
var exits: texture_2d<f32>;
var visibilities: texture_2d<f32>;
var color_out: texture_storage_2d<rgba16float, write>;
var edge_out: texture_storage_2d<rgba16float, write>;

// Two texels are on the same surface if their distances differ by less than this many times the
// spacing of their rays, and the cosine between their normals is over this. Tuned.
const SAME_SURFACE_SPACINGS: f32 = 30.0;
const SAME_SURFACE_COSINE: f32 = 0.5;
// Under this cosine between neighbouring normals there is a crease, which places no silhouette.
// Tuned.
const SMOOTH_COSINE: f32 = 0.3;
// An estimate of the silhouette that is more texels away than this is worthless, and it is then
// taken to lie halfway to the ray that missed. Tuned.
const MAX_EDGE_STEPS: f32 = 2.0;
const UNKNOWN_EDGE_STEPS: f32 = 0.5;
// The most that the normal is taken to turn from one texel to the next, in radians. Tuned.
const MAX_TURN: f32 = 0.8;

fn clamped(texel: vec2i) -> vec2i {
    return clamp(texel, vec2i(0), vec2i(surface.size) - 1);
}

// How much of the sun and of the surroundings a texel sees: the mean of the sixteen different rays
// around it, among those on the same surface.
fn visibility_at(texel: vec2i, normal: vec3f, along: f32, spacing: f32) -> vec2f {
    if surface.shadow + surface.occlusion == 0.0 {
        return vec2f(1.0);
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

// How the normal changes over one `step` on the screen, by the neighbours on the same surface.
fn turn_along(step: vec2i, texel: vec2i, normal: vec3f, along: f32, spacing: f32) -> vec3f {
    var sum = vec4f(0.0);
    for (var side = -1; side <= 1; side += 2) {
        let other = clamped(texel + side * step);
        let theirs = textureLoad(normals, other, 0).xyz;
        let depth_gap = abs(textureLoad(distances, other, 0).r - along);
        let is_same = depth_gap < SAME_SURFACE_SPACINGS * spacing && dot(theirs, normal) > 0.0;
        sum += select(vec4f(0.0), vec4f(f32(side) * (theirs - normal), 1.0), is_same);
    }
    // What is one texel wide turns all the way round within it.
    let across = around(normal, vec3f(vec2f(step), 0.0));
    return limited(select(across, sum.xyz / max(sum.w, 1.0), sum.w > 0.0), MAX_TURN);
}

// The outward direction on the screen, the texels from here to the silhouette, and 1. Toward a
// smooth surface's silhouette, the square of the cosine to the eye falls linearly to zero.
fn edge_at(texel: vec2i, position: vec3f, normal: vec3f, to_eye: vec3f) -> vec4f {
    let clip = view.lens.clip_from_local * mat2x4f(vec4f(position, 1.0), vec4f(normal, 0.0));
    let in_ndc = clip[1].xy * clip[0].w - clip[0].xy * clip[1].w;
    let on_screen = in_ndc * view.size * vec2f(1.0, -1.0);
    let outward = on_screen / max(length(on_screen), 1e-30);
    let step = round(outward);
    let inner = textureLoad(normals, clamped(texel - vec2i(step)), 0).xyz;
    let outer = textureLoad(normals, clamped(texel + vec2i(step)), 0);
    let cosines = to_eye * mat3x3f(normal, inner, outer.xyz);
    let rise = cosines.y * cosines.y - cosines.x * cosines.x;
    let is_smooth = rise > 0.0 && dot(normal, inner) > SMOOTH_COSINE;
    let steps = select(NO_EDGE, cosines.x * cosines.x / max(rise, 1e-9), is_smooth);
    // Normals only give an estimate, which ripples upset. What the next ray met is certain: the
    // silhouette lies before it if it missed, or hit a part that faces the eye again.
    let is_last = outer.w == 0.0 || (cosines.z > cosines.x && steps < MAX_EDGE_STEPS);
    let held = select(UNKNOWN_EDGE_STEPS, min(steps, 1.0), steps < MAX_EDGE_STEPS);
    let has_edge = is_last && dot(step, outward) > 0.0;
    return vec4f(outward, select(NO_EDGE, held * dot(step, outward), has_edge), 1.0);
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

// The light that leaves toward the eye: Lambert and GGX, over what comes through. `visibility` is
// of the sun, and of the surroundings.
fn lit(
    material: Material,
    position: vec3f,
    footprint: Footprint,
    visibility: vec2f,
    transmitted: vec3f,
) -> vec3f {
    let normal = footprint.normal;
    let to_eye = toward_eye(view.lens, position);
    let dielectric = vec3f(head_on_reflectance(material.refractive_index));
    let head_on = mix(dielectric, material.color, material.metallic);
    let grazing = max(vec3f(1.0 - material.roughness), head_on);
    let reflectance = mix(head_on, grazing, mean_grazing_gain(footprint, to_eye));
    var diffuse = visibility.y * environment(normal, 1.0);
    var specular = visibility.y * mean_environment(footprint, to_eye, material.roughness);
    for (var index = 0u; index < light_count(); index++) {
        let light = light_at(index, position);
        let arriving = light.color * select(visibility.y, visibility.x, index == 0u);
        diffuse += arriving * saturate(dot(normal, light.toward));
        specular += arriving * mean_highlight(footprint, to_eye, light.toward, material.roughness);
    }
    let body = mix(diffuse * material.color, transmitted, material.transmission);
    return mix(body * (1.0 - material.metallic), specular, reflectance) + material.emission;
}

@compute @workgroup_size(WIDE_TILE, WIDE_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let texel = thread.xy;
    let is_redrawn = (block_state(texel, surface.size.x) & REDRAWN_BLOCK) != 0u;
    if !is_redrawn || any(texel >= surface.size) {
        return;
    }
    let traced = textureLoad(normals, texel, 0);
    if traced.w == 0.0 {
        textureStore(color_out, texel, vec4f(0.0));
        textureStore(edge_out, texel, vec4f(0.0, 0.0, NO_EDGE, 0.0));
        return;
    }
    let ray = camera_ray(texel);
    let along = textureLoad(distances, texel, 0).r;
    let in_model = point_on(ray, along);
    let ndc = pixel_center(texel, surface.extent);
    let on_near_plane = unproject(view.lens, ndc, view.lens.near_depth);
    let position = on_near_plane + to_world(along * ray.direction);
    let normal = normalize(traced.xyz);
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
    var inward = ray.direction;
    var exit = vec4f(ray.direction, 0.0);
    let paint = unpack_paint(textureLoad(colors, texel, 0));
    var base = materials[paint.body];
    if has_thickness(base) {
        point.thickness = textureLoad(thicknesses, texel, 0).r;
        inward = entering(ray.direction, point.model_normal, base.refractive_index);
        exit = textureLoad(exits, texel, 0);
    }
    base.color *= paint.color;
    let material = checked(user_material(point, base));

    var transmitted = vec3f(0.0);
    if material.transmission > 0.0 {
        let leaving = normalize(to_world(exit.xyz));
        let exit_point = position + to_world(point.thickness * inward);
        let path = Refraction(position, normal, exit_point, leaving, exit.w);
        let behind = light_behind(path, material.roughness);
        // Beer and Lambert: the colour is what `tint_distance` of the material lets through.
        let tint_depths = behind.depth_share * point.thickness / material.tint_distance;
        let tint = pow(max(material.color, vec3f(1e-6)), vec3f(tint_depths));
        transmitted = tint * behind.light;
    }
    let turn = mat2x3f(
        turn_along(vec2i(1, 0), vec2i(texel), normal, along, spacing),
        turn_along(vec2i(0, 1), vec2i(texel), normal, along, spacing),
    );
    let color = lit(material, position, Footprint(normal, turn), visibility, transmitted);
    textureStore(color_out, texel, vec4f(min(color, vec3f(LARGEST_HALF_FLOAT)), 1.0));
    textureStore(edge_out, texel, edge_at(vec2i(texel), position, normal, point.toward_eye));
}
