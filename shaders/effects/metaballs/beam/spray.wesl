// Where the surface may lie on one ray through a spray. The ray crosses few of the kept balls, and
// most of those alone or in pairs, so it takes them cluster by cluster.

import package::effects::metaballs::field::{EMPTY_SPAN, NearBall, closeness, cubed, level_of};
import package::effects::metaballs::surface::{ENDLESS, Ray};
import super::cluster::{Cluster, MAX_MEMBERS};
import super::kept::{kept_ball, kept_start, member_of};

// A march starts where the field may be this high, which leaves room for rounding.
const STARTING_SUM: f32 = 0.999;

// How far along a ray a ball is closest to it, and the square of its distance there.
fn approach(ball: NearBall, ray: Ray) -> vec2f {
    let offset = ball.center - ray.origin;
    let along = dot(offset, ray.direction);
    let across = offset - along * ray.direction;
    return vec2f(along, dot(across, across));
}

// A span that also holds the ray's chord through a sphere, which it comes so `near` to.
fn with_chord(span: vec2f, near: vec2f, radius: f32) -> vec2f {
    let half_chord = sqrt(max(radius * radius - near.y, 0.0));
    return vec2f(min(span.x, near.x - half_chord), max(span.y, near.x + half_chord));
}

fn bit_if_crossed(four: u32, member: u32, ray: Ray) -> u32 {
    let ball = member_of(four, member);
    return select(0u, 1u << member, approach(ball, ray).y < ball.reach * ball.reach);
}

// A bit for each of the kept balls whose reach a ray crosses.
fn crossed_balls(ray: Ray, count: u32) -> vec4u {
    var crossed = vec4u(0u);
    for (var four = 0u; 4u * four < count; four++) {
        let bits = bit_if_crossed(four, 0u, ray) | bit_if_crossed(four, 1u, ray)
            | bit_if_crossed(four, 2u, ray) | bit_if_crossed(four, 3u, ray);
        let is_own_word = vec4u(four / 8u) == vec4u(0u, 1u, 2u, 3u);
        crossed |= select(vec4u(0u), vec4u(bits << (four % 8u * 4u)), is_own_word);
    }
    return crossed;
}

// The number of the lowest bit that is set.
fn first_crossed(crossed: vec4u) -> u32 {
    // Of each half: its first word with a bit set, and that word's first number.
    let low = select(vec2u(crossed.y, 32u), vec2u(crossed.x, 0u), crossed.x != 0u);
    let high = select(vec2u(crossed.w, 96u), vec2u(crossed.z, 64u), crossed.z != 0u);
    let word = select(high, low, low.x != 0u);
    return word.y + firstTrailingBit(word.x);
}

fn without_first(crossed: vec4u) -> vec4u {
    let is_set = crossed != vec4u(0u);
    let is_lowest = is_set & !vec4(false, is_set.x, any(is_set.xy), any(is_set.xyz));
    return crossed & (crossed - vec4u(is_lowest));
}

// The most that a ball adds to the field on a ray. More than 1 makes no difference.
fn peak_of(ball: NearBall, near: vec2f) -> f32 {
    return min(cubed(closeness(ball, sqrt(near.y))), 1.0);
}

// On the surface, some ball gives at least its even share of the sum, and also all that the others
// cannot. That leaves a smaller sphere of each ball to search, which for a lone one is its surface.
fn tight_span(ray: Ray, cluster: Cluster, peaks: f32) -> vec2f {
    var span = vec2f(ENDLESS, -ENDLESS);
    let even_share = 1.0 / f32(countOneBits(cluster.members));
    for (var left = cluster.members; left != 0u; left &= left - 1u) {
        let ball = kept_ball(cluster.first + firstTrailingBit(left));
        let near = approach(ball, ray);
        let peak = peak_of(ball, near);
        let needed = STARTING_SUM * max(even_share, 1.0 - (peaks - peak));
        let wider = with_chord(span, near, ball.reach - level_of(needed) / ball.per_blend);
        span = select(span, wider, peak >= needed);
    }
    return span;
}

// Takes the next balls from `crossed` whose reaches overlap on the ray, and that could add up to
// the surface if each were at its closest.
fn next_cluster(ray: Ray, crossed: ptr<function, vec4u>) -> Cluster {
    var cluster = Cluster(vec2f(ENDLESS, -ENDLESS), 0u, 0u, 0u);
    var peaks = 0.0;
    for (; any(*crossed != vec4u(0u)); *crossed = without_first(*crossed)) {
        let number = first_crossed(*crossed);
        if kept_start(number) > cluster.span.y {
            if peaks >= 1.0 {
                break;
            }
            cluster = Cluster(vec2f(ENDLESS, -ENDLESS), number, number, 0u);
            peaks = 0.0;
        }
        let ball = kept_ball(number);
        let near = approach(ball, ray);
        cluster.span = with_chord(cluster.span, near, ball.reach);
        cluster.end = number + 1u;
        cluster.members |= 1u << ((number - cluster.first) % MAX_MEMBERS);
        peaks += peak_of(ball, near);
    }
    if peaks < 1.0 {
        return Cluster(EMPTY_SPAN, 0u, 0u, 0u);
    }
    if cluster.end - cluster.first > MAX_MEMBERS {
        return Cluster(cluster.span, cluster.first, cluster.end, 0u);
    }
    return Cluster(tight_span(ray, cluster, peaks), cluster.first, 0u, cluster.members);
}
