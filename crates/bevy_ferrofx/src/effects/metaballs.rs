//! Balls that melt into one surface. A liquid's particles are drawn as such balls too.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, RenderApp};
use ferrofx::{Ball, Body, Frame, View, wgpu};

use super::liquids::{Liquid, Liquids};
use super::{Drawn, Gpu, Running, Stepper, keep_or_make};
use crate::faults::{Fault, Faults};
use crate::mirror::Mirror;
use crate::tracking::{Placed, Track, Tracked, track};

pub(super) fn register(app: &mut App) {
    app.register_type::<Metaballs>().register_type::<Metaball>();
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((track::<Metaballs>, track::<Metaball>));
    app.sub_app_mut(RenderApp).init_gpu_resource::<Running<Surface>>();
}

mirror! {
    /// One surface over the [`Metaball`]s on and below its entity, or over its
    /// [`Ferrofluid`](crate::Ferrofluid) or [`Liquid`].
    #[derive(Component)]
    #[reflect(Component, Default)]
    #[require(Transform, Visibility)]
    pub struct Metaballs(MetaballSettings = ferrofx::MetaballSettings::default()) {
        with_material => material: LiquidMaterial,
        with_shadow => shadow: f32,
        with_shadow_softness => shadow_softness: f32,
        with_occlusion => occlusion: f32,
        with_occlusion_radius => occlusion_radius: Option<f32>,
        with_antialiasing => antialiasing: bool,
        with_step_budget => step_budget: u32,
        with_jitter => jitter: f32,
        with_downscale => downscale: u32,
        with_baked => baked: bool,
        with_smoothing => smoothing: f32,
    }
}

impl Metaballs {
    /// A surface of this material.
    pub fn new(material: LiquidMaterial) -> Self {
        Self::default().with_material(material)
    }

    /// The same for less work: see [`ferrofx::MetaballSettings::phone`].
    pub fn phone(material: LiquidMaterial) -> Self {
        Self::from_core(ferrofx::MetaballSettings::phone()).with_material(material)
    }
}

impl Default for Metaballs {
    fn default() -> Self {
        Self::from_core(default())
    }
}

impl Track for Metaballs {
    type Owner = ();
}

mirror! {
    /// What [`Metaballs`] are made of. The default is a glossy, light grey paint.
    ///
    /// As in a `StandardMaterial`, `roughness` is perceptual, and exposure does not dim `emission`.
    #[reflect(Default)]
    pub struct LiquidMaterial(Material = ferrofx::Material::default()) {
        with_color => color: Color,
        with_roughness => roughness: f32,
        with_emission => emission: Color,
        with_metallic => metallic: f32,
        with_transmission => transmission: f32,
        with_refractive_index => refractive_index: f32,
        with_tint_distance => tint_distance: f32,
    }
}

impl LiquidMaterial {
    /// Glossy black oil.
    pub fn ferrofluid() -> Self {
        Self::from_core(ferrofx::Material::ferrofluid())
    }

    /// Polished metal.
    pub fn chrome() -> Self {
        Self::from_core(ferrofx::Material::chrome())
    }

    /// Clear glass.
    pub fn glass() -> Self {
        Self::from_core(ferrofx::Material::glass())
    }

    /// Slightly blue water.
    pub fn water() -> Self {
        Self::from_core(ferrofx::Material::water())
    }

    /// Amber honey.
    pub fn honey() -> Self {
        Self::from_core(ferrofx::Material::honey())
    }

    /// Wet, brown mud.
    pub fn mud() -> Self {
        Self::from_core(ferrofx::Material::mud())
    }
}

impl Default for LiquidMaterial {
    fn default() -> Self {
        Self::from_core(default())
    }
}

/// One ball of the [`Metaballs`] on or above its entity. It is left out while it is hidden.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct Metaball {
    /// Its size when it is alone.
    pub radius: f32,
    /// How far beyond its surface it draws others in.
    pub blend: f32,
    /// Multiplies the material's colour.
    pub color: Color,
}

impl Metaball {
    /// A white ball that blends over its own radius.
    pub fn new(radius: f32) -> Self {
        Self { radius, blend: radius, color: Color::WHITE }
    }

