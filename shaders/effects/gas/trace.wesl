// Following the flow for one step, backward or forward, without crossing a wall.
//
// Advection is MacCormack's, as Selle and others (2008) made it stable: a prediction takes what is
// upstream; taking that from downstream again tells its error; and the corrected value is held
// within those that it came from. Near walls and open sides the prediction stands.

import super::grid::{beyond_open_sides, cell_at, gas};
import super::surroundings::{NO_WALLS, can_reach, surroundings_of};

// Keeps a place that is held in a cell off its faces.
const CELL_MARGIN: f32 = 1e-3;
// A few rounding errors short of 1. Past the scratch texels in use lies what another pass left,
// and a millionth of a flame's heat would show as a velocity.
const JUST_INSIDE: f32 = 0.9999995;

var flow: texture_3d<f32>;
var clamped: sampler;

struct Landing {
    place: vec3f,
    // Those of its cell.
    around: u32,
    // How far the way led beyond the open sides.
    beyond: f32,
}

fn flow_at(place: vec3f) -> vec3f {
    return textureSampleLevel(flow, clamped, place / vec3f(gas.size), 0.0).xyz;
}

// Returns the way that the flow takes from a place, by the midpoint rule. `velocity` is that at the
// place, and `sense` is 1 for downstream and -1 for upstream.
fn way_from(place: vec3f, velocity: vec3f, sense: f32) -> vec3f {
    return sense * flow_at(place + 0.5 * sense * velocity);
}

// Goes along a way in hops of less than a cell, and slides into the corner of the last cell where a
// hop is blocked. `around` is that of the start's cell.
fn land(start: vec3f, around: u32, way: vec3f) -> Landing {
    var landing = Landing(start + way, around, beyond_open_sides(start + way));
    if gas.obstacle_count > 0u {
        let hops = floor(max(abs(way.x), max(abs(way.y), abs(way.z))) + CELL_MARGIN) + 1.0;
        var cell = cell_at(start);
        for (var hop = 1.0; hop <= hops; hop += 1.0) {
            let next = cell_at(start + hop / hops * way);
            if !can_reach(landing.around, next - cell) {
                landing.beyond = 0.0;
                break;
            }
            cell = next;
            landing.around = surroundings_of(cell);
        }
        landing.place = clamp(landing.place, vec3f(cell), vec3f(cell) + (1.0 - CELL_MARGIN));
    }
    return landing;
}

// Returns whether nothing but gas is near a landing.
fn is_clear(landing: Landing) -> bool {
    return landing.around == NO_WALLS && landing.beyond == 0.0;
}

// Samples a scratch texture at a place in texels, of which so many are in use.
fn scratch_at(scratch: texture_3d<f32>, place: vec3f, counts: vec3i) -> vec4f {
    let held = clamp(place, vec3f(0.5), JUST_INSIDE * (vec3f(counts) - 0.5));
    return textureSampleLevel(scratch, clamped, held * gas.per_scratch, 0.0);
}

// Returns the least and the most of the eight texels that such a sample blends.
fn scratch_range(scratch: texture_3d<f32>, place: vec3f, counts: vec3i) -> mat2x4f {
    let low = clamp(vec3i(floor(place - 0.5)), vec3i(0), counts - 1);
    let high = clamp(vec3i(floor(place + 0.5)), vec3i(0), counts - 1);
    var least = vec4f(1e30);
    var most = vec4f(-1e30);
    @unroll for (var row = 0u; row < 4u; row++) {
        let at = select(low.yz, high.yz, vec2(row % 2u == 1u, row >= 2u));
        let first = textureLoad(scratch, vec3i(low.x, at), 0);
        let second = textureLoad(scratch, vec3i(high.x, at), 0);
        least = min(least, min(first, second));
        most = max(most, max(first, second));
    }
    return mat2x4f(least, most);
}
