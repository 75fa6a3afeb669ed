// Each thread looks after one slot for a free bubble: it fills it, moves it on, and writes it after
// the bubbles on the skin. `src/effects/bubbles/floater.rs` does the same on the CPU.
//
// A slot fetches its own bubble, so that no two threads compete for one, and the result is always
// the same. The first half of the slots take those that come loose, and the host fills the second.

import package::gpu::workgroups::WORKGROUP;
import package::support::finite::are_moderate;
import package::support::noise::{hash, unit_float};
import package::support::vector::normalize_or_zero;
import super::brush::is_on_a_ray;
import super::bubble::{Bubble, RANDOM_MASK, marked};
import super::life::{MIN_LEAVING_LIFE, POP_SWELL};
import super::pops::report_pop;
import super::skin::spot_of;

struct DriftParams {
    world_from_model: mat4x4f,
    model_from_world: mat4x4f,
    wind: vec3f,
    dt: f32,
    rise: vec3f,
    sway: f32,
    radii: vec2f,
    life_seconds: f32,
    // Model units in a world unit.
    per_scale: f32,
    bubble_count: u32,
    slot_count: u32,
    // So many slots from this one on are due a bubble from anywhere.
    first_due: u32,
    due_count: u32,
    // A slot watches every so-manieth of its bubbles, and this is the chance that one comes loose.
    stride: u32,
    chance: f32,
    seed: u32,
    // Of a swipe that wipes. The rays' space has so many units in a world unit.
    ray_count: u32,
    brush_radius: f32,
    per_touch_unit: f32,
    // How long ago the last that is due budded off, and the time between two.
    youngest_age: f32,
    interval: f32,
}

// In world space. The slot is empty if the radius is zero.
struct Floater {
    center: vec3f,
    radius: f32,
    velocity: vec3f,
    age: f32,
    // The age at which it is gone.
    end: f32,
    random: u32,
}

var<uniform> params: DriftParams;
var<storage, read> lives: array<f32>;
var<storage, read_write> floaters: array<Floater>;
var<storage, read_write> bubbles_out: array<Bubble>;

// The rest are chosen by eye. How long a bubble takes to swell out of the foam, to burst, and to
// lose all but 1 / e of its own speed to the air.
const BUD_SECONDS: f32 = 0.25;
const BURST_SECONDS: f32 = 0.08;
const DRAG_SECONDS: f32 = 0.6;
// It leaves the skin at so many of its radii a second.
const LAUNCH_RADII_PER_SECOND: f32 = 7.0;
// Bubbles rise faster or slower than each other by up to this share.
const RISE_SPREAD: f32 = 0.4;
// It sways along x, y and z at these radians a second.
const SWAY_RATE_X: f32 = 2.3;
const SWAY_RATE_Y: f32 = 1.7;
const SWAY_RATE_Z: f32 = 2.9;
// It lives for between this share of `life_seconds` and all of it.
const LEAST_LIFE_SHARE: f32 = 0.5;

// One of a bubble's own numbers from 0 to 1.
fn whim(random: u32, which: u32) -> f32 {
    return unit_float(hash(random + which));
}

struct Source {
    // One past the last, if there is none.
    bubble: u32,
    seconds_ago: f32,
}

// What an empty slot takes from the skin in this step.
fn source_for(slot: u32) -> Source {
    let count = params.bubble_count;
    let half = params.slot_count / 2u;
    if slot >= half || params.dt == 0.0 || count == 0u {
        return Source(count, 0.0);
    }
    let turn = (slot + half - params.first_due) % half;
    if turn < params.due_count {
        let any = hash(params.seed + slot) % count;
        let age = params.youngest_age + f32(params.due_count - 1u - turn) * params.interval;
        return Source(select(count, any, lives[any] == 0.0), age);
    }
    // Only a bubble that was wiped since the last step has this life.
    for (var bubble = slot * params.stride; bubble < count; bubble += half * params.stride) {
        if lives[bubble] == MIN_LEAVING_LIFE && whim(params.seed, bubble) < params.chance {
            return Source(bubble, params.dt);
        }
    }
    return Source(count, 0.0);
}

fn launched(source: u32) -> Floater {
    let spot = spot_of(source);
    let random = hash(params.seed ^ hash(source));
    let size = whim(random, 0u);
    let radius = mix(params.radii.x, params.radii.y, size * size);
    let away = normalize_or_zero((params.world_from_model * vec4f(spot.normal, 0.0)).xyz);
    return Floater(
        (params.world_from_model * vec4f(spot.position, 1.0)).xyz + radius * away,
        radius * f32(spot.radius > 0.0 && !spot.is_hidden),
        LAUNCH_RADII_PER_SECOND * radius * away,
        0.0,
        params.life_seconds * mix(LEAST_LIFE_SHARE, 1.0, whim(random, 1u)),
        random,
    );
}

fn swayed(random: u32, age: f32) -> vec3f {
    const TAU = 6.2831853;
    let phases = vec3f(whim(random, 3u), whim(random, 4u), whim(random, 5u));
    return sin(TAU * phases + age * vec3f(SWAY_RATE_X, SWAY_RATE_Y, SWAY_RATE_Z));
}

// The motion is solved exactly, so it is the same at any frame rate.
fn moved_on(before: Floater, seconds: f32) -> Floater {
    var after = before;
    after.age = min(before.age + seconds, before.end);
    let dt = after.age - before.age;
    let pace = 1.0 + RISE_SPREAD * (2.0 * whim(before.random, 2u) - 1.0);
    let carried = params.wind + pace * params.rise;
    let own = before.velocity - carried;
    let left = exp(-dt / DRAG_SECONDS);
    let sway = swayed(before.random, after.age) - swayed(before.random, before.age);
    after.center += dt * carried + DRAG_SECONDS * (1.0 - left) * own;
    after.center += params.sway * before.radius * sway;
    after.velocity = carried + left * own;
    return after;
}

// Moves a free bubble on, lets a swipe burst it, and returns what is drawn of it.
fn advance(floater: ptr<function, Floater>, seconds: f32) -> Bubble {
    if (*floater).radius == 0.0 {
        return Bubble();
    }
    var own = moved_on(*floater, seconds);
    let from_origin = vec4f(own.center - params.world_from_model[3].xyz, own.radius);
    if is_on_a_ray(params.per_touch_unit * from_origin, params.brush_radius, params.ray_count) {
        own.end = min(own.end, own.age + BURST_SECONDS);
    }
    let center = (params.model_from_world * vec4f(own.center, 1.0)).xyz;
    let radius = own.radius * params.per_scale;
    *floater = Floater();
    if !are_moderate(bitcast<vec4u>(vec4f(center, radius))) {
        return Bubble();
    }
    if own.age >= own.end {
        report_pop(Bubble(center, radius));
        return Bubble();
    }
    *floater = own;
    let unswollen = saturate(1.0 - own.age / BUD_SECONDS);
    let burst = saturate(1.0 - (own.end - own.age) / BURST_SECONDS);
    let size = (1.0 - unswollen * unswollen) * (1.0 + POP_SWELL * burst * burst);
    return Bubble(center, marked(-radius * size, own.random, RANDOM_MASK));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let slot = thread.x;
    if slot >= params.slot_count {
        return;
    }
    var floater = floaters[slot];
    var drawn = advance(&floater, params.dt);
    if floater.radius == 0.0 {
        let source = source_for(slot);
        if source.bubble < params.bubble_count {
            floater = launched(source.bubble);
            drawn = advance(&floater, source.seconds_ago);
        }
    }
    floaters[slot] = floater;
    bubbles_out[params.bubble_count + slot] = drawn;
}
