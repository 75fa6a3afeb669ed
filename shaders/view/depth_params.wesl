// What the kernels that gather the scene's depth share.

struct DepthParams {
    // The viewport's corner and size, in the host's texture.
    corner: vec2u,
    size: vec2u,
    // 0, or 1 where depth is reversed.
    near_depth: f32,
    // For each pixel; 0 where the host gave no depth.
    samples: i32,
    // Whether a layer leaves the farthest depth as it is.
    is_clear: u32,
}

var<uniform> params: DepthParams;
