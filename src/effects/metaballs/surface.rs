//! What is traced, the balls or the user's shape, and what every pass knows of it.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use glam::{DMat3, DMat4, Mat4, Vec2, Vec4};

use super::MetaballSettings;
use super::bake::Bake;
use super::balls::Balls;
use crate::gpu::{Bindings, Family, Program, Shader};
use crate::shaders::CUSTOM_SHAPE;
use crate::shaders::effects::metaballs as wesl;
use crate::shaders::effects::metaballs::screen::work::{BAKED_STAGE, BEAM_STAGE, RAY_STAGE};
use crate::support::check;
use crate::view::{Lens, LitProgram, PackedLight, ViewState};
use crate::{Context, Frame, Result, wgpu};

const MAX_PARAMETERS: usize = wesl::surface::MAX_PARAMETERS as usize;
/// A query takes all the safe steps that it needs, up to this.
const QUERY_STEP_BUDGET: u32 = 1024;

pub(super) struct CustomShape {
    pub kernels: Arc<Family>,
    pub bounds: [[f32; 3]; 2],
}

pub(super) struct Surface {
    pub settings: MetaballSettings,
    pub transform: DMat4,
    pub balls: Balls,
    /// Made when a view first needs it.
    pub bake: Option<Bake>,
    /// Takes the balls' place.
    pub shape: Option<CustomShape>,
    pub material_hook: Option<Arc<Family>>,
    parameters: [[f32; 4]; MAX_PARAMETERS],
}

footprint!(Surface: balls, bake);

/// For the grid and the bake, where they may still have to be built: see
/// [`crate::spatial::Demand`].
#[derive(Clone, Copy, Default)]
pub(super) struct Tickets {
    pub grid: Option<u32>,
    pub bake: Option<u32>,
}

twin! {
    pub(super) struct Material {
        color: [f32; 3],
        roughness: f32,
        emission: [f32; 3],
        metallic: f32,
        transmission: f32,
        refractive_index: f32,
        tint_distance: f32,
        _pad: f32,
    }
}

twin! {
    pub(super) struct SurfaceUniform {
        lens: Lens,
        world_from_model_normal: [[f32; 4]; 3],
        model_from_world_normal: [[f32; 4]; 3],
        near_plane: [f32; 4],
        low: [f32; 3],
        step_budget: u32,
        high: [f32; 3],
        jitter: f32,
        toward_sun: [f32; 3],
        sun_radius: f32,
        size: [u32; 2],
        extent: [f32; 2],
        ray_spacing: [f32; 2],
        frame_index: u32,
        shadow: f32,
        occlusion: f32,
        occlusion_radius: f32,
        wants_thickness: u32,
        smoothing: f32,
        is_baked: u32,
        has_scene_color: u32,
        zero: u32,
        exact_stage: u32,
        parameters: [[f32; 4]; MAX_PARAMETERS],
    }
}

impl Surface {
    pub fn new(context: &Context, settings: &MetaballSettings) -> Self {
        Self {
            settings: settings.clone(),
            transform: DMat4::IDENTITY,
            balls: Balls::new(context),
            bake: None,
            shape: None,
            material_hook: None,
            parameters: Default::default(),
        }
    }

    pub fn set_parameters(&mut self, parameters: &[[f32; 4]]) -> Result<()> {
        check::at_most(
            "parameters",
            parameters.len() as u64,
            MAX_PARAMETERS as u64,
            "make the rest constants of the hook",
        )?;
        check::each("parameters", parameters, check::ANY)?;
        self.parameters =
            std::array::from_fn(|index| parameters.get(index).copied().unwrap_or_default());
        Ok(())
    }

    /// Takes in balls that are new, or whose frame was dropped.
    pub fn sync(&mut self, frame: &mut Frame<'_>) {
        if let (true, Some(bake)) = (self.balls.sync(frame), &mut self.bake) {
            bake.demand.renew(frame);
        }
    }

