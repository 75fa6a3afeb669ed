// A ray's way through all of the view's media at once, from front to back.
//
// The media's boxes cut it into stretches, in each of which it is inside the same ones. Clear air
// is skipped, and the steps are spent on the rest: fine ones first, and longer ones as they run
// out. Clouds have steps of their own length, which cost the blankets only the way that they cover.

import package::support::finite::{LARGEST_HALF_FLOAT, finite_or_zero};
import package::view::view::view;
import super::blankets::{add_blanket, blanket_spans, clear_way};
@if(clouds) import super::clouds::{
    add_cloud, add_cloud_at, cloud_clear_way, cloud_count, cloud_span, cloud_step, to_voxels,
};
@if(!clouds) import super::no_clouds::{
    add_cloud, cloud_clear_way, cloud_count, cloud_span, cloud_step,
};
import super::mixture::{Ray, Step, clear_air};
import super::scatter::sighted_light;
import super::sighting::{Sighting, add_step};
import super::table::media_table;

// A ray stops at this opacity, where a thousandth of what lies behind would show.
const OPAQUE: f32 = 0.999;
// If all steps were fine ones, they would cover this many of the medium's features; or, where that
// is less, this many times their distance from the eye. Both are tuned.
const FINE_FEATURES: f32 = 9.0;
const FINE_DISTANCES: f32 = 3.0;
// Steps are spaced as if the eye were this share of the ray, or a feature, further back. Tuned.
const NEAREST_SHARE: f32 = 0.1;
// Steps and sightings that next to nothing is seen of are this many times as long. Tuned.
const HIDDEN_STRETCH: f32 = 3.5;
const HIDDEN_CLOUD_STRETCH: f32 = 2.5;
// A sighting has at most this many steps. Its length is at most this many times its distance, over
// the ray's steps: little in smooth media, which show shafts, and more where billows are what is
// seen.
const SIGHTING_STEPS: u32 = 6u;
const SHAFT_DISTANCES: f32 = 5.0;
const BILLOW_DISTANCES: f32 = 10.0;
// A step that meets nothing needs no light, so it counts as only this much of one.
const EMPTY_STEP_COST: f32 = 0.33;
// The most times that a ray skips clear air.
const MAX_SKIPS: u32 = 48u;
// A skip that is shorter than this share of a feature is not worth making.
const LEAST_SKIP: f32 = 0.15;
// The most skips and sightings that a ray has for its clouds.
const CLOUD_BUDGET: u32 = 1024u;
// A sighting of a lone cloud is as long as so many of its finest steps.
const CLOUD_SIGHTING_STEPS: f32 = 16.0;
// A step of less optical depth has met nothing.
const NEGLIGIBLE_DEPTH: f32 = 1e-7;
const NEVER: f32 = 1e30;

struct Walk {
    ray: Ray,
    blanket_count: u32,
    // Where in each step it samples, and how many steps it has in all.
    offset: f32,
    steps: f32,
    // It meets nothing before the first distance, or after the second.
    bounds: vec2f,
    // It need go no further than this.
    end: f32,
    // The least `feature_size` on its way.
    feature_size: f32,

    reached: f32,
    steps_taken: f32,
    skips: u32,
    cloud_skips: u32,
    // The present stretch: its end, and a bit for each blanket and each cloud that it is in.
    stretch_end: f32,
    blankets: u32,
    clouds: u32,
    // Whether the last step met anything. The next is then hardly worth trying to skip.
    is_inside: bool,
    // What the clouds said of the next step; see `add_cloud_at`.
    stride: f32,
    // Premultiplied light and opacity, and the sum of distances, weighted by that opacity.
    sum: vec4f,
    distances: f32,
}

var<private> walk: Walk;

// Finds the stretch that starts where the ray is.
fn next_stretch() {
    walk.stretch_end = NEVER;
    walk.blankets = 0u;
    walk.is_inside = false;
    for (var index = 0u; index < walk.blanket_count; index++) {
        let spans = blanket_spans(index, walk.ray);
        let is_ahead = (spans > vec4f(walk.reached)) & (spans.xxzz < spans.yyww);
        let is_in = !is_ahead.xz & is_ahead.yw;
        let ends = select(vec4f(NEVER), spans, is_ahead);
        walk.stretch_end = min(walk.stretch_end, min(min(ends.x, ends.y), min(ends.z, ends.w)));
        walk.blankets |= u32(is_in.x && !is_in.y) << index;
    }
    walk.clouds = 0u;
    walk.stride = 1.0;
    for (var index = 0u; index < cloud_count(); index++) {
        let span = cloud_span(index, walk.ray);
        let is_ahead = (span > vec2f(walk.reached)) & vec2(span.x < span.y);
        let ends = select(vec2f(NEVER), span, is_ahead);
        walk.stretch_end = min(walk.stretch_end, min(ends.x, ends.y));
        walk.clouds |= u32(!is_ahead.x && is_ahead.y) << index;
    }
}

