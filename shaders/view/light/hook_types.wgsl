struct LitPoint {
    // In world space.
    position: vec3f,
    // Zero in fog.
    normal: vec3f,
    toward_eye: vec3f,
    // From the viewport's top left corner.
    pixel: vec2f,
}

struct Light {
    // From the point.
    toward: vec3f,
    // How bright it makes a matt white surface there that faces it, with its shadows.
    color: vec3f,
    // How far away it is, so that fog beyond it does not dim it. 0 is a sun.
    distance: f32,
}
