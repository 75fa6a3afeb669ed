//! A host's frame with depth, for the rows that give the time that an effect adds to one.

use ferrofx::{Frame, Headless, Target, View, ViewInput, wgpu};
use ferrofx_kit::reference::half_texels;

use crate::Outcome;
use crate::timer::{Timer, Timing};

pub const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const COLOR_BYTES: usize = 8;
pub const DEPTH_BYTES: usize = 4;
/// A pixel that an opaque effect covers: the host's depth in, and colour and depth out.
pub const COVERED_PIXEL_BYTES: usize = COLOR_BYTES + 2 * DEPTH_BYTES;

pub struct Host {
    /// The depth of the host's scene, at every pixel. It starts as the far plane's.
    pub wall: f32,
    pub view: View,
    input: ViewInput,
    color: wgpu::Texture,
    attachments: Attachments,
}

impl Host {
    /// For a camera whose far plane has a depth of 1.
    pub fn new(gpu: &Headless, input: ViewInput) -> Outcome<Self> {
        Self::with_depth(gpu, input, wgpu::CompareFunction::LessEqual, 1.0)
    }

    /// For a camera whose far plane has a depth of 0.
    pub fn reversed(gpu: &Headless, input: ViewInput) -> Outcome<Self> {
        Self::with_depth(gpu, input, wgpu::CompareFunction::GreaterEqual, 0.0)
    }

    fn with_depth(
        gpu: &Headless,
        input: ViewInput,
        compare: wgpu::CompareFunction,
        wall: f32,
    ) -> Outcome<Self> {
        let color = gpu.attachment(input.size, COLOR_FORMAT, 1)?;
        let depth = gpu.attachment(input.size, DEPTH_FORMAT, 1)?;
        let target = Target::new(COLOR_FORMAT).with_depth(DEPTH_FORMAT, compare);
        Ok(Self {
            wall,
            view: View::new(gpu.context(), target)?,
            input: input.with_scene_depth(&depth),
            attachments: Attachments {
                color: color.create_view(&Default::default()),
                depth: depth.create_view(&Default::default()),
            },
            color,
        })
    }

    /// The time of a frame with the effect, less that of the same frame without it.
    pub fn time_added<E>(
        &mut self,
        timer: &Timer,
        effect: &mut E,
        mut prepare: impl FnMut(&mut E, &mut Frame<'_>, &View) -> ferrofx::Result<()>,
        draw: impl Fn(&E, &mut wgpu::RenderPass<'_>, &View),
    ) -> Outcome<Timing> {
        let Self { wall, view, input, attachments, .. } = self;
        // The scene has a pass of its own, or `prepare` would see the effect's last frame in it.
        timer.time_added(
            |encoder| {
                attachments.begin_pass(encoder, Some(*wall));
                let mut frame = timer.gpu.context().frame(encoder);
                view.update(&mut frame, input)?;
                prepare(effect, &mut frame, view)?;
                drop(frame);
                draw(effect, &mut attachments.begin_pass(encoder, None), view);
                Ok(())
            },
            |encoder| {
                attachments.begin_pass(encoder, Some(*wall));
                attachments.begin_pass(encoder, None);
                Ok(())
            },
        )
    }

    /// The latest frame, which is zero wherever no effect drew.
    pub fn picture(&self, gpu: &Headless) -> Outcome<Vec<[f32; 4]>> {
        Ok(half_texels(&gpu.read(|frame| frame.read_texture(&self.color))?))
    }
}

/// How many pixels of a picture an opaque effect covers.
pub fn count_covered(picture: &[[f32; 4]]) -> usize {
    picture.iter().filter(|pixel| is_covered(pixel)).count()
}

pub fn is_covered(pixel: &[f32; 4]) -> bool {
    pixel[3] > 0.5
}

struct Attachments {
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Attachments {
    /// With a depth, the pass clears to that and to no colour. Without, it keeps both.
    fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        depth: Option<f32>,
    ) -> wgpu::RenderPass<'a> {
        fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
            let load = clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
            wgpu::Operations { load, store: wgpu::StoreOp::Store }
        }
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops: operations(depth.map(|_| wgpu::Color::TRANSPARENT)),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(operations(depth)),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
