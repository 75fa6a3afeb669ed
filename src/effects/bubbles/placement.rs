//! One character's bubbles, on whichever processor the device allows.

use std::sync::Arc;

use super::kind::Kind;
use super::on_cpu::{CpuSkin, OnCpu};
use super::on_gpu::{GpuSkin, OnGpu};
use super::skin::{Anchor, Face, PoseScale, Posed};
use super::state::Counts;
use super::swipe::{SkinRay, Stroke, TouchSpace};
use super::{Bubble, Update};
use crate::gpu::{Footprint, Resources};
use crate::mesh::MeshBuffers;
use crate::{Context, Frame, Mesh, Pose, PosedVertex, Readback, Result, wgpu};

pub(super) enum Placement {
    Gpu(Box<OnGpu>),
    Cpu(Box<OnCpu>),
}

impl Footprint for Placement {
    fn list(&self, resources: &mut Resources) {
        match self {
            Self::Gpu(gpu) => gpu.list(resources),
            Self::Cpu(cpu) => cpu.bubbles.list(resources),
        }
    }
}

impl Placement {
    pub fn new(
        context: &Context,
        kind: &Kind,
        (mesh, anchors, faces): (&Mesh, Vec<Anchor>, Vec<Face>),
        force_cpu: bool,
    ) -> Result<Self> {
        if force_cpu || context.require_compute("Bubbles").is_err() {
            return Ok(Self::on_cpu(
                context,
                kind,
                Arc::new(CpuSkin { mesh: mesh.clone(), anchors, faces }),
            ));
        }
        let skin = GpuSkin {
            mesh: MeshBuffers::new(context, mesh)?,
            anchors: context.storage_with("anchors", &anchors),
            faces: context.storage_with("faces", &faces),
        };
        Ok(Self::on_gpu(context, kind, skin))
    }

    pub fn share(&self, context: &Context, kind: &Kind) -> Self {
        match self {
            Self::Gpu(gpu) => Self::on_gpu(context, kind, gpu.buffers.skin.clone()),
            Self::Cpu(cpu) => Self::on_cpu(context, kind, Arc::clone(&cpu.skin)),
        }
    }

    fn on_gpu(context: &Context, kind: &Kind, skin: GpuSkin) -> Self {
        let mut gpu = OnGpu::new(context, skin, kind.count(), kind.capacity());
        gpu.skinning.set_pose(&kind.rest_pose);
        Self::Gpu(Box::new(gpu))
    }

    fn on_cpu(context: &Context, kind: &Kind, skin: Arc<CpuSkin>) -> Self {
        Self::Cpu(Box::new(OnCpu::new(context, skin, kind.capacity())))
    }

    pub fn bubbles(&self) -> &wgpu::Buffer {
        match self {
            Self::Gpu(gpu) => &gpu.buffers.bubbles,
            Self::Cpu(cpu) => cpu.bubbles.buffer(),
        }
    }

    /// Of a buffer that is filled on this processor, and then drawn.
    pub fn usage(&self) -> wgpu::BufferUsages {
        self.bubbles().usage()
    }

    pub fn set_pose(&mut self, pose: &Pose, rest: &Pose) {
        match self {
            Self::Gpu(gpu) => {
                gpu.skinning.set_pose(pose);
                gpu.set_scale(PoseScale::of(pose, rest));
            }
            Self::Cpu(cpu) => cpu.posed = Posed::new(&cpu.skin.mesh, pose),
        }
    }

    pub fn load(&mut self, context: &Context, lives: Vec<f32>) {
        match self {
            Self::Gpu(gpu) => gpu.load(context, lives),
            Self::Cpu(cpu) => cpu.load(lives),
        }
    }

    pub fn sync(&mut self, frame: &mut Frame<'_>) {
        if let Self::Gpu(gpu) = self {
            gpu.sync(frame);
        }
    }

    /// Finds where rays meet the skin. On the GPU that stays there.
    pub fn cast(&mut self, frame: &mut Frame<'_>, rays: &mut [SkinRay], space: &TouchSpace) {
        match self {
            Self::Gpu(gpu) => gpu.cast(frame, rays, space),
            Self::Cpu(cpu) => cpu.cast(rays, space),
        }
    }

    /// The stroke has been cast.
    pub fn update(&mut self, frame: &mut Frame<'_>, update: Update, stroke: Option<&Stroke>) {
        match self {
            Self::Gpu(gpu) => gpu.update(frame, update, stroke),
            Self::Cpu(cpu) => cpu.update(frame, update, stroke),
        }
    }

    /// Wipes the hidden bubbles if all that count are wiped.
    pub fn sweep(&mut self, frame: &mut Frame<'_>) {
        match self {
            Self::Gpu(gpu) => gpu.sweep(frame),
            Self::Cpu(cpu) => cpu.sweep(),
        }
    }

    /// The rays that have just been cast.
    pub fn read_rays(
        &self,
        frame: &mut Frame<'_>,
        rays: Vec<SkinRay>,
    ) -> Result<Readback<Vec<SkinRay>>> {
        match self {
            Self::Gpu(gpu) => gpu.read_rays(frame, rays.len()),
            Self::Cpu(_) => Ok(Readback::ready(rays)),
        }
    }

    pub fn take_pops(&mut self, frame: &mut Frame<'_>) -> Result<Readback<(Counts, Vec<Bubble>)>> {
        match self {
            Self::Gpu(gpu) => gpu.take_pops(frame),
            Self::Cpu(cpu) => Ok(Readback::ready(cpu.take_pops())),
        }
    }

    pub fn read_lives(&self, frame: &mut Frame<'_>) -> Result<Readback<Vec<f32>>> {
        match self {
            Self::Gpu(gpu) => gpu.read_lives(frame),
            Self::Cpu(cpu) => Ok(Readback::ready(cpu.lives.clone())),
        }
    }

    pub fn read_vertices(&self, frame: &mut Frame<'_>) -> Result<Readback<Vec<PosedVertex>>> {
        match self {
            Self::Gpu(gpu) => {
                frame.read_items(&gpu.skinning.posed, gpu.skinning.mesh.vertex_count as usize)
            }
            Self::Cpu(cpu) => Ok(Readback::ready(cpu.posed.vertices.clone())),
        }
    }
}
