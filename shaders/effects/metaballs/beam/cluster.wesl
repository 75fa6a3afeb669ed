// One ray's march among some of the kept balls, and what it sees where it meets their surface.

import package::effects::metaballs::bodies::{MAX_BODIES, Paint, claim_of, paint_of};
import package::effects::metaballs::field::{
    NearBall, closeness, closeness_and_slope, cubed, level_of,
};
import package::effects::metaballs::locate::balls;
import package::effects::metaballs::step::{Budget, March, begin_march, take_step};
import package::effects::metaballs::surface::{Look, Ray, point_on};
import super::beam::beam;
import super::kept::{kept, kept_ball, kept_index, kept_start, member_of};

// As many as a word has bits.
const MAX_MEMBERS: u32 = 32u;
// After a leap beyond the surface, the next try goes back by this many of Newton's steps, toward a
// level that counts as a hit.
const RETREAT: f32 = 1.3;
const RETREAT_LEVEL: f32 = 0.9997;
const LEAP_TRIES: u32 = 2u;

// A part of a ray in which the surface may lie, and the balls that matter there.
struct Cluster {
    span: vec2f,
    // They are numbered from `first` up to `end`. Or else `end` is 0, and `members` has a bit for
    // each, counted from `first`.
    first: u32,
    end: u32,
    members: u32,
}

// The number after that of a cluster's last ball.
fn end_of(cluster: Cluster) -> u32 {
    return max(cluster.end, cluster.first + firstLeadingBit(cluster.members) + 1u);
}

// A ball's terms of `tangent_sums`.
fn tangent_terms(ball: NearBall, position: vec3f, direction: vec3f, offsets: vec2f) -> vec3f {
    let here = closeness_and_slope(ball, position, direction);
    let u = max(vec3f(here.x, here.x + offsets * here.y), vec3f(0.0));
    return u * u * u;
}

// The field's sum `along` a ray, and the bounds on it that `step.wesl` describes, at two offsets
// from there. The first is ahead, and the second is not.
fn tangent_sums(ray: Ray, cluster: Cluster, along: f32, offsets: vec2f) -> vec3f {
    let position = point_on(ray, along);
    var sums = vec3f(0.0);
    for (var left = cluster.members; left != 0u; left &= left - 1u) {
        let ball = kept_ball(cluster.first + firstTrailingBit(left));
        sums += tangent_terms(ball, position, ray.direction, offsets);
    }
    for (var four = cluster.first / 4u; 4u * four < cluster.end; four++) {
        if kept[four].starts[0] > along + offsets.x {
            break;
        }
        sums += tangent_terms(member_of(four, 0u), position, ray.direction, offsets);
        sums += tangent_terms(member_of(four, 1u), position, ray.direction, offsets);
        sums += tangent_terms(member_of(four, 2u), position, ray.direction, offsets);
        sums += tangent_terms(member_of(four, 3u), position, ray.direction, offsets);
    }
    return sums;
}

// The tangents' bound holds backward too, and is convex. So if it is under 1 both at a guess and at
// the span's start, no surface lies between them, and the ray may leap there in one step.
//
// `guess` has a distance just short of the surface, or one outside the span, and a window from
// there. Without a leap, the march starts at the span's start with the given `window`.
fn march_cluster(
    ray: Ray,
    cluster: Cluster,
    guess: vec2f,
    window: f32,
    budget: ptr<function, Budget>,
) -> March {
    var march = begin_march(cluster.span, window, beam.leg_length);
    var leap_to = guess.x;
    var tries_left = LEAP_TRIES;
    // Leaps and steps share one loop, so that lanes take their sums together.
    loop {
        let is_leap = tries_left > 0u && cluster.span.x < leap_to && leap_to < cluster.span.y;
        var tried = march;
        if is_leap {
            tried = begin_march(vec2f(leap_to, cluster.span.y), guess.y, beam.leg_length);
        }
        let offsets = vec2f(tried.window, march.along - tried.along);
        let sums = tangent_sums(ray, cluster, tried.along, offsets);
        let levels = vec2f(level_of(sums.x), level_of(sums.y));
        if is_leap && max(sums.x, sums.z) >= 1.0 {
            let rise = levels.y - levels.x;
            tries_left = select(0u, tries_left - 1u, sums.x >= 1.0 && rise > 0.0);
            leap_to -= RETREAT * tried.window * (levels.x - RETREAT_LEVEL) / max(rise, 1e-12);
        } else {
            march = tried;
            tries_left = 0u;
            if !take_step(&march, budget, levels.x, levels.y, false) {
                break;
            }
        }
    }
    return march;
}

// What the balls add up to at a point of the surface.
struct Sight {
    position: vec3f,
    // Along the field's gradient.
    inward: vec3f,
    colors: vec4f,
    claim: u32,
}

fn add_to_sight(sight: ptr<function, Sight>, number: u32) {
    let ball = kept_ball(number);
    let offset = ball.center - (*sight).position;
    let squared = dot(offset, offset);
    if squared < ball.reach * ball.reach {
        let per_distance = inverseSqrt(squared + 1e-30);
        let u = closeness(ball, squared * per_distance);
        let weight = min(cubed(u), 1.0);
        let paint = paint_of(balls[kept_index(number)]);
        (*sight).inward += u * u * ball.per_blend * per_distance * offset;
        (*sight).colors += weight * vec4f(paint.color, 1.0);
        (*sight).claim = max((*sight).claim, claim_of(weight, paint.body));
    }
}

// The surface's direction and paint, `along` a ray through a cluster.
fn look_in_cluster(ray: Ray, along: f32, cluster: Cluster) -> Look {
    var sight = Sight();
    sight.position = point_on(ray, along);
    // Two at a time, since FXC takes far longer over four.
    for (var number = cluster.first & ~1u; number < end_of(cluster); number += 2u) {
        if kept_start(number) > along {
            break;
        }
        add_to_sight(&sight, number);
        add_to_sight(&sight, number + 1u);
    }
    let color = sight.colors.rgb / max(sight.colors.a, 1e-20);
    return Look(-beam.leg_length * sight.inward, Paint(color, sight.claim % MAX_BODIES));
}
