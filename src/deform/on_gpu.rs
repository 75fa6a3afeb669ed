//! The method's kernels, in order.

use glam::{IVec3, Vec3, Vec4};

use super::emitter::PackedEmitter;
use super::rig::Bound;
use super::{DeformedVertex, MAX_SQUASH};
use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Constant, Kernel, Mirror, Shader};
use crate::{Context, Frame, Result, wgpu};

pub(super) const WORKGROUP: u32 = 256;

macro_rules! deform_shader {
    ($name:literal, [$($file:literal),*], $bindings:expr) => {
        Shader {
            name: concat!("deform ", $name),
            constants: &[Constant::U32("WORKGROUP", WORKGROUP), Constant::F32("MAX_SQUASH", MAX_SQUASH)],
            files: wgsl!["deform/lattice", $($file,)* concat!("deform/", $name)],
            bindings: &$bindings,
        }
    };
}
pub(super) static EMIT: Shader =
    deform_shader!("emit", ["common/noise", "deform/rings"], [Read, Read, ReadWrite, ReadWrite]);
pub(super) static DAMP: Shader = deform_shader!("damp", ["deform/rings"], [Read, Read, ReadWrite]);
pub(super) static FILL: Shader = deform_shader!("fill", ["deform/rings"], [Read, ReadWrite]);
pub(super) static LIMIT: Shader =
    deform_shader!("limit", ["deform/motion"], [Read, Read, ReadWrite]);
pub(super) static APPLY: Shader = deform_shader!(
    "apply",
    ["common/vertex", "deform/motion"],
    [Read, Read, Read, Read, ReadWrite]
);

twin! {
    pub(super) struct LatticeParams {
        origin: Vec3,
        cell_size: f32,
        size: IVec3,
        emitter_count: u32,
        vertex_count: u32,
        mask_count: u32,
        ring: u32,
        _pad: u32,
    }
}

pub(super) struct OnGpu {
    pub vertices: wgpu::Buffer,
    /// The first holds the result.
    pub nodes: [wgpu::Buffer; 2],
    pub squash: wgpu::Buffer,
    pub emitters: Mirror<PackedEmitter>,
    rest: wgpu::Buffer,
    masks: wgpu::Buffer,
    rings: wgpu::Buffer,
    has_rings: bool,
    kernels: [Kernel; 5],
}

footprint!(OnGpu: vertices, nodes, squash, emitters, rest, masks, rings, kernels);

impl OnGpu {
    pub fn new(context: &Context, bound: &Bound) -> Result<Self> {
        context.require_items(
            "vertices times different weights",
            bound.masks.len(),
            size_of::<Vec4>(),
        )?;
        let rest: Vec<DeformedVertex> = bound.rest_vertices().collect();
        Ok(Self {
            vertices: context.array_with(
                "deformed vertices",
                &rest,
                wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX,
            ),
            nodes: [(); 2]
                .map(|()| context.storage::<Vec4>("lattice nodes", bound.grid.rings.len())),
            squash: context.storage::<f32>("lattice squash", 1),
            emitters: Mirror::new(context, "emitters", wgpu::BufferUsages::STORAGE),
            rest: context.storage_with("unbent vertices", &rest),
            masks: context.storage_with("deform masks", &bound.masks),
            rings: context.storage_with("lattice rings", &bound.grid.rings),
            has_rings: bound.grid.rings.contains(&1),
            kernels: [&EMIT, &DAMP, &FILL, &LIMIT, &APPLY]
                .map(|shader| Kernel::new(context, shader)),
        })
    }

    /// Applies emitters that are new, or whose frame was dropped.
    pub fn sync(&mut self, frame: &mut Frame<'_>, bound: &Bound) {
        if !self.emitters.sync(frame) {
            return;
        }
        let (grid, vertex_count) = (&bound.grid, bound.mesh.positions().len() as u32);
        let params = LatticeParams {
            origin: grid.origin,
            cell_size: grid.cell_size,
            size: grid.size,
            emitter_count: self.emitters.items().len() as u32,
            vertex_count,
            mask_count: bound.masks.len() as u32 / vertex_count,
            ..Default::default()
        };
        let [per_node, per_vertex] =
            [grid.rings.len() as u32, vertex_count].map(|count| [count.div_ceil(WORKGROUP), 1]);
        let Self {
            vertices,
            nodes,
            squash,
            emitters,
            rest,
            masks,
            rings,
            kernels: [emit, damp, fill, limit, apply],
            ..
        } = self;
        let passes = bound.settings.damping_passes() as usize;
        emit.run(frame, &params, &[rings, emitters.buffer(), &nodes[passes % 2], squash], per_node);
        for left in (0..passes).rev() {
            damp.run(frame, &params, &[rings, &nodes[1 - left % 2], &nodes[left % 2]], per_node);
        }
        for ring in (1..=2).filter(|_| self.has_rings) {
            fill.run(frame, &LatticeParams { ring, ..params }, &[rings, &nodes[0]], per_node);
        }
        limit.run(frame, &params, &[&nodes[0], rest, squash], per_vertex);
        apply.run(frame, &params, &[&nodes[0], rest, squash, masks, vertices], per_vertex);
    }
}
