// A camera, perspective or orthographic, and the way from its pixels back to points in space.

// A camera in local space: some space with its origin moved to `pivot`, beside the camera.
struct Lens {
    clip_from_local: mat4x4f,
    local_from_clip: mat4x4f,
    // The eye with w = 1, or the direction toward an orthographic viewer with w = 0.
    eye: vec4f,
    pivot: vec3f,
    near_depth: f32,
}

// Normalised device coordinates of a pixel's centre. Rows run down the screen, and y runs up.
fn pixel_center(pixel: vec2u, size: vec2f) -> vec2f {
    return (2.0 * (vec2f(pixel) + 0.5) - size) / size * vec2f(1.0, -1.0);
}

// The point in local space that has these normalised device coordinates and this depth. Under an
// oblique near plane a ray may never reach a depth, and the point is then very far along it.
fn unproject(lens: Lens, ndc: vec2f, depth: f32) -> vec3f {
    const FARTHEST = 1e12;
    let point = lens.local_from_clip * vec4f(ndc, depth, 1.0);
    return point.xyz / max(point.w, dot(abs(point.xyz), vec3f(1.0 / FARTHEST)));
}

// How far along a pixel's ray a depth lies.
fn from_near_plane(lens: Lens, pixel: vec2u, size: vec2f, depth: f32) -> f32 {
    let ndc = pixel_center(pixel, size);
    return distance(unproject(lens, ndc, depth), unproject(lens, ndc, lens.near_depth));
}

// Whether one depth lies in front of another, where the near plane has `near_depth`.
fn is_nearer(depth: f32, other: f32, near_depth: f32) -> bool {
    return select((depth < other), (depth > other), near_depth > 0.5);
}

// The unit vector from a position in local space toward the viewer.
fn toward_eye(lens: Lens, position: vec3f) -> vec3f {
    return normalize(lens.eye.xyz - position * lens.eye.w);
}
