use std::f32::consts::TAU;

use glam::Vec3;

use super::settings::STEP;
use super::{FerrofluidSettings, MAX_POSITION, MAX_SPEED};
use crate::check::{self, Field};
use crate::clock::Clock;
use crate::obstacle::Body;
use crate::shape::PackedShape;
use crate::{Obstacle, Result};

/// Within one piece of skipped time, a path is taken to be straight.
const MAX_SKIP_RADIANS: f32 = 0.1;
/// A skip leaves the liquid squeezed, and it would burst. So for this many substeps its own pressure
/// may only bring it to a gentle speed, in the model's units, or to a little more than the colliders'.
const CALM_SUBSTEPS: u32 = 120;
const CALM_SPEED: f32 = 0.8;
const CALM_SHARE_OF_COLLIDERS: f32 = 1.5;
/// In particle sizes: about where a turning collider meets the liquid, if it reaches that far.
const USUAL_ARM: f32 = 30.0;

/// A solid that a [`Ferrofluid`](crate::Ferrofluid) cannot enter, or a vessel that it cannot leave.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// Its shape and motion.
    pub obstacle: Obstacle,
    /// Whether the liquid stays inside the shape.
    pub is_container: bool,
    /// From 0 to 1: how much it drags along the liquid that touches it.
    pub friction: f32,
    /// From 0 to 2. It multiplies the liquid's own.
    pub stickiness: f32,
}

impl Collider {
    /// A solid, from a [`Shape`](crate::Shape) or a moving [`Obstacle`].
    pub fn new(obstacle: impl Into<Obstacle>) -> Self {
        Self { obstacle: obstacle.into(), is_container: false, friction: 0.03, stickiness: 1.0 }
    }

    /// A vessel, likewise.
    pub fn container(obstacle: impl Into<Obstacle>) -> Self {
        Self { is_container: true, ..Self::new(obstacle) }
    }

    setters! {
        with_friction => friction: f32,
        with_stickiness => stickiness: f32,
    }

    pub(super) fn checked(&self, index: usize) -> Result<(Self, Body)> {
        check::number(Field("colliders", index, "friction"), self.friction, check::UNIT)?;
        check::number(Field("colliders", index, "stickiness"), self.stickiness, 0.0..=2.0)?;
        Ok((*self, self.obstacle.checked("colliders", index)?))
    }

    /// For the stretch of `seconds` that ends `lag` before the body is where it is.
    fn pack(
        &self,
        body: &Body,
        settings: &FerrofluidSettings,
        lag: f32,
        seconds: f32,
    ) -> PackedCollider {
        let unit = settings.particle_size;
        let start = body.before(lag + seconds);
        PackedCollider {
            start: start.shape.in_units_of(unit),
            end: body.before(lag).shape.in_units_of(unit),
            pivot: start.pivot / unit,
            side: if self.is_container { -1.0 } else { 1.0 },
            velocity: body.velocity / settings.speed_unit(),
            grip: 1.0 - (-4.0 * self.friction * STEP).exp(),
            spin: body.spin * settings.time_unit(),
            adhesion: 2.0 * settings.stickiness * self.stickiness,
        }
    }
}

/// With no more speed than substeps can follow.
fn as_felt(body: &Body, settings: &FerrofluidSettings) -> Body {
    body.limited(8.0 * MAX_SPEED * settings.speed_unit(), 1.0 / settings.time_step)
}

/// The colliders, and their way from where the liquid last met them.
#[derive(Default)]
pub(super) struct Colliders {
    pub list: Vec<(Collider, Body)>,
    /// Where the latest substep left them.
    last: Vec<Body>,
    calm_substeps_left: u32,
}

/// How far a body's usual point goes in a second, in particle sizes.
fn pace(body: &Body, settings: &FerrofluidSettings) -> f32 {
    let arm =
        (body.pivot.distance(body.shape.center()) + body.shape.reach()) / settings.particle_size;
    body.velocity.length() / settings.particle_size + body.spin.length() * arm.min(USUAL_ARM)
}

