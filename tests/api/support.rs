//! A host in a few lines, and the assertions that the tests share.

use std::fmt::Debug;

use ferrofx::wgpu::{self, CompareFunction, TextureFormat};
use ferrofx::{
    Ball, Camera, Frame, Headless, Lighting, Mesh, Metaballs, Result, Sky, Solid, SolidSettings,
    Target, View, ViewInput,
};
use ferrofx_kit::reference::half_texels;
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Vec3};

pub const HALF: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub fn gpu() -> Headless {
    Headless::new().unwrap_or_else(|error| panic!("{error}"))
}

pub fn is_opengl(gpu: &Headless) -> bool {
    gpu.adapter().get_info().backend == wgpu::Backend::Gl
}

/// Wine gives a software adapter a GPU's name, so there the variable has to tell.
pub fn is_software(gpu: &Headless) -> bool {
    gpu.adapter().get_info().device_type == wgpu::DeviceType::Cpu
        || std::env::var_os("FERROFX_SOFTWARE").is_some()
}

/// One with compute shaders, and one with WebGL2's limits.
pub fn both_devices() -> [Headless; 2] {
    [
        gpu(),
        Headless::with_device(wgpu::Features::empty(), wgpu::Limits::downlevel_webgl2_defaults())
            .unwrap(),
    ]
}

#[cfg(feature = "gltf")]
pub fn sample_path(name: &str) -> std::path::PathBuf {
    std::path::PathBuf::from(std::env::var_os("FERROFX_MODELS").expect("FERROFX_MODELS is not set"))
        .join(name)
}

pub fn encoder(gpu: &Headless) -> wgpu::CommandEncoder {
    gpu.device().create_command_encoder(&Default::default())
}

pub fn camera(view: Mat4, projection: Mat4) -> Camera {
    Camera::new(view.to_cols_array_2d(), projection.to_cols_array_2d())
}

/// Looks down -Z from z = 4 at the square from -1 to 1. Depth is (4 - z) / 8.
pub fn front_camera() -> Camera {
    camera(
        look_at_mat4(4.0 * Vec3::Z, Vec3::ZERO, Vec3::Y),
        directx::orthographic(-1.0, 1.0, -1.0, 1.0, 0.0, 8.0),
    )
}

pub fn metaballs(gpu: &Headless, balls: &[Ball]) -> Metaballs {
    let mut metaballs = Metaballs::new(gpu.context(), &Default::default()).unwrap();
    gpu.run(|frame| metaballs.set_balls(frame, balls)).unwrap();
    metaballs
}

