//! Temporal anti-aliasing, as plain as a game would have it.

use ferrofx::wgpu::{self, BindingResource::TextureView, TextureFormat};
use glam::{Mat4, UVec2, Vec2, Vec4};

use crate::geometry::Prop;
use crate::gpu::{Gpu, begin_pass};

pub const MOTION: TextureFormat = TextureFormat::Rg16Float;
/// How much of a picture is new, once there is a history.
const NEW_SHARE: f32 = 0.1;
/// The jitter repeats after this many frames.
const JITTERS: u32 = 8;
const WHOLE_VIEW: &str = "
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
    }";

/// The history of one size of picture.
pub struct Temporal {
    pub vectors: wgpu::Texture,
    /// How many pictures have been resolved.
    pub frames: u32,
    /// The last result, and room for the next.
    pictures: [wgpu::Texture; 2],
    camera_motion: wgpu::RenderPipeline,
    prop_motion: wgpu::RenderPipeline,
    resolve: wgpu::RenderPipeline,
    gpu: Gpu,
}

impl Temporal {
    pub fn new(gpu: &Gpu, size: [u32; 2], [format, depth_format]: [TextureFormat; 2]) -> Self {
        let pipeline = |fragment, format| {
            gpu.pipeline(&format!("{fragment}{WHOLE_VIEW}"), &[], Some(format), None, 1)
        };
        let positions = wgpu::VertexBufferLayout {
            array_stride: size_of::<[Vec4; 2]>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4],
        };
        let depth = wgpu::DepthStencilState {
            format: depth_format,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let source = include_str!("prop_motion.wgsl");
        Self {
            prop_motion: gpu.pipeline(source, &[positions], Some(MOTION), Some(depth), 1),
            vectors: gpu.attachment(size, MOTION, 1),
            frames: 0,
            pictures: [(); 2].map(|()| gpu.attachment(size, format, 1)),
            camera_motion: pipeline(include_str!("camera_motion.wgsl"), MOTION),
            resolve: pipeline(include_str!("temporal.wgsl"), format),
            gpu: gpu.clone(),
        }
    }

    /// The next picture's, in pixels: Halton's sequence.
    pub fn jitter(&self) -> Vec2 {
        let digits_mirrored = |base: u32| {
            let digits = (0..4).map(|place| (1 + self.frames % JITTERS) / base.pow(place) % base);
            (1..).zip(digits).map(|(place, digit)| digit as f32 / base.pow(place) as f32).sum()
        };
        Vec2::from([2, 3].map(digits_mirrored)) - 0.5
    }

    /// What moves a picture by the jitter, in clip space.
    pub fn shift(&self) -> Mat4 {
        let size = UVec2::new(self.vectors.width(), self.vectors.height()).as_vec2();
        Mat4::from_translation((self.jitter() * Vec2::new(2.0, -2.0) / size).extend(0.0))
    }

    /// Fills the vectors with the camera's motion. `cameras` take the world to clip space, now and
    /// in the last frame.
    pub fn follow_camera(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        depth: &wgpu::TextureView,
        cameras: [Mat4; 2],
    ) {
        let world_from_clip = (self.shift() * cameras[0]).as_dmat4().inverse();
        let matrices = cameras.map(|camera| (camera.as_dmat4() * world_from_clip).as_mat4());
        let matrices = self.gpu.buffer(&matrices, wgpu::BufferUsages::UNIFORM);
        let resources = [matrices.as_entire_binding(), TextureView(depth)];
        self.fill(encoder, &self.vectors, &self.camera_motion, resources);
    }

    /// Draws the vectors of the props that have moved, with the same `cameras`.
    pub fn follow_props(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        props: &[Prop],
        cameras: [Mat4; 2],
    ) {
        use wgpu::BufferUsages as Usage;
        let gpu = &self.gpu;
        let cameras =
            gpu.buffer(&[self.shift() * cameras[0], cameras[0], cameras[1]], Usage::UNIFORM);
        pass.set_pipeline(&self.prop_motion);
        pass.set_bind_group(0, &gpu.bind(&self.prop_motion, 0, [cameras.as_entire_binding()]), &[]);
        let moves = |prop: &&Prop| !prop.previous.is_empty() && !prop.triangles.is_empty();
        for prop in props.iter().filter(moves) {
            let pairs = prop.vertices.iter().zip(&prop.previous);
            let positions: Vec<_> = pairs
                .map(|(now, &before)| [now.position, before].map(|it| it.extend(1.0)))
                .collect();
            let indices = gpu.buffer(&prop.triangles, Usage::INDEX);
            pass.set_vertex_buffer(0, gpu.buffer(&positions, Usage::VERTEX).slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..3 * prop.triangles.len() as u32, 0, 0..1);
        }
    }

    /// Mixes a new picture into the history, and returns the result.
    pub fn resolve(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        color: &wgpu::TextureView,
        depth: &wgpu::TextureView,
    ) -> wgpu::Texture {
        self.frames += 1;
        let share = Vec4::splat((self.frames as f32).recip().max(NEW_SHARE));
        let share = self.gpu.buffer(&[share], wgpu::BufferUsages::UNIFORM);
        let [vectors, history] =
            [&self.vectors, &self.pictures[0]].map(|it| it.create_view(&Default::default()));
        let [color, depth, vectors, history] = [color, depth, &vectors, &history].map(TextureView);
        let resources = [color, depth, vectors, history, share.as_entire_binding()];
        self.fill(encoder, &self.pictures[1], &self.resolve, resources);
        self.pictures.reverse();
        self.pictures[0].clone()
    }

    fn fill<const N: usize>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        pipeline: &wgpu::RenderPipeline,
        resources: [wgpu::BindingResource<'_>; N],
    ) {
        let target = target.create_view(&Default::default());
        let mut pass = begin_pass(encoder, Some((&target, None)), None, None);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.gpu.bind(pipeline, 0, resources), &[]);
        pass.draw(0..3, 0..1);
    }
}
