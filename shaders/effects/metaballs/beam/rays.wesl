// One ray's way through a stretch's kept balls. It is measured from the stretch's anchor.

import package::effects::metaballs::bodies::{MAX_BODIES, Paint, claim_of};
import package::effects::metaballs::field::{
    EMPTY_SPAN, NORMAL_SPAN, NearBall, closeness, closeness_and_tangent, cubed, level_of,
    outward_of,
};
import package::effects::metaballs::locate::grid;
import package::effects::metaballs::step::{Budget, March, begin_march, take_step};
import package::effects::metaballs::surface::{ENDLESS, Look, Ray, TETRAHEDRON, point_on};
import package::layout::ball::MIN_BALL_REACH;
import super::beam::{LANES, beam};
import super::gather::Stretch;
import super::kept::{kept, kept_ball, kept_paints, kept_start, least_reach};

// A stretch is cut into this many slices, for a bound on the field in each.
const SLICES: u32 = 32u;
// 1 in the fixed point of those bounds.
const SLICE_ONE: f32 = 65536.0;
// The first window of a march, in cells, if it starts near the surface. Tuned.
const FIRST_WINDOW_CELLS: f32 = 0.3;
// A ball that reaches this many cells is of the usual size, as far as the normal goes.
const LEAST_USUAL_REACH: f32 = 0.25;

var<workgroup> slice_bounds: array<atomic<u32>, SLICES>;
// A bit for each slice in which the surface may lie.
var<workgroup> open_slices: atomic<u32>;

// A part of a ray in which the surface may lie, and the numbers of the balls that matter there.
struct Cluster {
    span: vec2f,
    first: u32,
    end: u32,
}

// Adds a lane's share of the balls to the bound of one slice. Each counts as at its closest.
fn bound_slice(stretch: Stretch, count: u32, lane: u32) {
    let slice = lane % SLICES;
    let ends = vec2f(f32(slice), f32(slice + 1u)) * (stretch.length / f32(SLICES));
    var sum = 0.0;
    for (var four = lane / SLICES; 4u * four < count; four += LANES / SLICES) {
        for (var member = 0u; member < 4u; member++) {
            let ball = kept_ball(4u * four + member);
            let along = clamp(dot(ball.center, stretch.direction), ends.x, ends.y);
            let gap = distance(ball.center, along * stretch.direction) - stretch.radius;
            sum += cubed(closeness(ball, gap));
        }
    }
    let own = u32(ceil(min(sum, 1.0) * SLICE_ONE));
    if f32(own + atomicAdd(&slice_bounds[slice], own)) >= SLICE_ONE {
        atomicOr(&open_slices, 1u << slice);
    }
}

// In a liquid: all the balls, from the first open slice to the last.
fn open_cluster(stretch: Stretch, count: u32) -> Cluster {
    let open = atomicLoad(&open_slices);
    let slices = vec2f(f32(firstTrailingBit(open)), f32(firstLeadingBit(open) + 1u));
    let span = slices * (stretch.length / f32(SLICES));
    return Cluster(select(span, EMPTY_SPAN, open == 0u), 0u, count);
}

// In a spray: the next balls from `first` on whose reaches overlap on this ray, and that could add
// up to the surface if each were at its closest.
fn next_cluster(ray: Ray, first: u32, count: u32) -> Cluster {
    var cluster = Cluster(vec2f(ENDLESS, -ENDLESS), first, first);
    var most = 0.0;
    for (; cluster.end < count; cluster.end++) {
        if kept_start(cluster.end) > cluster.span.y {
            if most >= 1.0 {
                break;
            }
            cluster.first = cluster.end;
            cluster.span.x = ENDLESS;
            most = 0.0;
        }
        let ball = kept_ball(cluster.end);
        let offset = ball.center - ray.origin;
        let along = dot(offset, ray.direction);
        let across = offset - along * ray.direction;
        let half_chord_squared = ball.reach * ball.reach - dot(across, across);
        if half_chord_squared > 0.0 {
            let ends = along + vec2f(-1.0, 1.0) * sqrt(half_chord_squared);
            cluster.span = vec2f(min(cluster.span.x, ends.x), max(cluster.span.y, ends.y));
            most += cubed(closeness(ball, length(across)));
        }
    }
    cluster.span = select(EMPTY_SPAN, cluster.span, most >= 1.0);
    return cluster;
}