fn start_walk(ray: Ray, blanket_count: u32, steps: f32, offset: f32, end: f32) {
    walk = Walk();
    walk.ray = ray;
    walk.blanket_count = blanket_count;
    walk.steps = steps;
    walk.offset = offset;
    walk.bounds = vec2f(NEVER, 0.0);
    walk.feature_size = NEVER;
    for (var index = 0u; index < blanket_count; index++) {
        let span = blanket_spans(index, ray).xy;
        if span.x < span.y {
            walk.bounds = vec2f(min(walk.bounds.x, span.x), max(walk.bounds.y, span.y));
            walk.feature_size = min(walk.feature_size, media_table.blankets[index].feature_size);
        }
    }
    for (var index = 0u; index < cloud_count(); index++) {
        let span = cloud_span(index, ray);
        if span.x < span.y {
            walk.bounds = vec2f(min(walk.bounds.x, span.x), max(walk.bounds.y, span.y));
        }
    }
    walk.end = min(end, walk.bounds.y);
    walk.reached = min(walk.bounds.x, walk.end);
}

// Returns how far the ray is sure to meet nothing of the clouds that it is in.
fn way_clear_of_clouds() -> f32 {
    var way = NEVER;
    for (var left = walk.clouds; left != 0u; left &= left - 1u) {
        way = min(way, cloud_clear_way(firstTrailingBit(left), walk.ray, walk.reached));
    }
    return way;
}

// Moves on to where there may be a medium, but not past `until`.
fn skip_clear_air(until: f32) {
    while walk.reached < until {
        if walk.reached >= walk.stretch_end {
            next_stretch();
        }
        var way = select(NEVER, 0.0, walk.blankets != 0u);
        if way == 0.0 && !walk.is_inside && walk.skips < MAX_SKIPS {
            way = NEVER;
            for (var left = walk.blankets; left != 0u; left &= left - 1u) {
                way = min(way, clear_way(firstTrailingBit(left), walk.ray, walk.reached));
            }
        }
        if way <= LEAST_SKIP * walk.feature_size && walk.blankets != 0u {
            break;
        }
        let past_clouds = way_clear_of_clouds();
        if walk.clouds != 0u && (!(past_clouds > 0.0) || walk.cloud_skips >= CLOUD_BUDGET) {
            break;
        }
        walk.skips += u32(way <= past_clouds);
        walk.cloud_skips++;
        way = min(way, past_clouds);
        walk.reached = min(walk.reached + way, min(walk.stretch_end, until));
    }
}

// Returns how far the ray is from an eye that sees it as this one does, for the spacing of steps.
// Near a real one, that is still some length, or the first steps would have none.
fn seen_distance() -> f32 {
    let length = walk.end - min(walk.bounds.x, walk.end);
    let is_perspective = view.lens.eye.w > 0.0;
    let from_eye = walk.reached + min(walk.feature_size, NEAREST_SHARE * length);
    return max(select(length / FINE_DISTANCES, from_eye, is_perspective), 1e-20);
}

fn hidden_stretch() -> f32 {
    return mix(1.0, HIDDEN_STRETCH, walk.sum.a);
}

// Returns a step that resolves the features of the media here. Among several, one that is not near
// does not count, or a ray through haze would spend its steps before it got to the fog beneath.
fn feature_step() -> f32 {
    let per_feature = FINE_FEATURES / walk.steps;
    if walk.blanket_count == 1u {
        return per_feature * walk.feature_size;
    }
    let are_several = countOneBits(walk.blankets) > 1u;
    var shortest = NEVER;
    for (var left = walk.blankets; left != 0u; left &= left - 1u) {
        let index = firstTrailingBit(left);
        var own = per_feature * media_table.blankets[index].feature_size;
        if are_several {
            own = max(own, clear_way(index, walk.ray, walk.reached));
        }
        shortest = min(shortest, own);
    }
    return shortest;
}

fn blanket_step() -> f32 {
    let left = walk.steps - walk.steps_taken;
    let remaining = walk.end - walk.reached;
    let seen = seen_distance();
    let fine = hidden_stretch() * min(feature_step(), FINE_DISTANCES * seen / walk.steps);
    if fine * left >= remaining {
        return fine;
    }
    // Steps that each grow by the same factor would just get to the end with this one.
    let growing = seen * (pow(1.0 + remaining / seen, 1.0 / max(left, 1.0)) - 1.0);
    let spent = (walk.steps_taken + 1.0) / walk.steps;
    return select(fine + max(growing - fine, 0.0) * spent * spent, remaining, left <= 1.0);
}

fn cloud_stretch() -> f32 {
    let stride = select(walk.stride, 1.0, walk.stride == 0.0);
    let hidden = walk.sum.a * walk.sum.a;
    return max(stride, HIDDEN_CLOUD_STRETCH * hidden * hidden);
}

// Returns a step that resolves the clouds here. Among blankets no skip passes a cloud's clear
// parts, so there the step does.
fn step_through_clouds() -> f32 {
    var shortest = NEVER;
    for (var left = walk.clouds; left != 0u; left &= left - 1u) {
        shortest = min(shortest, cloud_step(firstTrailingBit(left), walk.ray, walk.reached));
    }
    shortest *= cloud_stretch();
    if walk.blankets != 0u {
        return max(shortest, way_clear_of_clouds());
    }
    return shortest;
}

