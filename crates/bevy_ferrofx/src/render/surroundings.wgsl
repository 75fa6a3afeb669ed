// A light hook that gives effects Bevy's ambient light and environment map.

struct Surroundings {
    // Turns a direction in the world into one in the maps, whose Z points the other way.
    map_from_world: mat4x4f,
    // The ambient light, and then the maps' intensity, both times the exposure.
    brightness: vec4f,
}

var<uniform> around: Surroundings;
var diffuse_map: texture_cube<f32>;
var specular_map: texture_cube<f32>;
var smooth_sampler: sampler;

// Bevy sends its ambient light through the integral of the specular lobe. By Karis's fit, which it
// uses, that loses this much at a roughness of 1, and so does a matt surface.
const AMBIENT_LOSS: f32 = 0.55;

fn light_count(point: LitPoint) -> u32 {
    return 0u;
}

fn light(point: LitPoint, index: u32) -> Light {
    return Light();
}

fn surroundings(point: LitPoint, direction: vec3f, roughness: f32, base: vec3f) -> vec3f {
    let way = (around.map_from_world * vec4f(direction, 0.0)).xyz;
    var mapped: vec3f;
    if roughness < 1.0 {
        let level = roughness * f32(textureNumLevels(specular_map) - 1u);
        mapped = textureSampleLevel(specular_map, smooth_sampler, way, level).rgb;
    } else {
        mapped = textureSampleLevel(diffuse_map, smooth_sampler, way, 0.0).rgb;
    }
    return around.brightness.rgb * (1.0 - AMBIENT_LOSS * roughness) + around.brightness.w * mapped;
}
