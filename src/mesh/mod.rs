//! Triangle meshes with skins, morphs and paint, from the host's arrays or from glTF.

mod cutter;
mod frozen;
#[cfg(feature = "gltf")]
pub(crate) mod gltf;
mod join;
mod material;
mod normals;
mod parts;
mod pose;
mod rigging;
mod selection;
mod skinning;
mod subdivision;
mod triangle_tree;

use std::ops::Range;

pub(crate) use cutter::{Cutter, Junction};
pub use material::ModelMaterial;
pub(crate) use normals::{position_key, weld};
pub(crate) use parts::Groups;
pub use parts::MeshPart;
pub use pose::Pose;
pub(crate) use pose::{Influence, MorphDelta, Skin};
pub use rigging::{MorphTarget, SkinWeights};
pub use selection::Selection;
pub(crate) use selection::Selector;
pub(crate) use skinning::{MeshBuffers, Skinning};
pub(crate) use subdivision::Subdivision;
pub(crate) use triangle_tree::{TriangleTree, nearest_shares};

use crate::Result;
use crate::support::check;

/// A checked triangle mesh. Triangles are counter-clockwise seen from outside.
#[derive(Clone, Debug)]
pub struct Mesh {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    uvs: Option<Vec<[f32; 2]>>,
    tangents: Option<Vec<[f32; 4]>>,
    material_names: Vec<String>,
    triangle_materials: Vec<u32>,
    nodes: Nodes,
    pub(crate) paint: Vec<Paint>,
    pub(crate) skin: Skin,
    /// Each with its vertex.
    pub(crate) morphs: Vec<(usize, MorphDelta)>,
    rest_pose: Pose,
    /// The rest pose's joints with every part shown, if a glTF can hide some.
    unhidden_joints: Option<Vec<crate::Matrix>>,
}

/// The named objects that a mesh was put together from.
#[derive(Clone, Debug, Default)]
struct Nodes {
    names: Vec<String>,
    /// Each node with its parent, if it has one. A parent is listed before its children.
    descent: Vec<(usize, usize)>,
    /// For each triangle, its node. It is empty if there are none.
    of_triangles: Vec<u32>,
}

/// One set of vertex colours.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paint {
    pub colors: Vec<[f32; 4]>,
    /// Vertices whose part of a file has no such set. Their colour is white, but nobody chose it.
    pub unpainted: Vec<Range<usize>>,
}

