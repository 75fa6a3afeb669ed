//! Morphing and linear blend skinning. `shaders/mesh/skin.wesl` does the same on the GPU.

use glam::{Mat3, Mat4, Vec3};

use super::Mesh;
use crate::support::check;
use crate::{Matrix, PosedVertex, Result};

/// How a [`Mesh`] stands at one moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// For each joint, from the mesh's own space to model space: the joint's transform times its
    /// inverse bind matrix. A rigid mesh has one joint.
    pub joints: Vec<Matrix>,
    /// One for each morph target.
    pub morph_weights: Vec<f32>,
}

serializable! {
    Pose(joints: Vec<Matrix>) => Self::new(joints);
    optional: morph_weights;
}

impl Pose {
    /// The pose of a mesh without morph targets.
    pub fn new(joints: impl Into<Vec<Matrix>>) -> Self {
        Self { joints: joints.into(), morph_weights: Vec::new() }
    }

    setters! {
        with_morph_weights => morph_weights: into Vec<f32>,
    }

    pub(super) fn identity(joints: usize, targets: usize) -> Self {
        Self::new(vec![Mat4::IDENTITY.to_cols_array_2d(); joints])
            .with_morph_weights(vec![0.0; targets])
    }

    /// Whether this pose suits the mesh whose rest pose is given.
    pub(crate) fn check(&self, rest: &Self) -> Result<()> {
        check::length("pose.joints", self.joints.len(), rest.joints.len())?;
        check::length("pose.morph_weights", self.morph_weights.len(), rest.morph_weights.len())?;
        for (index, joint) in self.joints.iter().enumerate() {
            check::affine(format_args!("pose.joints[{index}]"), joint)?;
        }
        check::numbers("pose.morph_weights", &self.morph_weights, check::ANY)
    }
}

twin! {
    pub(crate) struct Influence {
        pub joint: u32,
        pub weight: f32,
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Skin {
    pub joint_names: Vec<String>,
    pub per_vertex: usize,
    /// Each vertex's weights sum to 1.
    pub influences: Vec<Influence>,
}

impl Skin {
    pub const MAX_INFLUENCES: usize = 32;

    pub(super) fn rigid(vertices: usize) -> Self {
        Self {
            joint_names: vec![String::new()],
            per_vertex: 1,
            influences: vec![Influence { joint: 0, weight: 1.0 }; vertices],
        }
    }

    pub(super) fn new(
        joint_names: Vec<String>,
        per_vertex: usize,
        mut influences: Vec<Influence>,
    ) -> Result<Self> {
        for (index, vertex) in influences.chunks_mut(per_vertex).enumerate() {
            for influence in &*vertex {
                check::number(
                    format_args!("a weight of vertex {index}"),
                    influence.weight,
                    check::NOT_NEGATIVE,
                )?;
            }
            let sum: f32 = vertex.iter().map(|influence| influence.weight).sum();
            if sum == 0.0 {
                vertex[0].weight = 1.0;
            }
            for influence in vertex {
                if influence.weight == 0.0 {
                    // Exporters leave anything in unused places.
                    influence.joint = 0;
                } else if sum > 0.0 {
                    influence.weight /= sum;
                }
            }
        }
        check::indices(
            "joints",
            influences.iter().map(|influence| influence.joint),
            joint_names.len(),
        )?;
        Ok(Self { joint_names, per_vertex, influences })
    }
}

twin! {
    /// What one target does to one vertex.
    pub(crate) struct MorphDelta {
        pub position: [f32; 3],
        pub morph_target: u32,
        pub normal: [f32; 3],
        _pad: f32,
    }
}

impl MorphDelta {
    /// The vertices that a target changes, with their deltas. Most leave most of a mesh alone.
    pub(super) fn of_target<'a>(
        morph_target: u32,
        positions: &'a [[f32; 3]],
        normals: Option<&'a [[f32; 3]]>,
    ) -> impl Iterator<Item = (usize, Self)> + 'a {
        positions.iter().enumerate().filter_map(move |(vertex, &position)| {
            let normal = normals.map_or([0.0; 3], |normals| normals[vertex]);
            ([position, normal] != [[0.0; 3]; 2])
                .then_some((vertex, Self { position, morph_target, normal, _pad: 0.0 }))
        })
    }
}

impl Mesh {
    /// The vertices in a pose, worked out on the CPU.
    ///
    /// # Errors
    /// If the pose is not finite, or has other counts than [`Self::rest_pose`].
    pub fn posed(&self, pose: &Pose) -> Result<Vec<PosedVertex>> {
        pose.check(&self.rest_pose)?;
        Ok(self.in_checked_pose(pose))
    }

    /// The rest pose with the parts that a glTF hides at their full size, as a clip may show them.
    pub(crate) fn unhidden_rest_pose(&self) -> Pose {
        let joints = self.unhidden_joints.as_ref().unwrap_or(&self.rest_pose.joints);
        Pose::new(joints.clone()).with_morph_weights(self.rest_pose.morph_weights.clone())
    }

    pub(crate) fn in_checked_pose(&self, pose: &Pose) -> Vec<PosedVertex> {
        let unposed = self.positions.iter().zip(&self.normals);
        let mut morphed: Vec<[Vec3; 2]> =
            unposed.map(|(&position, &normal)| [position.into(), normal.into()]).collect();
        for (vertex, delta) in &self.morphs {
            let weight = pose.morph_weights[delta.morph_target as usize];
            let [position, normal] = &mut morphed[*vertex];
            *position += weight * Vec3::from(delta.position);
            *normal += weight * Vec3::from(delta.normal);
        }
        let skinned = |([position, normal], influences): ([Vec3; 2], &[Influence])| {
            let blend = blended(pose, influences);
            let position = (blend * position.extend(1.0)).truncate();
            PosedVertex::new(position, carry_normal(Mat3::from_mat4(blend), normal))
        };
        morphed
            .into_iter()
            .zip(self.skin.influences.chunks(self.skin.per_vertex))
            .map(skinned)
            .collect()
    }

    /// Where each vertex's deltas start, and then where the last one's end; and the deltas in that
    /// order. By a counting sort, which keeps each vertex's own order.
    pub(crate) fn morphs_by_vertex(&self) -> (Vec<u32>, Vec<MorphDelta>) {
        let mut starts = vec![0; self.positions.len() + 1];
        self.morphs.iter().for_each(|&(vertex, _)| starts[vertex] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut deltas = vec![MorphDelta::default(); self.morphs.len()];
        for &(vertex, delta) in self.morphs.iter().rev() {
            starts[vertex] -= 1;
            deltas[starts[vertex] as usize] = delta;
        }
        (starts, deltas)
    }
}

pub(super) fn blended(pose: &Pose, influences: &[Influence]) -> Mat4 {
    let share = |influence: &Influence| {
        Mat4::from_cols_array_2d(&pose.joints[influence.joint as usize]) * influence.weight
    };
    influences.iter().map(share).sum()
}

/// Transforms a normal by the inverse transpose, up to a positive factor, so that a mirrored mesh
/// keeps its outside.
fn carry_normal(linear: Mat3, normal: Vec3) -> Vec3 {
    let axes = [linear.x_axis, linear.y_axis, linear.z_axis];
    let size = axes.map(Vec3::abs).into_iter().sum::<Vec3>().max_element().max(1e-30);
    let [x, y, z] = axes.map(|axis| axis / size);
    let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let side = if x.dot(cofactors.x_axis) < 0.0 { -1.0 } else { 1.0 };
    (cofactors * normal * side).normalize_or_zero()
}
