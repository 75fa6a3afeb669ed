// Motion vectors for meshes that move.

// From the world to clip space: with the jitter, without, and in the last frame.
@group(0) @binding(0) var<uniform> cameras: array<mat4x4f, 3>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) now: vec4f,
    @location(1) before: vec4f,
}

// Depth is reversed, so this brings a mesh just before its own picture, whatever the rounding.
const NEARER = vec4f(1.0, 1.0, 1.0005, 1.0);

@vertex
fn vertex(@location(0) now: vec4f, @location(1) before: vec4f) -> Varyings {
    return Varyings(NEARER * (cameras[0] * now), cameras[1] * now, cameras[2] * before);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f((in.now.xy / in.now.w - in.before.xy / in.before.w) * vec2f(0.5, -0.5), 0.0, 1.0);
}