    /// Bins the balls now, unless that is done.
    pub fn bin(&mut self, frame: &mut Frame<'_>) {
        if let Some(ticket) = self.balls.grid.demand.force(frame) {
            self.balls.bin(frame, ticket);
        }
    }

    /// What a view may have to [`build`](Self::build), if it turns out to see the balls.
    pub fn offer(&mut self, frame: &Frame<'_>, casts_secondary_rays: bool) -> Tickets {
        if self.shape.is_some() {
            return Tickets::default();
        }
        let is_baked = self.settings.baked;
        let is_wanted = is_baked || self.casts_secondary_rays();
        self.bake.take_if(|bake| !is_wanted || !bake.suits(&self.balls, is_baked));
        let new = || Bake::new(frame.context(), &self.balls, is_baked);
        let bake = (is_baked || casts_secondary_rays).then(|| self.bake.get_or_insert_with(new));
        Tickets {
            bake: bake.and_then(|bake| bake.demand.offer(frame)),
            grid: self.balls.grid.demand.offer(frame),
        }
    }

    /// Bins and bakes the balls now, unless that is done, whatever the settings.
    pub fn force_bake(&mut self, frame: &mut Frame<'_>) -> &Bake {
        self.bin(frame);
        let is_painted = self.settings.baked;
        let suited = self.bake.take().filter(|bake| bake.suits(&self.balls, is_painted));
        let new = || Bake::new(frame.context(), &self.balls, is_painted);
        let bake = self.bake.insert(suited.unwrap_or_else(new));
        if let Some(ticket) = bake.demand.force(frame) {
            bake.run(frame, &self.balls, ticket);
        }
        bake
    }

    pub fn build(&mut self, frame: &mut Frame<'_>, tickets: Tickets) {
        if let Some(ticket) = tickets.grid {
            self.balls.bin(frame, ticket);
        }
        if let Some((bake, ticket)) = self.bake.as_mut().zip(tickets.bake) {
            bake.run(frame, &self.balls, ticket);
        }
    }

    /// Which kernels come first, for the rays from the eye and for the secondary ones.
    pub fn first_stages(&self, is_oblique: bool) -> [u32; 2] {
        match self.shape {
            Some(_) => [RAY_STAGE; 2],
            None if self.settings.baked => [BAKED_STAGE; 2],
            None => [exact_stage(is_oblique), BAKED_STAGE],
        }
    }

    /// Each body's material, by its number. There is at least one.
    fn materials(&self) -> impl Iterator<Item = super::Material> {
        let bodies = &self.balls.materials;
        let bodies = if self.shape.is_some() || bodies.is_empty() { &[None][..] } else { bodies };
        bodies.iter().map(|own| own.unwrap_or(self.settings.material))
    }

    pub fn transmits(&self) -> bool {
        self.materials().any(|material| material.transmission > 0.0)
    }

    pub fn measures_thickness(&self) -> bool {
        self.settings.thickness || self.transmits()
    }

    pub fn casts_secondary_rays(&self) -> bool {
        self.measures_thickness() || self.settings.shadow > 0.0 || self.settings.occlusion > 0.0
    }

    /// The start of the shaders' `materials`.
    pub fn packed_materials(&self) -> Vec<Material> {
        let packed = |material: super::Material| Material {
            color: material.color,
            roughness: material.roughness,
            emission: material.emission,
            metallic: material.metallic,
            transmission: material.transmission,
            refractive_index: material.refractive_index,
            tint_distance: material.tint_distance,
            _pad: 0.0,
        };
        self.materials().map(packed).collect()
    }

    /// A kernel that casts rays, as it is for the balls or for the user's shape.
    pub fn program(&self, shader: &'static Shader) -> Program<'_> {
        let hook = self.shape.as_ref().map(|shape| &*shape.kernels);
        Program(shader.variant(CUSTOM_SHAPE.when(hook.is_some())), hook)
    }

    /// The kernel that measures distances, likewise.
    pub fn distance_program(&self) -> Program<'_> {
        self.program(if self.shape.is_some() {
            &wesl::CUSTOM_DISTANCE
        } else {
            &wesl::BALL_DISTANCE
        })
    }

