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
fn tangent_terms(ball: NearBall, position: vec3f, direction: vec3f, window: f32) -> vec2f {
    let here = closeness_and_slope(ball, position, direction);
    let u = max(vec2f(here.x, here.x + window * here.y), vec2f(0.0));
    return u * u * u;
}

// The field's sum `along` a ray, and the bound on it a `window` further that `step.wesl` describes.
fn tangent_sums(ray: Ray, cluster: Cluster, along: f32, window: f32) -> vec2f {
    let position = point_on(ray, along);
    var sums = vec2f(0.0);
    for (var left = cluster.members; left != 0u; left &= left - 1u) {
        let ball = kept_ball(cluster.first + firstTrailingBit(left));
        sums += tangent_terms(ball, position, ray.direction, window);
    }
    for (var four = cluster.first / 4u; 4u * four < cluster.end; four++) {
        if kept[four].starts[0] > along + window {
            break;
        }
        @unroll for (var member = 0u; member < 4u; member++) {
            sums += tangent_terms(member_of(four, member), position, ray.direction, window);
        }
    }
    return sums;
}

fn march_cluster(ray: Ray, cluster: Cluster, window: f32, budget: ptr<function, Budget>) -> March {
    var march = begin_march(cluster.span, window, beam.leg_length);
    loop {
        let sums = tangent_sums(ray, cluster, march.along, march.window);
        if !take_step(&march, budget, level_of(sums.x), level_of(sums.y), false) {
            break;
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
