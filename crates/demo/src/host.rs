//! A small renderer that plays the host: it owns the targets and the passes, draws its own meshes,
//! and lets effects into its shadow maps and its picture.

use std::cell::OnceCell;

use ferrofx::wgpu::util::DeviceExt;
use ferrofx::wgpu::{self, CompareFunction, TextureFormat};
use ferrofx::{Camera, MotionVectors, Result, Target, View, ViewInput};
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Vec2, Vec3};

use crate::geometry::{Prop, Vertex};
use crate::gpu::{Gpu, begin_pass, texture};
use crate::lights::{Light, lights, with_shadows};
pub use crate::lights::{Quality, Sun};
use crate::picture::Picture;
use crate::prop_pipelines::PropPipelines;
use crate::shot::{Effect, Shot};
use crate::temporal::{MOTION, Temporal};

pub(crate) const COLOR: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

struct Drawable {
    /// Positions and normals, and then the rest.
    vertices: [wgpu::Buffer; 2],
    indices: wgpu::Buffer,
    shadow: Stage,
    color: Stage,
}

/// How a prop is drawn in one kind of pass.
struct Stage {
    pipeline: wgpu::RenderPipeline,
    bindings: Option<wgpu::BindGroup>,
}

struct Targets {
    color: wgpu::Texture,
    multisampled: Option<wgpu::Texture>,
    depth: wgpu::Texture,
    temporal: Option<Temporal>,
    /// The view and projection of the last picture.
    last_camera: Option<[Mat4; 2]>,
}

/// The renderer. It keeps its pipelines and targets from one picture to the next.
pub struct Host {
    /// The view of the last picture, for turning pixels into rays.
    pub view: View,
    /// One view serves all maps, since uploads keep their place among the commands.
    shadow_view: View,
    gpu: Gpu,
    quality: Quality,
    solid: PropPipelines,
    /// Made when a prop first needs them.
    cut_out: OnceCell<PropPipelines>,
    shadow_maps: wgpu::Texture,
    targets: Option<Targets>,
}

impl Host {
    /// Compiles the pipelines and makes the shadow maps.
    pub fn new(gpu: &Gpu, quality: Quality) -> Result<Self> {
        let Quality { lights, shadow_size, samples, .. } = quality;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let target = |color| Target::new(color).with_depth(DEPTH, CompareFunction::Greater);
        let mut view = View::new(&gpu.context, target(COLOR).with_samples(samples))?;
        view.set_motion_vectors(quality.temporal.then(|| MotionVectors::new(target(MOTION))))?;
        Ok(Self {
            view,
            shadow_view: View::new(&gpu.context, Target::depth_only(DEPTH, CompareFunction::Less))?,
            solid: PropPipelines::new(gpu, quality, false),
            cut_out: OnceCell::new(),
            shadow_maps: gpu.device.create_texture(&texture(
                [shadow_size, shadow_size, lights],
                DEPTH,
                usage,
            )),
            gpu: gpu.clone(),
            quality,
            targets: None,
        })
    }

