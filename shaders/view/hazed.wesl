// The fog in front of something that is drawn after it.

import super::haze::haze_along;
import super::lens::unproject;
import super::view::view;

var haze_stops: texture_2d<f32>;

// The fog between the eye and a position, premultiplied. `clip` is that position in clip space, and
// `reach` how far the stops go, or 0 if there is no fog.
fn haze_at(position: vec3f, clip: vec4f, reach: f32) -> vec4f {
    if reach == 0.0 || clip.w <= 0.0 {
        return vec4f(0.0);
    }
    let ndc = clip.xy / clip.w;
    let on_near_plane = unproject(view.lens, ndc, view.lens.near_depth);
    return haze_along(haze_stops, ndc, distance(position, on_near_plane) / reach);
}
