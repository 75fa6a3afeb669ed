// The field S = sum of u^3 over a neighbourhood's balls; the surface is S = 1. A ball's closeness
// is u = max(0, 1 - d / k), at a distance d from its sphere and with a blend width of k.
//
// Sums are taken in fixed point. Lists come in whatever order the atomics fell, and float sums
// would differ with it in their last bits: a still picture would shimmer, and never repeat.

import package::layout::ball::{blend_width, reach};
import super::bodies::{MAX_BODIES, Paint, claim_of, paint_of};
import super::locate::{Neighborhood, first_kept, list_length, listed_ball, next_kept};
import super::surface::{TETRAHEDRON, from_pivot};

// 1 in that fixed point: 2^22.
const FIXED_ONE: f32 = 4194304.0;
// Sums saturate here, at S = 512 or G = 8, so that adding one more term cannot wrap.
const FIXED_FULL: u32 = 0x7fffff80u;
// The tetrahedron's half width, as a share of the distance to the balls that make the surface.
const NORMAL_SPAN: f32 = 0.001;

// A ball, measured from its neighbourhood's anchor.
struct NearBall {
    center: vec3f,
    reach: f32,
    per_blend: f32,
}

fn near_ball(near: Neighborhood, number: u32) -> NearBall {
    let ball = listed_ball(near, number);
    return NearBall(from_pivot(ball.center) - near.anchor, reach(ball), 1.0 / blend_width(ball));
}

// Four balls, with each in one component of every vector.
struct FourBalls {
    centers: mat3x4f,
    reach: vec4f,
    per_blend: vec4f,
}

fn transposed(a: NearBall, b: NearBall, c: NearBall, d: NearBall) -> FourBalls {
    return FourBalls(
        transpose(mat4x3f(a.center, b.center, c.center, d.center)),
        vec4f(a.reach, b.reach, c.reach, d.reach),
        vec4f(a.per_blend, b.per_blend, c.per_blend, d.per_blend),
    );
}

// The closeness u at a distance from a ball's centre, before it is cut off at zero.
fn closeness(ball: NearBall, distance: f32) -> f32 {
    return (ball.reach - distance) * ball.per_blend;
}

fn cubed(u: f32) -> f32 {
    let positive = max(u, 0.0);
    return positive * positive * positive;
}

// Adds a term to a sum in fixed point, which saturates.
fn add_term(sum: u32, term: f32) -> u32 {
    return min(sum + u32(min(term * FIXED_ONE, f32(FIXED_FULL))), FIXED_FULL);
}

// The level G, which is the cube root of S. Unlike S it is linear in the distance to a lone ball.
fn level_of(sum: f32) -> f32 {
    return select(pow(sum, 1.0 / 3.0), 0.0, sum <= 0.0);
}

// Marching needs less precision than normals do, and takes it without a conversion: adding
// ROUGH_ROUNDER leaves a term as a whole number of 1 / ROUGH_ONE in a float's low bits.
const ROUGH_ROUNDER: f32 = 512.0;
const ROUGH_ONE: u32 = 16384u;
// Closeness stops here, so that no list's sum wraps.
const MAX_ROUGH_CLOSENESS: f32 = 3.9;
// Just under the cube of that. A sum this large may hold a term that was cut short.
const ROUGH_FULL: u32 = 59u * ROUGH_ONE;

fn rough_term(u: f32) -> u32 {
    let held = clamp(u, 0.0, MAX_ROUGH_CLOSENESS);
    return bitcast<u32>(held * held * held + ROUGH_ROUNDER) - bitcast<u32>(ROUGH_ROUNDER);
}

fn rough_sum(u: vec4f) -> u32 {
    return rough_term(u.x) + rough_term(u.y) + rough_term(u.z) + rough_term(u.w);
}

fn rough_level(sum: u32) -> f32 {
    return level_of(f32(sum) / f32(ROUGH_ONE));
}

// A part of a segment that ends before it starts.
const EMPTY_SPAN: vec2f = vec2f(1.0, 0.0);

// What a segment from the anchor meets.
struct Passage {
    // The part in which the surface may lie; empty if there is none.
    span: vec2f,
    // The balls that reach it: a third or so of a crowded list.
    kept: vec4u,
}

// Finds which balls reach a segment from the anchor, and where on it the surface may lie. Each ball
// counts as at its closest to the segment, so rays that pass a lone ball take no step.
fn pass_by(near: Neighborhood, direction: vec3f, length: f32) -> Passage {
    var most = 0u;
    var span = vec2f(length, 0.0);
    var kept = vec4u(0u);
    let count = list_length(near);
    // Four at a time, so that their loads wait together.
    for (var first = 0u; first < count; first += 4u) {
        let numbers = first + vec4u(0u, 1u, 2u, 3u);
        let held = min(numbers, vec4u(count - 1u));
        let four = transposed(
            near_ball(near, held.x),
            near_ball(near, held.y),
            near_ball(near, held.z),
            near_ball(near, held.w),
        );
        let along = four.centers * direction;
        let x = four.centers[0] - along * direction.x;
        let y = four.centers[1] - along * direction.y;
        let z = four.centers[2] - along * direction.z;
        let beyond = along - clamp(along, vec4f(0.0), vec4f(length));
        let across_squared = x * x + y * y + z * z;
        let closest_squared = across_squared + beyond * beyond;
        let reaches = (closest_squared < four.reach * four.reach) & (numbers == held);
        if any(reaches) {
            let closest_u = (four.reach - sqrt(closest_squared)) * four.per_blend;
            most += rough_sum(select(vec4f(0.0), closest_u, reaches));
            let half_chord = sqrt(max(four.reach * four.reach - across_squared, vec4f(0.0)));
            let starts = select(vec4f(length), along - half_chord, reaches);
            let ends = select(vec4f(0.0), along + half_chord, reaches);
            span = vec2f(
                min(min(span.x, starts.x), min(min(starts.y, starts.z), starts.w)),
                max(max(span.y, ends.x), max(max(ends.y, ends.z), ends.w)),
            );
            // These four balls' bits of `kept`, which run from the top of each word down.
            let bits = dot(vec4u(reaches), vec4u(8u, 4u, 2u, 1u)) << (28u - first % 32u);
            kept |= select(vec4u(0u), vec4u(bits), vec4u(first / 32u) == vec4u(0u, 1u, 2u, 3u));
        }
    }
    let clipped = clamp(span, vec2f(0.0), vec2f(length));
    return Passage(select(EMPTY_SPAN, clipped, most >= ROUGH_ONE), kept);
}

