// What an effect knows of the view. Its local space is world space, moved to the camera.

struct PointLightUniform {
    position: vec3f,
    range: f32,
    color: vec3f,
}

struct LightingUniform {
    sun_direction: vec3f,
    exposure: f32,
    sun_color: vec3f,
    filmic: u32,
    ambient: vec3f,
    encode_srgb: u32,
    up: vec3f,
    point_light_count: u32,
    zenith: vec3f,
    has_cubemap: u32,
    horizon: vec3f,
    // The mip level for a matt surface.
    cubemap_blur: f32,
    ground: vec3f,
    point_lights: array<PointLightUniform, MAX_POINT_LIGHTS>,
}

struct ViewUniform {
    lens: Lens,
    local_from_model: mat4x4f,
    // In pixels.
    size: vec2f,
    // What the model transform does to lengths, on average.
    model_scale: f32,
    lighting: LightingUniform,
}
