//! Bevy's ambient light and environment map. The library's own cubemap has no separate diffuse map,
//! intensity or rotation, so they go through a light hook.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::{FallbackImage, GpuImage};
use bevy::render::{Extract, GpuResourceAppExt, RenderApp};
use ferrofx::{HookResource, LightHook, ShaderHook, wgpu};

use crate::effects::{Gpu, keep_or_make};
use crate::faults::Fault;

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<EnvironmentMaps>()
        .init_gpu_resource::<FirstHook>()
        .add_systems(ExtractSchedule, extract_maps);
}

/// By their cameras in the main world.
#[derive(Resource, Default)]
pub(super) struct EnvironmentMaps(EntityHashMap<EnvironmentMapLight>);

fn extract_maps(
    mut maps: ResMut<EnvironmentMaps>,
    cameras: Extract<Query<(Entity, &EnvironmentMapLight), With<Camera3d>>>,
) {
    maps.0 = cameras.iter().map(|(camera, map)| (camera, map.clone())).collect();
}

/// All cameras' hooks are made from this one, so that effects compile for it once.
#[derive(Resource, Default)]
pub(super) struct FirstHook(Option<LightHook>);

/// One camera's.
pub(super) struct Hook {
    hook: LightHook,
    uniform: wgpu::Buffer,
    maps: [wgpu::Texture; 2],
}

/// As in `surroundings.wgsl`: a matrix, and the brightnesses.
type Uniform = [[f32; 4]; 5];

#[derive(SystemParam)]
pub(super) struct Surroundings<'w> {
    first: ResMut<'w, FirstHook>,
    maps: Res<'w, EnvironmentMaps>,
    ambient: Res<'w, GlobalAmbientLight>,
    images: Res<'w, RenderAssets<GpuImage>>,
    fallback: Res<'w, FallbackImage>,
    device: Res<'w, RenderDevice>,
    queue: Res<'w, RenderQueue>,
    gpu: Res<'w, Gpu>,
}

impl Surroundings<'_> {
    /// Brings a camera's hook up to date.
    pub fn hook(
        &mut self,
        own: &mut Option<Hook>,
        camera: Entity,
        ambient: Option<&AmbientLight>,
        exposure: f32,
    ) -> Result<LightHook, Fault> {
        let loaded = self.maps.0.get(&camera).and_then(|light| {
            let maps =
                [self.images.get(&light.diffuse_map)?, self.images.get(&light.specular_map)?];
            Some((maps, light.intensity, light.rotation))
        });
        let (maps, intensity, rotation) =
            loaded.unwrap_or(([&self.fallback.cube; 2], 0.0, Quat::IDENTITY));
        let maps = maps.map(|map| wgpu::Texture::clone(&map.texture));
        let own = keep_or_make(own, |own| own.maps == maps, || self.make(&maps))?;

        let (color, brightness) = ambient
            .map_or((self.ambient.color, self.ambient.brightness), |own| {
                (own.color, own.brightness)
            });
        let brightness = (color.to_linear().to_vec3() * brightness).extend(intensity) * exposure;
        let turn =
            Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0)) * Mat4::from_quat(rotation.inverse());
        let [x, y, z, w] = turn.to_cols_array_2d();
        let uniform: Uniform = [x, y, z, w, brightness.into()];
        self.queue.write_buffer(&own.uniform, 0, bytemuck::bytes_of(&uniform));
        Ok(own.hook.clone())
    }

    fn make(&mut self, maps: &[wgpu::Texture; 2]) -> Result<Hook, Fault> {
        let uniform = self.device.wgpu_device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("ferrofx surroundings"),
            size: size_of::<Uniform>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let resources = |[diffuse, specular]: [&wgpu::Texture; 2]| {
            let sampler =
                HookResource::Sampler(wgpu::FilterMode::Linear, wgpu::AddressMode::ClampToEdge);
            [
                ("around", (&uniform).into()),
                ("diffuse_map", diffuse.into()),
                ("specular_map", specular.into()),
                ("smooth_sampler", sampler),
            ]
        };
        // It lives for good, so it must not hold on to the game's maps.
        let compile = || {
            let source = ShaderHook::new(include_str!("surroundings.wgsl"));
            Ok(LightHook::new(&self.gpu, &source, &resources([&self.fallback.cube.texture; 2]))?)
        };
        let first = keep_or_make(&mut self.first.0, |_| true, compile)?;
        let hook = first.with_resources(&resources(maps.each_ref()))?;
        Ok(Hook { hook, uniform, maps: maps.clone() })
    }
}
