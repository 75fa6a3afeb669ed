@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) bubble: vec4f) -> @builtin(position) vec4f {
    let corner = 2.0 * vec2f(f32(index & 1u), f32(index >> 1u)) - 1.0;
    return vec4f((bubble.xy + bubble.w * corner) / vec2f(ASPECT_RATIO, 1.0), 0.5, 1.0);
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(0.3);
}
