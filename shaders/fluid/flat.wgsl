// Shows density on the grid's own rectangle. It gives off its colours, and is not lit.

struct FlatUniform {
    // The rectangle's corner and sides, in model space.
    origin: vec3f,
    opacity: f32,
    x_side: vec3f,
    y_side: vec3f,
    thin_color: vec3f,
    thick_color: vec3f,
    obstacle_color: vec4f,
}

@group(0) @binding(0) var<uniform> view: ViewUniform;
@group(0) @binding(1) var<uniform> style: FlatUniform;
@group(0) @binding(2) var flow: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = quad_corner(index);
    let position = style.origin + uv.x * style.x_side + uv.y * style.y_side;
    return Varyings(view.lens.clip_from_local * (view.local_from_model * vec4f(position, 1.0)), uv);
}

@fragment
fn color(in: Varyings) -> @location(0) vec4f {
    let texel = textureSampleLevel(flow, bilinear, in.uv, 0.0);
    // Solid texels hold no density, and would otherwise thin the smoke beside them.
    let density = texel.b / max(texel.a, 0.01);
    let smoke = mix(style.thin_color, style.thick_color, smoothstep(0.0, 1.0, density));
    let fluid = present(smoke, 1.0 - exp(-style.opacity * density));
    let obstacle = present(style.obstacle_color.rgb, style.obstacle_color.a);
    return mix(fluid, obstacle, 1.0 - smoothstep(0.3, 0.7, texel.a));
}
