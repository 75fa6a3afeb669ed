//! The grid's size, where it is, and what its kernels are told.

use glam::{DVec3, IVec3, UVec3, Vec3};

use super::eddies::Drift;
use super::{GasSettings, GasSide};
use crate::gpu::Voxels;
use crate::pressure::BoxLayout;
use crate::shaders::effects::gas::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, MAX_SPEED};
use crate::support::check;
use crate::support::random::hash;
use crate::view::CloudAtlas;
use crate::{Context, Result};

/// The counts that decide how much memory a gas takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Extent {
    pub cells: UVec3,
    pub scale: u32,
    pub is_colored: bool,
}

impl Extent {
    pub fn of(settings: &GasSettings) -> Self {
        let (scale, is_colored) = (settings.voxel_scale, settings.colored);
        Self { cells: settings.resolution.into(), scale, is_colored }
    }

    pub fn sites(self) -> UVec3 {
        self.cells + 1
    }

    pub fn voxels(self) -> UVec3 {
        self.cells * self.scale
    }

    pub fn scratch(self) -> UVec3 {
        self.sites().max(self.voxels())
    }

    pub fn layout(self) -> BoxLayout {
        BoxLayout(self.cells)
    }

    /// After this, its counts can be multiplied, also where a `usize` has 32 bits.
    pub fn check_for_any_device(self) -> Result<()> {
        const MAX_SIDE: u32 = 2047;
        const MAX_VOXELS: u64 = 1 << 26;
        if !self.cells.to_array().iter().all(|side| (2..=MAX_SIDE).contains(side)) {
            let expected = format_args!("from 2 to {MAX_SIDE} each way");
            return Err(check::invalid("resolution", self.cells.to_array(), expected));
        }
        check::number("voxel_scale", self.scale, 1..=4)?;
        let voxels = self.scratch().as_i64vec3().element_product() as u64;
        let what = "voxels, or cells with one more each way";
        check::at_most(what, voxels, MAX_VOXELS, "use a lower resolution or voxel_scale")
    }

    pub fn check(self, context: &Context) -> Result<()> {
        self.check_for_any_device()?;
        context.require_items("cells, with one more each way", count(self.sites()), 12)?;
        context.require_items("cells, in rows of whole fours", self.layout().padded_len(), 4)?;
        let [fine, coarse] = CloudAtlas::sizes_for(self.voxels(), self.is_colored);
        [self.scratch(), fine, coarse]
            .into_iter()
            .try_for_each(|it| Voxels::check_size(context, it))
    }
}

pub(super) fn count(size: UVec3) -> usize {
    size.element_product() as usize
}

/// The workgroups that give each of so many cells, sites or voxels a thread.
pub(super) fn tiles(size: UVec3) -> [u32; 3] {
    let tile = UVec3::new(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE);
    ((size + tile - 1) / tile).into()
}

/// How far a gas has come, in time and in space.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Progress {
    pub steps: u32,
    pub drift: Drift,
    /// In cells, from the settings' origin.
    pub scrolled: IVec3,
}

impl Progress {
    pub fn corner(&self, settings: &GasSettings) -> DVec3 {
        let scrolled = self.scrolled.as_dvec3() * f64::from(settings.cell_size);
        Vec3::from(settings.origin).as_dvec3() + scrolled
    }
}

twin! {
    pub(super) struct GasParams {
        size: UVec3,
        scale: u32,
        per_scratch: Vec3,
        seed: u32,
        rising_eddies: Vec3,
        eddy_frequency: f32,
        sinking_eddies: Vec3,
        turbulence: f32,
        wind: Vec3,
        wind_share: f32,
        buoyancy: Vec3,
        smoke_weight: f32,
        kept: Vec3,
        ignition: f32,
        burn: Vec3,
        expansion: f32,
        pub scrolled: IVec3,
        pub speed_unit: f32,
        pub vorticity: f32,
        viscosity: f32,
        wisps: f32,
        open_sides: u32,
        pub obstacle_count: u32,
        pub item_count: u32,
        pub path_samples: u32,
        _pad: f32,
    }
}

impl GasParams {
    /// For a grid with no obstacles.
    pub fn new(settings: &GasSettings, progress: &Progress) -> Self {
        let (extent, dt, speed_unit) =
            (Extent::of(settings), settings.time_step, settings.speed_unit());
        let limited = |vector: Vec3| vector.clamp(Vec3::splat(-MAX_SPEED), Vec3::splat(MAX_SPEED));
        let fading =
            [settings.smoke_dissipation, settings.heat_dissipation, settings.fuel_dissipation];
        let burnt = (settings.burn_rate * dt).min(1.0);
        let ([rising_eddies, sinking_eddies], eddy_frequency) =
            progress.drift.layers(settings, progress.scrolled);
        let is_open = |(index, side): (usize, &GasSide)| u32::from(*side == GasSide::Open) << index;
        Self {
            size: extent.cells,
            scale: extent.scale,
            per_scratch: extent.scratch().as_vec3().recip(),
            seed: hash(progress.steps),
            rising_eddies,
            eddy_frequency,
            sinking_eddies,
            turbulence: settings.turbulence,
            wind: limited(Vec3::from(settings.wind) / speed_unit),
            wind_share: -(-settings.wind_grip * dt).exp_m1(),
            buoyancy: limited(Vec3::from(settings.buoyancy) * (dt / speed_unit)),
            smoke_weight: settings.smoke_weight,
            kept: (-dt * Vec3::from(fading)).exp(),
            ignition: settings.ignition,
            burn: burnt * Vec3::new(settings.fuel_smoke, settings.fuel_heat, -1.0),
            expansion: burnt * settings.fuel_swell,
            scrolled: progress.scrolled,
            speed_unit,
            vorticity: settings.vorticity * dt,
            viscosity: settings.viscosity / (settings.cell_size * speed_unit),
            wisps: settings.wisps,
            open_sides: settings.sides.iter().enumerate().map(is_open).sum(),
            ..Self::default()
        }
    }

    /// Whether any of the gas may have no way out.
    pub fn may_be_sealed(&self) -> bool {
        self.obstacle_count > 0 || self.open_sides == 0
    }
}
