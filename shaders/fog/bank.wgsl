// A bank of fog in a box. Box space runs from 0 to 1: xy across the flow texture, and z upward.

struct FogUniform {
    box_from_local: mat4x4f,
    local_from_box: mat4x4f,
    // The box's sides in model units, and the extinction for each of them at density 1.
    size: vec3f,
    extinction: f32,
    color: vec3f,
    anisotropy: f32,
    // Where the box's corner lies in the noise, and how far a model unit goes in it.
    noise_corner: vec3f,
    noise_frequency: f32,
    detail: f32,
    softness: f32,
    shadow: f32,
    // In box space.
    wall_height: f32,
    steps: f32,
    jitter: f32,
    frame_index: u32,
    // Pixels to a ray, each way.
    downscale: u32,
    // No fog is further from the near plane than this.
    reach: f32,
}

// The distances between which a line is in the box. It misses unless x < y.
fn span_in_box(start: vec3f, direction: vec3f) -> vec2f {
    let per_direction = select(vec3f(-1.0), vec3f(1.0), direction >= vec3f(0.0)) / max(abs(direction), vec3f(1e-20));
    let enters = min(-start * per_direction, (1.0 - start) * per_direction);
    let leaves = max(-start * per_direction, (1.0 - start) * per_direction);
    return vec2f(max(max(enters.x, enters.y), max(enters.z, 0.0)), min(leaves.x, min(leaves.y, leaves.z)));
}
