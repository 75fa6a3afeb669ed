// Each thread casts one of the host's rays at the surface.

import package::gpu::workgroups::PIXEL_TILE;
import super::query::params;
import super::surface::{ENDLESS, Ray, normal_of, pivot};
@if(!custom_shape) import super::march::{first_hit, look_at};
@if(custom_shape) import super::custom::{first_hit, look_at};

// Origins and directions.
var<storage, read> rays: array<mat2x4f>;
// The normal with the distance, or -1 for a miss; and the colour with the body.
var<storage, read_write> hits_out: array<mat2x4f>;

@compute @workgroup_size(PIXEL_TILE * PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= params.count {
        return;
    }
    pivot = rays[thread.x][0].xyz;
    let ray = Ray(vec3f(0.0), rays[thread.x][1].xyz);
    let hit = first_hit(ray, ENDLESS, 1.0);
    var answer = mat2x4f(vec4f(-1.0), vec4f(0.0));
    if hit.found {
        let look = look_at(ray, hit);
        let paint = vec4f(look.paint.color, f32(look.paint.body));
        answer = mat2x4f(vec4f(normal_of(look, ray), hit.along), paint);
    }
    hits_out[thread.x] = answer;
}
