//! How a nozzle's liquid is made of particles, in the model's units.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::source::{Packing, REST_SPACING, lattice};
use crate::shaders::particles::units::STEP;

/// In particle spacings. Gravity would draw a slow jet out into loose particles before the pressure
/// could narrow it. So it starts no slower than after a fall this long, and that much narrower.
const LEAST_FALL: f32 = 4.0;

#[derive(Clone, Copy)]
pub(crate) enum Spout {
    /// A disc of a square lattice, each time that the last has made room.
    Layers,
    /// One particle after another, at just the nozzle's area times its speed.
    Even {
        gravity: Vec3,
        /// No more are added once the liquid has so many.
        room: u32,
    },
}

/// What leaves a nozzle in one substep.
pub(super) struct Spurt {
    pub speed: f32,
    /// Of each particle: its place across the jet, and how far it has gone.
    pub places: Vec<(Vec2, f32)>,
}

impl Spout {
    /// `travelled` goes from 0 to `REST_SPACING` with each turn of its pattern.
    pub(super) fn spurt(self, radius: f32, velocity: Vec3, travelled: &mut f32) -> Spurt {
        match self {
            Self::Layers => layers(radius, velocity.length(), travelled),
            Self::Even { gravity, .. } => {
                let fall = LEAST_FALL * REST_SPACING * gravity.dot(velocity.normalize_or_zero());
                let speed = velocity.length_squared().max(2.0 * fall).sqrt();
                let narrowing = (velocity.length() / speed.max(f32::MIN_POSITIVE)).sqrt();
                even(narrowing * radius, speed, travelled)
            }
        }
    }

    /// What has acted on a particle since it left.
    pub(super) fn gravity(self) -> Vec3 {
        match self {
            Self::Layers => Vec3::ZERO,
            Self::Even { gravity, .. } => gravity,
        }
    }

    pub(super) fn room(self) -> u32 {
        match self {
            Self::Layers => u32::MAX,
            Self::Even { room, .. } => room,
        }
    }
}

fn layers(radius: f32, speed: f32, travelled: &mut f32) -> Spurt {
    let mut places = Vec::new();
    *travelled += STEP * speed;
    while *travelled >= REST_SPACING {
        *travelled -= REST_SPACING;
        let square = lattice(Packing::Centered.counts(Vec3::new(radius, radius, 0.0)));
        let disc = square.filter(|place| place.length() <= radius);
        places.extend(disc.map(|place| (place.truncate(), *travelled)));
    }
    Spurt { speed, places }
}

/// A layer is laid as a sunflower's seeds are, and each of them leaves at its own time.
fn even(radius: f32, speed: f32, travelled: &mut f32) -> Spurt {
    /// In turns and in layers, from one seed to the next. Neither pattern ever lines up.
    const TWIST: f64 = 0.618_033_988_75;
    const DELAY: f64 = 0.414_213_562_37;
    /// The pattern turns once in so many layers. Left still, a jet's files spread as petals; turned
    /// fast, the jet is beaded.
    const LAYERS: f32 = 32.0;
    let area = PI * (radius / REST_SPACING).powi(2);
    let seeds = area.round().max(1.0);
    let layers_in_step = STEP * speed / REST_SPACING * area / seeds;
    let before = LAYERS * *travelled / REST_SPACING;
    let after = before + layers_in_step;
    *travelled = REST_SPACING * (after / LAYERS).fract();
    let all = (before as u32..=after as u32)
        .flat_map(|layer| (0..seeds as u32).map(move |seed| (layer, seed)));
    let places = all.filter_map(|(layer, seed)| {
        let [turn, delay] = [TWIST, DELAY].map(|step| (step * f64::from(seed)).fract() as f32);
        let due = layer as f32 + delay;
        let out = radius * ((seed as f32 + 0.5) / seeds).sqrt();
        let gone = STEP * speed * ((after - due) / layers_in_step).min(1.0);
        let way = Vec2::from_angle(TAU * (turn + layer as f32 / LAYERS));
        (before..after).contains(&due).then_some((out * way, gone))
    });
    Spurt { speed, places: places.collect() }
}
