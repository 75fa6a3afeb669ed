//! A mesh's skin and morph targets, for a host that poses it in its own shaders.

use super::Mesh;
use crate::Result;
use crate::support::check;

/// The `N` joints that each vertex follows, as [`Mesh::with_skin`] takes them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinWeights<const N: usize> {
    /// For each vertex, indices into [`Pose::joints`](crate::Pose::joints). Unused places hold 0.
    pub joints: Vec<[u16; N]>,
    /// For each vertex, the largest first. They sum to 1.
    pub weights: Vec<[f32; N]>,
}

/// What a morph target adds to each vertex at a weight of 1, before the skin moves it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Added to [`Mesh::positions`].
    pub positions: Vec<[f32; 3]>,
    /// Added to [`Mesh::normals`].
    pub normals: Vec<[f32; 3]>,
}

impl Mesh {
    /// The most joints that any vertex follows, which is 32 at most.
    pub fn joints_per_vertex(&self) -> usize {
        let vertices = self.skin.influences.chunks(self.skin.per_vertex);
        let counts = vertices.map(|own| own.iter().filter(|one| one.weight > 0.0).count());
        counts.max().unwrap_or(1)
    }

    /// The `N` joints that move each vertex most; most engines take 4. Nothing is left out if `N`
    /// is at least [`Self::joints_per_vertex`].
    ///
    /// # Errors
    /// If `N` is not from 1 to 32, or the mesh has more than 65,536 joints.
    pub fn skin_weights<const N: usize>(&self) -> Result<SkinWeights<N>> {
        check::number("joints for each vertex", N, 1..=super::Skin::MAX_INFLUENCES)?;
        check::at_most(
            "joints that 16 bits can number",
            self.joint_names().len() as u64,
            1 << u16::BITS,
            "pose it with `Mesh::posed`",
        )?;
        let mut influences = self.skin.influences.clone();
        let strongest = influences.chunks_mut(self.skin.per_vertex).map(|own| {
            own.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            let sum: f32 = own.iter().take(N).map(|one| one.weight).sum();
            let kept: [_; N] = std::array::from_fn(|at| own.get(at).copied().unwrap_or_default());
            (kept.map(|one| one.joint as u16), kept.map(|one| one.weight / sum))
        });
        let (joints, weights) = strongest.unzip();
        Ok(SkinWeights { joints, weights })
    }

    /// The target that this one of [`Pose::morph_weights`](crate::Pose::morph_weights) drives, if
    /// it exists.
    pub fn morph_target(&self, index: usize) -> Option<MorphTarget> {
        self.rest_pose.morph_weights.get(index)?;
        let zeros = vec![[0.0; 3]; self.positions.len()];
        let mut target = MorphTarget { positions: zeros.clone(), normals: zeros };
        for &(vertex, delta) in &self.morphs {
            if delta.morph_target as usize == index {
                (target.positions[vertex], target.normals[vertex]) = (delta.position, delta.normal);
            }
        }
        Some(target)
    }
}
