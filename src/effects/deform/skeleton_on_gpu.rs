//! The kernels that settle the skeleton, and move the vertices with it.

use std::cmp::Reverse;

use glam::{Vec3, Vec4};

use super::bound::Bound;
use super::net::{Net, chebyshev_steps};
use super::on_gpu::LatticeParams;
use super::rows::{Rows, Tie};
use super::skeleton::{Leaves, Skeleton};
use crate::gpu::{Bindings, Kernel, item_groups};
use crate::shaders::effects::deform::skeleton as wesl;
use crate::{Context, Frame, Result, wgpu};

/// As large as the shaders' `Change` and `Sample`, which only they read.
type ChangeSlot = [Vec4; 4];
type SampleSlot = [Vec4; 7];

/// A row of the matrix with more entries is summed by a whole workgroup.
const LONG_ROW: usize = 40;

twin! {
    struct SkeletonParams {
        origin: Vec3,
        unit: f32,
        knot_count: u32,
        body_count: u32,
        vertex_count: u32,
        long_row_count: u32,
        stride: f32,
        momentum: f32,
        holds_bodies: u32,
        _pad: u32,
    }
}

twin! {
    struct Knot {
        position: Vec3,
        point: u32,
        edges: [u32; 2],
        pulls: [u32; 2],
        is_rigid: u32,
        _pad: [u32; 3],
    }
}

twin! {
    struct Leaf {
        offset: Vec3,
        _pad: f32,
        ties: [u32; 2],
        _more_pad: [u32; 2],
    }
}

twin! {
    struct MatrixRow {
        entries: [u32; 2],
        knot: u32,
        is_rigid: u32,
    }
}

pub(super) struct SkeletonOnGpu {
    params: SkeletonParams,
    point_count: u32,
    knots: wgpu::Buffer,
    leaves: wgpu::Buffer,
    /// Those of the knots and of the leaves.
    ties: wgpu::Buffer,
    /// Each point's change in the field alone, and each knot's in the end.
    free: wgpu::Buffer,
    changes: wgpu::Buffer,
    /// The solver's steps write these by turns, and the last writes the first.
    corrections: [wgpu::Buffer; 2],
    kernels: [Kernel; 3],
    solver: Option<Solver>,
    bodies: Option<RigidBodies>,
}

footprint!(SkeletonOnGpu: knots, leaves, ties, free, changes, corrections, kernels, solver, bodies);

struct Solver {
    /// From the longest to the shortest.
    rows: wgpu::Buffer,
    entries: wgpu::Buffer,
    levers: wgpu::Buffer,
    right_sides: wgpu::Buffer,
    kernels: [Kernel; 2],
}

footprint!(Solver: rows, entries, levers, right_sides, kernels);

struct RigidBodies {
    starts: wgpu::Buffer,
    samples: wgpu::Buffer,
    changes: wgpu::Buffer,
    /// Takes the place of the field, when the net settles around the bodies.
    pulled: wgpu::Buffer,
    kernels: [Kernel; 2],
}

footprint!(RigidBodies: starts, samples, changes, pulled, kernels);

impl SkeletonOnGpu {
    pub fn new(
        context: &Context,
        bound: &Bound,
        (skeleton, leaves): (&Skeleton, &Leaves),
    ) -> Result<Self> {
        let (vertices, net) = (&skeleton.surface.vertices, skeleton.net.as_ref());
        let point_count = bound.guide_start() + bound.guide.mesh.positions().len();
        let mut ties: Vec<Tie> = Vec::new();
        let mut add = |rows: Option<&Rows<Tie>>, row: usize| {
            let start = ties.len() as u32;
            ties.extend(rows.into_iter().flat_map(|rows| rows.row(row)));
            [start, ties.len() as u32]
        };
        let knot = |(index, &vertex): (usize, &u32)| Knot {
            position: bound.guide.mesh.positions()[vertex as usize].into(),
            point: bound.guide_start() as u32 + vertex,
            edges: add(net.map(|net| &net.edges), index),
            pulls: add(Some(&skeleton.pulls), index),
            is_rigid: skeleton.is_rigid[index].into(),
            _pad: [0; 3],
        };
        let knots: Vec<Knot> = vertices.iter().enumerate().map(knot).collect();
        let leaf = |(index, &offset): (usize, &Vec3)| Leaf {
            offset,
            ties: add(Some(&leaves.ties), index),
            ..Default::default()
        };
        let leaves: Vec<Leaf> = leaves.offsets.iter().enumerate().map(leaf).collect();
        context.require_items("attached vertices", point_count, size_of::<SampleSlot>())?;
        context.require_items("ties of attached vertices", ties.len(), size_of::<Tie>())?;
        let solver = net.map(|net| Solver::new(context, net, &knots)).transpose()?;
        let is_long = |knot: &usize| net.is_some_and(|net| net.matrix.row(*knot).len() > LONG_ROW);
        let Rows { starts, items: samples } = &skeleton.samples;
        Ok(Self {
            params: SkeletonParams {
                origin: bound.grid().origin,
                unit: skeleton.surface.unit,
                knot_count: knots.len() as u32,
                body_count: starts.len() as u32 - 1,
                vertex_count: leaves.len() as u32,
                // A dispatch has only so many workgroups.
                long_row_count: (0..knots.len()).filter(is_long).count().min(1 << 15) as u32,
                ..Default::default()
            },
            point_count: point_count as u32,
            knots: context.storage_with("knots", &knots),
            leaves: context.storage_with("leaves", &leaves),
            ties: context.storage_with("ties", &ties),
            free: context.storage::<SampleSlot>("free changes", point_count),
            changes: context.storage::<ChangeSlot>("knot changes", knots.len()),
            corrections: [(); 2].map(|()| context.storage::<Vec4>("knot corrections", knots.len())),
            kernels: [&wesl::SAMPLE, &wesl::CORRECT, &wesl::FOLLOW]
                .map(|own| Kernel::new(context, own)),
            solver,
            bodies: (!samples.is_empty()).then(|| RigidBodies {
                starts: context.storage_with("rigid bodies", starts),
                samples: context.storage_with("rigid samples", samples),
                changes: context.storage::<ChangeSlot>("rigid changes", starts.len()),
                pulled: context.storage::<SampleSlot>("pulled changes", point_count),
                kernels: [&wesl::FIT, &wesl::PULL].map(|own| Kernel::new(context, own)),
            }),
        })
    }

