// Each thread smooths the normal where one texel's ray meets a liquid.

import package::effects::metaballs::surface::{ENDLESS, camera_ray, point_on, surface};
import package::effects::metaballs::texel::{distances, is_due};
import package::view::composite::blocks::WIDE_TILE;
import super::polished::{facing, polished_normal};

var normal_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(WIDE_TILE, WIDE_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if !is_due(thread.xy) {
        return;
    }
    // A cut by the near plane is flat already.
    let along = textureLoad(distances, thread.xy, 0).r;
    if along == 0.0 || along >= ENDLESS {
        return;
    }
    let ray = camera_ray(thread.xy);
    let normal = polished_normal(point_on(ray, along)).xyz;
    if any(normal != vec3f(0.0)) {
        let in_world = normalize(surface.world_from_model_normal * facing(normal, ray.direction));
        textureStore(normal_out, thread.xy, vec4f(in_world, 1.0));
    }
}
