//! A small renderer that plays the host: it owns the targets, the encoder and the passes, draws its
//! own meshes, and lets effects into its shadow maps and its picture.

use ferrofx::wgpu::util::DeviceExt;
use ferrofx::wgpu::{self, CompareFunction, TextureFormat};
use ferrofx::{Camera, Frame, Headless, Lighting, Result, Target, View, ViewInput};
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Vec3};

use super::geometry::{Prop, Vertex};
use super::lights::{LIGHTS, Light, lights};
use super::picture::Picture;

const COLOR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SUPERSAMPLING: u32 = 2;

/// The two calls that every effect has.
pub trait Effect {
    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()>;
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View);
    /// The share of the shadow maps that it is drawn into.
    fn opacity(&self) -> f32;
}

macro_rules! effects {
    ($($name:ident: $opacity:expr),*) => {$(
        impl Effect for ferrofx::$name {
            fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
                Self::prepare(self, frame, view)
            }
            fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
                Self::draw(self, pass, view);
            }
            fn opacity(&self) -> f32 {
                $opacity(self)
            }
        }
    )*};
}
effects!(
    Metaballs: |balls: &Self| 1.0 - 0.75 * balls.settings().material.transmission,
    Fluid: |_| 0.0,
    Fog: |_| 0.0,
    Bubbles: |_| 0.0,
    Deform: |_| 0.0
);

/// All that goes into one picture.
pub struct Shot<'a> {
    pub eye: Vec3,
    /// What the camera looks at, and the centre of the sphere in which shadows fall.
    pub focus: Vec3,
    pub radius: f32,
    pub vertical_fov_degrees: f32,
    pub lighting: Lighting,
    pub backdrop: Vec3,
    pub props: Vec<Prop>,
    /// In drawing order.
    pub effects: Vec<&'a mut dyn Effect>,
}

struct Drawable {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    bindings: wgpu::BindGroup,
}

pub struct Host {
    gpu: Headless,
    size: [u32; 2],
    shadow_pipeline: wgpu::RenderPipeline,
    color_pipeline: wgpu::RenderPipeline,
    shadow_maps: wgpu::Texture,
}

impl Host {
    pub fn new(gpu: &Headless, size: [u32; 2]) -> Self {
        let shadow_size = (size[1] * 5 / 9).clamp(32, 1024);
        let source = format!(
            "const LIGHTS = {LIGHTS}u; const SHADOW_SIZE = {shadow_size}u;\n{}",
            include_str!("host.wgsl")
        );
        let module = gpu.device().create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("host"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        Self {
            shadow_pipeline: pipeline(gpu, &module, None, CompareFunction::Less),
            color_pipeline: pipeline(gpu, &module, Some(COLOR), CompareFunction::Greater),
            shadow_maps: gpu.device().create_texture(&texture(
                [shadow_size, shadow_size, LIGHTS],
                DEPTH,
                usage,
            )),
            gpu: gpu.clone(),
            size,
        }
    }

    pub fn render(&self, mut shot: Shot<'_>) -> Result<Picture> {
        let size = self.size;
        let lights = lights(&shot);
        let drawables = self.upload(&shot, &lights);
        self.cast_shadows(&mut shot, &lights, &drawables)?;

        let large = size.map(|side| side * SUPERSAMPLING);
        let (color, depth) =
            (self.gpu.attachment(large, COLOR, 1)?, self.gpu.attachment(large, DEPTH, 1)?);
        let [color_view, depth_view] =
            [&color, &depth].map(|target| target.create_view(&Default::default()));
        let aspect_ratio = size[0] as f32 / size[1] as f32;
        let projection = directx::perspective_infinite_reverse(
            shot.vertical_fov_degrees.to_radians(),
            aspect_ratio,
            0.01 * shot.radius,
        );
        let view_from_world = look_at_mat4(shot.eye, shot.focus, Vec3::Y);
        let camera = Camera::new(view_from_world.to_cols_array_2d(), projection.to_cols_array_2d());
        let mut view = View::new(
            self.gpu.context(),
            Target::new(COLOR).with_depth(DEPTH, CompareFunction::Greater),
        )?;

        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let mut pass =
            begin_pass(&mut encoder, Some(&color_view), &depth_view, Some((shot.backdrop, 0.0)));
        self.draw_props(&mut pass, &self.color_pipeline, projection * view_from_world, &drawables);
        drop(pass);
        let input = ViewInput::new(camera, large)
            .with_lighting(shot.lighting.clone())
            .with_scene_depth(&depth)
            .with_scene_color(&color);
        self.prepare(&mut encoder, &mut view, &input, shot.effects.iter_mut())?;
        let mut pass = begin_pass(&mut encoder, Some(&color_view), &depth_view, None);
        shot.effects.iter().for_each(|effect| effect.draw(&mut pass, &view));
        drop(pass);
        self.gpu.submit(encoder)?;
        Ok(Picture::develop(
            &self.gpu.read(|frame| frame.read_texture(&color))?,
            size,
            SUPERSAMPLING,
        ))
    }

    /// One view serves all maps, since uploads keep their place among the commands.
    fn cast_shadows(
        &self,
        shot: &mut Shot<'_>,
        lights: &[Light],
        drawables: &[Drawable],
    ) -> Result<()> {
        let mut view =
            View::new(self.gpu.context(), Target::depth_only(DEPTH, CompareFunction::Less))?;
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        for (layer, light) in (0..).zip(lights) {
            let camera = Camera::new(
                Mat4::IDENTITY.to_cols_array_2d(),
                light.map_from_world.to_cols_array_2d(),
            );
            let is_drawn = |effect: &&mut &mut dyn Effect| {
                (0.618_034 * layer as f32).fract() < effect.opacity()
            };
            let mut casters: Vec<_> = shot.effects.iter_mut().filter(is_drawn).collect();
            let input = ViewInput::new(camera, [self.shadow_maps.width(); 2]);
            self.prepare(
                &mut encoder,
                &mut view,
                &input,
                casters.iter_mut().map(|effect| &mut **effect),
            )?;
            let map = self.shadow_maps.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let mut pass = begin_pass(&mut encoder, None, &map, Some((Vec3::ZERO, 1.0)));
            self.draw_props(&mut pass, &self.shadow_pipeline, light.map_from_world, drawables);
            casters.iter().for_each(|effect| effect.draw(&mut pass, &view));
        }
        self.gpu.submit(encoder)
    }

    fn prepare<'a, 'effect: 'a>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &mut View,
        input: &ViewInput,
        mut effects: impl Iterator<Item = &'a mut &'effect mut dyn Effect>,
    ) -> Result<()> {
        let mut frame = self.gpu.context().frame(encoder);
        view.update(&mut frame, input)?;
        effects.try_for_each(|effect| effect.prepare(&mut frame, view))
    }

