// Carries the billows along the flow, with a thread for each texel; see `carried.wesl`.

import package::gpu::workgroups::PIXEL_TILE;
import super::carried::{Carried, MeanFlow, carried_at};
import super::current::{current_at, params};

// The heave that a second of straining at a rate of 1 makes, and the most there is. Chosen by eye.
const HEAVE_PER_STRAIN: f32 = 2.0;
const MAX_HEAVE: f32 = 4.0;

var<storage, read> mean: MeanFlow;
var<storage, read_write> carried_out: array<Carried>;

// Returns the square of the rate at which the flow is squeezed one way and stretched the other. It
// is large ahead of a blast, and zero where the flow only turns or slides.
fn squeeze_at(place: vec2f) -> f32 {
    let texel = 1.0 / vec2f(params.size);
    let east = current_at(place + vec2f(texel.x, 0.0));
    let west = current_at(place - vec2f(texel.x, 0.0));
    let north = current_at(place + vec2f(0.0, texel.y));
    let south = current_at(place - vec2f(0.0, texel.y));
    let per_length = 0.5 / (texel * params.sides);
    let gradient = mat2x2f((east - west).xy * per_length.x, (north - south).xy * per_length.y);
    return clamp(-determinant(gradient), 0.0, 1e9) * east.z * west.z * north.z * south.z;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= params.size) {
        return;
    }
    let place = (vec2f(thread.xy) + 0.5) / vec2f(params.size);
    let per_speed = params.seconds / params.sides;
    let velocity = current_at(place - 0.5 * per_speed * current_at(place).xy).xy;
    let source = place - per_speed * velocity;
    let before = params.last_corner + mat2x2f(params.last_x_side, params.last_y_side) * source;
    var own = carried_at(before, params.last_size);
    own.travel = params.kept.xxyy * (own.travel + params.seconds * (velocity - mean.velocity).xyxy);
    let gained = HEAVE_PER_STRAIN * params.seconds * squeeze_at(place);
    own.heave = min(params.heave_kept * own.heave + gained, MAX_HEAVE);
    carried_out[thread.x + thread.y * params.size.x] = own;
}
