// Where a small sphere is on the screen: a quad that faces the eye and touches its front.

import super::lens::toward_eye;
import super::view::view;

// The corners of a sphere that is gone lie here, outside the clip volume.
const GONE: vec4f = vec4f(0.0, 0.0, -1.0, 1.0);

// Smaller spheres are drawn at this radius in pixels, and fainter, so that they do not sparkle.
const MIN_PIXELS: f32 = 0.75;

// The axes of a quad at `center` that faces the eye: right, up, and toward the eye.
fn facing_axes(center: vec3f) -> mat3x3f {
    let to_eye = toward_eye(view.lens, center);
    let right = normalize(cross(view.lens.local_from_clip[1].xyz, to_eye));
    return mat3x3f(right, cross(to_eye, right), to_eye);
}

struct Outline {
    // In local space.
    center: vec3f,
    radius: f32,
    axes: mat3x3f,
    // Half the quad's side.
    half_width: f32,
    // In clip space: the quad's middle, and the ways from there to its right and top sides.
    front: vec4f,
    across: vec4f,
    along: vec4f,
    // Its radius on the screen.
    pixels: f32,
}

// `sphere` is a centre and a radius in model space.
fn outline_of(sphere: vec4f) -> Outline {
    let center = (view.local_from_model * vec4f(sphere.xyz, 1.0)).xyz;
    return outline_around(center, abs(sphere.w) * view.model_scale);
}

// The same, from local space.
fn outline_around(center: vec3f, radius: f32) -> Outline {
    let axes = facing_axes(center);
    // The cone of rays that touch the sphere is narrower at its front.
    let nearness = view.lens.eye.w * radius / max(distance(view.lens.eye.xyz, center), radius);
    let half_width = radius * sqrt((1.0 - nearness) / (1.0 + nearness));

    let front = view.lens.clip_from_local * vec4f(center + radius * axes[2], 1.0);
    let across = view.lens.clip_from_local * vec4f(half_width * axes[0], 0.0);
    let along = view.lens.clip_from_local * vec4f(half_width * axes[1], 0.0);
    let pixels = max(0.5 * length(along.xy * view.size) / max(front.w, 1e-20), 1e-3);
    return Outline(center, radius, axes, half_width, front, across, along, pixels);
}

// The point of the quad that is so many radii from its middle, in clip space.
fn clip_at(outline: Outline, offset: vec2f) -> vec4f {
    return outline.front + offset.x * outline.across + offset.y * outline.along;
}

// The same, in local space.
fn point_at(outline: Outline, offset: vec2f) -> vec3f {
    return outline.center + outline.axes * vec3f(outline.half_width * offset, outline.radius);
}

// The point of a sphere, a centre and a radius, that is seen through a point of its quad.
fn on_sphere(sphere: vec4f, on_quad: vec3f) -> vec3f {
    let direction = -toward_eye(view.lens, on_quad);
    let to_center = sphere.xyz - on_quad;
    let closest = dot(to_center, direction);
    let aside = to_center - closest * direction;
    let half_chord = sqrt(max(sphere.w * sphere.w - dot(aside, aside), 0.0));
    return on_quad + (closest - half_chord) * direction;
}