    /// `field` binds what the field's own kernels read and wrote.
    pub fn run<'a>(
        &'a mut self,
        frame: &mut Frame<'_>,
        lattice: &LatticeParams,
        field: Bindings<'a>,
    ) {
        let (params, [sample, correct, follow]) = (&self.params, &mut self.kernels);
        let per_knot = item_groups(params.knot_count);
        let shared = field
            .with("knots", &self.knots)
            .with("leaves", &self.leaves)
            .with("ties", &self.ties)
            .with("changes", &self.changes);
        let (in_field, has_net) = (shared.clone().with("free", &self.free), self.solver.is_some());
        sample.run(frame, lattice, &in_field, item_groups(self.point_count));
        let mut settle = |frame: &mut Frame<'_>, params: &SkeletonParams, start: Bindings<'_>| {
            if let Some(solver) = &mut self.solver {
                solver.run(frame, params, start.clone(), &self.corrections);
            }
            correct.run(frame, params, &start.with("corrections", &self.corrections[0]), per_knot);
        };
        settle(frame, params, in_field.clone());
        if let Some(RigidBodies { starts, samples, changes, pulled, kernels: [fit, pull] }) =
            &mut self.bodies
        {
            let bindings = (shared.with("body_starts", &*starts))
                .with("body_samples", &*samples)
                .with("body_changes", &*changes)
                .with("free", &*pulled);
            fit.run(frame, params, &bindings, item_groups(params.body_count));
            pull.run(frame, params, &bindings, per_knot);
            if has_net {
                settle(frame, &SkeletonParams { holds_bodies: 1, ..*params }, bindings);
            }
        }
        follow.run(frame, params, &in_field, item_groups(params.vertex_count));
    }
}

impl Solver {
    fn new(context: &Context, net: &Net, knots: &[Knot]) -> Result<Self> {
        context.require_items("contacts between parts", net.levers.len(), size_of::<Vec4>())?;
        let row = |(knot, ends): (u32, &[u32])| MatrixRow {
            entries: [ends[0], ends[1]],
            knot,
            is_rigid: knots[knot as usize].is_rigid,
        };
        let mut rows: Vec<MatrixRow> = (0..).zip(net.matrix.starts.windows(2)).map(row).collect();
        rows.sort_by_key(|row| Reverse(row.entries[1] - row.entries[0]));
        Ok(Self {
            rows: context.storage_with("net rows", &rows),
            entries: context.storage_with("net entries", &net.matrix.items),
            levers: context.storage_with("net levers", &net.levers),
            right_sides: context.storage::<Vec4>("net right sides", knots.len()),
            kernels: [&wesl::LOAD, &wesl::RELAX].map(|own| Kernel::new(context, own)),
        })
    }

    fn run<'a>(
        &'a mut self,
        frame: &mut Frame<'_>,
        params: &SkeletonParams,
        shared: Bindings<'a>,
        corrections: &'a [wgpu::Buffer; 2],
    ) {
        let [load, relax] = &mut self.kernels;
        let short_rows = params.knot_count - params.long_row_count;
        let groups = params.long_row_count + short_rows.div_ceil(wesl::rows::ROW_GROUP);
        let shared = shared
            .with("rows", &self.rows)
            .with("entries", &self.entries)
            .with("levers", &self.levers)
            .with("right_sides", &self.right_sides);
        let from = |turn: usize| {
            let bindings = shared.clone().with("corrections", &corrections[turn % 2]);
            bindings.with("corrections_out", &corrections[1 - turn % 2])
        };
        let by_turns = [from(0), from(1)];
        load.run(frame, params, &by_turns[1], [groups]);
        for ([stride, momentum], bindings) in chebyshev_steps().zip(by_turns.iter().cycle()) {
            relax.run(frame, &SkeletonParams { stride, momentum, ..*params }, bindings, [groups]);
        }
    }
}
