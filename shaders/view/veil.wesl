// Blending something in behind a clear surface that has already been drawn.
//
// There the picture holds R + T B: what the surface reflects, and its share of what lies behind. A
// colour C of opacity a belongs in front of B, which gives R + T (a C + (1 - a) B). That is the
// same as blending R + T C over the picture. So the fragment takes that colour, and the surface's
// own depth. It is tinted, but not bent.

import super::lens::is_nearer;
import super::output::{light_from_presented, present};
import super::view::view;

var veil_depth: texture_2d<f32>;
var veil_reflected: texture_2d<f32>;
var veil_transmitted: texture_2d<f32>;
var solid_depth: texture_2d<f32>;

// The clear surface in front of a fragment.
struct Veil {
    // If not, there is none, or something solid is in the way too, and the depth test decides.
    shows_through: bool,
    depth: f32,
    reflected: vec3f,
    transmitted: vec3f,
}

fn veil_at(pixel: vec2u, depth: f32) -> Veil {
    let near_depth = view.lens.near_depth;
    let in_front = textureLoad(veil_depth, pixel, 0).r;
    let transmitted = textureLoad(veil_transmitted, pixel, 0).rgb;
    let shows_through = is_nearer(in_front, depth, near_depth)
        && is_nearer(depth, textureLoad(solid_depth, pixel, 0).r, near_depth)
        && any(transmitted > vec3f(0.0));
    return Veil(shows_through, in_front, textureLoad(veil_reflected, pixel, 0).rgb, transmitted);
}

// What to blend in for a colour as `present` gives it. That colour has been seen through the fog,
// and `haze` is the part of the fog before the veil, which the veil must leave as it is.
fn seen_through(veil: Veil, color: vec4f, haze: vec4f) -> vec4f {
    let own = light_from_presented(color.rgb / max(color.a, 1e-6));
    let behind = veil.transmitted * (own - haze.rgb);
    return present(haze.rgb + (1.0 - haze.a) * veil.reflected + behind, color.a);
}
