//! A mesh that is baked anew for each pose.

use glam::{Mat4, Vec3};

use super::grid::{MAX_SAMPLES, MAX_SIDE};
use super::{Baker, SampleGrid};
use crate::mesh::{MeshBuffers, Skinning};
use crate::spatial::TreeBox;
use crate::support::check;
use crate::{Context, Frame, Mesh, Pose, Result, wgpu};

/// A pose may take this many times the samples of the rest pose. Beyond that its voxels grow.
const ROOM_FOR_POSES: u64 = 3;

/// Bounds on a mesh in any pose, found without going through its vertices.
struct Reach {
    /// For each joint, the vertices that it moves, before any pose.
    joints: Vec<TreeBox>,
    /// For each morph target, the most that it moves any vertex along each axis.
    morphs: Vec<Vec3>,
}

impl Reach {
    fn of(mesh: &Mesh) -> Self {
        let mut joints = vec![TreeBox::EMPTY; mesh.joint_names().len()];
        let influences = mesh.skin.influences.chunks(mesh.skin.per_vertex);
        for (&position, influences) in mesh.positions().iter().zip(influences) {
            for influence in influences.iter().filter(|influence| influence.weight > 0.0) {
                let bounds = &mut joints[influence.joint as usize];
                *bounds = bounds.joined(TreeBox::around([position.into()]));
            }
        }
        let mut morphs = vec![Vec3::ZERO; mesh.rest_pose().morph_weights.len()];
        for (_, delta) in &mesh.morphs {
            let most = &mut morphs[delta.morph_target as usize];
            *most = most.max(Vec3::from(delta.position).abs());
        }
        Self { joints, morphs }
    }

    /// A vertex is a blend of where its joints would put it, so it lies among those places.
    fn in_pose(&self, pose: &Pose) -> TreeBox {
        let weighted = self.morphs.iter().zip(&pose.morph_weights);
        let morphed: Vec3 = weighted.map(|(most, weight)| most * weight.abs()).sum();
        let used = self.joints.iter().zip(&pose.joints).filter(|(own, _)| **own != TreeBox::EMPTY);
        let corners = used.flat_map(|(own, joint)| {
            let joint = Mat4::from_cols_array_2d(joint);
            own.grown(morphed).corners().map(|corner| joint.transform_point3(corner))
        });
        TreeBox::around(corners)
    }
}

/// Whether most of its joints mirror, as when a game turns a character around by a scale of -1.
fn is_mirrored(pose: &Pose) -> bool {
    let mirrors = |joint: &&_| Mat4::from_cols_array_2d(joint).as_dmat4().determinant() < 0.0;
    2 * pose.joints.iter().filter(mirrors).count() > pose.joints.len()
}

pub(in crate::solids) struct Figure {
    baker: Baker,
    /// The last pose's vertices, and the latest one's.
    skinnings: [Skinning; 2],
    reach: Reach,
    pose: Pose,
    is_mirrored_at_rest: bool,
    voxel: f32,
    /// The most samples that a pose can have.
    pub room: u64,
}

footprint!(Figure: baker, skinnings);

impl Figure {
    /// `frozen` is the mesh in its rest pose, which has the grid `at_rest`.
    pub fn new(
        context: &Context,
        [mesh, frozen]: [&Mesh; 2],
        at_rest: &SampleGrid,
        is_hollow: bool,
    ) -> Result<Self> {
        let (buffers, reach) = (MeshBuffers::new(context, mesh)?, Reach::of(mesh));
        let (pose, voxel) = (mesh.rest_pose().clone(), at_rest.voxel.x);
        let room = (ROOM_FOR_POSES * at_rest.sample_count()).min(MAX_SAMPLES);
        Ok(Self {
            baker: Baker::new(context, frozen, room as usize, is_hollow),
            skinnings: [(); 2].map(|()| Skinning::new(context, buffers.clone())),
            reach,
            is_mirrored_at_rest: is_mirrored(&pose),
            pose,
            voxel,
            room,
        })
    }

    /// Takes a pose, from the last one if it `moves`, and gives a grid that holds both.
    pub fn set_pose(&mut self, pose: &Pose, moves: bool) -> Result<SampleGrid> {
        pose.check(&self.pose)?;
        let poses = [if moves { &self.pose } else { pose }, pose];
        let bounds = self.reach.in_pose(poses[0]).joined(self.reach.in_pose(pose));
        for corner in [bounds.low, bounds.high] {
            check::numbers("the bounds of the posed mesh", corner.as_ref(), check::ANY)?;
        }
        self.skinnings.iter_mut().zip(poses).for_each(|(skinning, pose)| skinning.set_pose(pose));
        self.pose.clone_from(pose);
        self.baker.set_mirrored(is_mirrored(pose) != self.is_mirrored_at_rest);
        const COARSENING: f32 = 1.05;
        let mut grid = SampleGrid::around(bounds, self.voxel);
        while grid.sample_count() > self.room || grid.counts.max_element() > MAX_SIDE {
            grid = SampleGrid::around(bounds, COARSENING * grid.voxel.x);
        }
        Ok(grid)
    }

    pub fn bake(&mut self, frame: &mut Frame<'_>, grid: &SampleGrid, field: &wgpu::Buffer) {
        self.skinnings.iter_mut().for_each(|skinning| skinning.sync(frame, true));
        let [last, latest] = &self.skinnings;
        self.baker.bake(frame, grid, &latest.posed, Some(&last.posed), field);
    }
}
