//! The lighting on the GPU.
//!
//! A view has the resources of `shaders/view/lighting.wesl` in one bind group, which every effect's
//! kernels share. A draw has them in its own group instead, since hosts may rely on it to leave
//! their groups from 1 up alone. It also keeps its own copy of the uniforms, which later updates of
//! the view do not change. Shadow maps are among a shader's own resources, since only its variant
//! `shadowed` has any.

use std::sync::{Arc, Mutex};

use glam::Vec3;

use super::lamp_motion::{LampMotion, Placement};
use super::lamp_table::LampTable;
use super::shadow_table::{ShadowTable, ShadowViews, Viewpoint};
use super::{Lamp, LightHook, Lighting, ToneMapping};
use crate::gpu::{
    BindGroups, Bindings, DrawPipeline, DrawShader, Family, Features, Program, Shader, lock,
};
use crate::shaders::HOOKED;
use crate::support::check;
use crate::{Context, Frame, Result, Target, wgpu};

twin! {
    struct LightingUniform {
        sun_direction: [f32; 3],
        exposure: f32,
        sun_color: [f32; 3],
        filmic: u32,
        ambient: [f32; 3],
        encode_srgb: u32,
        up: [f32; 3],
        lamp_count: u32,
        zenith: [f32; 3],
        has_cubemap: u32,
        horizon: [f32; 3],
        cubemap_blur: f32,
        ground: [f32; 3],
        sun_shadow_count: u32,
    }
}

/// A view's [`Lighting`], checked and packed. The default is for a view that has none yet.
#[derive(Default)]
pub(crate) struct PackedLight {
    uniform: LightingUniform,
    /// The start of a [`LampTable`].
    lamps: Vec<u8>,
    placements: Vec<Placement>,
    pub lamp_motion: LampMotion,
    shadows: ShadowTable,
    cubemap: Option<wgpu::Texture>,
    hook: Option<LightHook>,
    /// Made when a kernel first needs it, since some devices run none. A view keeps the same one.
    for_kernels: Arc<Mutex<Option<(LightBuffers, BindGroups)>>>,
}

opaque_debug!(PackedLight);

impl PackedLight {
    /// The light that takes this one's place in its view.
    pub fn successor(
        &self,
        context: &Context,
        lighting: &Lighting,
        from: Viewpoint,
        target: &Target,
    ) -> Result<Self> {
        lighting.check(context)?;
        let mut shadows = ShadowTable::default();
        let sun_shadow = lighting.sun_shadow.as_ref();
        let [_, sun_shadow_count] =
            shadows.add(context, "lighting.sun_shadow", sun_shadow, from, true)?;
        let plain = lighting.point_lights.iter().map(|&light| (Lamp::from(light), [0; 2]));
        let mut lamps: Vec<_> = plain.collect();
        for (index, lamp) in lighting.lamps.iter().enumerate() {
            let name = check::Field("lighting.lamps", index, "shadow");
            let span = shadows.add(context, name, lamp.shadow.as_ref(), from, false)?;
            lamps.push((Lamp { shadow: None, ..*lamp }, span));
        }
        lighting.hook.iter().try_for_each(|hook| hook.check(context, !shadows.views.is_empty()))?;
        let cubemap = lighting.cubemap.clone();
        let placements: Vec<_> = lamps.iter().map(|(lamp, _)| (lamp.position, lamp.cone)).collect();
        Ok(Self {
            lamp_motion: LampMotion::between(&self.placements, &placements),
            placements,
            uniform: LightingUniform {
                sun_direction: Vec3::from(lighting.sun_direction).normalize().into(),
                exposure: lighting.exposure,
                sun_color: lighting.sun_color,
                filmic: (lighting.tone_mapping == ToneMapping::Filmic).into(),
                ambient: lighting.ambient,
                encode_srgb: target.shader_encodes_srgb().into(),
                up: Vec3::from(lighting.sky.up).normalize().into(),
                lamp_count: lamps.len() as u32,
                zenith: lighting.sky.zenith,
                has_cubemap: cubemap.is_some().into(),
                horizon: lighting.sky.horizon,
                cubemap_blur: cubemap.as_ref().map_or(0, |cube| cube.mip_level_count() - 1) as f32,
                ground: lighting.sky.ground,
                sun_shadow_count,
            },
            lamps: LampTable::bytes(&lamps, from.pivot),
            shadows,
            cubemap,
            hook: lighting.hook.clone(),
            for_kernels: Arc::clone(&self.for_kernels),
        })
    }

    pub fn sun_direction(&self) -> Vec3 {
        self.uniform.sun_direction.into()
    }

    pub fn up(&self) -> Vec3 {
        self.uniform.up.into()
    }

    pub fn exposure(&self) -> f32 {
        self.uniform.exposure
    }

    pub fn lamp_count(&self) -> u32 {
        self.uniform.lamp_count
    }

    fn features(&self) -> Features {
        self.shadows.features().and(HOOKED.when(self.hook.is_some()))
    }

    /// A kernel that imports `shaders/view/light/arriving.wesl`, as it is for this light. `own` is
    /// the family of any hook of the effect's that goes into it.
    ///
    /// # Errors
    /// If the platform's compiler refuses it with its hooks.
    pub fn program(
        &self,
        context: &Context,
        shader: &'static Shader,
        own: Option<&Arc<Family>>,
    ) -> Result<LitProgram> {
        self.program_with(context, shader, Features::default(), own)
    }

