// A bubble's life as one number. `src/effects/bubbles/life.rs` does the same on the CPU.
//
// At 0 it is whole. From 0 to 1 it has been wiped and is leaving; beyond 1 it has been gone for
// that many more seconds; and from -1 to 0 it is growing.

// So that bubbles do not move in step, each takes its own share of `leave_seconds` and of
// `regrow_after`: the least, and up to the spread more. Chosen by eye.
const LEAST_LEAVE_SHARE: f32 = 0.4;
const LEAVE_SHARE_SPREAD: f32 = 0.6;
const LEAST_REGROW_SHARE: f32 = 0.5;
const REGROW_SHARE_SPREAD: f32 = 0.5;
// A bubble that has just been wiped gets a life between these, so it is neither whole nor gone.
const MIN_LEAVING_LIFE: f32 = 1e-6;
const MAX_LEAVING_LIFE: f32 = 0.999;
// The share of its size by which a bubble swells before it pops. Chosen by eye.
const POP_SWELL: f32 = 0.3;

struct Pace {
    leave_seconds: f32,
    grow_seconds: f32,
    regrow_after: f32,
    pops: u32,
}

struct Aged {
    life: f32,
    has_vanished: bool,
}

// The life after `dt`, and whether the bubble vanished in that time. `whim` is the bubble's own
// random number, from 0 to 1.
fn aged(pace: Pace, life: f32, dt: f32, whim: f32) -> Aged {
    if life <= 0.0 {
        return Aged(min(life + dt / pace.grow_seconds, 0.0), false);
    }
    let duration = pace.leave_seconds * (LEAST_LEAVE_SHARE + LEAVE_SHARE_SPREAD * whim);
    let gone_for = dt + (life - 1.0) * select(1.0, duration, life < 1.0);
    let back_for = gone_for - pace.regrow_after * (LEAST_REGROW_SHARE + REGROW_SHARE_SPREAD * whim);
    let away = select(life + dt / duration, 1.0 + gone_for, gone_for >= 0.0);
    let regrowing = min(back_for / pace.grow_seconds - 1.0, 0.0);
    return Aged(select(away, regrowing, back_for > 0.0), life < 1.0 && away >= 1.0);
}

// The life after a brush has wiped or lathered the bubble, which turns around at the size it has.
fn brushed(life: f32, lathers: bool) -> f32 {
    let wiped = clamp(-life, MIN_LEAVING_LIFE, MAX_LEAVING_LIFE);
    let lathered = -min(life, 1.0);
    let turns_around = (life > 0.0) == lathers;
    return select(life, select(wiped, lathered, lathers), turns_around);
}

// The share of its full radius that a bubble has.
fn size_at(pace: Pace, life: f32) -> f32 {
    let is_popping = life > 0.0 && pace.pops != 0u;
    return select(1.0 + life * life * select(-1.0, POP_SWELL, is_popping), 0.0, life >= 1.0);
}

// The share of its soap that a bubble leaves on the coat.
fn soap_at(life: f32) -> f32 {
    return saturate(1.0 - life * life);
}
