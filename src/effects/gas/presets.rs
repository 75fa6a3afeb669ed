//! Settings and emitters that go together, at any size.
//!
//! Each is tuned at one height, and scaled as buoyant flows are: with the same gravity, time goes
//! as the square root of length.

use glam::{UVec3, Vec3};

use super::{GasEmitter, GasSettings, GasSide, GasStyle};
use crate::Shape;

/// In metres: the heights of the grids at which the presets were tuned.
const SMOKE_HEIGHT: f32 = 6.0;
const STEAM_HEIGHT: f32 = 3.0;
const CAMPFIRE_HEIGHT: f32 = 3.0;
const EXPLOSION_HEIGHT: f32 = 20.0;

/// How many times as long lengths and times are as where a preset was tuned.
#[derive(Clone, Copy)]
struct Scale {
    length: f32,
    time: f32,
}

impl Scale {
    fn of(height: f32, tuned_height: f32) -> Self {
        /// A smaller flame would flicker faster than frames can show.
        const SHORTEST_TIME: f32 = 0.4;
        let length = height / tuned_height;
        Self { length, time: length.sqrt().max(SHORTEST_TIME) }
    }

    fn settings(self, tuned: GasSettings) -> GasSettings {
        /// Below this, the gas would cross too many cells in one step of a frame.
        const TIME_FOR_ONE_STEP: f32 = 0.7;
        let Self { length, time } = self;
        let steps: u8 = if time < TIME_FOR_ONE_STEP { 2 } else { 1 };
        GasSettings {
            cell_size: tuned.cell_size * length,
            origin: tuned.origin.map(|it| it * length),
            time_step: tuned.time_step / f32::from(steps),
            max_steps: tuned.max_steps * u32::from(steps),
            buoyancy: tuned.buoyancy.map(|it| it * length / (time * time)),
            wind_grip: tuned.wind_grip / time,
            vorticity: tuned.vorticity / time,
            turbulence_size: tuned.turbulence_size * length,
            turbulence_rate: tuned.turbulence_rate / time,
            smoke_dissipation: tuned.smoke_dissipation / time,
            heat_dissipation: tuned.heat_dissipation / time,
            fuel_dissipation: tuned.fuel_dissipation / time,
            burn_rate: tuned.burn_rate / time,
            style: GasStyle {
                extinction: tuned.style.extinction / length,
                flame_extinction: tuned.style.flame_extinction / length,
                detail_life: tuned.style.detail_life * time,
                ..tuned.style
            },
            ..tuned
        }
    }

    fn emitter(self, tuned: GasEmitter) -> GasEmitter {
        let Self { length, time } = self;
        GasEmitter {
            margin: tuned.margin * length,
            rate: tuned.rate / time,
            velocity: tuned.velocity.map(|it| it * length / time),
            drag: tuned.drag / time,
            swell: tuned.swell / time,
            burst_seconds: tuned.burst_seconds * time,
            ..tuned
        }
    }
}

/// A grid of this height that stands on zero, with Y up.
fn standing(resolution: [u32; 3], height: f32, floor: GasSide) -> GasSettings {
    let cell_size = height / resolution[1] as f32;
    let origin = UVec3::from(resolution).as_vec3() * cell_size * Vec3::new(-0.5, 0.0, -0.5);
    let mut sides = [GasSide::Open; 6];
    sides[2] = floor;
    GasSettings {
        voxel_scale: 2,
        cell_size,
        origin: origin.into(),
        sides,
        ..GasSettings::new(resolution)
    }
}

/// Presets. Each stands on a closed floor at zero, with Y up, in a grid of `height` metres. Give
/// the [`GasEmitter`] of the same name the same height.
impl GasSettings {
    /// Thick grey smoke, as from a chimney or a wreck.
    pub fn smoke(height: f32) -> Self {
        let tuned = Self {
            wind_grip: 0.1,
            vorticity: 1.5,
            turbulence: 0.8,
            turbulence_size: 0.25,
            turbulence_rate: 2.0,
            wisps: 0.25,
            smoke_dissipation: 0.45,
            heat_dissipation: 0.2,
            style: GasStyle {
                color: [0.6; 3],
                extinction: 10.0,
                detail: 1.2,
                detail_life: 0.3,
                ..GasStyle::default()
            },
            ..standing([48, 72, 48], SMOKE_HEIGHT, GasSide::Slip)
        };
        Scale::of(height, SMOKE_HEIGHT).settings(tuned)
    }

    /// White steam that soon clears.
    pub fn steam(height: f32) -> Self {
        let tuned = Self {
            wind_grip: 0.1,
            vorticity: 2.0,
            turbulence: 1.5,
            turbulence_size: 0.18,
            turbulence_rate: 3.0,
            wisps: 0.25,
            smoke_dissipation: 1.1,
            heat_dissipation: 0.2,
            style: GasStyle {
                color: [0.98; 3],
                extinction: 14.0,
                anisotropy: 0.5,
                bounce: 1.0,
                shadow: 0.5,
                detail: 1.5,
                ..GasStyle::default()
            },
            ..standing([40, 72, 40], STEAM_HEIGHT, GasSide::Slip)
        };
        Scale::of(height, STEAM_HEIGHT).settings(tuned)
    }

