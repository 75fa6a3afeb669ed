// Lights the traced surface. Alpha is coverage.

struct ShadeParams {
    roughness: f32,
    metallic: f32,
}

@group(0) @binding(0) var<uniform> params: ShadeParams;
@group(1) @binding(0) var<uniform> view: ViewUniform;
@group(1) @binding(1) var depths: texture_2d<f32>;
@group(1) @binding(2) var normals: texture_2d<f32>;
@group(1) @binding(3) var albedos: texture_2d<f32>;
@group(1) @binding(4) var color_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = thread.xy;
    if any(vec2f(pixel) >= view.size) {
        return;
    }
    let normal = textureLoad(normals, pixel, 0);
    if normal.w == 0.0 {
        textureStore(color_out, pixel, vec4f(0.0));
        return;
    }
    // An infinite far plane's own depth unprojects to no point.
    let depth = clamp(textureLoad(depths, pixel, 0).r, 1e-15, 0.9999999);
    let position = unproject(view.lens, pixel_center(pixel, view.size), depth);
    let root_albedo = textureLoad(albedos, pixel, 0).rgb;
    let color = shade(Surface(position, normalize(normal.xyz), root_albedo * root_albedo, params.roughness, params.metallic));
    textureStore(color_out, pixel, vec4f(min(color, vec3f(LARGEST_HALF_FLOAT)), normal.w));
}
