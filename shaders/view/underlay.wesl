// Drawing into the underlay: what may be seen through a clear surface. See `src/view/underlay.rs`.

import package::support::finite::LARGEST_HALF_FLOAT;
import super::lens::{from_near_plane, is_nearer};
import super::view::view;

// The depths of the nearest surface of any kind, and of the nearest that is not clear.
var front_depth: texture_2d<f32>;
var solid_depth: texture_2d<f32>;
// For each square cell of so many pixels, whether any clear surface looks there.
const UNDERLAY_CELL: u32 = 16u;
var wanted: texture_2d<f32>;

struct UnderlayFragment {
    @location(0) color: vec4f,
    @location(1) distance: vec4f,
}

// Whether a fragment is wanted, and neither behind something solid nor in front of a clear surface.
fn belongs_in_underlay(place: vec4f) -> bool {
    let solid = textureLoad(solid_depth, vec2u(place.xy), 0).r;
    let front = textureLoad(front_depth, vec2u(place.xy), 0).r;
    let near_depth = view.lens.near_depth;
    let is_on_top = is_nearer(front, solid, near_depth) && is_nearer(place.z, front, near_depth);
    let is_wanted = textureLoad(wanted, vec2u(place.xy) / UNDERLAY_CELL, 0).r > 0.0;
    return is_wanted && is_nearer(place.z, solid, near_depth) && !is_on_top;
}

// `color` is premultiplied light.
fn underlay_fragment(place: vec4f, color: vec4f) -> UnderlayFragment {
    let away = from_near_plane(view.lens, vec2u(place.xy), view.size, place.z);
    return UnderlayFragment(color, color.a * vec4f(min(away, LARGEST_HALF_FLOAT), 1.0, 0.0, 1.0));
}