    /// What it was made with.
    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// Records the shadow maps and the picture. Returns the picture, as `Rgba16Float` in linear
    /// light, which the next call may draw over. Its alpha means nothing.
    pub fn render(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        mut shot: Shot<'_>,
        size: [u32; 2],
    ) -> Result<wgpu::Texture> {
        let aspect_ratio = size[0] as f32 / size[1] as f32;
        let lights = lights(&shot, self.quality, aspect_ratio);
        let drawables = self.upload(&shot, &lights);
        self.cast_shadows(encoder, &mut shot, &lights, &drawables)?;

        let (gpu, samples) = (&self.gpu, self.quality.samples);
        let kept = self
            .targets
            .take()
            .filter(|targets| [targets.color.width(), targets.color.height()] == size);
        let mut targets = kept.unwrap_or_else(|| Targets {
            color: gpu.attachment(size, COLOR, 1),
            multisampled: (samples > 1).then(|| gpu.attachment(size, COLOR, samples)),
            depth: gpu.attachment(size, DEPTH, samples),
            temporal: self.quality.temporal.then(|| Temporal::new(gpu, size, [COLOR, DEPTH])),
            last_camera: None,
        });
        let view_of = |target: &wgpu::Texture| target.create_view(&Default::default());
        let (resolved, multisampled, depth) = (
            view_of(&targets.color),
            targets.multisampled.as_ref().map(view_of),
            view_of(&targets.depth),
        );
        let color =
            Some(multisampled.as_ref().map_or((&resolved, None), |view| (view, Some(&resolved))));
        let projection = directx::perspective_infinite_reverse(
            shot.vertical_fov_degrees.to_radians(),
            aspect_ratio,
            0.01 * shot.radius,
        );
        let now = [look_at_mat4(shot.eye, shot.focus, Vec3::Y), projection];
        let cameras = [now, targets.last_camera.replace(now).unwrap_or(now)];
        let clip_from_world = cameras.map(|[view, projection]| projection * view);
        let [camera, previous] = cameras
            .map(|[view, lens]| Camera::new(view.to_cols_array_2d(), lens.to_cols_array_2d()));
        let shift = targets.temporal.as_ref().map_or(Mat4::IDENTITY, Temporal::shift);

        let mut pass = begin_pass(encoder, color, Some(&depth), Some((shot.backdrop, 0.0)));
        self.draw_props(&mut pass, |own| &own.color, shift * clip_from_world[0], &drawables);
        drop(pass);
        let input = ViewInput::new(camera, size)
            .with_previous_camera(previous)
            .with_jitter(targets.temporal.as_ref().map_or(Vec2::ZERO, Temporal::jitter))
            .with_lighting(with_shadows(shot.lighting, &lights, &self.shadow_maps, self.quality))
            .with_scene_depth(&targets.depth)
            .with_scene_color(&targets.color);
        let mut frame = gpu.context.frame(encoder);
        self.view.update(&mut frame, &input)?;
        shot.effects.iter_mut().try_for_each(|effect| effect.prepare(&mut frame, &self.view))?;
        drop(frame);
        let mut pass = begin_pass(encoder, color, Some(&depth), None);
        shot.effects.iter().for_each(|effect| effect.draw(&mut pass, &self.view));
        drop(pass);
        let mut picture = targets.color.clone();
        if let Some(temporal) = &mut targets.temporal {
            temporal.follow_camera(encoder, &depth, clip_from_world);
            let vectors = view_of(&temporal.vectors);
            let mut pass = begin_pass(encoder, Some((&vectors, None)), Some(&depth), None);
            temporal.follow_props(&mut pass, &shot.props, clip_from_world);
            shot.effects.iter().for_each(|effect| effect.draw_motion(&mut pass, &self.view));
            drop(pass);
            picture = temporal.resolve(encoder, &resolved, &depth);
        }
        self.targets = Some(targets);
        Ok(picture)
    }

    fn cast_shadows(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        shot: &mut Shot<'_>,
        lights: &[Light],
        drawables: &[Drawable],
    ) -> Result<()> {
        for (layer, light) in (0..).zip(lights).filter(|(_, light)| light.casts_shadows()) {
            let is_drawn = |effect: &&mut &mut dyn Effect| {
                // Among many blurred shadows, a clear thing is in a few. Others are all or nothing.
                let spread = (0.618_034 * (layer + 1) as f32).fract();
                effect.opacity() > if light.is_filtered() { 0.5 } else { spread }
            };
            let mut casters: Vec<_> = shot.effects.iter_mut().filter(is_drawn).collect();
            let mut frame = self.gpu.context.frame(encoder);
            self.shadow_view.update(
                &mut frame,
                &ViewInput::new(light.camera(), [self.quality.shadow_size; 2]),
            )?;
            casters
                .iter_mut()
                .try_for_each(|effect| effect.prepare(&mut frame, &self.shadow_view))?;
            drop(frame);
            let map = self.shadow_maps.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let mut pass = begin_pass(encoder, None, Some(&map), Some((Vec3::ZERO, 1.0)));
            self.draw_props(&mut pass, |own| &own.shadow, light.map_from_world, drawables);
            casters.iter().for_each(|effect| effect.draw(&mut pass, &self.shadow_view));
        }
        Ok(())
    }