    /// A wood fire with a little smoke. Its flames reach about half the height.
    pub fn campfire(height: f32) -> Self {
        let tuned = Self {
            voxel_scale: 3,
            buoyancy: [0.0, 0.018, 0.0],
            wind_grip: 0.5,
            vorticity: 2.0,
            turbulence: 0.6,
            turbulence_size: 0.22,
            turbulence_rate: 6.0,
            wisps: 0.08,
            smoke_dissipation: 0.8,
            heat_dissipation: 4.0,
            fuel_dissipation: 1.0,
            burn_rate: 1.5,
            fuel_heat: 6500.0,
            fuel_smoke: 1.0,
            fuel_swell: 0.0,
            style: GasStyle {
                color: [0.3; 3],
                extinction: 3.0,
                flame_extinction: 7.0,
                detail: 0.8,
                detail_life: 0.08,
                flame_brightness: 1.2,
                flame_contrast: 0.35,
                ..GasStyle::default()
            },
            ..standing([36, 60, 36], CAMPFIRE_HEIGHT, GasSide::Slip)
        };
        Scale::of(height, CAMPFIRE_HEIGHT).settings(tuned)
    }

    /// A sooty fireball that rolls up into a mushroom. Start it with a
    /// [`burst`](crate::Gas::burst).
    pub fn explosion(height: f32) -> Self {
        let tuned = Self {
            buoyancy: [0.0, 0.015, 0.0],
            wind_grip: 0.5,
            vorticity: 0.5,
            turbulence: 0.45,
            turbulence_size: 0.6,
            turbulence_rate: 2.0,
            wisps: 0.25,
            smoke_dissipation: 0.5,
            heat_dissipation: 1.0,
            fuel_dissipation: 0.5,
            burn_rate: 0.7,
            fuel_heat: 2700.0,
            fuel_smoke: 5.0,
            fuel_swell: 1.0,
            style: GasStyle {
                color: [0.25; 3],
                extinction: 2.5,
                flame_extinction: 2.0,
                detail: 1.2,
                flame_brightness: 1.5,
                detail_life: 0.2,
                ..GasStyle::default()
            },
            ..standing([56, 80, 56], EXPLOSION_HEIGHT, GasSide::Slip)
        };
        Scale::of(height, EXPLOSION_HEIGHT).settings(tuned)
    }

    /// A [`campfire`](Self::campfire), made [cheap enough](Self::for_phones) for a phone.
    pub fn phone(height: f32) -> Self {
        Self::campfire(height).for_phones()
    }

    /// The same box with half the cells each way, steps that are twice as long, one iteration and
    /// fewer rays.
    #[must_use]
    pub fn for_phones(self) -> Self {
        Self {
            resolution: self.resolution.map(|side| side.div_ceil(2).max(2)),
            cell_size: 2.0 * self.cell_size,
            time_step: 2.0 * self.time_step,
            max_steps: self.max_steps.div_ceil(2),
            iterations: 1,
            style: GasStyle {
                downscale: 3,
                detail_voxels: 0.75 * self.style.detail_voxels,
                ..self.style
            },
            ..self
        }
    }
}

/// Emitters for the presets of [`GasSettings`] at that `height`, each a ball around a point. Its
/// radius is the `margin`, so it stays when the `source` is replaced by a point that moves.
impl GasEmitter {
    /// For [`GasSettings::smoke`].
    pub fn smoke(center: impl Into<[f32; 3]>, height: f32) -> Self {
        Scale::of(height, SMOKE_HEIGHT).emitter(Self {
            margin: 0.38,
            smoke: 2.0,
            heat: 250.0,
            flicker: 0.5,
            velocity: [0.0, 1.0, 0.0],
            drag: 5.0,
            ..Self::new(Shape::sphere(center, 0.0))
        })
    }

    /// For [`GasSettings::steam`].
    pub fn steam(center: impl Into<[f32; 3]>, height: f32) -> Self {
        Scale::of(height, STEAM_HEIGHT).emitter(Self {
            margin: 0.17,
            smoke: 1.5,
            heat: 150.0,
            flicker: 0.7,
            velocity: [0.0, 1.5, 0.0],
            drag: 10.0,
            ..Self::new(Shape::sphere(center, 0.0))
        })
    }

    /// For [`GasSettings::campfire`] and [`GasSettings::phone`].
    pub fn campfire(center: impl Into<[f32; 3]>, height: f32) -> Self {
        Scale::of(height, CAMPFIRE_HEIGHT).emitter(Self {
            margin: 0.3,
            heat: 1200.0,
            fuel: 0.8,
            rate: 30.0,
            flicker: 1.0,
            ..Self::new(Shape::sphere(center, 0.0))
        })
    }

    /// For a [`burst`](crate::Gas::burst) in [`GasSettings::explosion`].
    pub fn explosion(center: impl Into<[f32; 3]>, height: f32) -> Self {
        Scale::of(height, EXPLOSION_HEIGHT).emitter(Self {
            margin: 1.85,
            heat: 2000.0,
            fuel: 1.0,
            flicker: 0.6,
            swell: 50.0,
            burst_seconds: 0.12,
            ..Self::new(Shape::sphere(center, 0.0))
        })
    }
}
