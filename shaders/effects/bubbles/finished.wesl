// From a bubble's light to what is drawn: through the fog, and into the target or the underlay.

@if(underlaid) import package::support::finite::LARGEST_HALF_FLOAT;
import package::view::haze::haze_along;
import package::view::lens::unproject;
@if(!underlaid) import package::view::output::present;
import package::view::view::view;
import super::film::style;

var haze_stops: texture_2d<f32>;

// The fog between the eye and a position, premultiplied. `clip` is that position in clip space.
fn haze_at(position: vec3f, clip: vec4f) -> vec4f {
    if style.haze_reach == 0.0 || clip.w <= 0.0 {
        return vec4f(0.0);
    }
    let ndc = clip.xy / clip.w;
    let on_near_plane = unproject(view.lens, ndc, view.lens.near_depth);
    return haze_along(haze_stops, ndc, distance(position, on_near_plane) / style.haze_reach);
}

// A straight colour as the host's target stores it, once it is seen through the fog.
@if(!underlaid)
fn finished(color: vec4f, haze: vec4f) -> vec4f {
    return present(color.rgb * (1.0 - haze.a) + haze.rgb, color.a);
}

// The underlay holds light. It joins a layer's picture, which is fogged and presented later.
@if(underlaid)
fn finished(color: vec4f, haze: vec4f) -> vec4f {
    return vec4f(min(color.rgb, vec3f(LARGEST_HALF_FLOAT)), 1.0) * color.a;
}
