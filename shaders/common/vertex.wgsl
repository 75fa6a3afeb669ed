struct PosedVertex {
    position: vec3f,
    normal: vec3f,
}

fn normalize_or_zero(vector: vec3f) -> vec3f {
    let length_squared = dot(vector, vector);
    return select(vec3f(0.0), vector * inverseSqrt(length_squared), length_squared > 1e-30);
}
