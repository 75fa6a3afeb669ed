//! Casting rays at the skin, and ageing, wiping and placing the bubbles in one more dispatch.

use super::life::Pace;
use super::skin::PoseScale;
use super::state::{Counts, MAX_POPS};
use super::swipe::{MAX_RAYS, PackedStroke, SkinRay, Stroke, TouchSpace};
use super::{Bubble, Update};
use crate::gpu::{Bindings, Edit, Editor, Kernel, Mirror, item_groups};
use crate::mesh::{MeshBuffers, Skinning};
use crate::shaders::effects::bubbles as wesl;
use crate::{Context, Frame, Matrix, Readback, Result, wgpu};

twin! {
    pub(super) struct CastParams {
        touch_from_model: Matrix,
        triangle_count: u32,
        ray_count: u32,
        _pad: [u32; 2],
    }
}

twin! {
    pub(super) struct UpdateParams {
        brush: PackedStroke,
        pace: Pace,
        bubble_count: u32,
        dt: f32,
        lift: f32,
        _pad: f32,
    }
}

/// What characters of one kind share.
#[derive(Clone)]
pub(super) struct GpuSkin {
    pub mesh: MeshBuffers,
    pub anchors: wgpu::Buffer,
    pub faces: wgpu::Buffer,
}

footprint!(GpuSkin: mesh, anchors, faces);

struct Loaded {
    edit: Edit,
    lives: Vec<f32>,
    /// Where the lives wait, and zeros for the pops.
    sources: [wgpu::Buffer; 2],
}

/// One character's buffers.
pub(super) struct Buffers {
    pub skin: GpuSkin,
    posed: wgpu::Buffer,
    pose_scale: Mirror<PoseScale>,
    /// Those on the skin, and then the slots for free ones.
    pub bubbles: wgpu::Buffer,
    pub lives: wgpu::Buffer,
    /// The bounds of the rays' hits in the room of one ray, and then the rays.
    rays: wgpu::Buffer,
    /// [`Counts`], and then the bubbles that have popped.
    pops: wgpu::Buffer,
}

footprint!(Buffers: skin, posed, pose_scale, bubbles, lives, rays, pops);

impl Buffers {
    /// Each kernel takes those that it declares.
    pub fn bindings(&self) -> Bindings<'_> {
        Bindings::new()
            .with("anchors", &self.skin.anchors)
            .with("faces", &self.skin.faces)
            .with("triangles", &self.skin.mesh.triangles)
            .with("posed", &self.posed)
            .with("pose_scale", self.pose_scale.buffer())
            .with("rays", &self.rays)
            .with("lives", &self.lives)
            .with("pops", &self.pops)
            .with("bubbles", &self.bubbles)
            .with("bubbles_out", &self.bubbles)
    }
}

pub(super) struct OnGpu {
    pub skinning: Skinning,
    pub buffers: Buffers,
    count: u32,
    /// Lives that replace those in the buffer, kept until they have.
    loaded: Option<Loaded>,
    editor: Editor<2>,
    cast: Kernel,
    update: Kernel,
    tally: Kernel,
    sweep: Kernel,
}

footprint!(OnGpu: skinning, buffers, editor, cast, update, tally, sweep);

impl OnGpu {
    pub fn new(context: &Context, skin: GpuSkin, count: u32, capacity: usize) -> Self {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX;
        let skinning = Skinning::new(context, skin.mesh.clone());
        Self {
            buffers: Buffers {
                skin,
                posed: skinning.posed.clone(),
                pose_scale: Mirror::with(
                    context,
                    "pose scale",
                    vec![PoseScale::UNIT],
                    wgpu::BufferUsages::UNIFORM,
                ),
                bubbles: context.array::<Bubble>("bubbles", capacity, usage),
                lives: context.storage::<f32>("bubble lives", count as usize),
                rays: context.storage::<SkinRay>("skin rays", 1 + MAX_RAYS),
                pops: context.storage::<Bubble>("bubble pops", 1 + MAX_POPS),
            },
            skinning,
            count,
            loaded: None,
            editor: Editor::new(context),
            cast: Kernel::new(context, &wesl::CAST),
            update: Kernel::new(context, &wesl::UPDATE),
            tally: Kernel::optional(context, &wesl::TALLY),
            sweep: Kernel::optional(context, &wesl::SWEEP),
        }
    }

