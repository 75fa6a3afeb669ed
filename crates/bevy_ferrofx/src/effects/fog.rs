//! A lit volume that stands on a fluid.

use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, RenderApp};
use ferrofx::{FogSettings, Frame, View, wgpu};

use super::fluid::Air;
use super::{Drawn, Gpu, Running, Stepper, keep_or_make};
use crate::Fluid;
use crate::mirror::Mirror;
use crate::tracking::{Track, track};

pub(super) fn register(app: &mut App) {
    app.register_type::<Fog>();
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(track::<Fog>);
    app.sub_app_mut(RenderApp).init_gpu_resource::<Running<ferrofx::Fog>>();
}

mirror! {
    /// Shows its entity's [`Fluid`] as lit fog, in the colour of its dye. It is as thick and as
    /// high as the fluid is dense.
    #[derive(Component)]
    #[reflect(Component, Default)]
    #[require(Fluid)]
    pub struct Fog(FogSettings = FogSettings::new(1.0)) {
        with_height => height: f32,
        with_up => up: Vec3,
        with_pooling => pooling: f32,
        with_edge_fade => edge_fade: f32,
        with_distant_density => distant_density: f32,
        with_distant_color => distant_color: Color,
        with_distant_range => distant_range: f32,
        with_softness => softness: f32,
        with_detail => detail: f32,
        with_detail_size => detail_size: f32,
        with_carry => carry: f32,
        with_drift => drift: Vec3,
        with_detail_life => detail_life: f32,
        with_lift => lift: f32,
        with_extinction => extinction: f32,
        with_color => color: Color,
        with_emission => emission: Color,
        with_anisotropy => anisotropy: f32,
        with_bounce => bounce: f32,
        with_shadow => shadow: f32,
        with_wall_height => wall_height: f32,
        with_steps => steps: u32,
        with_jitter => jitter: f32,
        with_downscale => downscale: u32,
        with_temporal_frames => temporal_frames: u32,
    }
}

impl Fog {
    /// White, billowing fog of this height, which fades out over a rim of three heights. It has the
    /// quality for a game on a PC: a `downscale` of 2, and 16 `temporal_frames`.
    pub fn new(height: f32) -> Self {
        Self::preset(FogSettings::new(height).with_downscale(2).with_temporal_frames(16))
    }

    /// The same for less work: see [`FogSettings::phone`].
    pub fn phone(height: f32) -> Self {
        Self::preset(FogSettings::phone(height))
    }

    fn preset(settings: FogSettings) -> Self {
        let rim = 3.0 * settings.height;
        Self::from_core(settings.with_edge_fade(rim))
    }
}

impl Default for Fog {
    fn default() -> Self {
        Self::new(1.2)
    }
}

impl Track for Fog {
    type Owner = ();
}

pub(super) fn step(
    mut stepper: Stepper<Fog, ferrofx::Fog>,
    airs: Res<Running<Air>>,
    gpu: Res<Gpu>,
) {
    stepper.step(|frame, placed, slot| {
        let Some(Air { simulation: fluid, .. }) = airs.get(placed.entity) else { return Ok(false) };
        let settings = placed.value.to_core().with_ground(fluid.settings().ground);
        let fog = keep_or_make(slot, |_| true, || Ok(ferrofx::Fog::new(&gpu, &settings)?))?;
        if *fog.settings() != settings {
            fog.set_settings(&settings)?;
        }
        fog.set_transform(placed.matrix())?;
        fog.set_flow(fluid.texture(), fluid.area())?;
        fog.set_dye(Some(fluid.dye_texture()))?;
        fog.step(frame, placed.seconds)?;
        Ok(true)
    });
}

impl Drawn for ferrofx::Fog {
    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> ferrofx::Result<()> {
        self.prepare(frame, view)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.draw(pass, view);
    }
}