    setters! {
        with_blend => blend: f32,
        with_color => color: Color,
    }
}

impl Default for Metaball {
    fn default() -> Self {
        Self::new(0.5)
    }
}

impl Track for Metaball {
    type Owner = With<Metaballs>;
}

pub(crate) struct Surface {
    metaballs: ferrofx::Metaballs,
    /// Gives the right motion vectors even while balls come and go.
    last_centers: EntityHashMap<[f32; 3]>,
    wants_smooth_outline: bool,
    smooths_outline: bool,
    is_of_a_liquid: bool,
}

pub(super) fn step(
    mut stepper: Stepper<Metaballs, Surface>,
    balls: Res<Tracked<Metaball>>,
    liquids: Liquids,
    waters: Res<Tracked<Liquid>>,
    gpu: Res<Gpu>,
    faults: Res<Faults>,
) {
    stepper.step(|frame, placed, slot| {
        let settings = placed.value.to_core().with_depth_culling(true);
        let make = || {
            let metaballs = ferrofx::Metaballs::new(&gpu, &settings)?;
            Ok(Surface {
                metaballs,
                last_centers: default(),
                wants_smooth_outline: true,
                smooths_outline: true,
                is_of_a_liquid: false,
            })
        };
        let surface = keep_or_make(slot, |_| true, make)?;
        surface.metaballs.set_settings(&settings)?;
        surface.wants_smooth_outline = settings.antialiasing;
        surface.is_of_a_liquid = waters.has(placed.entity);
        surface.metaballs.set_transform(placed.matrix())?;
        if !liquids.has(placed.entity) {
            return surface.gather(frame, placed, &balls, &faults);
        }
        let Some((particles, _)) = liquids.particles(placed.entity) else { return Ok(false) };
        surface.metaballs.set_ball_buffer(frame, &particles)?;
        Ok(true)
    });
}

impl Surface {
    /// Returns whether there are any balls.
    fn gather(
        &mut self,
        frame: &mut Frame<'_>,
        placed: &Placed<Metaballs>,
        balls: &Tracked<Metaball>,
        faults: &Faults,
    ) -> Result<bool, Fault> {
        let mut list: Vec<_> = (balls.acting_on(placed).filter(|(ball, _)| ball.is_visible))
            .map(|(Placed { entity, value, has_jumped, .. }, motion)| {
                let ball = Ball::new(motion.position(), value.radius * motion.scale())
                    .with_blend(value.blend * motion.scale())
                    .with_color(Mirror::<[f32; 3]>::to_core(&value.color));
                let last = self.last_centers.get(entity).filter(|_| !has_jumped);
                (*entity, (ball, last.copied().unwrap_or(ball.center)))
            })
            .collect();
        faults.sift::<Metaball, _, _>(&mut list, |list| {
            let (balls, last): (Vec<Ball>, Vec<[f32; 3]>) = list.iter().copied().unzip();
            self.metaballs.set_bodies(frame, &[Body::new(&balls).with_previous_centers(&last)])
        })?;
        self.last_centers = list.iter().map(|(entity, (ball, _))| (*entity, ball.center)).collect();
        Ok(!list.is_empty())
    }
}

impl Drawn for Surface {
    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> ferrofx::Result<()> {
        let settings = self.metaballs.settings().clone();
        self.metaballs.set_settings(&settings.with_antialiasing(self.smooths_outline))?;
        self.metaballs.prepare(frame, view)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.metaballs.draw(pass, view);
    }

    fn draw_motion(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.metaballs.draw_motion(pass, view);
    }

    /// Without MSAA its outline is as hard as a mesh's, and left to the camera's own anti-aliasing.
    /// A blended one would show the bare background as a dark line against fog and foam.
    fn set_multisampled(&mut self, is_multisampled: bool) {
        self.smooths_outline = self.wants_smooth_outline && is_multisampled;
    }

    fn is_opaque(&self) -> bool {
        let material = self.metaballs.settings().material;
        material.transmission == 0.0 || material.metallic == 1.0
    }

    /// A shadow map knows no half shadow, and a full one would blacken a clear pool's bed.
    fn casts_shadows(&self) -> bool {
        self.is_opaque() || !self.is_of_a_liquid
    }
}
