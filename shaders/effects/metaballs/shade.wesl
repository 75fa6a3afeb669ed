// Each thread lights one texel of the traced surface, and finds where the nearest silhouette lies
// between the texels.

import package::support::finite::LARGEST_HALF_FLOAT;
import package::support::vector::limited;
import package::view::composite::blocks::WIDE_TILE;
import package::view::composite::edge::NO_EDGE;
import package::view::light::arriving::{
    NO_SOURCE, Receiver, environment, first_light, light_at, next_light,
};
import package::view::reflection::{entering, head_on_reflectance};
import package::view::view::view;
import super::behind::{Behind, Refraction, light_behind, params};
import super::further::further_thickness;
import super::gloss::{Footprint, mean_environment, mean_grazing_gain, mean_highlight};
import super::spread::around;
import super::surface::has_thickness;
import super::texel::{
    SAME_SURFACE_SPACINGS, Seen, clamped, distances, is_due, normals, seen_at, to_world,
    visibilities,
};

var exits: texture_2d<f32>;
var color_out: texture_storage_2d<rgba16float, write>;
// Its alpha is the `air_shares` of `Clearness`.
var edge_out: texture_storage_2d<rgba16float, write>;
// See `Clearness` in `src/view/layers.rs`.
var reflected_out: texture_storage_2d<rgba16float, write>;
var transmitted_out: texture_storage_2d<rgba16float, write>;

// Under this cosine between neighbouring normals there is a crease, which places no silhouette.
// Tuned.
const SMOOTH_COSINE: f32 = 0.3;
// An estimate of the silhouette that is more texels away than this is worthless, and it is then
// taken to lie halfway to the ray that missed. Tuned.
const MAX_EDGE_STEPS: f32 = 2.0;
const UNKNOWN_EDGE_STEPS: f32 = 0.5;
// The most that the normal is taken to turn from one texel to the next, in radians. Tuned.
const MAX_TURN: f32 = 0.8;

// How the normal changes over one `step` on the screen, by the neighbours on the same surface.
fn turn_along(step: vec2i, texel: vec2i, normal: vec3f, along: f32, spacing: f32) -> vec3f {
    var sum = vec4f(0.0);
    @unroll for (var end = 0; end < 2; end++) {
        let side = 2 * end - 1;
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

// The outward direction on the screen, and the texels from here to the silhouette. Toward a
// smooth surface's silhouette, the square of the cosine to the eye falls linearly to zero.
fn edge_at(texel: vec2i, position: vec3f, normal: vec3f, to_eye: vec3f) -> vec3f {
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
    return vec3f(outward, select(NO_EDGE, held * dot(step, outward), has_edge));
}

struct Shade {
    // The light that leaves toward the eye, but for what comes through.
    reflected: vec3f,
    // The share of that which the surface lets out.
    clear_share: vec3f,
}

// Lambert and GGX.
fn lit(seen: Seen, footprint: Footprint) -> Shade {
    let material = seen.material;
    let normal = footprint.normal;
    let to_eye = seen.point.toward_eye;
    let dielectric = vec3f(head_on_reflectance(material.refractive_index));
    let head_on = mix(dielectric, material.color, material.metallic);
    let grazing = max(vec3f(1.0 - material.roughness), head_on);
    let reflectance = mix(head_on, grazing, mean_grazing_gain(footprint, to_eye));

    let receiver = Receiver(seen.position, normal, 0.0);
    var walk = first_light(receiver);
    var diffuse = seen.visibility.y * environment(normal, 1.0);
    var specular = seen.visibility.y * mean_environment(footprint, to_eye, material.roughness);
    for (; walk.source != NO_SOURCE; walk = next_light(walk)) {
        let light = light_at(walk.source, receiver);
        let is_sun = walk.source == 0u;
        let arriving = light.color * select(seen.visibility.y, seen.visibility.x, is_sun);
        diffuse += arriving * saturate(dot(normal, light.toward));
        specular += arriving * mean_highlight(footprint, to_eye, light.toward, material.roughness);
    }
    let body_share = (1.0 - material.metallic) * (1.0 - reflectance);
    let matt = diffuse * material.color * (1.0 - material.transmission);
    let reflected = body_share * matt + reflectance * specular + material.emission;
    return Shade(reflected, body_share * material.transmission);
}

// What the ray that is refracted at a texel finds.
fn behind_texel(texel: vec2u, seen: Seen) -> Behind {
    var inward = seen.ray.direction;
    var exit = vec4f(inward, 0.0);
    if has_thickness(seen.base) {
        inward = entering(inward, seen.point.model_normal, seen.base.refractive_index);
        exit = textureLoad(exits, texel, 0);
    }
    let leaving = normalize(to_world(exit.xyz));
    let exit_point = seen.position + to_world(seen.point.thickness * inward);
    let path = Refraction(seen.position, seen.point.normal, exit_point, leaving, exit.w);
    return light_behind(path, seen.material.roughness);
}

@compute @workgroup_size(WIDE_TILE, WIDE_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let texel = thread.xy;
    if !is_due(texel) {
        return;
    }
    let traced = textureLoad(normals, texel, 0);
    if traced.w == 0.0 {
        textureStore(color_out, texel, vec4f(0.0));
        textureStore(edge_out, texel, vec4f(0.0, 0.0, NO_EDGE, 0.0));
        if params.is_clear != 0u {
            textureStore(transmitted_out, texel, vec4f(-1.0));
        }
        return;
    }
    let normal = normalize(traced.xyz);
    let seen = seen_at(texel, normal);
    let turn = mat2x3f(
        turn_along(vec2i(1, 0), vec2i(texel), normal, seen.along, seen.spacing),
        turn_along(vec2i(0, 1), vec2i(texel), normal, seen.along, seen.spacing),
    );
    let shade = lit(seen, Footprint(normal, turn));

    var behind = Behind();
    var passed = vec3f(0.0);
    if seen.material.transmission > 0.0 {
        behind = behind_texel(texel, seen);
        // Beer and Lambert: the colour is what `tint_distance` of the material lets through.
        var way = behind.depth_share * seen.point.thickness;
        if has_thickness(seen.base) {
            let bytes = textureLoad(visibilities, texel, 0).zw;
            let room = behind.room / view.model_scale;
            way += further_thickness(bytes, seen.base.tint_distance, room);
        }
        let tint_depths = way / seen.material.tint_distance;
        passed = shade.clear_share * pow(max(seen.material.color, vec3f(1e-6)), vec3f(tint_depths));
    }
    let edge = edge_at(vec2i(texel), seen.position, normal, seen.point.toward_eye);
    textureStore(edge_out, texel, vec4f(edge, behind.air_share));
    let most = vec3f(LARGEST_HALF_FLOAT);
    let reflected = shade.reflected + passed * behind.surroundings_share * behind.surroundings;
    let transmitted = max(passed * (1.0 - behind.surroundings_share), vec3f(0.0));
    textureStore(color_out, texel, vec4f(min(reflected + transmitted * behind.picture, most), 1.0));
    if params.is_clear != 0u {
        textureStore(reflected_out, texel, vec4f(min(reflected, most), behind.shift.x));
        textureStore(transmitted_out, texel, vec4f(transmitted, behind.shift.y));
    }
}
