//! Light from an engine's own WGSL.

use std::sync::Arc;

use crate::gpu::{Coverage, DrawShader, Family, HookLayout, Role};
use crate::shaders::view::light::PROBE;
use crate::shaders::view::light::maps::SHADOW_TEXTURES;
use crate::{Context, HookResource, Result, ShaderHook, Target, wgpu};

static LIGHT: Role = Role {
    name: "the light hook",
    functions: &[
        ["fn light_count(point: LitPoint) -> u32", "let result: u32 = light_count(LitPoint());"],
        [
            "fn light(point: LitPoint, index: u32) -> Light",
            "let result: Light = light(LitPoint(), u32());",
        ],
        [
            "fn surroundings(point: LitPoint, direction: vec3f, roughness: f32, base: vec3f) \
             -> vec3f",
            "let result: vec3f = surroundings(LitPoint(), vec3f(), f32(), vec3f());",
        ],
    ],
    prelude: include_str!("../../../shaders/view/light/hook_types.wgsl"),
    prefix: "host_",
    has_resources: true,
};

/// An engine's own lights, shadows and probes, as WGSL that metaballs, bubbles and fog call. Give
/// it to a [`Lighting`](crate::Lighting). It is cheap to clone.
///
/// It declares these three functions. The second is called for each index below the first's count,
/// of at most 256, and its lights add to those of the `Lighting`.
///
/// ```wgsl
/// fn light_count(point: LitPoint) -> u32
/// fn light(point: LitPoint, index: u32) -> Light
/// // The environment in a direction, where that of the `Lighting` is `base`.
/// fn surroundings(point: LitPoint, direction: vec3f, roughness: f32, base: vec3f) -> vec3f
///
#[doc = include_str!("../../../shaders/view/light/hook_types.wgsl")]
/// ```
///
/// Later releases may add fields to `LitPoint`, so do not construct one.
#[derive(Clone)]
pub struct LightHook {
    context: Context,
    pub(super) family: Arc<Family>,
    pub(super) group: wgpu::BindGroup,
}

impl LightHook {
    /// Checks and compiles a hook, so call it while loading. It may declare uniforms, read-only
    /// storage buffers, textures and samplers, without `@group` or `@binding`; `resources` gives
    /// each by its name.
    ///
    /// # Errors
    /// If the hook has a mistake, or the platform's compiler refuses it. If it has more resources
    /// than there is room for, or one is missing or does not suit its declaration.
    pub fn new(
        context: &Context,
        hook: &ShaderHook,
        resources: &[(&str, HookResource)],
    ) -> Result<Self> {
        let family = Family::of(hook.check(context, &LIGHT, &PROBE)?);
        let group = layout_of(&family).bind(context, resources)?;
        let probe = DrawShader { shader: &PROBE, instances: &[], coverage: Coverage::Translucent };
        family.draw_pipeline(context, &probe, &Target::new(wgpu::TextureFormat::Rgba8Unorm))?;
        Ok(Self { context: context.clone(), family, group })
    }

    /// The same hook with other resources. Nothing is compiled; it makes one bind group.
    ///
    /// # Errors
    /// If one is missing, or does not suit its declaration.
    pub fn with_resources(&self, resources: &[(&str, HookResource)]) -> Result<Self> {
        Ok(Self { group: layout_of(&self.family).bind(&self.context, resources)?, ..self.clone() })
    }

    pub(super) fn check(&self, context: &Context, has_shadow_maps: bool) -> Result<()> {
        context.require_same(&self.context, "light hook")?;
        let maps = if has_shadow_maps { SHADOW_TEXTURES } else { 0 };
        layout_of(&self.family).require_room(context, maps).map_err(|message| {
            self.family.hooks[0].refusal(format!("beside the lighting's shadow maps, {message}"))
        })
    }
}

fn layout_of(family: &Family) -> &HookLayout {
    family.hooks[0].layout.as_ref().expect("its role has resources")
}

/// Clones are equal.
impl PartialEq for LightHook {
    fn eq(&self, other: &Self) -> bool {
        self.group == other.group
    }
}

opaque_debug!(LightHook);
