// The sun and the lamps, without their shadows.
//
// Space is cut into slices along each axis, and a slice has a bit for each lamp that reaches it.
// The lamps that may light a point are those in all three of its slices. That takes three loads,
// however many lamps there are, and works for a point anywhere, in any stage of any device.

import package::view::lighting::{LAMP_SLICES, lamp_table, lighting};
import super::hook_types::Light;

// The sun's distance. Any finite value far beyond a scene does.
const SUN_DISTANCE: f32 = 1e30;

// A bit for each lamp that may reach a position.
fn lamps_near(position: vec3f) -> vec4u {
    if lighting.lamp_count == 0u {
        return vec4u(0u);
    }
    let offset = (position - lamp_table.middle) * lamp_table.per_length;
    let from_middle = sign(offset) * log2(1.0 + abs(offset)) * lamp_table.slices_per_octave;
    let unclamped = max(0.5 * f32(LAMP_SLICES) + from_middle, vec3f(0.0));
    let slice = min(vec3u(unclamped), vec3u(LAMP_SLICES - 1u)) + LAMP_SLICES * vec3u(0u, 1u, 2u);
    return lamp_table.slices[slice.x] & lamp_table.slices[slice.y] & lamp_table.slices[slice.z];
}

// The light that one source sends to a position. Source 0 is the sun. The lamps follow: they fall
// off with the square of the distance, and fade to nothing at their range.
fn source_at(source: u32, position: vec3f) -> Light {
    if source == 0u {
        return Light(lighting.sun_direction, lighting.sun_color, SUN_DISTANCE);
    }
    let lamp = lamp_table.lamps[source - 1u];
    let offset = lamp.position - position;
    let distance_squared = max(dot(offset, offset), 1e-12);
    let per_distance = inverseSqrt(distance_squared);
    let toward = offset * per_distance;
    let reach = min(distance_squared / (lamp.range * lamp.range), 1.0);
    let fade = (1.0 - reach * reach) * saturate(lamp.cone_offset - dot(toward, lamp.cone_axis));
    let color = lamp.color * fade * fade / distance_squared;
    return Light(toward, color, distance_squared * per_distance);
}

// A source's first shadow view, and the one after its last.
fn shadow_span_of(source: u32) -> vec2u {
    if source == 0u {
        return vec2u(0u, lighting.sun_shadow_count);
    }
    return lamp_table.lamps[source - 1u].shadow_span;
}
