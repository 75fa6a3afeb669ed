//! One slot for a free bubble, on the CPU. `shaders/effects/bubbles/drift.wesl` is the same on the
//! GPU, and says how it works.

use glam::{Mat4, Vec3};

use super::skin::Spot;
use super::swipe::Stroke;
use super::{Bubble, FreeBubble, life, marked};
use crate::Matrix;
use crate::shaders::effects::bubbles::bubble::RANDOM_MASK;
use crate::shaders::effects::bubbles::drift::{
    BUD_SECONDS, BURST_SECONDS, DRAG_SECONDS, LAUNCH_RADII_PER_SECOND, LEAST_LIFE_SHARE,
    RISE_SPREAD, SWAY_RATE_X, SWAY_RATE_Y, SWAY_RATE_Z,
};
use crate::shaders::effects::bubbles::life::{MIN_LEAVING_LIFE, POP_SWELL};
use crate::support::check::HUGE;
use crate::support::random::{hash, unit_float};

twin! {
    pub(super) struct DriftParams {
        pub world_from_model: Matrix,
        pub model_from_world: Matrix,
        pub wind: Vec3,
        pub dt: f32,
        pub rise: Vec3,
        pub sway: f32,
        pub radii: [f32; 2],
        pub life_seconds: f32,
        pub per_scale: f32,
        pub bubble_count: u32,
        pub slot_count: u32,
        pub first_due: u32,
        pub due_count: u32,
        pub stride: u32,
        pub chance: f32,
        pub seed: u32,
        pub ray_count: u32,
        pub brush_radius: f32,
        pub per_touch_unit: f32,
        pub youngest_age: f32,
        pub interval: f32,
    }
}

twin! {
    pub(super) struct Floater {
        center: Vec3,
        radius: f32,
        velocity: Vec3,
        age: f32,
        end: f32,
        random: u32,
        _pad: [f32; 2],
    }
}

/// What became of a free bubble in a step.
pub(super) enum Fate {
    Drawn(Bubble),
    Popped(Bubble),
    Absent,
}

fn whim(random: u32, which: u32) -> f32 {
    unit_float(hash(random.wrapping_add(which)))
}

fn end_of(random: u32, life_seconds: f32) -> f32 {
    life_seconds * (LEAST_LIFE_SHARE + (1.0 - LEAST_LIFE_SHARE) * whim(random, 1))
}

impl DriftParams {
    /// The bubble that an empty slot takes from the skin in this step, and how long ago it did.
    pub fn source_for(&self, slot: u32, lives: &[f32]) -> Option<(u32, f32)> {
        let (count, half) = (self.bubble_count, self.slot_count / 2);
        if slot >= half || self.dt == 0.0 || count == 0 {
            return None;
        }
        let turn = (slot + half - self.first_due) % half;
        if turn < self.due_count {
            let age = self.youngest_age + (self.due_count - 1 - turn) as f32 * self.interval;
            let any = hash(self.seed.wrapping_add(slot)) % count;
            return (lives[any as usize] == life::WHOLE).then_some((any, age));
        }
        (slot * self.stride..count)
            .step_by((half * self.stride) as usize)
            .find(|&bubble| {
                lives[bubble as usize] == MIN_LEAVING_LIFE && whim(self.seed, bubble) < self.chance
            })
            .map(|bubble| (bubble, self.dt))
    }
}

impl Floater {
    /// One of the host's, which starts at its full size.
    pub fn emitted(bubble: &FreeBubble, random: u32, life_seconds: f32) -> Self {
        Self {
            center: bubble.center.into(),
            radius: bubble.radius,
            velocity: bubble.velocity.into(),
            age: BUD_SECONDS,
            end: BUD_SECONDS + end_of(random, life_seconds),
            random,
            _pad: [0.0; 2],
        }
    }

    pub fn launched(source: u32, spot: &Spot, params: &DriftParams) -> Self {
        let (random, [smallest, largest]) = (hash(params.seed ^ hash(source)), params.radii);
        let radius = smallest + (largest - smallest) * whim(random, 0).powi(2);
        let world_from_model = Mat4::from_cols_array_2d(&params.world_from_model);
        let away = world_from_model.transform_vector3(spot.normal).normalize_or_zero();
        Self {
            center: world_from_model.transform_point3(spot.position) + radius * away,
            radius: radius * f32::from(spot.counts()),
            velocity: LAUNCH_RADII_PER_SECOND * radius * away,
            age: 0.0,
            end: end_of(random, params.life_seconds),
            random,
            _pad: [0.0; 2],
        }
    }

    pub fn bubble(&self) -> Option<FreeBubble> {
        (self.radius > 0.0)
            .then(|| FreeBubble::new(self.center, self.radius).with_velocity(self.velocity))
    }

    /// Moves it on, and lets a swipe that wipes burst it.
    pub fn advance(&mut self, seconds: f32, params: &DriftParams, stroke: Option<&Stroke>) -> Fate {
        if self.radius == 0.0 {
            return Fate::Absent;
        }
        self.move_on(seconds, params);
        let from_origin = self.center - Vec3::from_slice(&params.world_from_model[3]);
        let sphere = params.per_touch_unit * from_origin.extend(self.radius);
        if stroke.is_some_and(|stroke| stroke.passes_through(sphere)) {
            self.end = self.end.min(self.age + BURST_SECONDS);
        }
        let center =
            Mat4::from_cols_array_2d(&params.model_from_world).transform_point3(self.center);
        let whole = Bubble { center: center.into(), radius: self.radius * params.per_scale };
        let is_moderate = center.extend(whole.radius).abs().cmple(glam::Vec4::splat(HUGE)).all();
        if !is_moderate || self.age >= self.end {
            *self = Self::default();
            return if is_moderate { Fate::Popped(whole) } else { Fate::Absent };
        }
        let unswollen = (1.0 - self.age / BUD_SECONDS).max(0.0);
        let burst = (1.0 - (self.end - self.age) / BURST_SECONDS).max(0.0);
        let size = (1.0 - unswollen * unswollen) * (1.0 + POP_SWELL * burst * burst);
        Fate::Drawn(Bubble {
            radius: marked(-whole.radius * size, self.random, RANDOM_MASK),
            ..whole
        })
    }

    fn move_on(&mut self, seconds: f32, params: &DriftParams) {
        let age = (self.age + seconds).min(self.end);
        let dt = age - self.age;
        let pace = 1.0 + RISE_SPREAD * (2.0 * whim(self.random, 2) - 1.0);
        let carried = params.wind + pace * params.rise;
        let (own, left) = (self.velocity - carried, (-dt / DRAG_SECONDS).exp());
        self.center += dt * carried + DRAG_SECONDS * (1.0 - left) * own;
        self.center += params.sway * self.radius * (self.swayed(age) - self.swayed(self.age));
        (self.velocity, self.age) = (carried + left * own, age);
    }

    fn swayed(&self, age: f32) -> Vec3 {
        let phases = Vec3::from([3, 4, 5].map(|which| whim(self.random, which)));
        let rates = Vec3::new(SWAY_RATE_X, SWAY_RATE_Y, SWAY_RATE_Z);
        (std::f32::consts::TAU * phases + age * rates).map(f32::sin)
    }
}
