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

struct VeiledFragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// `color` is as `present` gives it.
fn veiled(color: vec4f, in_viewport: vec2f, depth: f32) -> VeiledFragment {
    let pixel = vec2u(clamp(in_viewport, vec2f(0.0), view.size - 1.0));
    let near_depth = view.lens.near_depth;
    let in_front = textureLoad(veil_depth, pixel, 0).r;
    let transmitted = textureLoad(veil_transmitted, pixel, 0).rgb;
    let shows_through = is_nearer(in_front, depth, near_depth)
        && is_nearer(depth, textureLoad(solid_depth, pixel, 0).r, near_depth)
        && any(transmitted > vec3f(0.0));
    if !shows_through {
        return VeiledFragment(color, depth);
    }
    let own = light_from_presented(color.rgb / max(color.a, 1e-6));
    let seen = textureLoad(veil_reflected, pixel, 0).rgb + transmitted * own;
    return VeiledFragment(present(seen, color.a), in_front);
}
