// The balls of a stretch, in the workgroup's memory and in the order in which the beam meets them.
//
// That order does not depend on how the GPU filled the lists, so plain float sums repeat exactly.
// They are sorted in place, since the less memory a workgroup needs, the more run at a time.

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
    // In `balls`.
    indices: array<u32, 4>,
}

// What a ball is sorted by, and its place in that order.
struct Ranked {
    start: f32,
    index: u32,
    rank: u32,
}

var<workgroup> kept: array<KeptFour, MAX_BEAM_BALLS / 4u>;
var<workgroup> taken_count: atomic<u32>;

fn member_of(four: u32, member: u32) -> NearBall {
    let sphere = kept[four].spheres[member];
    return NearBall(sphere.xyz, sphere.w, kept[four].per_blends[member]);
}

fn kept_ball(number: u32) -> NearBall {
    return member_of(number / 4u, number % 4u);
}

fn kept_start(number: u32) -> f32 {
    return kept[number / 4u].starts[number % 4u];
}

fn kept_index(number: u32) -> u32 {
    return kept[number / 4u].indices[number % 4u];
}

// Moves a lane's share of the found balls' indices to `kept`, and so empties their set.
fn take_found(lane: u32) {
    for (var slot = lane; slot < SET_SLOTS; slot += LANES) {
        let held = atomicExchange(&found[slot], 0u);
        if held != 0u {
            let place = min(atomicAdd(&taken_count, 1u), MAX_BEAM_BALLS - 1u);
            kept[place / 4u].indices[place % 4u] = held - 1u;
        }
    }
}

// Finds where the beam first reaches a lane's share of the `count` balls. Fills up the last four.
fn find_starts(stretch: Stretch, count: u32, lane: u32) {
    for (var place = lane; place < count; place += LANES) {
        let ball = balls[kept_index(place)];
        let center = from_pivot(ball.center) - stretch.anchor;
        let along = dot(center, stretch.direction);
        let across = center - along * stretch.direction;
        let within = reach(ball) + stretch.radius;
        let half_chord = sqrt(max(within * within - dot(across, across), 0.0));
        kept[place / 4u].starts[place % 4u] = along - half_chord;
    }
    if count + lane < (count + 3u) / 4u * 4u {
        keep(NearBall(), Ranked(ENDLESS, 0u, count + lane));
    }
}

// 1 if a member of a four comes before a ball, and otherwise 0.
fn comes_before(four: u32, member: u32, ball: Ranked) -> u32 {
    let start = kept[four].starts[member];
    let wins_tie = kept[four].indices[member] < ball.index;
    return u32((start < ball.start) | ((start == ball.start) & wins_tie));
}

fn ranked(place: u32, count: u32) -> Ranked {
    var ball = Ranked(kept_start(place), kept_index(place), 0u);
    for (var four = 0u; 4u * four < count && place < count; four++) {
        ball.rank += comes_before(four, 0u, ball) + comes_before(four, 1u, ball);
        ball.rank += comes_before(four, 2u, ball) + comes_before(four, 3u, ball);
    }
    return ball;
}

fn load_in_order(own: Ranked, stretch: Stretch) {
    let ball = balls[own.index];
    let center = from_pivot(ball.center) - stretch.anchor;
    keep(NearBall(center, reach(ball), 1.0 / blend_width(ball)), own);
}

// Puts the `count` balls in order, up to two for each lane. Every lane must call it.
fn sort_found(stretch: Stretch, count: u32, lane: u32) {
    let first = ranked(lane, count);
    let second = ranked(lane + LANES, count);
    workgroupBarrier();
    if lane < count {
        load_in_order(first, stretch);
    }
    if lane + LANES < count {
        load_in_order(second, stretch);
    }
}

fn keep(ball: NearBall, own: Ranked) {
    let four = own.rank / 4u;
    kept[four].spheres[own.rank % 4u] = vec4f(ball.center, ball.reach);
    kept[four].per_blends[own.rank % 4u] = ball.per_blend;
    kept[four].starts[own.rank % 4u] = own.start;
    kept[four].indices[own.rank % 4u] = own.index;
}