impl Mesh {
    /// A rigid mesh of one unnamed material, whose normals are smooth across coincident vertices.
    ///
    /// # Errors
    /// If a position is not finite, or a triangle names a vertex that does not exist.
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        check::each("positions", &positions, check::ANY)?;
        let count = positions.len();
        let stray = |triangle: &[u32; 3]| triangle.iter().any(|&vertex| vertex as usize >= count);
        if let Some(index) = triangles.iter().position(stray) {
            let expected = format_args!("below the number of vertices, {count}");
            return Err(check::invalid(
                format_args!("triangles[{index}]"),
                triangles[index],
                expected,
            ));
        }
        Ok(Self {
            normals: normals::smooth(&positions, &triangles),
            uvs: None,
            tangents: None,
            material_names: vec![String::new()],
            triangle_materials: vec![0; triangles.len()],
            nodes: Nodes::default(),
            paint: Vec::new(),
            skin: Skin::rigid(count),
            morphs: Vec::new(),
            rest_pose: Pose::identity(1, 0),
            unhidden_joints: None,
            positions,
            triangles,
        })
    }

    /// Replaces the normals, which need not be of unit length.
    ///
    /// # Errors
    /// Unless there is a finite one for each vertex.
    pub fn with_normals(mut self, normals: Vec<[f32; 3]>) -> Result<Self> {
        self.check_attribute("normals", &normals)?;
        self.normals = normals;
        Ok(self)
    }

    /// Sets the texture coordinates.
    ///
    /// # Errors
    /// Unless there is a finite pair for each vertex.
    pub fn with_uvs(mut self, uvs: Vec<[f32; 2]>) -> Result<Self> {
        self.check_attribute("uvs", &uvs)?;
        self.uvs = Some(uvs);
        Ok(self)
    }

    /// Sets the tangents, each with the sign of its bitangent in `w`.
    ///
    /// # Errors
    /// Unless there is a finite one for each vertex.
    pub fn with_tangents(mut self, tangents: Vec<[f32; 4]>) -> Result<Self> {
        self.check_attribute("tangents", &tangents)?;
        self.tangents = Some(tangents);
        Ok(self)
    }

    /// Adds a set of RGBA vertex colours. Sets are numbered from 0 in the order they are added.
    ///
    /// # Errors
    /// Unless there is a finite colour for each vertex.
    pub fn with_paint(mut self, colors: Vec<[f32; 4]>) -> Result<Self> {
        self.check_attribute("colors", &colors)?;
        self.paint.push(Paint { colors, unpainted: Vec::new() });
        Ok(self)
    }

    /// Gives each triangle a material, as an index into `names`.
    ///
    /// # Errors
    /// Unless there is an index in range for each triangle.
    pub fn with_materials(
        mut self,
        names: Vec<String>,
        triangle_materials: Vec<u32>,
    ) -> Result<Self> {
        check::length("triangle_materials", triangle_materials.len(), self.triangles.len())?;
        check::indices("triangle_materials", triangle_materials.iter().copied(), names.len())?;
        (self.material_names, self.triangle_materials) = (names, triangle_materials);
        Ok(self)
    }

    /// Binds each vertex to `N` of the named joints. Weights are scaled to sum to 1, and a vertex
    /// with none follows its first joint. In the rest pose every joint matrix is the identity.
    ///
    /// # Errors
    /// Unless each vertex has joints in range, and weights that are finite and not negative.
    pub fn with_skin<const N: usize>(
        mut self,
        joint_names: Vec<String>,
        joints: &[[u16; N]],
        weights: &[[f32; N]],
    ) -> Result<Self> {
        check::number("joints for each vertex", N, 1..=Skin::MAX_INFLUENCES)?;
        check::length("joints", joints.len(), self.positions.len())?;
        check::length("weights", weights.len(), self.positions.len())?;
        let pairs = joints.as_flattened().iter().zip(weights.as_flattened());
        let influences = pairs.map(|(&joint, &weight)| Influence { joint: joint.into(), weight });
        self.skin = Skin::new(joint_names, N, influences.collect())?;
        self.rest_pose.joints = Pose::identity(self.skin.joint_names.len(), 0).joints;
        self.unhidden_joints = None;
        Ok(self)
    }

    /// Adds a morph target: what a weight of 1 adds to each position and, if given, each normal.
    /// Targets are numbered from 0 in the order they are added, and rest at weight 0.
    ///
    /// # Errors
    /// Unless there is a finite offset for each vertex.
    pub fn with_morph_target(
        mut self,
        positions: &[[f32; 3]],
        normals: Option<&[[f32; 3]]>,
    ) -> Result<Self> {
        self.check_attribute("positions", positions)?;
        normals.map(|normals| self.check_attribute("normals", normals)).transpose()?;
        let target = self.rest_pose.morph_weights.len() as u32;
        self.morphs.extend(MorphDelta::of_target(target, positions, normals));
        self.rest_pose.morph_weights.push(0.0);
        Ok(self)
    }

    /// The vertices before any pose. A glTF's are in the spaces of their own nodes: see
    /// [`Self::posed`].
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// The normals before any pose.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.normals
    }

    /// Three vertex indices each.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The texture coordinates, if there are any. A glTF's are those that address its base colour's
    /// picture, with any `KHR_texture_transform` applied.
    pub fn uvs(&self) -> Option<&[[f32; 2]]> {
        self.uvs.as_deref()
    }

    /// The tangents, if there are any.
    pub fn tangents(&self) -> Option<&[[f32; 4]]> {
        self.tangents.as_deref()
    }

    /// One set of vertex colours, if it exists.
    pub fn paint(&self, set: usize) -> Option<&[[f32; 4]]> {
        self.paint.get(set).map(|paint| paint.colors.as_slice())
    }

    /// The materials' names.
    pub fn material_names(&self) -> &[String] {
        &self.material_names
    }

    /// For each triangle, an index into [`Self::material_names`].
    pub fn triangle_materials(&self) -> &[u32] {
        &self.triangle_materials
    }

    /// Each run of triangles that share a material, with that material's index.
    pub fn material_ranges(&self) -> impl Iterator<Item = (u32, Range<usize>)> {
        self.triangle_materials.chunk_by(|a, b| a == b).scan(0, |end, run| {
            *end += run.len();
            Some((run[0], *end - run.len()..*end))
        })
    }

    /// The names of a glTF's nodes, or of the meshes that were [joined](Self::join).
    pub fn node_names(&self) -> &[String] {
        &self.nodes.names
    }

    /// The lowest and the highest corner of the box around its triangles, as they stand at rest.
    /// Without a triangle, both are zero.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let mesh = self.at_rest();
        parts::bounds(mesh.triangles.iter().flat_map(|triangle| mesh.corners(triangle)))
    }

    /// The joints' names, in the order of [`Pose::joints`].
    pub fn joint_names(&self) -> &[String] {
        &self.skin.joint_names
    }

    /// How the mesh stands when nothing animates it.
    pub fn rest_pose(&self) -> &Pose {
        &self.rest_pose
    }

    fn check_attribute<const N: usize>(&self, name: &str, values: &[[f32; N]]) -> Result<()> {
        check::length(name, values.len(), self.positions.len())?;
        check::each(name, values, check::ANY)
    }
}
