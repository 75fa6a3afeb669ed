// The user's surface: sphere tracing of their `sdf` within its bounds. `surface.wesl` says what the
// functions that it shares with the balls' surface do.

import package::support::finite::is_finite;
import super::bodies::Paint;
import super::hooks::user_sdf;
import super::surface::{
    ENDLESS, Look, Ray, TETRAHEDRON, from_pivot, pivot, point_on, settled, span_in_bounds, surface,
};

// These are shares of the bounds' diagonal, and tuned. A ray this close to the surface has hit it.
const HIT_DISTANCE: f32 = 2e-5;
// The half width of the tetrahedron whose samples give the normal.
const NORMAL_SPAN: f32 = 1e-4;
// The shortest step of a ray that is inside, or has spent its budget of safe steps.
const STRIDE: f32 = 1.0 / 64.0;
// What counts as the size of the shape's features, which its `sdf` does not tell.
const FEATURE_SHARE: f32 = 0.03;

// Enough strides to cross the bounds: 1 / STRIDE, and two to spare.
const STRIDES_ACROSS: u32 = 66u;

struct Hit {
    found: bool,
    along: f32,
}

// Its rays are bounded by their steps alone.
fn renew_visits() {}

fn diagonal() -> f32 {
    return distance(surface.low, surface.high);
}

// The user's distance at a position. What is not a number counts as empty space.
fn distance_at(position: vec3f) -> f32 {
    let own = user_sdf(pivot + settled(position));
    return select(STRIDE * diagonal(), own, is_finite(own));
}

// The distance from the shape as its bounds cut it off.
fn bounded_distance(position: vec3f) -> f32 {
    let beyond = max(from_pivot(surface.low) - position, position - from_pivot(surface.high));
    return max(distance_at(position), max(beyond.x, max(beyond.y, beyond.z)));
}

fn first_hit(ray: Ray, limit: f32, offset: f32) -> Hit {
    let inside = span_in_bounds(ray, surface.low, surface.high);
    let end = min(inside.y, limit) - inside.x;
    let entrance = point_on(ray, inside.x);
    // The distance along the ray and to the surface, here and a step ago.
    var here = vec2f(0.0);
    var last = vec2f(0.0, ENDLESS);
    var stride_share = offset;
    for (var step = 0u; here.x < end && step < surface.step_budget + STRIDES_ACROSS; step++) {
        here.y = distance_at(entrance + here.x * ray.direction);
        if here.y < HIT_DISTANCE * diagonal() {
            let crossing = mix(here.x, last.x, saturate(-here.y / (last.y - here.y)));
            return Hit(true, inside.x + crossing);
        }
        last = here;
        var length = here.y;
        if step >= surface.step_budget && length < stride_share * STRIDE * diagonal() {
            length = stride_share * STRIDE * diagonal();
            stride_share = 1.0;
        }
        here.x += length;
    }
    return Hit(false, 0.0);
}

fn look_at(ray: Ray, hit: Hit) -> Look {
    let span = NORMAL_SPAN * diagonal();
    var outward = vec3f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let sample = bounded_distance(point_on(ray, hit.along) + span * TETRAHEDRON[corner]);
        outward += TETRAHEDRON[corner] * sample / span;
    }
    return Look(outward, Paint(vec3f(1.0), 0u));
}

fn stride_inside(position: vec3f) -> f32 {
    let depth = -bounded_distance(position);
    return select(0.0, max(depth, STRIDE * diagonal()), depth > 0.0);
}

fn feature_size(position: vec3f) -> f32 {
    return FEATURE_SHARE * diagonal();
}

// Skips nothing, since this surface's strides are long already.
fn depth_of_bulk(ray: Ray, first_stride: f32) -> f32 {
    return 0.0;
}
