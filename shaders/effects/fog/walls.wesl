// The shadows of the flow's solid cells, which stand as walls.

import super::bank::{bank, clamped, ground_under, way_out};

// Bounds the cost of one search for a wall. Tuned.
const MAX_WALL_STEPS: f32 = 256.0;
// More than one, so that a wall one texel thick is not stepped over. Tuned.
const STEPS_PER_TEXEL: f32 = 1.5;
// A sample with a smaller share of fluid is in a wall. At a wall's face it is 0.5, so this thickens
// walls a little. Tuned.
const WALL_OPENNESS: f32 = 0.6;
// A height well below the ground, for a place that no wall shades.
const NO_SHADOW: f32 = -2.0;

// Openness is in a.
var flow: texture_2d<f32>;

// Returns the height over the ground up to which the first wall toward a light hides it. The light
// is `distance` times `way` from the foot, in box space.
fn shadow_height(foot: vec3f, way: vec3f, distance: f32) -> f32 {
    if bank.wall_height == 0.0 {
        return NO_SHADOW;
    }
    // Past this the line from the foot is over the walls, or out of the box.
    let highest = bank.heights.y + bank.wall_height - foot.z;
    let over_walls = select(distance, highest / way.z, way.z > 1e-20);
    let end = min(min(distance, over_walls), way_out(foot, vec3f(way.xy, 0.0)));
    let texels_per_unit = length(way.xy * vec2f(textureDimensions(flow)));
    let steps = min(ceil(STEPS_PER_TEXEL * end * texels_per_unit), MAX_WALL_STEPS);
    for (var step = 0.5; step < steps; step += 1.0) {
        let along = end * step / steps;
        let point = foot + along * way;
        if textureSampleLevel(flow, clamped, point.xy, 0.0).a < WALL_OPENNESS {
            // From this height, the line to the light just clears the wall's top.
            let wall_top = ground_under(point.xy) + bank.wall_height;
            let height = (wall_top - point.z) / (1.0 - along / distance);
            return clamp(height, NO_SHADOW, bank.tallest - NO_SHADOW);
        }
    }
    return NO_SHADOW;
}
