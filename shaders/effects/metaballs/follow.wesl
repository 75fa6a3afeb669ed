// Each thread finds how far the surface at one texel has moved by itself since the last frame: the
// mean of its balls' shifts.

import package::view::composite::blocks::WIDE_TILE;
import package::view::composite::shift::pack_shift;
import super::field::{closeness, near_ball};
import super::locate::{list_length, listed_index, locate};
import super::surface::{camera_ray, point_on};
import super::texel::{distances, is_due, normals};

// How far each ball has moved.
var<storage, read> shifts: array<vec4f>;
var shift_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(WIDE_TILE, WIDE_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let texel = thread.xy;
    if !is_due(texel) || textureLoad(normals, texel, 0).w == 0.0 {
        return;
    }
    let position = point_on(camera_ray(texel), textureLoad(distances, texel, 0).r);
    let near = locate(position, vec3f(1.0));
    var sum = vec4f(0.0);
    for (var number = 0u; number < list_length(near); number++) {
        let ball = near_ball(near, number);
        let u = closeness(ball, length(ball.center));
        if u > 0.0 {
            // A ball moves the surface by its share of the field's slope.
            let slope = u * u * ball.per_blend;
            sum += slope * vec4f(shifts[listed_index(near, number)].xyz, 1.0);
        }
    }
    textureStore(shift_out, texel, pack_shift(sum.xyz / max(sum.w, 1e-30)));
}
