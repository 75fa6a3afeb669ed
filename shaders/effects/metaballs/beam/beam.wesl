// A beam: the rays of one tile, or of a square of four, taken as a whole.
//
// Neighbouring rays meet nearly the same balls, yet a cell lists many more than reach any of them.
// So a workgroup goes through the lists once for all its rays, and keeps the few balls that reach
// its beam. `trace.wesl` has the order of the work.

import package::effects::metaballs::locate::grid;
import package::effects::metaballs::surface::{Ray, from_pivot, surface};
import package::support::ray_box::span_in_box;

// A thread for each of a tile's texels.
const LANES: u32 = 64u;
// The rays' directions do not vary quite linearly over a tile. This covers that, and rounding.
const BEAM_MARGIN: f32 = 1.02;

// At one distance along them, every ray is within `width + distance * spread` of the axis: along
// each of the model's axes in xyz, and in all in w.
struct Beam {
    origin: vec3f,
    direction: vec3f,
    width: vec4f,
    spread: vec4f,
    // The distances between which it may meet a ball.
    span: vec2f,
    // It is searched in legs of this length, which is the side of the finest cells.
    leg_length: f32,
}

var<workgroup> beam: Beam;

fn half_width(along: f32) -> vec4f {
    return beam.width + along * beam.spread;
}

fn point_on_axis(along: f32) -> vec3f {
    return beam.origin + along * beam.direction;
}

// The distance at which a leg starts.
fn leg_start(leg: u32) -> f32 {
    return min(beam.span.x + f32(leg) * beam.leg_length, beam.span.y);
}

fn sizes_of(offset: vec3f) -> vec4f {
    return vec4f(abs(offset), length(offset));
}

var<workgroup> corner_rays: array<Ray, 4>;

// Sets `beam` around the corner rays, for a span of ranges.
fn enclose_corner_rays(ranges: vec2f) {
    var axis = Ray();
    @unroll for (var corner = 0; corner < 4; corner++) {
        axis.origin += 0.25 * corner_rays[corner].origin;
        axis.direction += corner_rays[corner].direction;
    }
    axis.direction = normalize(axis.direction);
    var width = vec4f(0.0);
    var spread = vec4f(0.0);
    @unroll for (var corner = 0; corner < 4; corner++) {
        width = max(width, sizes_of(corner_rays[corner].origin - axis.origin));
        spread = max(spread, sizes_of(corner_rays[corner].direction - axis.direction));
    }
    width *= BEAM_MARGIN;
    spread = BEAM_MARGIN * spread + spread.w * spread.w;
    let slant = dot(surface.near_plane.xyz, axis.direction);
    let span = ranges / max(slant + vec2f(spread.w, -spread.w), vec2f(1e-12));
    let widest = (width + span.y * spread).xyz;
    let low = from_pivot(grid.low) - axis.origin - widest;
    let high = from_pivot(grid.high) - axis.origin + widest;
    let in_bounds = span_in_box(low, high, axis.direction);
    let both = vec2f(max(span.x, in_bounds.x), min(span.y, in_bounds.y));
    beam = Beam(axis.origin, axis.direction, width, spread, both, grid.levels[0].cell_size);
}
