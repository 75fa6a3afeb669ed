// Adds the media behind a clear layer to its picture, bent and tinted. Each thread takes one pixel.
//
// The march stopped at the clear surface for `near`, and went on to what is solid for `far`. What
// lies between goes into the picture as `see_through.wesl` says.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::finite::LARGEST_HALF_FLOAT;
import package::view::clearness::{air_share_at, clearness_at, landing_of, layer_color, tap_at};
import super::mixture::beyond;

var layer_depth: texture_2d<f32>;
var near: texture_2d<f32>;
var far: texture_2d<f32>;
// The depths at which those two end.
var nearest: texture_2d<f32>;
var farthest: texture_2d<f32>;
var corrected_out: texture_storage_2d<rgba16float, write>;

// Returns the media beyond the surface at a place. `front` is what lies before the ray's own entry,
// and stands in where the surface does not cover the place.
fn media_at(place: vec2f, front: vec4f) -> vec4f {
    var sum = vec4f(0.0);
    @unroll for (var corner = 0u; corner < 4u; corner++) {
        let tap = tap_at(place, corner, textureDimensions(near));
        let first_stop = textureLoad(nearest, tap.texel, 0).r;
        let is_covered = first_stop != textureLoad(farthest, tap.texel, 0).r;
        let before = select(front, textureLoad(near, tap.texel, 0), is_covered);
        sum += tap.weight * beyond(before, textureLoad(far, tap.texel, 0));
    }
    return sum;
}

// Returns a share of the way through an even medium. A pond in a bank of fog is not full of it.
fn thinned(whole: vec4f, share: f32) -> vec4f {
    let opacity = 1.0 - pow(max(1.0 - whole.a, 1e-4), share);
    return whole * select(share, opacity / max(whole.a, 1e-3), whole.a > 1e-3);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = thread.xy;
    if any(pixel >= textureDimensions(layer_color)) {
        return;
    }
    var own = textureLoad(layer_color, pixel, 0);
    // Elsewhere something nearer hides it, or it covers so little that the march went past it.
    if own.a > 0.0 && textureLoad(layer_depth, pixel, 0).r == textureLoad(nearest, pixel, 0).r {
        let clearness = clearness_at(pixel);
        let all_the_way = media_at(landing_of(pixel, clearness), textureLoad(near, pixel, 0));
        let found = thinned(all_the_way, air_share_at(pixel));
        let shown = mix(own.rgb, clearness[0].rgb, found.a) + clearness[1].rgb * found.rgb;
        own = vec4f(min(shown, vec3f(LARGEST_HALF_FLOAT)), own.a);
    }
    textureStore(corrected_out, pixel, own);
}
