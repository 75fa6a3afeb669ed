//! The kernels that work out the field and move the vertices with it, in order.

use glam::{IVec3, Vec3, Vec4};

use super::DeformedVertex;
use super::bound::Bound;
use super::guard::FoldLimits;
use super::packed::{PackedEdit, PackedEmitter};
use super::skeleton_on_gpu::SkeletonOnGpu;
use crate::gpu::{Bindings, Footprint, Kernel, Mirror, Resources, item_groups};
use crate::shaders::effects::deform as wesl;
use crate::{Context, Frame, Result, wgpu};

twin! {
    pub(super) struct LatticeParams {
        origin: Vec3,
        cell_size: f32,
        size: IVec3,
        emitter_count: u32,
        vertex_count: u32,
        point_count: u32,
        guide_start: u32,
        mask_count: u32,
        shaper_count: u32,
        span: f32,
        stage: u32,
        _pad: u32,
    }
}

pub(super) struct OnGpu {
    pub vertices: wgpu::Buffer,
    /// The first holds the result.
    pub nodes: [wgpu::Buffer; 2],
    pub limits: wgpu::Buffer,
    spheres: Mirror<PackedEmitter>,
    shapers: Mirror<PackedEmitter>,
    rest: wgpu::Buffer,
    masks: wgpu::Buffer,
    rings: wgpu::Buffer,
    kernels: [Kernel; 4],
    /// Only emitters other than spheres need it.
    search: Kernel,
    last_stage: LastStage,
}

footprint!(
    OnGpu: vertices, nodes, limits, spheres, shapers, rest, masks, rings, kernels, search, last_stage
);

/// What moves the vertices, once the field is known.
enum LastStage {
    Field(Kernel),
    Skeleton(Box<SkeletonOnGpu>),
}

impl Footprint for LastStage {
    fn list(&self, resources: &mut Resources) {
        match self {
            Self::Field(apply) => apply.list(resources),
            Self::Skeleton(skeleton) => skeleton.list(resources),
        }
    }
}

impl OnGpu {
    pub fn new(context: &Context, bound: &Bound) -> Result<Self> {
        use wgpu::BufferUsages as Usage;
        let (masks, points, rings) = (&bound.masks().offsets, bound.points(), &bound.grid().rings);
        context.require_items(
            "vertices times different weights",
            masks.len(),
            size_of::<Vec4>(),
        )?;
        let what = "vertices of a follower and of the mesh that it follows";
        context.require_items(what, points.len(), size_of::<DeformedVertex>())?;
        let last_stage = match bound.ties() {
            Some(ties) => LastStage::Skeleton(Box::new(SkeletonOnGpu::new(context, bound, ties)?)),
            None => LastStage::Field(Kernel::new(context, &wesl::APPLY)),
        };
        let mut rest: Vec<DeformedVertex> = bound.rest_vertices().collect();
        let vertices =
            context.array_with("deformed vertices", &rest, Usage::STORAGE | Usage::VERTEX);
        let bare = |&position: &[f32; 3]| DeformedVertex::new(position, [0.0; 3], [0.0; 4]);
        rest.extend(points[rest.len()..].iter().map(bare));
        Ok(Self {
            vertices,
            nodes: [(); 2].map(|()| context.storage::<Vec4>("lattice nodes", rings.len())),
            limits: context.storage::<FoldLimits>("fold limits", 1),
            spheres: Mirror::new(context, "emitters", Usage::STORAGE),
            shapers: Mirror::new(context, "shapers", Usage::STORAGE),
            rest: context.storage_with("unbent vertices", &rest),
            masks: context.storage_with("deform masks", masks),
            rings: context.storage_with("lattice rings", rings),
            kernels: [&wesl::EMIT, &wesl::DAMP, &wesl::FILL, &wesl::LIMIT]
                .map(|shader| Kernel::new(context, shader)),
            search: Kernel::optional(context, &wesl::SEARCH),
            last_stage,
        })
    }

    pub fn set(&mut self, edit: PackedEdit) {
        self.spheres.set(edit.spheres);
        self.shapers.set(edit.shapers);
    }

    /// Applies emitters that are new, or whose frame was dropped.
    pub fn sync(&mut self, frame: &mut Frame<'_>, bound: &Bound) {
        if !(self.spheres.sync(frame) | self.shapers.sync(frame)) {
            return;
        }
        let (grid, guide_count) = (bound.grid(), bound.guide.mesh.positions().len() as u32);
        let (vertex_count, guide_start) =
            (bound.mesh.positions().len() as u32, bound.guide_start() as u32);
        let params = LatticeParams {
            origin: grid.origin,
            cell_size: grid.cell_size,
            size: grid.size,
            emitter_count: self.spheres.items().len() as u32,
            vertex_count,
            point_count: guide_start + guide_count,
            guide_start,
            mask_count: bound.masks().offsets.len() as u32 / (guide_start + guide_count),
            shaper_count: self.shapers.items().len() as u32,
            span: grid.span,
            ..Default::default()
        };
        let [per_node, per_guide_vertex, per_vertex] =
            [grid.rings.len() as u32, guide_count, vertex_count].map(item_groups);
        let ([emit, damp, fill, limit], nodes) = (&mut self.kernels, &self.nodes);
        let shared = Bindings::new()
            .with("rings", &self.rings)
            .with("emitters", self.spheres.buffer())
            .with("shapers", self.shapers.buffer())
            .with("limits", &self.limits)
            .with("rest", &self.rest)
            .with("masks", &self.masks)
            .with("vertices_out", &self.vertices);
        // Damping goes back and forth between the two buffers of nodes, and must end in the first.
        let passes = bound.guide.settings.damping_passes() as usize;
        emit.run(frame, &params, &shared.clone().with("nodes_out", &nodes[passes % 2]), per_node);
        for left in (0..passes).rev() {
            let bindings = shared
                .clone()
                .with("nodes", &nodes[1 - left % 2])
                .with("nodes_out", &nodes[left % 2]);
            damp.run(frame, &params, &bindings, per_node);
        }
        let bindings = shared.with("nodes", &nodes[0]);
        for stage in 1..=grid.filled_rings {
            fill.run(frame, &LatticeParams { stage, ..params }, &bindings, per_node);
        }
        limit.run(frame, &params, &bindings, per_guide_vertex);
        for stage in (0..wesl::limits::SEARCH_ROUNDS).filter(|_| params.shaper_count > 0) {
            self.search.run(frame, &LatticeParams { stage, ..params }, &bindings, per_guide_vertex);
        }
        match &mut self.last_stage {
            LastStage::Field(apply) => apply.run(frame, &params, &bindings, per_vertex),
            LastStage::Skeleton(skeleton) => skeleton.run(frame, &params, bindings),
        }
    }
}