// S at `position`, and a bound for it one `window` further on, as `step.wesl` needs them.
fn probe(near: Neighborhood, position: vec3f, direction: vec3f, window: f32) -> vec2u {
    var sums = vec2u(0u);
    var at = first_kept(near);
    // Two at a time, so that their loads wait together.
    while at.number < list_length(near) {
        let second = next_kept(at);
        let has_second = second.number < list_length(near);
        let second_ball = near_ball(near, select(at.number, second.number, has_second));
        let second_terms = probe_ball(second_ball, position, direction, window);
        let first_terms = probe_ball(near_ball(near, at.number), position, direction, window);
        sums += first_terms + select(vec2u(0u), second_terms, has_second);
        at = next_kept(second);
    }
    return sums;
}

// One ball's terms of the two sums of `probe`.
fn probe_ball(ball: NearBall, position: vec3f, direction: vec3f, window: f32) -> vec2u {
    let u = closeness_and_slope(ball, position, direction);
    return vec2u(rough_term(u.x), rough_term(u.x + window * u.y));
}

// A ball's closeness at a position, and how fast it grows along a direction.
fn closeness_and_slope(ball: NearBall, position: vec3f, direction: vec3f) -> vec2f {
    let offset = ball.center - position;
    let distance_squared = dot(offset, offset);
    let per_distance = inverseSqrt(distance_squared + 1e-30);
    let depth = ball.reach - distance_squared * per_distance;
    return vec2f(depth, dot(offset, direction) * per_distance) * ball.per_blend;
}

fn is_anchor_inside(near: Neighborhood) -> bool {
    var sum = 0u;
    for (var number = 0u; number < list_length(near) && sum < ROUGH_ONE; number++) {
        let ball = near_ball(near, number);
        sum += rough_term(closeness(ball, length(ball.center)));
    }
    return sum >= ROUGH_ONE;
}

struct Mixture {
    paint: Paint,
    // How far away the balls are that make the surface here.
    distance: f32,
}

// The balls' mean colour and distance at a point of the surface. There the u^3 sum to 1, so they
// weigh the balls.
fn mixture(near: Neighborhood, position: vec3f) -> Mixture {
    // Distances are averaged as logarithms, since sizes may differ a thousandfold.
    const OCTAVES = 64.0;
    // Leaves room for a thousand terms of full weight, as deep inside a pile.
    const HEADROOM = 4.0;
    const WEIGHT_ONE = FIXED_ONE / HEADROOM;
    var colors = vec4u(0u);
    var distances = 0u;
    var claim = 0u;
    for (var at = first_kept(near); at.number < list_length(near); at = next_kept(at)) {
        let ball = near_ball(near, at.number);
        let away = distance(ball.center, position);
        let weight = min(cubed(closeness(ball, away)), 1.0);
        let paint = paint_of(listed_ball(near, at.number));
        colors += vec4u(vec4f(paint.color, 1.0) * weight * WEIGHT_ONE);
        claim = max(claim, claim_of(weight, paint.body));
        let log_distance = saturate(0.5 + log2(max(away, 1e-12) / near.cell_size) / OCTAVES);
        distances = add_term(distances, weight * log_distance / HEADROOM);
    }
    let total = f32(max(colors.w, 1u));
    let mean_distance = exp2(OCTAVES * (f32(distances) / total - 0.5)) * near.cell_size;
    return Mixture(Paint(vec3f(colors.xyz) / total, claim % MAX_BODIES), mean_distance);
}

// The direction out of the surface, not of unit length, from four samples `span` around a position.
fn outward(near: Neighborhood, position: vec3f, span: f32) -> vec3f {
    var sums = vec4u(0u);
    for (var at = first_kept(near); at.number < list_length(near); at = next_kept(at)) {
        let ball = near_ball(near, at.number);
        let offset = ball.center - position;
        sums = vec4u(
            add_term(sums.x, cubed(closeness(ball, distance(offset, span * TETRAHEDRON[0])))),
            add_term(sums.y, cubed(closeness(ball, distance(offset, span * TETRAHEDRON[1])))),
            add_term(sums.z, cubed(closeness(ball, distance(offset, span * TETRAHEDRON[2])))),
            add_term(sums.w, cubed(closeness(ball, distance(offset, span * TETRAHEDRON[3])))),
        );
    }
    return outward_of(vec4f(sums) / FIXED_ONE);
}

// That direction, from S at the tetrahedron's corners. The field grows inward.
fn outward_of(sums: vec4f) -> vec3f {
    let levels = vec4f(level_of(sums.x), level_of(sums.y), level_of(sums.z), level_of(sums.w));
    return -(TETRAHEDRON * levels);
}