// Takes one step, but not past `until`.
fn take_step(until: f32, sighting: ptr<function, Sighting>) {
    var length = NEVER;
    if walk.blankets != 0u || walk.clouds == 0u {
        length = blanket_step();
    }
    var cost = 1.0;
    if walk.clouds != 0u {
        let shorter = min(length, step_through_clouds());
        cost = shorter / length;
        length = shorter;
    }
    let end = min(walk.reached + length, min(walk.stretch_end, until));
    let width = walk.ray.spread.x + end * walk.ray.spread.y;
    let step = Step(walk.reached, end - walk.reached, width, walk.offset);
    var mixture = clear_air();
    for (var left = walk.blankets; left != 0u; left &= left - 1u) {
        add_blanket(firstTrailingBit(left), walk.ray, step, &mixture);
    }
    walk.stride = NEVER;
    for (var left = walk.clouds; left != 0u; left &= left - 1u) {
        let stride = add_cloud(firstTrailingBit(left), walk.ray, step, &mixture);
        walk.stride = min(walk.stride, stride);
    }
    walk.is_inside = mixture.depth > NEGLIGIBLE_DEPTH;
    if walk.is_inside {
        walk.sum += add_step(sighting, step, mixture, 1.0 - walk.sum.a);
        (*sighting).blankets |= walk.blankets;
    }
    walk.steps_taken += cost * select(EMPTY_STEP_COST, 1.0, walk.is_inside);
    walk.reached = end;
    if walk.sum.a >= OPAQUE {
        walk.end = end;
    }
}

// Takes a sighting's steps through one cloud and nothing else. That is the usual case, and needs
// little of what `take_step` does.
@if(clouds)
fn sight_lone_cloud(distance: f32) -> Sighting {
    var sighting = Sighting();
    let index = firstTrailingBit(walk.clouds);
    let origin = to_voxels(index, walk.ray.origin, 1.0);
    let way = to_voxels(index, walk.ray.direction, 0.0);
    let finest = cloud_step(index, walk.ray, walk.reached);
    let until = min(min(distance, walk.end), walk.stretch_end);
    let farthest = min(until, walk.reached + CLOUD_SIGHTING_STEPS * finest);
    for (var count = 0.0; count < CLOUD_SIGHTING_STEPS; count += 1.0) {
        let end = min(walk.reached + finest * cloud_stretch(), until);
        let step = Step(walk.reached, end - walk.reached, 0.0, walk.offset);
        let place = origin + (step.start + step.offset * step.length) * way;
        var mixture = clear_air();
        walk.stride = add_cloud_at(index, place, step.length * length(way), &mixture);
        if mixture.depth > NEGLIGIBLE_DEPTH {
            walk.sum += add_step(&sighting, step, mixture, 1.0 - walk.sum.a);
        }
        walk.reached = end;
        if end >= farthest || walk.stride == 0.0 {
            break;
        }
    }
    walk.end = select(walk.end, walk.reached, walk.sum.a >= OPAQUE);
    return sighting;
}

@if(!clouds)
fn sight_lone_cloud(distance: f32) -> Sighting {
    return Sighting();
}

// Takes the steps of one sighting, but none past a distance.
fn sight(distance: f32) -> Sighting {
    if walk.blankets == 0u && countOneBits(walk.clouds) == 1u {
        return sight_lone_cloud(distance);
    }
    var sighting = Sighting();
    let seen = seen_distance();
    let is_billowy = FINE_FEATURES * walk.feature_size < SHAFT_DISTANCES * seen;
    let distances = select(SHAFT_DISTANCES, BILLOW_DISTANCES, is_billowy);
    let farthest = walk.reached + hidden_stretch() * distances * seen / walk.steps;
    for (var index = 0u; index < SIGHTING_STEPS; index++) {
        take_step(min(distance, walk.end), &sighting);
        let is_over = walk.reached >= min(min(distance, walk.end), min(walk.stretch_end, farthest));
        if is_over {
            break;
        }
    }
    return sighting;
}

// Goes on to a distance, unless all is hidden before that.
fn walk_to(distance: f32) {
    // Once the steps are spent, each stretch takes one more. The bound is for NaNs.
    let most = walk.steps / EMPTY_STEP_COST + 64.0 + f32(CLOUD_BUDGET * min(cloud_count(), 1u));
    for (var guard = 0.0; guard < most; guard += 1.0) {
        skip_clear_air(min(distance, walk.end));
        if !(walk.reached < min(distance, walk.end)) {
            break;
        }
        let sighting = sight(distance);
        if sighting.opacity > 0.0 {
            walk.sum += vec4f(sighted_light(walk.ray, sighting, walk.offset), 0.0);
            walk.distances += sighting.opacity * sighting.span.x + sighting.along;
        }
    }
}

// Returns the light and the opacity so far, as half floats can hold them.
fn walked() -> vec4f {
    return finite_or_zero(min(walk.sum, vec4f(LARGEST_HALF_FLOAT)));
}
