//! One lather in one view: kernels paint it into a picture, and a light draw blends that in.

use glam::DMat4;

use super::Lather;
use crate::effects::bubbles::BubbleStyle;
use crate::gpu::{
    Bindings, Coverage, DrawPipeline, DrawShader, Image, Kernel, KernelSlot, Stage, item_groups,
};
use crate::shaders::UNDERLAID;
use crate::shaders::effects::bubbles::lather as wesl;
use crate::shaders::effects::bubbles::lather::puff::TILE;
use crate::support::matrix::narrow;
use crate::view::{Drawing, LitProgram, PackedLight, Underlay, ViewState};
use crate::{Context, Frame, Matrix, Result, Target, wgpu};

static BLEND: DrawShader =
    DrawShader { shader: &wesl::BLEND, instances: &[], coverage: Coverage::TranslucentAtDepth };

twin! {
    struct ProjectPuffParams {
        model_from_local: Matrix,
        puff_count: u32,
        typical_radius: f32,
        _pad: [u32; 2],
    }
}

twin! {
    struct ShadeLatherParams {
        color: [f32; 3],
        foam: f32,
        typical_radius: f32,
        fine_size: f32,
        puff_count: u32,
        _pad: u32,
    }
}

twin! {
    /// Only the GPU reads and writes it.
    struct SeenPuff {
        center: [f32; 3],
        per_reach: f32,
        normal: [f32; 3],
        height: f32,
        tiles: [u32; 2],
        radius: f32,
        presence: f32,
        rest_from_local: [[f32; 4]; 3],
        rest_center: [f32; 3],
        pixel: f32,
    }
}

twin! {
    /// Only the GPU reads and writes it.
    struct PuffRun {
        tiles: [u32; 2],
        unit: f32,
        _pad: f32,
    }
}

/// What paints and blends a picture, for one target and light.
pub(in crate::effects::bubbles) struct PicturePrograms {
    resolve: LitProgram,
    pub blend: Option<DrawPipeline>,
    pub underlay: Option<DrawPipeline>,
}

impl PicturePrograms {
    /// # Errors
    /// If the platform's compiler refuses the kernel with the light's hook.
    pub fn new(
        context: &Context,
        target: &Target,
        light: &PackedLight,
        needs_underlay: bool,
    ) -> Result<Self> {
        let offscreen = DrawShader { coverage: Coverage::Offscreen, ..BLEND }.variant(UNDERLAID);
        Ok(Self {
            resolve: light.program(context, &wesl::RESOLVE, None)?,
            blend: context.draw_pipeline(&BLEND, target),
            underlay: needs_underlay
                .then(|| context.draw_pipeline(&offscreen, &Underlay::target()))
                .flatten(),
        })
    }

    pub fn compile(&self, context: &Context) {
        let kernels =
            [Kernel::new(context, &wesl::PROJECT), Kernel::of(context, self.resolve.get())];
        context.compile(&kernels, Stage::Precompile);
    }
}

pub(in crate::effects::bubbles) struct Picture {
    /// See `shaders/effects/bubbles/lather/layers.wesl`.
    layers: Image,
    tiles: Image,
    seen: wgpu::Buffer,
    runs: wgpu::Buffer,
    project: Kernel,
    resolve: KernelSlot,
}

footprint!(Picture: layers, tiles, seen, runs, project);

impl Picture {
    pub fn new(context: &Context, size: [u32; 2], lather: &Lather) -> Self {
        let (tiles, count) = (size.map(|side| side.div_ceil(TILE)), lather.count());
        Self {
            layers: context.image("lather", size, wgpu::TextureFormat::Rgba32Uint),
            tiles: context.image("lather tiles", tiles, wgpu::TextureFormat::R32Uint),
            seen: context.storage::<SeenPuff>("seen puffs", count as usize),
            runs: context.storage::<PuffRun>("puff runs", item_groups(count)[0] as usize),
            project: Kernel::new(context, &wesl::PROJECT),
            resolve: KernelSlot::default(),
        }
    }

    pub fn size(&self) -> [u32; 2] {
        self.layers.size()
    }

    /// How many quads blend it in: one for each tile of each layer.
    pub fn quad_count(&self) -> u32 {
        2 * self.tiles.size().iter().product::<u32>()
    }

    /// Adds what `shaders/effects/bubbles/lather/picture.wesl` binds.
    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings.with("foam_layers", &self.layers).with("foam_tiles", &self.tiles)
    }

    /// `drawing` has been updated for the view and the transform.
    pub fn paint(
        &mut self,
        frame: &mut Frame<'_>,
        (view, drawing): (&ViewState, &Drawing),
        programs: &PicturePrograms,
        (lather, style, transform): (&Lather, &BubbleStyle, DMat4),
    ) {
        let (puff_count, typical_radius) = (lather.count(), lather.typical_radius);
        let model_from_local = narrow(transform.inverse());
        let params =
            ProjectPuffParams { model_from_local, puff_count, typical_radius, _pad: [0; 2] };
        let bindings = Bindings::new()
            .with("view", &drawing.uniform)
            .with("puffs", lather.puffs.buffer())
            .with("seen_out", &self.seen)
            .with("runs_out", &self.runs);
        self.project.run(frame, &params, &bindings, item_groups(puff_count));

        let BubbleStyle { color, foam, fine_size, .. } = *style;
        let params =
            ShadeLatherParams { color, foam, typical_radius, fine_size, puff_count, _pad: 0 };
        let light = view.light.for_kernels(frame);
        let bindings = (light.bindings().with("view", &drawing.uniform))
            .with("seen", &self.seen)
            .with("runs", &self.runs)
            .with("layers_out", &self.layers)
            .with("tiles_out", &self.tiles);
        let resolve = self.resolve.select(frame.context(), programs.resolve.get());
        resolve.run(frame, &params, &bindings, self.tiles.size());
    }
}
