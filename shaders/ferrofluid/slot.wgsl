// Everything here is in the model's units: particles are 1 apart, and weigh 1.

struct Slot {
    position: vec3f,
    is_taken: u32,
    velocity: vec3f,
    // Its magnetisation, of length 1 when saturated.
    moment: vec3f,
    // How far its ball is moved from it, and the share of its size that the ball loses.
    look: vec4f,
}

struct AdmitParams {
    slot_count: u32,
    newcomer_count: u32,
}

struct TallyParams {
    slot_count: u32,
}

fn limited(vector: vec3f, most: f32) -> vec3f {
    return vector * min(1.0, most * inverseSqrt(max(dot(vector, vector), 1e-30)));
}
