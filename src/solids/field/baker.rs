//! From triangles to a signed distance field, on the GPU.
//!
//! The triangles are put into a tree once, and only its boxes follow a pose. Each sample near them
//! finds its nearest, and lines of samples vote on which are inside, as
//! `shaders/solids/bake/votes.wesl` explains. A flood from the skin, where the outside ends, then
//! gives the other distances, and corrects those near holes and buried faces.
//!
//! Winding numbers are the usual test for meshes with holes. They add up every layer, though, so
//! the stacked open panes and tiles of real houses grow lumps in the air. A run stops at the first.

use glam::{UVec3, Vec3};

use super::SampleGrid;
use crate::gpu::{Bindings, Kernel, item_groups, pixel_tiles};
use crate::shaders::solids::bake as wesl;
use crate::shaders::solids::bake::branches::LEVELS_AT_ONCE;
use crate::shaders::solids::bake::sample::BLOCK;
use crate::shaders::solids::bake::tree::LEAF_TRIANGLES;
use crate::spatial::{TreeBox, leaf_count, tree_order};
use crate::{Context, Frame, Mesh, wgpu};

/// One dispatch measures about this many samples, so that a slow GPU's watchdog stays quiet.
const SAMPLES_AT_ONCE: u32 = 1 << 18;

twin! {
    pub(super) struct FieldParams {
        origin: Vec3,
        per_voxel: f32,
        counts: UVec3,
        triangle_count: u32,
        leaf_count: u32,
        first: u32,
        is_hollow: u32,
        is_animated: u32,
        is_mirrored: u32,
        _pad: [u32; 3],
    }
}

pub(in crate::solids) struct Baker {
    /// Those that are the same for every pose.
    params: FieldParams,
    triangles: wgpu::Buffer,
    corners: wgpu::Buffer,
    nodes: wgpu::Buffer,
    samples: wgpu::Buffer,
    votes: wgpu::Buffer,
    /// A flood goes from one to the other and back.
    finders: [wgpu::Buffer; 2],
    leaves: Kernel,
    branches: Kernel,
    measure: Kernel,
    tally_runs: Kernel,
    overrule: Kernel,
    seed: Kernel,
    flood: Kernel,
    finish: Kernel,
}

footprint!(
    Baker: triangles, corners, nodes, samples, votes, finders, leaves, branches, measure,
    tally_runs, overrule, seed, flood, finish
);

impl Baker {
    /// `mesh` is frozen in its rest pose, and the grids to come have at most `room` samples.
    pub fn new(context: &Context, mesh: &Mesh, room: usize, is_hollow: bool) -> Self {
        let (per_leaf, count) = (LEAF_TRIANGLES as usize, mesh.triangles().len());
        let corner = |vertex: &u32| Vec3::from(mesh.positions()[*vertex as usize]);
        let centers = mesh.triangles().iter().map(|triangle| triangle.iter().map(corner).sum());
        let order = tree_order(centers, per_leaf).into_iter();
        let triangles: Vec<_> = order.map(|index| mesh.triangles()[index as usize]).collect();
        let leaves = leaf_count(count, per_leaf);
        Self {
            params: FieldParams {
                triangle_count: count as u32,
                leaf_count: leaves as u32,
                is_hollow: is_hollow.into(),
                ..Default::default()
            },
            triangles: context.storage_with("solid triangles", &triangles),
            corners: context.storage::<[[f32; 4]; 3]>("solid corners", count),
            nodes: context.storage::<TreeBox>("solid tree", 2 * leaves),
            samples: context.storage::<[f32; 4]>("solid samples", room),
            votes: context.storage::<u32>("solid votes", room),
            finders: [(); 2].map(|()| context.storage::<u32>("solid skin", room)),
            leaves: Kernel::new(context, &wesl::LEAVES),
            branches: Kernel::new(context, &wesl::BRANCHES),
            measure: Kernel::new(context, &wesl::MEASURE),
            tally_runs: Kernel::new(context, &wesl::TALLY_RUNS),
            overrule: Kernel::new(context, &wesl::OVERRULE),
            seed: Kernel::new(context, &wesl::SEED),
            flood: Kernel::new(context, &wesl::FLOOD),
            finish: Kernel::new(context, &wesl::FINISH),
        }
    }

    /// Notes whether the poses to come mirror the mesh.
    pub fn set_mirrored(&mut self, is_mirrored: bool) {
        self.params.is_mirrored = is_mirrored.into();
    }

    /// Fills `field` from the posed vertices, and with their shifts if the last pose's are given.
    pub fn bake(
        &mut self,
        frame: &mut Frame<'_>,
        grid: &SampleGrid,
        posed: &wgpu::Buffer,
        last_posed: Option<&wgpu::Buffer>,
        field: &wgpu::Buffer,
    ) {
        let params = FieldParams {
            origin: grid.origin,
            per_voxel: grid.voxel.x.recip(),
            counts: grid.counts,
            is_animated: last_posed.is_some().into(),
            ..self.params
        };
        let from = |first| FieldParams { first, ..params };
        let bindings = Bindings::new()
            .with("posed", posed)
            .with("last_posed", last_posed.unwrap_or(posed))
            .with("triangles", &self.triangles)
            .with("corners", &self.corners)
            .with("nodes", &self.nodes)
            .with("samples", &self.samples)
            .with("votes", &self.votes)
            .with("field_out", field);

        self.leaves.run(frame, &params, &bindings, item_groups(params.leaf_count));
        let levels = (0..params.leaf_count.ilog2()).step_by(LEVELS_AT_ONCE as usize);
        for done in levels.map(|level| params.leaf_count >> level) {
            self.branches.run(frame, &from(done), &bindings, item_groups(done));
        }

        let blocks @ [x, y, z] = grid.counts.to_array().map(|count| count.div_ceil(BLOCK));
        let slab = (SAMPLES_AT_ONCE / (x * y * BLOCK.pow(3))).max(1);
        for first in (0..z).step_by(slab as usize) {
            self.measure.run(frame, &from(BLOCK * first), &bindings, [x, y, slab.min(z - first)]);
        }

        if params.is_hollow == 0 {
            // Enough lines for whichever axis has most.
            let UVec3 { x, y, z } = grid.counts;
            let [across, along] = pixel_tiles([x.max(y), y.max(z)]);
            for round in 0..2 {
                self.tally_runs.run(frame, &from(round), &bindings, [across, along, 3]);
            }
            self.overrule.run(frame, &params, &bindings, blocks);
        }

        let [mut known, mut next] = self.finders.each_ref();
        let going = |from, to| bindings.clone().with("finders", from).with("finders_out", to);
        self.seed.run(frame, &params, &going(next, known), blocks);
        for round in (0..grid.counts.max_element().next_power_of_two().ilog2()).rev() {
            self.flood.run(frame, &from(1 << round), &going(known, next), blocks);
            (known, next) = (next, known);
        }
        self.finish.run(frame, &params, &going(known, next), blocks);
    }
}
