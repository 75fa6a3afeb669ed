// Reading the lather's picture in a draw.

import package::view::view::view;
import super::layers::{pixel_ray, unpacked_layer};
import super::puff::TILE;

var foam_layers: texture_2d<u32>;
var foam_tiles: texture_2d<u32>;

// The share of something at a point that shows through the lather. It fades over `softness`, as it
// sinks in.
fn past_lather(position: vec3f, softness: f32) -> f32 {
    let clip = view.lens.clip_from_local * vec4f(position, 1.0);
    let ndc = clip.xy / max(clip.w, 1e-20);
    let place = (0.5 + vec2f(0.5, -0.5) * ndc) * view.size;
    let pixel = vec2u(clamp(place, vec2f(0.0), view.size - 1.0));
    if textureLoad(foam_tiles, pixel / TILE, 0).r == 0u {
        return 1.0;
    }
    let texel = textureLoad(foam_layers, pixel, 0);
    let ray = pixel_ray(ndc);
    let away = dot(position - ray.origin, ray.direction);
    let front = unpacked_layer(texel, false);
    let back = unpacked_layer(texel, true);
    let sunk = saturate((away - vec2f(front.distance, back.distance)) / max(softness, 1e-20));
    return (1.0 - sunk.x * front.color.a) * (1.0 - sunk.y * back.color.a);
}