    pub fn shading_program(&self, context: &Context, light: &PackedLight) -> Result<LitProgram> {
        light.program(context, &wesl::SHADE, self.material_hook.as_ref())
    }

    /// What every kernel that casts rays binds. `uniform` holds a [`SurfaceUniform`].
    pub fn bindings<'a>(&'a self, uniform: &'a wgpu::Buffer) -> Bindings<'a> {
        self.balls.bindings().with("surface", uniform)
    }

    /// Freed of its scale, so that no transform takes a normal out of f32's range.
    pub fn world_from_model_normal(&self) -> DMat3 {
        let linear = DMat3::from_mat4(self.transform);
        linear.inverse().transpose() * linear.determinant().abs().cbrt()
    }

    /// The uniform for picks and distances, which need no camera.
    pub fn uniform_without_view(&self) -> SurfaceUniform {
        let [low, high] = self.shape.as_ref().map_or_else(Default::default, |shape| shape.bounds);
        SurfaceUniform {
            low,
            high,
            step_budget: QUERY_STEP_BUDGET,
            parameters: self.parameters,
            ..Default::default()
        }
    }

    pub fn uniform(&self, view: &ViewState, downscale: u32) -> SurfaceUniform {
        let columns =
            |matrix: DMat3| [0, 1, 2].map(|axis| matrix.col(axis).as_vec3().extend(0.0).into());
        let MetaballSettings { step_budget, jitter, shadow, occlusion, .. } = self.settings;
        let lens = view.lens(self.transform);
        let clip = Mat4::from_cols_array_2d(&lens.clip_from_local).as_dmat4();
        let near_plane =
            if lens.near_depth > 0.5 { clip.row(3) - clip.row(2) } else { clip.row(2) };
        let extent = view.size.map(|side| side as f32 / downscale as f32);
        let sun = view.light.sun_direction().as_dvec3();
        SurfaceUniform {
            lens,
            near_plane: (near_plane / near_plane.truncate().length()).as_vec4().into(),
            world_from_model_normal: columns(self.world_from_model_normal()),
            model_from_world_normal: columns(self.world_from_model_normal().inverse()),
            step_budget,
            jitter,
            toward_sun: self
                .transform
                .inverse()
                .transform_vector3(sun)
                .normalize()
                .as_vec3()
                .into(),
            sun_radius: self.settings.shadow_softness,
            size: view.size.map(|side| side.div_ceil(downscale)),
            extent,
            ray_spacing: ray_spacing(&lens, extent),
            frame_index: view.frame_index,
            shadow,
            occlusion,
            occlusion_radius: self.settings.occlusion_radius.unwrap_or(0.0),
            wants_thickness: self.settings.thickness.into(),
            smoothing: self.settings.smoothing,
            is_baked: self.settings.baked.into(),
            has_scene_color: view.scene_color.is_some().into(),
            exact_stage: exact_stage(view.is_oblique()),
            ..self.uniform_without_view()
        }
    }
}

/// Under an oblique near plane a tile's rays start far apart, and make no beam.
fn exact_stage(is_oblique: bool) -> u32 {
    if is_oblique { RAY_STAGE } else { BEAM_STAGE }
}

/// See the shaders' `ray_spacing`. The picture is `extent` rays wide and high.
fn ray_spacing(lens: &Lens, extent: [f32; 2]) -> [f32; 2] {
    let local_from_clip = Mat4::from_cols_array_2d(&lens.local_from_clip).as_dmat4();
    let eye = Vec4::from(lens.eye).as_dvec4();
    let [middle, diagonal] = [Vec2::ZERO, 2.0 / Vec2::from(extent)].map(|ndc| {
        let origin = local_from_clip.project_point3(ndc.extend(lens.near_depth).as_dvec3());
        [origin, (eye.truncate() - origin * eye.w).normalize()]
    });
    [0, 1].map(|part| (middle[part].distance(diagonal[part]) * FRAC_1_SQRT_2) as f32)
}
