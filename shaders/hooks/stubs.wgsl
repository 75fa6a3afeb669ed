fn parameter(index: u32) -> vec4f {
    return vec4f(f32(index));
}
