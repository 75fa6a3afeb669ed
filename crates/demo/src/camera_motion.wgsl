// Motion vectors for a world that stands still, from the depth buffer.

// From this frame's clip space, with its jitter, to that of the camera now and in the last frame,
// without.
@group(0) @binding(0) var<uniform> steady_from_clip: array<mat4x4f, 2>;
@group(0) @binding(1) var depths: texture_2d<f32>;

@fragment
fn fragment(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let ndc = (2.0 * place.xy / vec2f(textureDimensions(depths)) - 1.0) * vec2f(1.0, -1.0);
    let clip = vec4f(ndc, textureLoad(depths, vec2u(place.xy), 0).r, 1.0);
    let now = steady_from_clip[0] * clip;
    let before = steady_from_clip[1] * clip;
    return vec4f((now.xy / now.w - before.xy / before.w) * vec2f(0.5, -0.5), 0.0, 1.0);
}
