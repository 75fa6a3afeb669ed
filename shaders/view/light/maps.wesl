// The textures that hold the host's shadow maps.
//
// Most devices can read any of them as an array. OpenGL reads a texture in only one way, so there
// each slot has a type of its own.

const SHADOW_TEXTURES: u32 = 4u;

@if(!typed_maps) var shadow_map_0: texture_depth_2d_array;
@if(!typed_maps) var shadow_map_1: texture_depth_2d_array;
@if(typed_maps) var shadow_map_0: texture_depth_2d;
@if(typed_maps) var shadow_map_1: texture_depth_2d;
var shadow_map_2: texture_depth_2d_array;
@if(!typed_maps) var shadow_map_3: texture_depth_2d_array;
@if(typed_maps) var shadow_map_3: texture_depth_cube;
var not_greater: sampler_comparison;

// The bilinear share of the four texels around a place that hold at least this depth.
@if(!typed_maps)
fn compared(slot: u32, layer: u32, uv: vec2f, depth: f32) -> f32 {
    var share: f32;
    if slot == 0u {
        share = textureSampleCompareLevel(shadow_map_0, not_greater, uv, layer, depth);
    } else if slot == 1u {
        share = textureSampleCompareLevel(shadow_map_1, not_greater, uv, layer, depth);
    } else if slot == 2u {
        share = textureSampleCompareLevel(shadow_map_2, not_greater, uv, layer, depth);
    } else {
        share = textureSampleCompareLevel(shadow_map_3, not_greater, uv, layer, depth);
    }
    return share;
}

@if(typed_maps)
fn compared(slot: u32, layer: u32, uv: vec2f, depth: f32) -> f32 {
    var share: f32;
    if slot == 0u {
        share = textureSampleCompareLevel(shadow_map_0, not_greater, uv, depth);
    } else if slot == 1u {
        share = textureSampleCompareLevel(shadow_map_1, not_greater, uv, depth);
    } else if slot == 2u {
        share = textureSampleCompareLevel(shadow_map_2, not_greater, uv, layer, depth);
    } else {
        share = textureSampleCompareLevel(shadow_map_3, not_greater, toward_face(layer, uv), depth);
    }
    return share;
}

// The direction in which a cube has a place of one of its layers: +X, -X, +Y, -Y, +Z and -Z.
fn toward_face(layer: u32, uv: vec2f) -> vec3f {
    let side = select(1.0, -1.0, layer % 2u == 1u);
    let across = 2.0 * uv.x - 1.0;
    let down = 2.0 * uv.y - 1.0;
    let on_x = vec3f(side, -down, -side * across);
    let on_y = vec3f(across, side, side * down);
    let on_z = vec3f(side * across, -down, side);
    return select(select(on_z, on_y, layer < 4u), on_x, layer < 2u);
}
