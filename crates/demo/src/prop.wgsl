// The start of every shader that draws a prop. `prop_pipelines.rs` adds `cut_out` and the rest.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;
@group(1) @binding(0) var base_color: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // With the alpha below which the texture is cut out.
    @location(2) color: vec4f,
    @location(3) uv: vec2f,
}

// The position and normal may come from a `Deform`'s buffer. The texture coordinates are then still
// the host's, so they are read apart, from the last component of `u` and of `v`.
struct Vertex {
    @location(0) position: vec4f,
    @location(1) normal: vec4f,
    @location(2) u: vec4f,
    @location(3) v: vec4f,
    @location(4) color: vec4f,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let clip = clip_from_world * vec4f(in.position.xyz, 1.0);
    let uv = vec2f(in.u.w, in.v.w);
    return Varyings(clip, in.position.xyz, in.normal.xyz, in.color, uv);
}

fn texel_of(in: Varyings) -> vec4f {
    return textureSampleLevel(base_color, bilinear, in.uv, 0.0);
}
