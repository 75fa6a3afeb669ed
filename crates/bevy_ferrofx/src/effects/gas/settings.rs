//! A gas's components.

use bevy::prelude::*;
use ferrofx::GasSettings;

use crate::mirror::Mirror;
use crate::tracking::Track;

mirror! {
    /// Smoke, steam or fire in a box in its entity's space. It is empty until a
    /// [`GasEmitter`](crate::GasEmitter) acts on it.
    ///
    /// Any field may change while it runs. Changing `resolution`, `voxel_scale` or `colored` empties
    /// it.
    #[derive(Component)]
    #[reflect(Component, Default)]
    #[require(Transform, Visibility)]
    pub struct Gas(GasSettings = GasSettings::new([2; 3])) {
        with_resolution => resolution: UVec3,
        with_voxel_scale => voxel_scale: u32,
        with_cell_size => cell_size: f32,
        with_origin => origin: Vec3,
        with_sides => sides: [GasSide; 6],
        with_time_step => time_step: f32,
        with_max_steps => max_steps: u32,
        with_iterations => iterations: u32,
        with_colored => colored: bool,
        with_sleeps => sleeps: bool,
        with_buoyancy => buoyancy: Vec3,
        with_smoke_weight => smoke_weight: f32,
        with_wind => wind: Vec3,
        with_wind_grip => wind_grip: f32,
        with_viscosity => viscosity: f32,
        with_vorticity => vorticity: f32,
        with_turbulence => turbulence: f32,
        with_turbulence_size => turbulence_size: f32,
        with_turbulence_rate => turbulence_rate: f32,
        with_wisps => wisps: f32,
        with_seed => seed: u64,
        with_smoke_dissipation => smoke_dissipation: f32,
        with_heat_dissipation => heat_dissipation: f32,
        with_fuel_dissipation => fuel_dissipation: f32,
        with_ignition => ignition: f32,
        with_burn_rate => burn_rate: f32,
        with_fuel_heat => fuel_heat: f32,
        with_fuel_smoke => fuel_smoke: f32,
        with_fuel_swell => fuel_swell: f32,
        with_style => style: GasStyle,
    }
}

macro_rules! presets {
    ($($name:ident),*) => {$(
        #[doc = concat!("See [`GasSettings::", stringify!($name), "`].")]
        pub fn $name(height: f32) -> Self {
            Self::from_core(GasSettings::$name(height))
        }
    )*};
}

impl Gas {
    /// See [`GasSettings::new`].
    pub fn new(resolution: UVec3) -> Self {
        Self::from_core(GasSettings::new(resolution))
    }

    presets!(smoke, steam, campfire, explosion, phone);

    /// See [`GasSettings::for_phones`].
    #[must_use]
    pub fn for_phones(self) -> Self {
        Self::from_core(self.to_core().for_phones())
    }

    /// See [`GasSettings::with_box`].
    #[must_use]
    pub fn with_box(self, low: Vec3, high: Vec3, cells: u32) -> Self {
        Self::from_core(self.to_core().with_box(low, high, cells))
    }
}

impl Default for Gas {
    /// [`Gas::phone`], 3 high.
    fn default() -> Self {
        Self::phone(3.0)
    }
}

impl Track for Gas {
    type Owner = ();
}

mirror! {
    /// How a [`Gas`] looks.
    #[reflect(Default)]
    pub struct GasStyle(GasStyle = ferrofx::GasStyle::default()) {
        with_color => color: Color,
        with_extinction => extinction: f32,
        with_anisotropy => anisotropy: f32,
        with_bounce => bounce: f32,
        with_shadow => shadow: f32,
        with_flame_extinction => flame_extinction: f32,
        with_flame_brightness => flame_brightness: f32,
        with_flame_contrast => flame_contrast: f32,
        with_flame_tint => flame_tint: Color,
        with_glow => glow: f32,
        with_detail => detail: f32,
        with_detail_voxels => detail_voxels: f32,
        with_detail_life => detail_life: f32,
        with_edge_fade_share => edge_fade_share: f32,
        with_step_voxels => step_voxels: f32,
        with_downscale => downscale: u32,
    }
}

impl Default for GasStyle {
    fn default() -> Self {
        Self::from_core(default())
    }
}

/// What lies beyond one side of a [`Gas`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Default)]
#[non_exhaustive]
pub enum GasSide {
    /// Open air.
    #[default]
    Open,
    /// A wall that the gas slips along.
    Slip,
    /// A wall that a viscous gas sticks to, and that slides at this velocity.
    Sliding(Vec3),
}

impl Mirror<ferrofx::GasSide> for GasSide {
    fn to_core(&self) -> ferrofx::GasSide {
        match *self {
            Self::Open => ferrofx::GasSide::Open,
            Self::Slip => ferrofx::GasSide::Slip,
            Self::Sliding(velocity) => ferrofx::GasSide::Sliding(velocity.into()),
        }
    }

    fn from_core(core: ferrofx::GasSide) -> Self {
        match core {
            ferrofx::GasSide::Slip => Self::Slip,
            ferrofx::GasSide::Sliding(velocity) => Self::Sliding(velocity.into()),
            _ => Self::Open,
        }
    }
}
