//! The colliders' way through one call.

use std::f32::consts::TAU;

use glam::Vec3;

use super::Feel;
use super::placement::Placement;
use crate::shaders::particles::colliders::barrier::MAX_SHOVE;
use crate::shaders::particles::colliders::carry::LOOK_AHEAD;
use crate::shaders::particles::units::{MAX_POSITION, MAX_SPEED};
use crate::solids::{Body, Fields, Met, MovingSolids, SpeedLimit};
use crate::support::clock::Clock;
use crate::{Collider, Context, Result};

/// Within one piece of skipped time, a path is taken to be straight.
const MAX_SKIP_RADIANS: f32 = 0.1;
/// A skip leaves the liquid squeezed, and it would burst. So for this many substeps its own
/// pressure may only bring it to a gentle speed, in the model's units, or to a little more than the
/// colliders'.
const CALM_SUBSTEPS: u32 = 120;
const CALM_SPEED: f32 = 0.8;
const CALM_SHARE_OF_COLLIDERS: f32 = 1.5;
/// In particle sizes: about where a turning collider meets the liquid, if it reaches that far.
const USUAL_ARM: f32 = 30.0;

/// How fast a collider may be. It may turn by a radian in a substep.
fn speed_limit(feel: &Feel) -> SpeedLimit {
    SpeedLimit {
        speed: MAX_SHOVE * MAX_SPEED * feel.units.speed(),
        spin: 1.0 / feel.units.substep_seconds,
    }
}

/// How far a body's usual point goes in a second, in particle sizes.
fn pace(body: &Body, feel: &Feel) -> f32 {
    let arm = body.arm() / feel.units.length;
    body.velocity.length() / feel.units.length + body.spin.length() * arm.min(USUAL_ARM)
}

/// The colliders, and their way from where the liquid last met them.
pub(crate) struct Colliders {
    pub list: Vec<Collider>,
    solids: MovingSolids,
    /// For the substeps. While none moves or changes it stays as it is, and they cost no CPU time.
    pub placed: Placement,
    /// Counts how often they have been placed.
    pub version: u64,
    is_placed: bool,
    pub is_any_moving: bool,
    /// For the skips, each as a body that takes one second over its way.
    pub leaps: Placement,
    pub calm_substeps_left: u32,
}

footprint!(Colliders: placed, leaps);

impl Colliders {
    pub fn new(context: &Context) -> Self {
        Self {
            list: Vec::new(),
            solids: MovingSolids::default(),
            placed: Placement::new(context),
            version: 0,
            is_placed: false,
            is_any_moving: false,
            leaps: Placement::new(context),
            calm_substeps_left: 0,
        }
    }

    pub fn check(colliders: &[Collider], fields: &Fields) -> Result<Vec<Body>> {
        colliders.iter().enumerate().map(|(index, it)| it.checked(index, fields)).collect()
    }

    /// `bodies` are the colliders' own, [checked](Self::check).
    pub fn set(&mut self, colliders: Vec<Collider>, bodies: Vec<Body>) {
        self.is_any_moving = bodies.iter().any(Body::is_moving);
        (self.list, self.solids.bodies) = (colliders, bodies);
        self.feel_changed();
    }

    pub fn feel_changed(&mut self) {
        self.is_placed = false;
    }

    pub fn count_too_fast(&self, feel: &Feel) -> u32 {
        if self.is_any_moving { self.solids.count_too_fast(speed_limit(feel)) } else { 0 }
    }

    /// The most that particles may push each other to in the next substep, in the model's units.
    pub fn next_pushing_speed(&mut self, feel: &Feel) -> f32 {
        if self.calm_substeps_left == 0 {
            return MAX_SPEED;
        }
        self.calm_substeps_left -= 1;
        let fastest = self.solids.bodies.iter().map(|body| pace(body, feel)).fold(0.0, f32::max);
        (CALM_SHARE_OF_COLLIDERS * fastest * feel.units.time).clamp(CALM_SPEED, MAX_SPEED)
    }

    pub fn bodies(&self) -> &[Body] {
        &self.solids.bodies
    }

    /// Where the liquid last met each.
    pub fn met(&self) -> &[Met] {
        &self.solids.last
    }

    /// Replaces what is remembered of the liquid that they have met.
    pub fn restore(&mut self, met: Vec<Met>, calm_substeps_left: u32) {
        (self.solids.last, self.is_placed) = (met, false);
        self.calm_substeps_left = calm_substeps_left.min(CALM_SUBSTEPS);
    }

    /// Places them for the steps that the clock has just reported. Returns how many skips must come
    /// before those, to cover what they cannot.
    pub fn advance(&mut self, feel: &Feel, clock: &Clock) -> u32 {
        if clock.report.steps == 0 || (self.is_placed && !self.is_any_moving) {
            return 0;
        }
        let followed = clock.lag() + clock.report.steps as f32 * feel.units.substep_seconds;
        let is_behind = clock.report.dropped_seconds > 0.0 || clock.report.clamped_solids > 0;
        let skips = if is_behind { self.skip(feel, clock, followed) } else { 0 };
        let felt = self.solids.bodies.iter().map(|body| body.limited(speed_limit(feel)));
        self.placed.set(self.list.iter().zip(felt.clone()), feel, followed, 0.0);
        let met = felt.zip(&self.solids.bodies).map(|(felt, body)| Met {
            pivot: felt.pivot - clock.lag() * felt.velocity,
            ..body.met()
        });
        (self.solids.last, self.is_placed) = (met.collect(), true);
        self.version += 1;
        skips
    }

    /// Places the leaps from the last substep's end to the next one's start, which is `followed`
    /// seconds before now. Returns how many pieces they take.
    fn skip(&mut self, feel: &Feel, clock: &Clock, followed: f32) -> u32 {
        let skipped = clock.skipped_seconds();
        let leap = |(index, body): (usize, &Body)| {
            let felt = body.limited(speed_limit(feel));
            let mut start = Body { velocity: body.velocity, ..felt.before(followed) };
            let stated = skipped * body.velocity + followed * (body.velocity - felt.velocity);
            let travel = self.solids.travel(index, &start, skipped + followed).unwrap_or(stated);
            let (axis, angle) =
                (skipped * body.spin + followed * (body.spin - felt.spin)).normalize_and_length();
            // A change of pose is left to the substeps.
            start.shape.pose_time = 0.0;
            Body {
                velocity: travel.clamp_length_max(2.0 * MAX_POSITION * feel.units.length),
                // Whole turns leave it where it was.
                spin: if angle > 0.0 { axis * (angle % TAU) } else { Vec3::ZERO },
                ..start
            }
        };
        let leaps: Vec<Body> = self.solids.bodies.iter().enumerate().map(leap).collect();
        if leaps.iter().any(|leap| pace(leap, feel) > 1.0) {
            self.calm_substeps_left = CALM_SUBSTEPS;
        }
        let pieces = |leap: &Body| ((leap.spin.length() / MAX_SKIP_RADIANS).ceil() as u32).max(1);
        let skips = leaps.iter().filter(|leap| leap.is_moving()).map(pieces).max().unwrap_or(0);
        if skips > 0 {
            self.leaps.set(self.list.iter().zip(leaps), feel, 1.0, LOOK_AHEAD / skips as f32);
        }
        skips
    }
}
