// Each thread writes one texel's material, for a host that lights the surface itself.

import package::view::composite::blocks::WIDE_TILE;
import package::view::reflection::head_on_reflectance;
import super::texel::{is_due, normals, seen_at};

var color_out: texture_storage_2d<rgba16float, write>;
var properties_out: texture_storage_2d<rgba8unorm, write>;
var emission_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(WIDE_TILE, WIDE_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let texel = thread.xy;
    if !is_due(texel) {
        return;
    }
    let traced = textureLoad(normals, texel, 0);
    var texels = mat3x4f();
    if traced.w != 0.0 {
        let seen = seen_at(texel, normalize(traced.xyz));
        let material = seen.material;
        let reflectance = head_on_reflectance(material.refractive_index);
        texels = mat3x4f(
            vec4f(material.color, 1.0),
            vec4f(material.roughness, material.metallic, reflectance, seen.point.openness),
            vec4f(material.emission, material.transmission),
        );
    }
    textureStore(color_out, texel, texels[0]);
    textureStore(properties_out, texel, texels[1]);
    textureStore(emission_out, texel, texels[2]);
}
