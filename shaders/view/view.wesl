// What an effect knows of the view. Its local space is world space, moved to the camera.

import super::lens::Lens;

struct ViewUniform {
    lens: Lens,
    local_from_model: mat4x4f,
    // In pixels.
    size: vec2f,
    // What the model transform does to lengths, on average.
    model_scale: f32,
    // How many times deeper the lens sees than the host's camera, whose far plane it shares.
    depth_stretch: f32,
}

var<uniform> view: ViewUniform;

// A depth of the lens as the host's shadow map holds it. What lies before the host's near plane is
// flattened onto that.
fn depth_in_map(depth: f32) -> f32 {
    let far_depth = 1.0 - view.lens.near_depth;
    return saturate(depth * view.depth_stretch + far_depth * (1.0 - view.depth_stretch));
}
