// Blends the lather's picture into the host's: a quad for each tile that has any, first all of the
// back layer's and then the front's.

import package::effects::bubbles::film::style;
import package::effects::bubbles::finished::finished;
import package::view::hazed::haze_at;
import package::view::lens::pixel_center;
import package::view::outline::GONE;
import package::view::quad::quad_corner;
@if(underlaid) import package::view::underlay::{
    UnderlayFragment, belongs_in_underlay, underlay_fragment,
};
import package::view::view::view;
import super::layers::{HAS_BACK, HAS_FRONT, pixel_ray, unpacked_layer};
import super::picture::{foam_layers, foam_tiles};
import super::puff::TILE;

struct Varyings {
    @builtin(position) clip: vec4f,
    // From the viewport's top left corner, wherever that lies in the target.
    @location(0) pixel: vec2f,
    @location(1) @interpolate(flat, either) layer: u32,
}

struct FoamFragment {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let counts = textureDimensions(foam_tiles);
    let row = instance / counts.x;
    let tile = vec2u(instance % counts.x, row % counts.y);
    let layer = select(HAS_FRONT, HAS_BACK, row < counts.y);
    let pixel = min((vec2f(tile) + quad_corner(index)) * f32(TILE), view.size);
    let clip = vec4f((2.0 * pixel / view.size - 1.0) * vec2f(1.0, -1.0), 0.5, 1.0);
    let has_any = (textureLoad(foam_tiles, tile, 0).r & layer) != 0u;
    return Varyings(select(GONE, clip, has_any), pixel, layer);
}

fn foam_at(in: Varyings) -> FoamFragment {
    let pixel = vec2u(min(in.pixel, view.size - 1.0));
    let layer = unpacked_layer(textureLoad(foam_layers, pixel, 0), in.layer == HAS_BACK);
    if layer.color.a == 0.0 {
        return FoamFragment();
    }
    let ray = pixel_ray(pixel_center(pixel, view.size));
    let position = ray.origin + layer.distance * ray.direction;
    let clip = view.lens.clip_from_local * vec4f(position, 1.0);
    let depth = saturate(clip.z / max(clip.w, 1e-20));
    return FoamFragment(finished(layer.color, haze_at(position, clip, style.haze_reach)), depth);
}

@if(!underlaid)
@fragment
fn color(in: Varyings) -> @location(0) vec4f {
    return foam_at(in).color;
}

@if(!underlaid)
@fragment
fn color_and_depth(in: Varyings) -> FoamFragment {
    return foam_at(in);
}

@if(underlaid)
@fragment
fn color_and_distance(in: Varyings) -> UnderlayFragment {
    let foam = foam_at(in);
    let place = vec4f(in.clip.xy, foam.depth, 1.0);
    if foam.color.a == 0.0 || !belongs_in_underlay(place) {
        return UnderlayFragment();
    }
    return underlay_fragment(place, foam.color);
}
