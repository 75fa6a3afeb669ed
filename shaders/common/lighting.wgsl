// The one lighting model: Lambert and GGX under a sun, point lights and a gradient sky.
// The includer declares `view: ViewUniform`. Positions and directions are in its local space.

// What water, glass and plastic reflect head-on.
const DIELECTRIC_REFLECTANCE: f32 = 0.04;
// Lights have no size, so a perfect mirror would show them in no pixel at all.
const MIN_ROUGHNESS: f32 = 0.08;

struct Surface {
    position: vec3f,
    normal: vec3f,
    albedo: vec3f,
    roughness: f32,
    metallic: f32,
}

struct Light {
    toward: vec3f,
    color: vec3f,
}

fn light_count() -> u32 {
    return 1u + view.lighting.point_light_count;
}

// Light 0 is the sun.
fn light_at(index: u32, position: vec3f) -> Light {
    if index == 0u {
        return Light(view.lighting.sun_direction, view.lighting.sun_color);
    }
    let lamp = view.lighting.point_lights[index - 1u];
    let offset = lamp.position - position;
    let distance_squared = max(dot(offset, offset), 1e-12);
    let reach = min(distance_squared / (lamp.range * lamp.range), 1.0);
    let window = 1.0 - reach * reach;
    return Light(offset * inverseSqrt(distance_squared), lamp.color * window * window / distance_squared);
}

// The environment in a direction, blurred as a surface of this roughness reflects it.
fn environment(direction: vec3f, roughness: f32) -> vec3f {
    let height = dot(direction, view.lighting.up);
    let blur = roughness * roughness;
    let lowness = 1.0 - saturate(height);
    let haze = mix(lowness * lowness * lowness, 0.15 + 0.35 * lowness, blur);
    let above = mix(view.lighting.zenith, view.lighting.horizon, haze);
    let edge = 0.02 + blur;
    return view.lighting.ambient + mix(view.lighting.ground, above, smoothstep(-edge, edge, height));
}

// Schlick's share of the way from the head-on reflectance to a mirror.
fn grazing_gain(cosine: f32) -> f32 {
    let away = 1.0 - saturate(cosine);
    let squared = away * away;
    return squared * squared * away;
}

// GGX with Kelemen's visibility term, times the cosine and pi; Fresnel is left to the caller.
fn highlight(normal: vec3f, to_eye: vec3f, to_light: vec3f, roughness: f32) -> f32 {
    let sum = to_eye + to_light;
    let length_squared = max(dot(sum, sum), 0.04);
    let alignment = saturate(dot(normal, sum) * inverseSqrt(length_squared));
    let width = max(roughness, MIN_ROUGHNESS) * max(roughness, MIN_ROUGHNESS);
    let lobe = width / (1.0 + alignment * alignment * (width * width - 1.0));
    return lobe * lobe / length_squared * saturate(dot(normal, to_light));
}

fn shade(surface: Surface) -> vec3f {
    let normal = surface.normal;
    let to_eye = toward_eye(view.lens, surface.position);
    let head_on = mix(vec3f(DIELECTRIC_REFLECTANCE), surface.albedo, surface.metallic);
    let grazing = max(vec3f(1.0 - surface.roughness), head_on);
    let reflectance = mix(head_on, grazing, grazing_gain(dot(normal, to_eye)));

    var diffuse = environment(normal, 1.0);
    var specular = environment(reflect(-to_eye, normal), surface.roughness);
    for (var index = 0u; index < light_count(); index++) {
        let light = light_at(index, surface.position);
        diffuse += light.color * saturate(dot(normal, light.toward));
        specular += light.color * highlight(normal, to_eye, light.toward, surface.roughness);
    }
    return mix(diffuse * surface.albedo * (1.0 - surface.metallic), specular, reflectance);
}