    fn draw_props(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        stage: fn(&Drawable) -> &Stage,
        clip_from_world: Mat4,
        drawables: &[Drawable],
    ) {
        let camera = self.gpu.buffer(&[clip_from_world], wgpu::BufferUsages::UNIFORM);
        let mut last = None;
        for drawable in drawables {
            let Stage { pipeline, bindings } = stage(drawable);
            if last.replace(pipeline) != Some(pipeline) {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(
                    0,
                    &self.gpu.bind(pipeline, 0, [camera.as_entire_binding()]),
                    &[],
                );
            }
            pass.set_bind_group(1, bindings.as_ref(), &[]);
            (0..)
                .zip(&drawable.vertices)
                .for_each(|(slot, buffer)| pass.set_vertex_buffer(slot, buffer.slice(..)));
            pass.set_index_buffer(drawable.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..(drawable.indices.size() / 4) as u32, 0, 0..1);
        }
    }

    fn upload(&self, shot: &Shot<'_>, lights: &[Light]) -> Vec<Drawable> {
        use wgpu::BindingResource::{Sampler, TextureView};
        let gpu = &self.gpu;
        let bounce = Vec3::from(shot.lighting.sky.ground) + Vec3::from(shot.lighting.ambient);
        let temporal = self.targets.as_ref().and_then(|targets| targets.temporal.as_ref());
        let header = [
            shot.eye.extend(temporal.map_or(0, |temporal| temporal.frames % 1024) as f32),
            shot.focus.extend(shot.radius),
            shot.backdrop.extend(1.0),
            bounce.extend(0.0),
        ];
        let scene = gpu
            .buffer(&[&header, bytemuck::cast_slice(lights)].concat(), wgpu::BufferUsages::UNIFORM);
        let maps = self.shadow_maps.create_view(&Default::default());
        let sampler = |compare, address_mode| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: address_mode,
                address_mode_v: address_mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare,
                ..Default::default()
            })
        };
        let nearer = sampler(Some(CompareFunction::LessEqual), wgpu::AddressMode::ClampToEdge);
        let bilinear = sampler(None, wgpu::AddressMode::Repeat);
        let image = |Picture { size: [width, height], pixels }: &Picture| {
            let descriptor = texture(
                [*width, *height, 1],
                TextureFormat::Rgba8UnormSrgb,
                wgpu::TextureUsages::TEXTURE_BINDING,
            );
            gpu.device
                .create_texture_with_data(
                    &gpu.queue,
                    &descriptor,
                    Default::default(),
                    pixels.as_flattened(),
                )
                .create_view(&Default::default())
        };
        let white = image(&Picture { size: [1, 1], pixels: vec![[255; 4]] });
        let drawable = |prop: &Prop| {
            // Laid out like `DeformedVertex`, with the texture coordinates in its gaps.
            let wide = |vertex: &Vertex| {
                [
                    vertex.position.extend(vertex.uv.x),
                    vertex.normal.extend(vertex.uv.y),
                    vertex.color.extend(prop.alpha_cutoff.unwrap_or(0.0)),
                ]
            };
            let vertices = gpu.buffer(
                &prop.vertices.iter().map(wide).collect::<Vec<_>>(),
                wgpu::BufferUsages::VERTEX,
            );
            let image = prop.texture.as_ref().map_or(white.clone(), image);
            let PropPipelines { shadow, color } = match prop.alpha_cutoff {
                Some(_) => self.cut_out.get_or_init(|| PropPipelines::new(gpu, self.quality, true)),
                None => &self.solid,
            };
            let lit = [
                TextureView(&image),
                Sampler(&bilinear),
                scene.as_entire_binding(),
                TextureView(&maps),
                Sampler(&nearer),
            ];
            Drawable {
                vertices: [prop.bent.clone().unwrap_or(vertices.clone()), vertices],
                indices: gpu.buffer(&prop.triangles, wgpu::BufferUsages::INDEX),
                shadow: Stage {
                    pipeline: shadow.clone(),
                    bindings: prop
                        .alpha_cutoff
                        .map(|_| gpu.bind(shadow, 1, [TextureView(&image), Sampler(&bilinear)])),
                },
                color: Stage { pipeline: color.clone(), bindings: Some(gpu.bind(color, 1, lit)) },
            }
        };
        shot.props.iter().filter(|prop| !prop.triangles.is_empty()).map(drawable).collect()
    }
}
