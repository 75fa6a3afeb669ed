// One ray for each pixel, giving the surface's depth, normal and colour.

struct TraceParams {
    // In model space.
    lens: Lens,
    world_from_model_normal: mat3x3f,
    size: vec2u,
    frame_index: u32,
    step_budget: u32,
    jitter: f32,
}

@group(0) @binding(0) var<uniform> params: TraceParams;
@group(1) @binding(0) var<storage, read> balls: array<Ball>;
@group(1) @binding(1) var<uniform> grid: Grid;
@group(1) @binding(2) var<storage, read> cells: array<vec2u>;
@group(1) @binding(3) var<storage, read> entries: array<u32>;
@group(1) @binding(4) var depth_out: texture_storage_2d<r32float, write>;
@group(1) @binding(5) var normal_out: texture_storage_2d<rgba16float, write>;
@group(1) @binding(6) var albedo_out: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = thread.xy;
    if any(pixel >= params.size) {
        return;
    }
    let origin = unproject(params.lens, pixel_center(pixel, vec2f(params.size)), params.lens.near_depth);
    let ray = Ray(origin, -toward_eye(params.lens, origin));
    let first_stride_share = 1.0 - params.jitter * pixel_noise(pixel, params.frame_index);
    let hit = first_hit(ray, new_budget(params.step_budget, first_stride_share));

    let clip = params.lens.clip_from_local * vec4f(hit.near.anchor + hit.position, 1.0);
    let depth = clip.z / clip.w;
    let far_depth = 1.0 - params.lens.near_depth;
    let beyond_far_plane = (depth - far_depth) * (far_depth - params.lens.near_depth) > 0.0;
    if !hit.found || beyond_far_plane {
        textureStore(depth_out, pixel, vec4f(far_depth));
        textureStore(normal_out, pixel, vec4f(0.0));
        return;
    }

    let blend = mixture(hit.near, hit.position, grid.cell_size);
    let gradient = outward(hit.near, hit.position, NORMAL_SPAN * blend.distance);
    // Deep inside, where the near plane may cut, the field can be flat.
    let normal = select(-ray.direction, gradient, dot(gradient, gradient) > 1e-12);
    textureStore(depth_out, pixel, vec4f(saturate(depth)));
    textureStore(normal_out, pixel, vec4f(normalize(params.world_from_model_normal * normal), 1.0));
    // The root spends the eight bits where the eye sees steps.
    textureStore(albedo_out, pixel, vec4f(sqrt(blend.color), 1.0));
}
