//! Jets of new liquid, which the host may move from frame to frame.

use glam::Vec3;

use super::color::checked_tint;
use super::source::{REST_SPACING, jitter};
use super::spout::{Spout, Spurt};
use super::{Particle, Units};
use crate::Result;
use crate::shaders::particles::units::MAX_SPEED;
use crate::support::check::{self, Field};
use crate::support::random::Random;

/// In particle sizes.
const MAX_RADIUS: f32 = 64.0;
/// A nozzle that has moved faster than this, in the model's units, was put there at once.
const MAX_NOZZLE_SPEED: f32 = 8.0 * MAX_SPEED;

/// A round jet of new liquid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stream {
    /// The centre of its nozzle, at the end of the coming step. It emits all along the way there.
    pub position: [f32; 3],
    /// How the liquid leaves. Zero turns it off.
    pub velocity: [f32; 3],
    /// Of the nozzle, up to 64 particle sizes.
    pub radius: f32,
    /// The liquid's linear RGB, from 0 to 1.
    pub color: [f32; 3],
}

serializable! {
    Stream(position: [f32; 3], velocity: [f32; 3], radius: f32) =>
        Self::new(position, velocity, radius);
    optional: color;
}

impl Stream {
    /// A jet from a point.
    pub fn new(position: impl Into<[f32; 3]>, velocity: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self { position: position.into(), velocity: velocity.into(), radius, color: [1.0; 3] }
    }

    setters! {
        with_color => color: into [f32; 3],
    }
}

/// A stream in the model's units.
struct Nozzle {
    center: Particle,
    radius: f32,
}

/// What a stream carries from one call to the next.
#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Flow {
    /// Its nozzle at the end of the last call. It had no velocity if it was off, or not there.
    position: Vec3,
    pub velocity: Vec3,
    /// How far its spout's pattern has come, which starts anew at `REST_SPACING`.
    travelled: f32,
}

impl Flow {
    pub fn is_sound(&self) -> bool {
        self.position.is_finite()
            && self.velocity.is_finite()
            && (0.0..=REST_SPACING).contains(&self.travelled)
    }
}

/// One stream is known from frame to frame by its place in the list.
#[derive(Default)]
pub(crate) struct Streams {
    nozzles: Vec<Nozzle>,
    pub flows: Vec<Flow>,
}

impl Streams {
    pub fn set(&mut self, streams: &[Stream], units: Units) -> Result<()> {
        let nozzle = |(index, stream): (usize, &Stream)| {
            let name = |field| Field("streams", index, field);
            check::number(name("radius"), stream.radius, 0.0..=MAX_RADIUS * units.length)?;
            let center = Particle::new(stream.position)
                .with_velocity(stream.velocity)
                .with_tint(checked_tint(name("color"), stream.color)?);
            let center = center.pack("streams", index, units)?;
            Ok(Nozzle { center, radius: stream.radius / units.length })
        };
        self.nozzles = streams.iter().enumerate().map(nozzle).collect::<Result<_>>()?;
        Ok(())
    }

    /// What they give in one substep. That ends `ago` before the end of a call that simulates
    /// `duration`, and has `skipped` more, all in the model's time.
    pub fn emit(
        &mut self,
        spout: Spout,
        random: &mut Random,
        ago: f32,
        [duration, skipped]: [f32; 2],
    ) -> Vec<Particle> {
        self.flows.resize(self.nozzles.len(), Flow::default());
        let mut emitted = Vec::new();
        for (Nozzle { center, radius }, flow) in self.nozzles.iter().zip(&mut self.flows) {
            let (position, velocity) = (Vec3::from(center.position), Vec3::from(center.velocity));
            let Spurt { speed, places } = spout.spurt(*radius, velocity, &mut flow.travelled);
            let has_past = flow.velocity != Vec3::ZERO
                && flow.position.distance(position) <= MAX_NOZZLE_SPEED * (duration + skipped);
            emitted.extend(places.into_iter().map(|(place, gone)| {
                // It left from where the nozzle then was, and in the direction that it had. In a
                // call shorter than a substep, that may have been before the call began.
                let flown = gone / speed;
                let back = if has_past { (ago + flown) / duration } else { 0.0 };
                let aim = velocity + back.min(1.0) * (flow.velocity - velocity);
                let axis = aim.normalize_or(velocity / speed);
                let middle = position + back * (flow.position - position) + gone * axis;
                let (across, along) = axis.any_orthonormal_pair();
                Particle::new(middle + place.x * across + place.y * along + jitter(random))
                    .with_velocity(speed * axis + flown * spout.gravity())
                    .with_tint(center.tint())
            }));
        }
        emitted
    }

    /// Notes where they are, at the end of a call.
    pub fn end_call(&mut self) {
        self.flows.resize(self.nozzles.len(), Flow::default());
        for (Nozzle { center, .. }, flow) in self.nozzles.iter().zip(&mut self.flows) {
            (flow.position, flow.velocity) = (center.position.into(), center.velocity.into());
        }
    }
}