    fn draw_props(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        clip_from_world: Mat4,
        drawables: &[Drawable],
    ) {
        let camera = self.buffer(&[clip_from_world], wgpu::BufferUsages::UNIFORM);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.bind(pipeline, 0, [camera.as_entire_binding()]), &[]);
        for drawable in drawables {
            if *pipeline == self.color_pipeline {
                pass.set_bind_group(1, &drawable.bindings, &[]);
            }
            pass.set_vertex_buffer(0, drawable.vertices.slice(..));
            pass.set_index_buffer(drawable.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..(drawable.indices.size() / 4) as u32, 0, 0..1);
        }
    }

    fn upload(&self, shot: &Shot<'_>, lights: &[Light]) -> Vec<Drawable> {
        use wgpu::BindingResource::{Sampler, TextureView};
        let bounce = Vec3::from(shot.lighting.sky.ground) + Vec3::from(shot.lighting.ambient);
        let header = [
            shot.eye.extend(1.0),
            shot.focus.extend(shot.radius),
            shot.backdrop.extend(1.0),
            bounce.extend(0.0),
        ];
        let scene = self
            .buffer(&[&header, bytemuck::cast_slice(lights)].concat(), wgpu::BufferUsages::UNIFORM);
        let maps = self.shadow_maps.create_view(&Default::default());
        let sampler = |compare, address_mode| {
            self.gpu.device().create_sampler(&wgpu::SamplerDescriptor {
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
        let white = Picture { size: [1, 1], pixels: vec![[255; 4]] };
        let drawable = |prop: &Prop| {
            let Picture { size: [width, height], pixels } = prop.texture.as_ref().unwrap_or(&white);
            let descriptor = texture(
                [*width, *height, 1],
                TextureFormat::Rgba8UnormSrgb,
                wgpu::TextureUsages::TEXTURE_BINDING,
            );
            let image = self.gpu.device().create_texture_with_data(
                self.gpu.queue(),
                &descriptor,
                Default::default(),
                pixels.as_flattened(),
            );
            let image = image.create_view(&Default::default());
            Drawable {
                vertices: self.buffer(&prop.vertices, wgpu::BufferUsages::VERTEX),
                indices: self.buffer(&prop.triangles, wgpu::BufferUsages::INDEX),
                bindings: self.bind(
                    &self.color_pipeline,
                    1,
                    [
                        scene.as_entire_binding(),
                        TextureView(&maps),
                        Sampler(&nearer),
                        TextureView(&image),
                        Sampler(&bilinear),
                    ],
                ),
            }
        };
        shot.props.iter().filter(|prop| !prop.triangles.is_empty()).map(drawable).collect()
    }

    fn buffer<T: bytemuck::Pod>(&self, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("host"),
            contents: bytemuck::cast_slice(items),
            usage,
        })
    }

    fn bind<const N: usize>(
        &self,
        pipeline: &wgpu::RenderPipeline,
        group: u32,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let entries = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        self.gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("host"),
            layout: &pipeline.get_bind_group_layout(group),
            entries: &entries.collect::<Vec<_>>(),
        })
    }
}

/// `clear` is a colour and a depth.
fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<&wgpu::TextureView>,
    depth: &wgpu::TextureView,
    clear: Option<(Vec3, f32)>,
) -> wgpu::RenderPass<'a> {
    fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
        wgpu::Operations {
            load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
            store: wgpu::StoreOp::Store,
        }
    }
    let backdrop = clear.map(|(color, _)| wgpu::Color {
        r: color.x.into(),
        g: color.y.into(),
        b: color.z.into(),
        a: 1.0,
    });
    let color = color.map(|view| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: operations(backdrop),
        })
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(operations(clear.map(|(_, depth)| depth))),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

fn pipeline(
    gpu: &Headless,
    module: &wgpu::ShaderModule,
    color: Option<TextureFormat>,
    compare: CompareFunction,
) -> wgpu::RenderPipeline {
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x2],
    };
    let targets = [color.map(Into::into)];
    gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("host"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[vertices].map(Into::into),
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState {
                slope_scale: if color.is_none() { 1.5 } else { 0.0 },
                ..Default::default()
            },
        }),
        multisample: Default::default(),
        fragment: color.map(|_| wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}

pub fn texture(
    [width, height, layers]: [u32; 3],
    format: TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some("host"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        #[cfg(feature = "wgpu-31")]
        texture_binding_view_dimension: None,
    }
}