// One ball's terms of the two sums that a safe step needs.
fn kept_terms(four: u32, member: u32, position: vec3f, direction: vec3f, window: f32) -> vec2f {
    let sphere = kept[four].spheres[member];
    let ball = NearBall(sphere.xyz, sphere.w, kept[four].per_blends[member]);
    let u = max(closeness_and_tangent(ball, position, direction, window), vec2f(0.0));
    return u * u * u;
}

fn march_cluster(ray: Ray, cluster: Cluster, window: f32, budget: ptr<function, Budget>) -> March {
    var march = begin_march(cluster.span, window, beam.leg_length);
    var goes_on = true;
    while goes_on {
        let position = point_on(ray, march.along);
        let until = march.along + march.window;
        var sums = vec2f(0.0);
        for (var four = cluster.first / 4u; 4u * four < cluster.end; four++) {
            if kept[four].starts[0] > until {
                break;
            }
            sums += kept_terms(four, 0u, position, ray.direction, march.window);
            sums += kept_terms(four, 1u, position, ray.direction, march.window);
            sums += kept_terms(four, 2u, position, ray.direction, march.window);
            sums += kept_terms(four, 3u, position, ray.direction, march.window);
        }
        goes_on = take_step(&march, budget, level_of(sums.x), level_of(sums.y), false);
    }
    return march;
}

// How far away the balls are that make the surface at a position. It is averaged by its inverse,
// so that small balls keep it small.
fn distance_of_balls(position: vec3f, cluster: Cluster) -> f32 {
    // Where all are about as large as the cells, there is no need to look.
    let least = bitcast<f32>(atomicLoad(&least_reach));
    if grid.level_count == 1u && least > LEAST_USUAL_REACH * beam.leg_length {
        return 0.5 * beam.leg_length;
    }
    var sums = vec2f(1e-30);
    for (var number = cluster.first; number < cluster.end; number++) {
        let ball = kept_ball(number);
        let away = max(distance(ball.center, position), MIN_BALL_REACH);
        sums += min(cubed(closeness(ball, away)), 1.0) * vec2f(1.0, 1.0 / away);
    }
    return sums.x / sums.y;
}

// The surface's direction and paint, `along` a ray through a cluster.
fn look_in_cluster(ray: Ray, along: f32, cluster: Cluster) -> Look {
    let position = point_on(ray, along);
    let span = NORMAL_SPAN * distance_of_balls(position, cluster);
    var sums = vec4f(0.0);
    var colors = vec4f(0.0);
    var claim = 0u;
    for (var four = cluster.first / 4u; 4u * four < cluster.end; four++) {
        if kept[four].starts[0] > along {
            break;
        }
        for (var member = 0u; member < 4u; member++) {
            let sphere = kept[four].spheres[member];
            let offset = sphere.xyz - position;
            let squared = dot(offset, offset);
            if squared < sphere.w * sphere.w {
                let corners = (squared + 3.0 * span * span) - 2.0 * span * (offset * TETRAHEDRON);
                let depths = max(sphere.w - sqrt(abs(corners)), vec4f(0.0));
                let u = depths * kept[four].per_blends[member];
                let terms = u * u * u;
                sums += terms;
                let weight = min(0.25 * dot(terms, vec4f(1.0)), 1.0);
                let paint = kept_paints[4u * four + member];
                colors += weight * vec4f(paint.color, 1.0);
                claim = max(claim, claim_of(weight, paint.body));
            }
        }
    }
    return Look(outward_of(sums), Paint(colors.rgb / max(colors.a, 1e-20), claim % MAX_BODIES));
}