    pub fn load(&mut self, context: &Context, lives: Vec<f32>) {
        let sources = [
            context.storage::<f32>("loaded bubble lives", lives.len()),
            context.storage::<Counts>("loaded bubble counts", 1),
        ];
        self.loaded = Some(Loaded { edit: Edit::new(context), lives, sources });
    }

    pub fn set_scale(&mut self, scale: PoseScale) {
        // It is 1 in nearly every pose, and then need not be sent.
        if self.buffers.pose_scale.items() != [scale] {
            self.buffers.pose_scale.set([scale]);
        }
    }

    pub fn sync(&mut self, frame: &mut Frame<'_>) {
        self.skinning.sync(frame, false);
        self.buffers.pose_scale.sync(frame);
        self.loaded.take_if(|loaded| loaded.edit.recorded.is_done());
        if let Some(Loaded { edit, lives, sources }) = &mut self.loaded
            && edit.claim(frame)
        {
            frame.upload(&sources[0], lives);
            let state = [&self.buffers.lives, &self.buffers.pops];
            self.editor.apply(frame, edit, sources.each_ref(), state);
            self.editor.forget_resources();
        }
    }

    pub fn cast(&mut self, frame: &mut Frame<'_>, rays: &[SkinRay], space: &TouchSpace) {
        self.skinning.sync(frame, true);
        frame.upload(&self.buffers.rays, &[&[SkinRay::default()], rays].concat());
        let params = CastParams {
            touch_from_model: glam::Mat4::from_mat3(space.from_model).to_cols_array_2d(),
            triangle_count: self.skinning.mesh.triangle_count,
            ray_count: rays.len() as u32,
            _pad: [0; 2],
        };
        self.cast.run(frame, &params, &self.buffers.bindings(), item_groups(params.triangle_count));
    }

    /// The stroke has been cast.
    pub fn update(&mut self, frame: &mut Frame<'_>, update: Update, stroke: Option<&Stroke>) {
        let (Update { dt, lift, pace }, brush) =
            (update, stroke.map(Stroke::pack).unwrap_or_default());
        let params = UpdateParams { brush, pace, bubble_count: self.count, dt, lift, _pad: 0.0 };
        self.update.run(frame, &params, &self.buffers.bindings(), item_groups(self.count));
    }

    pub fn sweep(&mut self, frame: &mut Frame<'_>) {
        self.tally(frame);
        self.sweep.run(frame, &(), &self.buffers.bindings(), item_groups(self.count));
    }

    pub fn read_rays(&self, frame: &mut Frame<'_>, count: usize) -> Result<Readback<Vec<SkinRay>>> {
        Ok(frame.read_items(&self.buffers.rays, 1 + count)?.map(|mut rays| rays.split_off(1)))
    }

    pub fn read_lives(&self, frame: &mut Frame<'_>) -> Result<Readback<Vec<f32>>> {
        frame.read_items(&self.buffers.lives, self.count as usize)
    }

    pub fn take_pops(&mut self, frame: &mut Frame<'_>) -> Result<Readback<(Counts, Vec<Bubble>)>> {
        self.tally(frame);
        let readback = frame.read_items(&self.buffers.pops, 1 + MAX_POPS)?;
        frame.upload(&self.buffers.pops, &[0_u32]);
        Ok(readback.map(|pops: Vec<Bubble>| {
            let counts: Counts = bytemuck::cast(pops[0]);
            (counts, pops[1..].iter().take(counts.pops as usize).copied().collect())
        }))
    }

    fn tally(&mut self, frame: &mut Frame<'_>) {
        let [start, end] =
            [std::mem::offset_of!(Counts, wiped), size_of::<Counts>()].map(|at| at as u64);
        frame.commands().clear_buffer(&self.buffers.pops, start, Some(end - start));
        self.tally.run(frame, &(), &self.buffers.bindings(), item_groups(self.count));
    }
}
