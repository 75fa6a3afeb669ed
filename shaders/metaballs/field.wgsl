// The field S = sum of u^3, u = max(0, 1 - d / k), over one cell's balls; the surface is S = 1.
// The includer declares `balls`, `entries` and `params.lens`.
//
// Sums are taken in fixed point. Lists come in whatever order the atomics fell, and float sums
// would differ with it in their last bits: a still picture would shimmer, and never repeat.

const FIXED_ONE: f32 = 4194304.0;
// Sums saturate here, at S = 512 or G = 8, so that adding one more term cannot wrap.
const FIXED_FULL: u32 = 0x7fffff80u;
// The tetrahedron's half width, as a share of the distance to the balls that make the surface.
const NORMAL_SPAN: f32 = 0.001;

// The balls near `anchor`, which is in the lens's local space. Positions are offsets from it, so
// they keep their precision however far the ray has come.
struct Neighborhood {
    list: vec2u,
    anchor: vec3f,
}

struct NearBall {
    center: vec3f,
    reach: f32,
    per_blend: f32,
}

fn near_ball(near: Neighborhood, entry: u32) -> NearBall {
    let ball = balls[entries[entry]];
    return NearBall((ball.center - params.lens.pivot) - near.anchor, reach(ball), 1.0 / blend_width(ball));
}

// u before it is cut off at zero.
fn closeness(ball: NearBall, distance: f32) -> f32 {
    return (ball.reach - distance) * ball.per_blend;
}

fn cubed(u: f32) -> f32 {
    let positive = max(u, 0.0);
    return positive * positive * positive;
}

fn add_term(sum: u32, term: f32) -> u32 {
    return min(sum + u32(min(term * FIXED_ONE, f32(FIXED_FULL))), FIXED_FULL);
}

// G, the cube root of S. Unlike S it is linear in the distance to a lone ball.
fn level(sum: u32) -> f32 {
    return select(pow(f32(sum) / FIXED_ONE, 1.0 / 3.0), 0.0, sum == 0u);
}

// The part of a segment from the anchor in which the surface may lie; empty if there is none.
// Each ball counts as at its closest to the segment, so rays that pass a lone ball take no step.
fn surface_span(near: Neighborhood, direction: vec3f, length: f32) -> vec2f {
    var most = 0u;
    var span = vec2f(length, 0.0);
    for (var entry = near.list.x; entry < near.list.y; entry++) {
        let ball = near_ball(near, entry);
        let along = dot(ball.center, direction);
        let across = ball.center - along * direction;
        let beyond = along - clamp(along, 0.0, length);
        let across_squared = dot(across, across);
        let closest_squared = across_squared + beyond * beyond;
        if closest_squared < ball.reach * ball.reach {
            most = add_term(most, cubed(closeness(ball, sqrt(closest_squared))));
            let half_chord = sqrt(ball.reach * ball.reach - across_squared);
            span = vec2f(min(span.x, along - half_chord), max(span.y, along + half_chord));
        }
    }
    return select(vec2f(1.0, 0.0), clamp(span, vec2f(0.0), vec2f(length)), most >= u32(FIXED_ONE));
}

// S at `position`, and a bound for it one `window` further on. Distance is convex along a ray, so
// each u lies under its tangent; the cube norm of those lines is convex, so G lies under the
// chord between the levels of these two sums.
fn probe(near: Neighborhood, position: vec3f, direction: vec3f, window: f32) -> vec2u {
    var sums = vec2u(0u);
    for (var entry = near.list.x; entry < near.list.y; entry++) {
        let ball = near_ball(near, entry);
        let offset = ball.center - position;
        let distance_squared = dot(offset, offset);
        let per_distance = inverseSqrt(max(distance_squared, 1e-30));
        let here = closeness(ball, distance_squared * per_distance);
        let slope = dot(offset, direction) * per_distance * ball.per_blend;
        sums = vec2u(add_term(sums.x, cubed(here)), add_term(sums.y, cubed(here + window * slope)));
    }
    return sums;
}

struct Mixture {
    color: vec3f,
    // How far away the balls are that make the surface here.
    distance: f32,
}

// On the surface the u^3 sum to 1, so they weigh the balls. `unit` is a length of about their size.
fn mixture(near: Neighborhood, position: vec3f, unit: f32) -> Mixture {
    // Leaves room for a thousand terms of full weight, as deep inside a pile.
    const WEIGHT_ONE = FIXED_ONE / 4.0;
    var colors = vec4u(0u);
    var distances = 0u;
    for (var entry = near.list.x; entry < near.list.y; entry++) {
        let ball = near_ball(near, entry);
        let away = distance(ball.center, position);
        let weight = min(cubed(closeness(ball, away)), 1.0);
        colors += vec4u(vec4f(balls[entries[entry]].color, 1.0) * weight * WEIGHT_ONE);
        distances = add_term(distances, weight * away / unit / 4.0);
    }
    let total = f32(max(colors.w, 1u));
    return Mixture(vec3f(colors.xyz) / total, f32(distances) / total * unit);
}

// Four samples at a tetrahedron's corners, each weighted by its offset. Not of unit length.
fn outward(near: Neighborhood, position: vec3f, span: f32) -> vec3f {
    const CORNERS = mat4x3f(1.0, -1.0, -1.0, -1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, 1.0, 1.0);
    var sums = vec4u(0u);
    for (var entry = near.list.x; entry < near.list.y; entry++) {
        let ball = near_ball(near, entry);
        let offset = ball.center - position;
        sums = vec4u(
            add_term(sums.x, cubed(closeness(ball, distance(offset, span * CORNERS[0])))),
            add_term(sums.y, cubed(closeness(ball, distance(offset, span * CORNERS[1])))),
            add_term(sums.z, cubed(closeness(ball, distance(offset, span * CORNERS[2])))),
            add_term(sums.w, cubed(closeness(ball, distance(offset, span * CORNERS[3])))),
        );
    }
    // The field grows inward.
    return -(CORNERS * vec4f(level(sums.x), level(sums.y), level(sums.z), level(sums.w)));
}
