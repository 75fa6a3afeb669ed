// From the host's linear light to the gamma-encoded bytes that egui shows.

@group(0) @binding(0) var light: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(4.0 * vec2f(f32(index & 1u), f32(index >> 1u)) - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = textureLoad(light, vec2u(pixel.xy), 0).rgb;
    // Only bright tones are bent toward white.
    let shown = select(color, 1.0 - 0.09 / (color - 0.4), color > vec3f(0.7));
    return vec4f(select(1.055 * pow(shown, vec3f(1.0 / 2.4)) - 0.055, 12.92 * shown, shown < vec3f(0.0031308)), 1.0);
}
