// Finds the shadows of the flow's solid cells, which stand as walls. A thread takes one column of
// the lattice and one light, and writes the height up to which walls hide that light.

import package::gpu::workgroups::PIXEL_TILE;
import package::view::light::lamps::{SUN_DISTANCE, source_at};
import package::view::lighting::lamp_table;
import super::bank::{fog, span_in_bank, to_local};
import super::columns::{lattice, shadow_index, way_to};
import super::density::{clamped, flow};

// Bounds the cost of one column's search for a wall. Tuned.
const MAX_STEPS: f32 = 256.0;
// More than one, so that a wall one texel thick is not stepped over. Tuned.
const STEPS_PER_TEXEL: f32 = 1.5;
// A sample with a smaller share of fluid is in a wall. At a wall's face it is 0.5, so this thickens
// walls a little. Tuned.
const WALL_OPENNESS: f32 = 0.6;
// A height well below the floor, for a column that no wall shades.
const NO_SHADOW: f32 = -1.0;

var<storage, read_write> shadows_out: array<f32>;

// Returns the height in box space of the shadow that the first wall toward a light casts on a
// column.
fn shadow_height(column: vec2f, light: u32) -> f32 {
    let foot = vec3f(column, 0.0);
    let way = way_to(source_at(light, to_local(foot)));
    // Past this the line from the foot is over the walls, or out of the box.
    let over_walls = select(SUN_DISTANCE, fog.wall_height / way.z, way.z > 1e-20);
    let out_of_box = span_in_bank(vec3f(column, 0.5), vec3f(way.xy, 0.0)).y;
    let end = min(min(way.w, over_walls), out_of_box);
    let texels_per_unit = length(way.xy * vec2f(textureDimensions(flow)));
    let steps = min(ceil(STEPS_PER_TEXEL * end * texels_per_unit), MAX_STEPS);
    for (var step = 0.5; step < steps; step += 1.0) {
        let along = end * step / steps;
        if textureSampleLevel(flow, clamped, column + along * way.xy, 0.0).a < WALL_OPENNESS {
            // From this height, the line to the light just clears the wall's top.
            return (fog.wall_height - along * way.z) / (1.0 - along / way.w);
        }
    }
    return NO_SHADOW;
}

// Whether any of a column lies within a light's range.
fn is_in_range(column: vec2f, light: u32) -> bool {
    let lamp = lamp_table.lamps[max(light, 1u) - 1u];
    let foot = to_local(vec3f(column, 0.0));
    let up = fog.local_from_box[2].xyz;
    let nearest = foot + up * saturate(dot(lamp.position - foot, up) / dot(up, up));
    return light == 0u || distance(nearest, lamp.position) <= lamp.range;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let column = thread.xy;
    let light = thread.z;
    let center = (vec2f(column) + 0.5) / vec2f(lattice.size.xy);
    if all(column < lattice.size.xy) && is_in_range(center, light) {
        shadows_out[shadow_index(column, light)] = shadow_height(center, light);
    }
}