/// All colliders for each stretch of one call in turn.
pub(super) struct Course {
    pub poses: Vec<PackedCollider>,
    /// How many of the stretches come before the substeps, and cover what those cannot.
    pub skips: u32,
}

impl Colliders {
    pub fn count_too_fast(&self, settings: &FerrofluidSettings) -> u32 {
        self.list.iter().filter(|(_, body)| as_felt(body, settings) != *body).count() as u32
    }

    /// The most that particles may push each other to in the next substep, in the model's units.
    pub fn next_pushing_speed(&mut self, settings: &FerrofluidSettings) -> f32 {
        if self.calm_substeps_left == 0 {
            return MAX_SPEED;
        }
        self.calm_substeps_left -= 1;
        let fastest = self.list.iter().map(|(_, body)| pace(body, settings)).fold(0.0, f32::max);
        (CALM_SHARE_OF_COLLIDERS * fastest * settings.time_unit()).clamp(CALM_SPEED, MAX_SPEED)
    }

    /// Forgets the liquid that they have met.
    pub fn reset(&mut self) {
        (self.last, self.calm_substeps_left) = (Vec::new(), 0);
    }

    /// For the steps that the clock has just reported.
    pub fn advance(&mut self, settings: &FerrofluidSettings, clock: &Clock) -> Course {
        let steps = clock.report.steps;
        let mut course = Course { poses: Vec::new(), skips: 0 };
        if steps == 0 {
            return course;
        }
        if clock.report.dropped_seconds > 0.0 || clock.report.clamped_solids > 0 {
            course = self.skip(settings, clock);
        }
        for later in (0..steps).rev() {
            let lag = clock.lag() + later as f32 * settings.time_step;
            course.poses.extend(self.list.iter().map(|(collider, body)| {
                collider.pack(&as_felt(body, settings), settings, lag, settings.time_step)
            }));
        }
        let left_at = |(_, body): &(Collider, Body)| Body {
            velocity: body.velocity,
            ..as_felt(body, settings).before(clock.lag())
        };
        self.last = self.list.iter().map(left_at).collect();
        course
    }

    /// The way from the last substep's end to the next one's start.
    fn skip(&mut self, settings: &FerrofluidSettings, clock: &Clock) -> Course {
        let followed = clock.lag() + clock.report.steps as f32 * settings.time_step;
        let skipped = clock.skipped_seconds();
        // Each as a body that takes one second over it.
        let leap = |(index, (_, body)): (usize, &(Collider, Body))| {
            let felt = as_felt(body, settings);
            let start = Body { velocity: body.velocity, ..felt.before(followed) };
            let stated = skipped * body.velocity + followed * (body.velocity - felt.velocity);
            let travel =
                start.travel_since(self.last.get(index), skipped + followed).unwrap_or(stated);
            let (axis, angle) =
                (skipped * body.spin + followed * (body.spin - felt.spin)).normalize_and_length();
            Body {
                velocity: travel.clamp_length_max(2.0 * MAX_POSITION * settings.particle_size),
                // Whole turns leave it where it was.
                spin: axis * (angle % TAU),
                ..start
            }
        };
        let leaps: Vec<Body> = self.list.iter().enumerate().map(leap).collect();
        if leaps.iter().any(|leap| pace(leap, settings) > 1.0) {
            self.calm_substeps_left = CALM_SUBSTEPS;
        }
        let pieces = |leap: &Body| ((leap.spin.length() / MAX_SKIP_RADIANS).ceil() as u32).max(1);
        let skips = leaps.iter().filter(|leap| leap.is_moving()).map(pieces).max().unwrap_or(0);
        let share = (skips as f32).recip();
        let poses = (0..skips).rev().flat_map(|later| {
            self.list.iter().zip(&leaps).map(move |((collider, _), leap)| {
                collider.pack(leap, settings, later as f32 * share, share)
            })
        });
        Course { poses: poses.collect(), skips }
    }
}

twin! {
    pub(super) struct PackedCollider {
        start: PackedShape,
        end: PackedShape,
        pivot: Vec3,
        side: f32,
        velocity: Vec3,
        grip: f32,
        spin: Vec3,
        adhesion: f32,
    }
}
