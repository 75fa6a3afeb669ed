//! Freezing a mesh in its rest pose.

use std::borrow::Cow;

use glam::{Vec3, Vec4};

use super::pose::blended;
use super::{Mesh, Pose, Skin};

impl Mesh {
    /// The mesh with its rest pose worked into its vertices, and nothing left to animate.
    pub(crate) fn frozen(&self) -> Self {
        let mut mesh = self.clone();
        if self.is_moved_at_rest() {
            let posed = self.in_checked_pose(&self.rest_pose);
            (mesh.positions, mesh.normals) =
                posed.iter().map(|vertex| (vertex.position, vertex.normal)).unzip();
            let blend = |vertex: usize| {
                blended(
                    &self.rest_pose,
                    &self.skin.influences[vertex * self.skin.per_vertex..][..self.skin.per_vertex],
                )
            };
            for (vertex, tangent) in mesh.tangents.iter_mut().flatten().enumerate() {
                let along = (blend(vertex) * Vec4::from(*tangent).with_w(0.0))
                    .truncate()
                    .normalize_or_zero();
                *tangent = along
                    .extend(tangent[3] * blend(vertex).as_dmat4().determinant().signum() as f32)
                    .into();
            }
            let is_mirrored = |triangle: &&mut [u32; 3]| {
                blend(triangle[0] as usize).as_dmat4().determinant() < 0.0
            };
            mesh.triangles.iter_mut().filter(is_mirrored).for_each(|triangle| triangle.swap(1, 2));
        }
        mesh.without_rig()
    }

    /// The mesh with its vertices where they stand at rest.
    pub(super) fn at_rest(&self) -> Cow<'_, Self> {
        if self.is_moved_at_rest() { Cow::Owned(self.frozen()) } else { Cow::Borrowed(self) }
    }

    fn is_moved_at_rest(&self) -> bool {
        let Pose { joints, morph_weights, .. } = &self.rest_pose;
        self.rest_pose != Pose::identity(joints.len(), morph_weights.len())
    }

    pub(super) fn without_rig(self) -> Self {
        let count = self.positions.len();
        Self {
            skin: Skin::rigid(count),
            morphs: Vec::new(),
            rest_pose: Pose::identity(1, 0),
            unhidden_joints: None,
            ..self
        }
    }

    /// The same frozen mesh with other vertices, of which there are as many.
    pub(crate) fn with_vertices(
        &self,
        positions: Vec<[f32; 3]>,
        normals: Vec<[f32; 3]>,
        tangents: Vec<[f32; 4]>,
    ) -> Self {
        Self {
            positions,
            normals,
            tangents: self.tangents.is_some().then_some(tangents),
            ..self.clone()
        }
    }

    pub(crate) fn longest_edge(&self) -> f32 {
        let longest = |[a, b, c]: [Vec3; 3]| a.distance(b).max(b.distance(c)).max(c.distance(a));
        self.triangles.iter().map(|triangle| longest(self.corners(triangle))).fold(0.0, f32::max)
    }

    pub(crate) fn corners(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        triangle.map(|vertex| self.positions[vertex as usize].into())
    }
}