/// The square from -1 to 1 in the XY plane, facing +Z.
pub fn square() -> Mesh {
    let corners = vec![[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
    Mesh::new(corners, vec![[0, 1, 2], [0, 2, 3]]).unwrap()
}

pub fn picture(
    gpu: &Headless,
    size: [u32; 2],
    format: TextureFormat,
    bytes: &[u8],
) -> wgpu::Texture {
    layers(gpu, size, 1, format, bytes)
}

pub fn layers(
    gpu: &Headless,
    [width, height]: [u32; 2],
    count: u32,
    format: TextureFormat,
    bytes: &[u8],
) -> wgpu::Texture {
    use wgpu::util::DeviceExt;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: count },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        #[cfg(feature = "wgpu-31")]
        texture_binding_view_dimension: (count == 6).then_some(wgpu::TextureViewDimension::Cube),
    };
    gpu.device().create_texture_with_data(gpu.queue(), &descriptor, Default::default(), bytes)
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T>, words: &[&str]) {
    let message = result.expect_err("it was accepted").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

/// Attachments, and a view of them.
pub struct Canvas {
    pub view: View,
    pub size: [u32; 2],
    /// What depth is cleared to: a wall of the host's, if it is not the far plane.
    pub clear_depth: f32,
    gpu: Headless,
    pub color: wgpu::Texture,
    multisampled: Option<wgpu::Texture>,
    pub depth: wgpu::Texture,
    compare: CompareFunction,
}

impl Canvas {
    pub fn new(gpu: &Headless, size: [u32; 2]) -> Self {
        Self::with(gpu, size, HALF, CompareFunction::Less, 1)
    }

    pub fn with(
        gpu: &Headless,
        size: [u32; 2],
        format: TextureFormat,
        compare: CompareFunction,
        samples: u32,
    ) -> Self {
        let target = Target::new(format).with_depth(DEPTH, compare).with_samples(samples);
        Self {
            view: View::new(gpu.context(), target).unwrap(),
            size,
            clear_depth: f32::from(compare == CompareFunction::Less),
            gpu: gpu.clone(),
            compare,
            color: gpu.attachment(size, format, 1).unwrap(),
            multisampled: (samples > 1).then(|| gpu.attachment(size, format, samples).unwrap()),
            depth: gpu.attachment(size, DEPTH, samples).unwrap(),
        }
    }

    pub fn aim(&mut self, frame: &mut Frame<'_>, camera: Camera) {
        self.view.update(frame, &ViewInput::new(camera, self.size)).unwrap();
    }

    /// Prepares effects in a submit of their own.
    pub fn prepare(
        &mut self,
        input: &ViewInput,
        prepare: impl FnOnce(&mut Frame<'_>, &View) -> Result<()>,
    ) {
        let run = self.gpu.run(|frame| {
            self.view.update(frame, input)?;
            prepare(frame, &self.view)
        });
        run.unwrap();
    }

    pub fn pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        self.begin(encoder, true)
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        clears: bool,
    ) -> wgpu::RenderPass<'a> {
        fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
            wgpu::Operations {
                load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                store: wgpu::StoreOp::Store,
            }
        }
        let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
        let (resolved, multisampled) = (view(&self.color), self.multisampled.as_ref().map(view));
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: multisampled.as_ref().unwrap_or(&resolved),
                depth_slice: None,
                resolve_target: multisampled.is_some().then_some(&resolved),
                ops: operations(clears.then_some(wgpu::Color::TRANSPARENT)),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &view(&self.depth),
                depth_ops: Some(operations(clears.then_some(self.clear_depth))),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// A wall of the host's, from the left edge of the picture to `right`, which is at most 1.
    pub fn wall(&self, pass: &mut wgpu::RenderPass<'_>, right: f32, depth: f32, color: [f32; 3]) {
        self.triangle(pass, [[right, -9.0, depth], [right, 9.0, depth], [-9.0, 0.0, depth]], color);
    }

    /// The host's own geometry, with corners in clip space.
    pub fn triangle(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        corners: [[f32; 3]; 3],
        [red, green, blue]: [f32; 3],
    ) {
        let corners = corners.map(|[x, y, z]| format!("vec4f({x}, {y}, {z}, 1)")).join(",");
        let source = format!(
            "@vertex fn vertex(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {{
                return array({corners})[at];
            }}
            @fragment fn fragment() -> @location(0) vec4f {{
                return vec4f({red}, {green}, {blue}, 1);
            }}"
        );
        pass.set_pipeline(&self.pipeline(&source, self.compare));
        pass.draw(0..3, 0..1);
    }

    /// One of the host's for these attachments, from a shader with one vertex and one fragment
    /// stage.
    pub fn pipeline(&self, source: &str, compare: CompareFunction) -> wgpu::RenderPipeline {
        let device = self.gpu.device();
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: self.depth.sample_count(),
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(self.color.format().into())],
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Draws in a submit of its own, and returns the picture.
    pub fn draw(&self, draw: impl FnOnce(&mut wgpu::RenderPass<'_>, &View)) -> Vec<[f32; 4]> {
        let mut encoder = encoder(&self.gpu);
        draw(&mut self.pass(&mut encoder), &self.view);
        self.gpu.submit(encoder).unwrap();
        self.pixels()
    }

    /// The same, over what is there.
    pub fn draw_more(&self, draw: impl FnOnce(&mut wgpu::RenderPass<'_>, &View)) -> Vec<[f32; 4]> {
        let mut encoder = encoder(&self.gpu);
        draw(&mut self.begin(&mut encoder, false), &self.view);
        self.gpu.submit(encoder).unwrap();
        self.pixels()
    }

    /// The stored values, with bytes scaled to 1.
    pub fn pixels(&self) -> Vec<[f32; 4]> {
        let bytes = self.gpu.read(|frame| frame.read_texture(&self.color)).unwrap();
        if self.color.format() == HALF {
            return half_texels(&bytes);
        }
        bytes.as_chunks().0.iter().map(|pixel| pixel.map(|byte| f32::from(byte) / 255.0)).collect()
    }

    pub fn input(&self, camera: Camera) -> ViewInput {
        ViewInput::new(camera, self.size)
    }

    pub fn show(&mut self, metaballs: &mut Metaballs, input: &ViewInput) -> Vec<[f32; 4]> {
        self.prepare(input, |frame, view| metaballs.prepare(frame, view));
        self.draw(|pass, view| metaballs.draw(pass, view))
    }

    /// The depths and normals under each pixel.
    pub fn trace(
        &mut self,
        metaballs: &mut Metaballs,
        camera: Camera,
    ) -> (Vec<f32>, Vec<[f32; 4]>) {
        self.prepare(&self.input(camera), |frame, view| metaballs.prepare(frame, view));
        let surface = metaballs.surface(&self.view).unwrap();
        let read = |texture| self.gpu.read(|frame| frame.read_texture(texture)).unwrap();
        (ferrofx_kit::reference::floats(&read(surface.depth)), half_texels(&read(surface.normal)))
    }
}

/// No light at all.
pub fn dark() -> Lighting {
    Lighting::default().with_sun_color([0.0; 3]).with_sky(Sky::new([0.0; 3], [0.0; 3], [0.0; 3]))
}

pub fn half_bytes(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    values.into_iter().flat_map(|value| half::f16::from_f32(value).to_le_bytes()).collect()
}

/// The mean absolute difference of two pictures.
pub fn difference(a: &[[f32; 4]], b: &[[f32; 4]]) -> f32 {
    let gaps = a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| (a - b).abs());
    gaps.sum::<f32>() / (4 * a.len()) as f32
}

/// A temporary file.
pub fn scratch_file(name: &str, bytes: impl AsRef<[u8]>) -> std::path::PathBuf {
    let path = std::env::temp_dir().join(format!("ferrofx-{}-{name}", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    path
}

/// The sum of a picture's alpha, in pixels.
pub fn coverage(pixels: &[[f32; 4]]) -> f32 {
    pixels.iter().map(|pixel| pixel[3]).sum()
}

pub fn solid_of(gpu: &Headless, mesh: &Mesh, resolution: u32) -> Solid {
    let settings = SolidSettings::default().with_resolution(resolution);
    Solid::from_mesh(gpu.context(), mesh, &settings).unwrap()
}

/// Ends the body of a saved state with its checksum.
pub fn sealed(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// A saved state with one word replaced, and a checksum that suits that.
pub fn with_word(bytes: &[u8], at: usize, word: u32) -> Vec<u8> {
    sealed(&[&bytes[..at], &word.to_le_bytes(), &bytes[at + 4..bytes.len() - 4]].concat())
}
