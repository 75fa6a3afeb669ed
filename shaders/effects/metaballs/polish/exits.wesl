// Each thread smooths the direction in which one texel's refracted ray leaves a liquid.

import package::effects::metaballs::bodies::{materials, unpack_paint};
import package::effects::metaballs::secondary::cast::{exit_of, exit_out};
import package::effects::metaballs::surface::{camera_ray, has_thickness, point_on, surface};
import package::effects::metaballs::texel::{colors, distances, is_due, normals, thicknesses};
import package::support::vector::normalize_or_zero;
import package::view::composite::blocks::WIDE_TILE;
import package::view::reflection::entering;
import super::polished::{facing, polished_normal};

@compute @workgroup_size(WIDE_TILE, WIDE_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let texel = thread.xy;
    if !is_due(texel) || textureLoad(normals, texel, 0).w == 0.0 {
        return;
    }
    let material = materials[unpack_paint(textureLoad(colors, texel, 0)).body];
    if !has_thickness(material) {
        return;
    }
    let ray = camera_ray(texel);
    let entry = point_on(ray, textureLoad(distances, texel, 0).r);
    let at_entry = normalize(surface.model_from_world_normal * textureLoad(normals, texel, 0).xyz);
    let inward = entering(ray.direction, at_entry, material.refractive_index);
    let polished = polished_normal(entry + textureLoad(thicknesses, texel, 0).r * inward);
    if all(polished.xyz == vec3f(0.0)) {
        return;
    }
    let normal = facing(polished.xyz, -inward);
    let into_air = exit_of(inward, normal, material.refractive_index);
    // A wall that the liquid wets is no mirror. What air would turn back goes along it.
    let along_wall = normalize_or_zero(inward - dot(inward, normal) * normal);
    let is_held = into_air.w == 1.0 && polished.w > 0.5;
    let direction = select(into_air.xyz, along_wall, is_held);
    textureStore(exit_out, texel, vec4f(direction, into_air.w * (1.0 - polished.w)));
}
