// What the rays from the eye leave for the later passes: depth, normal, paint and distance.

import package::support::noise::pixel_noise;
import super::bodies::pack_paint;
import super::surface::{ENDLESS, Look, Ray, normal_of, point_on, surface};

var depth_out: texture_storage_2d<r32float, write>;
var normal_out: texture_storage_2d<rgba16float, write>;
var color_out: texture_storage_2d<rgba8unorm, write>;
var distance_out: texture_storage_2d<r32float, write>;

// The share of its first stride that a texel's ray takes, once it is out of safe steps.
fn jittered_share(texel: vec2u) -> f32 {
    return 1.0 - surface.jitter * pixel_noise(texel, surface.frame_index);
}

fn store_miss(texel: vec2u) {
    textureStore(depth_out, texel, vec4f(1.0 - surface.lens.near_depth));
    textureStore(normal_out, texel, vec4f(0.0));
    textureStore(distance_out, texel, vec4f(ENDLESS));
}

fn store_hit(texel: vec2u, ray: Ray, along: f32, look: Look) {
    let clip = surface.lens.clip_from_local * vec4f(point_on(ray, along), 1.0);
    let near_depth = surface.lens.near_depth;
    let far_depth = 1.0 - near_depth;
    // A cut by the near plane lies on it, whatever the rounding.
    let depth = select(clip.z / clip.w, near_depth, along == 0.0);
    // A hit beyond the far plane is a miss, whichever way depth runs.
    if (depth - far_depth) * (far_depth - near_depth) > 0.0 {
        store_miss(texel);
        return;
    }
    textureStore(depth_out, texel, vec4f(saturate(depth)));
    // The field's own direction there may point away from the eye, and would mirror the sky.
    let in_model = select(normal_of(look, ray), -ray.direction, along == 0.0);
    let normal = normalize(surface.world_from_model_normal * in_model);
    textureStore(normal_out, texel, vec4f(normal, 1.0));
    textureStore(color_out, texel, pack_paint(look.paint));
    textureStore(distance_out, texel, vec4f(along));
}