    /// Likewise, with more features on.
    pub fn program_with(
        &self,
        context: &Context,
        shader: &'static Shader,
        more: Features,
        own: Option<&Arc<Family>>,
    ) -> Result<LitProgram> {
        let shader = shader.variant(self.features().and(more));
        let family = match (self.hook.as_ref().map(|hook| &hook.family), own) {
            (Some(light), Some(own)) => Some(light.joined_with(own)),
            (light, own) => light.or(own).cloned(),
        };
        family.iter().try_for_each(|family| family.build_kernels(context, &[shader]))?;
        Ok(LitProgram { shader, family })
    }

    /// Likewise, the pipeline of a draw.
    pub fn draw_pipeline(
        &self,
        context: &Context,
        draw: DrawShader,
        more: Features,
        target: &Target,
    ) -> Result<Option<DrawPipeline>> {
        let family = self.hook.as_ref().map_or(context.unhooked(), |hook| &hook.family);
        family.draw_pipeline(context, &draw.variant(self.features().and(more)), target)
    }

    pub fn hook_group(&self) -> Option<&wgpu::BindGroup> {
        self.hook.as_ref().map(|hook| &hook.group)
    }

    /// What kernels bind. Each call uploads it, since the frame that updated the view may have been
    /// dropped.
    pub fn for_kernels(&self, frame: &mut Frame<'_>) -> KernelLight<'_> {
        let context = frame.context().clone();
        let new =
            || (LightBuffers::new(&context, true), BindGroups::new(context.lighting_layout()));
        let mut shared = lock(&self.for_kernels);
        let (buffers, groups) = shared.get_or_insert_with(new);
        buffers.upload(frame, self);
        let own = &groups.get(&context, &buffers.add_to(Bindings::new(), &context, self)).group;
        let groups = std::iter::once(own).chain(self.hook_group()).cloned().collect();
        KernelLight { shadow_views: buffers.shadow_views.clone(), groups, light: self, context }
    }
}

/// See [`PackedLight::program`].
pub(crate) struct LitProgram {
    shader: &'static Shader,
    family: Option<Arc<Family>>,
}

impl LitProgram {
    pub fn get(&self) -> Program<'_> {
        Program(self.shader, self.family.as_deref())
    }
}

/// See [`PackedLight::for_kernels`].
pub(crate) struct KernelLight<'a> {
    light: &'a PackedLight,
    context: Context,
    groups: Vec<wgpu::BindGroup>,
    shadow_views: Option<wgpu::Buffer>,
}

impl KernelLight<'_> {
    pub fn bindings(&self) -> Bindings<'_> {
        let lit = Bindings::new().lit_by(&self.groups);
        with_shadows(lit, &self.context, self.light, self.shadow_views.as_ref())
    }
}

/// The uniforms, for a view's kernels or for one draw.
pub(crate) struct LightBuffers {
    lighting: wgpu::Buffer,
    /// Only for shaders that light something.
    lamps: Option<wgpu::Buffer>,
    /// Made when those first get a shadow map.
    shadow_views: Option<wgpu::Buffer>,
}

footprint!(LightBuffers: lighting, lamps, shadow_views);

impl LightBuffers {
    pub fn new(context: &Context, has_lamps: bool) -> Self {
        Self {
            lighting: context.array::<LightingUniform>("lighting", 1, UNIFORM),
            lamps: has_lamps.then(|| context.array::<LampTable>("lamps", 1, UNIFORM)),
            shadow_views: None,
        }
    }

    pub fn upload(&mut self, frame: &mut Frame<'_>, light: &PackedLight) {
        frame.upload(&self.lighting, &[light.uniform]);
        let Some(lamps) = &self.lamps else { return };
        frame.upload(lamps, &light.lamps);
        if !light.shadows.views.is_empty() {
            let new = || frame.context().array::<ShadowViews>("shadow views", 1, UNIFORM);
            let buffer = self.shadow_views.get_or_insert_with(new);
            frame.upload(buffer, &light.shadows.views);
        }
    }

    /// Must follow the upload of that light.
    pub fn add_to<'a>(
        &'a self,
        bindings: Bindings<'a>,
        context: &'a Context,
        light: &'a PackedLight,
    ) -> Bindings<'a> {
        let stand_ins = context.stand_ins();
        let mut bindings = bindings
            .with("lighting", &self.lighting)
            .with("cubemap", light.cubemap.as_ref().unwrap_or(&stand_ins.cube))
            .with("trilinear", &stand_ins.trilinear);
        if let Some(lamps) = &self.lamps {
            bindings = bindings.with("lamp_table", lamps);
        }
        with_shadows(bindings, context, light, self.shadow_views.as_ref())
    }
}

const UNIFORM: wgpu::BufferUsages = wgpu::BufferUsages::UNIFORM;

fn with_shadows<'a>(
    bindings: Bindings<'a>,
    context: &'a Context,
    light: &'a PackedLight,
    views: Option<&'a wgpu::Buffer>,
) -> Bindings<'a> {
    match views {
        Some(views) => light.shadows.add_to(bindings.with("shadow_table", views), context),
        None => bindings,
    }
}
