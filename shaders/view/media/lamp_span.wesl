// The part of a ray that a lamp can light.

import package::view::lighting::{PackedLamp, lamp_table, lighting};
import super::mixture::Ray;

const ENDLESS: f32 = 1e30;

// Returns the distances from `nearest` between which a line is in a lamp's cone, if that is
// narrower than a half space. `nearest` is the line's nearest point, as seen from the lamp.
fn span_in_cone(lamp: PackedLamp, nearest: vec3f, direction: vec3f) -> vec2f {
    // Inside, the square of the part along the axis beats that of the distance times the cosine.
    let along = vec2f(dot(nearest, lamp.cone_axis), dot(direction, lamp.cone_axis));
    let cosine_squared = lamp.cone_offset * lamp.cone_offset;
    let square = along.y * along.y - cosine_squared;
    let linear = along.x * along.y;
    let constant = along.x * along.x - cosine_squared * dot(nearest, nearest);
    let discriminant = linear * linear - square * constant;
    let spread = sqrt(max(discriminant, 0.0)) * vec2f(-1.0, 1.0);
    let roots = (spread - linear * sign(square)) / max(abs(square), 1e-12);
    if square > 0.0 {
        // It runs along the cone, so it enters or leaves that for good.
        return select(vec2f(-ENDLESS, roots.x), vec2f(roots.y, ENDLESS), along.y > 0.0);
    }
    return select(vec2f(0.0), roots, discriminant > 0.0 && along.x > 0.0);
}

// Returns the part of `span` in which a lamp reaches a ray. There is none unless x < y.
fn lit_span(lamp: PackedLamp, ray: Ray, span: vec2f) -> vec2f {
    let closest = dot(lamp.position - ray.origin, ray.direction);
    let nearest = ray.origin + closest * ray.direction - lamp.position;
    let half_chord = sqrt(max(lamp.range * lamp.range - dot(nearest, nearest), 0.0));
    var lit = vec2f(-half_chord, half_chord);
    if lamp.cone_offset < 0.0 {
        let in_cone = span_in_cone(lamp, nearest, ray.direction);
        lit = vec2f(max(lit.x, in_cone.x), min(lit.y, in_cone.y));
    }
    return vec2f(max(span.x, closest + lit.x), min(span.y, closest + lit.y));
}

// Returns a bit for each lamp that reaches a part of a ray.
fn lamps_along(ray: Ray, span: vec2f) -> vec4u {
    var lamps = vec4u(0u);
    for (var index = 0u; index < lighting.lamp_count; index++) {
        let lit = lit_span(lamp_table.lamps[index], ray, span);
        let word = vec4u(vec4u(index / 32u) == vec4u(0u, 1u, 2u, 3u));
        lamps |= word * (u32(lit.x < lit.y) << (index % 32u));
    }
    return lamps;
}
