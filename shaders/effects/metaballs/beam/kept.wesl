// The balls of a stretch, in the workgroup's memory and in the order in which the beam meets them.
//
// That order does not depend on how the GPU filled the lists, so plain float sums repeat exactly.

import package::effects::metaballs::bodies::{Paint, paint_of};
import package::effects::metaballs::field::NearBall;
import package::effects::metaballs::locate::balls;
import package::effects::metaballs::surface::{ENDLESS, from_pivot};
import package::layout::ball::{blend_width, reach};
import super::beam::LANES;
import super::gather::{MAX_BEAM_BALLS, SET_SLOTS, Stretch, found};

// Four balls, which a loop takes in one turn.
struct KeptFour {
    // Centres, from the stretch's anchor, and reaches.
    spheres: array<vec4f, 4>,
    per_blends: array<f32, 4>,
    // No ray is within a ball's reach before this distance.
    starts: array<f32, 4>,
}

struct Unsorted {
    start: f32,
    ball: u32,
}

var<workgroup> kept: array<KeptFour, MAX_BEAM_BALLS / 4u>;
var<workgroup> kept_paints: array<Paint, MAX_BEAM_BALLS>;
// The bits of the smallest ball's reach, which order as it does.
var<workgroup> least_reach: atomic<u32>;
var<workgroup> unsorted: array<Unsorted, MAX_BEAM_BALLS>;
var<workgroup> unsorted_count: atomic<u32>;

fn kept_ball(number: u32) -> NearBall {
    let sphere = kept[number / 4u].spheres[number % 4u];
    return NearBall(sphere.xyz, sphere.w, kept[number / 4u].per_blends[number % 4u]);
}

fn kept_start(number: u32) -> f32 {
    return kept[number / 4u].starts[number % 4u];
}

// Moves a lane's share of the found balls to `unsorted`, and so empties their set.
fn take_found(lane: u32) {
    for (var slot = lane; slot < SET_SLOTS; slot += LANES) {
        let held = atomicExchange(&found[slot], 0u);
        if held != 0u {
            let place = atomicAdd(&unsorted_count, 1u);
            unsorted[min(place, MAX_BEAM_BALLS - 1u)].ball = held - 1u;
        }
    }
}

// Finds where the beam first reaches each of a lane's share of the `count` unsorted balls.
fn find_starts(stretch: Stretch, count: u32, lane: u32) {
    for (var place = lane; place < count; place += LANES) {
        let ball = balls[unsorted[place].ball];
        let center = from_pivot(ball.center) - stretch.anchor;
        let along = dot(center, stretch.direction);
        let across = center - along * stretch.direction;
        let within = reach(ball) + stretch.radius;
        unsorted[place].start = along - sqrt(max(within * within - dot(across, across), 0.0));
        atomicMin(&least_reach, bitcast<u32>(reach(ball)));
    }
    if pads(count, lane) {
        unsorted[count + lane].start = ENDLESS;
    }
}

// 1 if the ball at a place comes before another, and otherwise 0.
fn comes_before(place: u32, other: Unsorted) -> u32 {
    let own = unsorted[place];
    return u32((own.start < other.start) | ((own.start == other.start) & (own.ball < other.ball)));
}

// Whether a lane fills one of the places from `count` to the end of its four.
fn pads(count: u32, lane: u32) -> bool {
    return count + lane < (count + 3u) / 4u * 4u;
}

// Puts a lane's share of the unsorted balls in their places, and fills up the last four.
fn sort_found(stretch: Stretch, count: u32, lane: u32) {
    for (var place = lane; place < count; place += LANES) {
        let own = unsorted[place];
        let ball = balls[own.ball];
        var rank = 0u;
        for (var other = 0u; other < count; other += 4u) {
            rank += comes_before(other, own) + comes_before(other + 1u, own);
            rank += comes_before(other + 2u, own) + comes_before(other + 3u, own);
        }
        let center = from_pivot(ball.center) - stretch.anchor;
        keep(rank, NearBall(center, reach(ball), 1.0 / blend_width(ball)), own.start);
        kept_paints[rank] = paint_of(ball);
    }
    if pads(count, lane) {
        keep(count + lane, NearBall(), ENDLESS);
    }
}

fn keep(number: u32, ball: NearBall, start: f32) {
    kept[number / 4u].spheres[number % 4u] = vec4f(ball.center, ball.reach);
    kept[number / 4u].per_blends[number % 4u] = ball.per_blend;
    kept[number / 4u].starts[number % 4u] = start;
}
