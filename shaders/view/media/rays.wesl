// The view's rays, and where the host's surfaces end them.

import package::support::finite::finite_or_zero;
import package::view::lens::{pixel_center, toward_eye, unproject};
import package::view::view::view;
import super::mixture::Ray;

// The depths of the nearest and the farthest of each pixel's samples. They may be the host's own.
var nearest: texture_2d<f32>;
var farthest: texture_2d<f32>;

// Returns the ray from the near plane through a place in pixels. The next is `spacing` pixels away.
fn ray_through(place: vec2f, spacing: f32) -> Ray {
    let lens = view.lens;
    let ndc = (2.0 * place - view.size) / view.size * vec2f(1.0, -1.0);
    let origin = unproject(lens, ndc, lens.near_depth);
    let next = unproject(lens, ndc + vec2f(0.0, 2.0 * spacing / view.size.y), lens.near_depth);
    let direction = -toward_eye(lens, origin);
    let apart = length(cross(next - origin, direction));
    return Ray(origin, direction, vec2f(apart, length(toward_eye(lens, next) + direction)));
}

// Returns the distances from the near plane to the nearest and the farthest of the host's surfaces
// in a pixel, up to `reach`.
fn scene_distances(pixel: vec2u, reach: f32) -> vec2f {
    let ndc = pixel_center(pixel, view.size);
    let origin = unproject(view.lens, ndc, view.lens.near_depth);
    let direction = -toward_eye(view.lens, origin);
    let stored = vec2f(textureLoad(nearest, pixel, 0).r, textureLoad(farthest, pixel, 0).r);
    let depths = saturate(finite_or_zero(stored.xyxy));
    let near_clip = vec4f(ndc, depths.x, 1.0);
    let far_clip = vec4f(ndc, depths.y, 1.0);
    let points = view.lens.local_from_clip * mat2x4f(near_clip, far_clip);
    let along = vec4f(direction, -dot(origin, direction)) * points;
    // At an infinite far plane, w is zero.
    let w = max(vec2f(points[0].w, points[1].w), vec2f(1e-20));
    return clamp(along / w, vec2f(0.0), vec2f(reach));
}
