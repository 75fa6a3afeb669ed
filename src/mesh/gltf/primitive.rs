//! One glTF primitive's triangles and attributes, in its own space.

use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Accessor, Index};

use super::document::{Document, known};
use super::malformed;
use super::uvs::UvMapping;
use crate::Result;
use crate::mesh::join::Surface;
use crate::mesh::{Influence, MorphDelta, Paint, Skin, normals};
use crate::support::check;

pub(super) struct Primitive {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub uvs: Option<Vec<[f32; 2]>>,
    pub tangents: Option<Vec<[f32; 4]>>,
    pub paint: Vec<Paint>,
    /// Sets of four for each vertex, whose joints count within the node's skin.
    pub influences: Vec<Vec<[Influence; 4]>>,
    pub morphs: Vec<(usize, MorphDelta)>,
    pub material: usize,
}

impl Primitive {
    /// `None` if it has no surface. Its morph targets are numbered from `first_target`.
    pub fn read(
        document: &Document,
        primitive: &json::mesh::Primitive,
        first_target: usize,
    ) -> Result<Option<Self>> {
        let find = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
        let mode = known(primitive.mode, "a primitive mode")?;
        let (Some(positions), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) =
            (find(Semantic::Positions), mode)
        else {
            return Ok(None);
        };
        let positions = document.vectors(positions)?;
        let attributes = Attributes { document, vertices: positions.len() };
        let indices = match primitive.indices {
            Some(indices) => document.integers(indices)?,
            None => (0..positions.len() as u32).collect(),
        };
        check::indices("indices", indices.iter().copied(), positions.len()).map_err(malformed)?;
        // A strip or a fan has a triangle for each index.
        document.budget.spend(indices.len(), if mode == Mode::Triangles { 8 } else { 24 })?;
        let triangles = triangulate(mode, &indices);
        document
            .budget
            .spend(positions.len(), if find(Semantic::Normals).is_some() { 0 } else { 96 })?;
        let normals = attributes
            .optional(find(Semantic::Normals))?
            .unwrap_or_else(|| normals::smooth(&positions, &triangles));

        let sets = |semantic: fn(u32) -> Semantic| (0..).map_while(move |set| find(semantic(set)));
        let skin_sets = sets(Semantic::Joints).zip(sets(Semantic::Weights));
        let influences: Vec<_> = skin_sets
            .map(|(joints, weights)| attributes.influences(joints, weights))
            .collect::<Result<_>>()?;
        check::at_most(
            "joints for each vertex",
            4 * influences.len() as u64,
            Skin::MAX_INFLUENCES as u64,
            "limit the influences on export",
        )?;
        let mut morphs = Vec::new();
        for (number, target) in (first_target as u32..).zip(primitive.targets.iter().flatten()) {
            document.budget.spend(positions.len(), 16)?;
            let offsets = attributes
                .optional(target.positions)?
                .unwrap_or_else(|| vec![[0.0; 3]; positions.len()]);
            morphs.extend(MorphDelta::of_target(
                number,
                &offsets,
                attributes.optional(target.normals)?.as_deref(),
            ));
        }
        primitive.material.map(|material| document.get(material)).transpose()?;
        let material = primitive.material.map_or(document.root.materials.len(), |own| own.value());
        let mapping = UvMapping::of_material(document, material);
        let uvs = find(Semantic::TexCoords(mapping.set)).or(find(Semantic::TexCoords(0)));
        let mut uvs = attributes.optional(uvs)?;
        if let Some((uvs, transform)) = uvs.as_mut().zip(mapping.transform) {
            uvs.iter_mut().for_each(|uv| *uv = transform.transform_point2((*uv).into()).into());
            check::each("transformed uvs", uvs, f32::MIN..=f32::MAX).map_err(malformed)?;
        }
        let paint = |set| Ok(Paint { colors: attributes.read(set)?, unpainted: Vec::new() });
        Ok(Some(Self {
            uvs,
            // Effects can do without them, so faulty ones stop no load.
            tangents: attributes.optional(find(Semantic::Tangents)).unwrap_or(None),
            paint: sets(Semantic::Colors).map(paint).collect::<Result<_>>()?,
            material,
            positions,
            normals,
            triangles,
            influences,
            morphs,
        }))
    }

    pub fn surface(&self) -> Surface<'_> {
        Surface {
            positions: &self.positions,
            normals: &self.normals,
            triangles: &self.triangles,
            uvs: self.uvs.as_deref(),
            tangents: self.tangents.as_deref(),
            paint: &self.paint,
        }
    }
}

/// Reads accessors that must have an item for each vertex.
struct Attributes<'a> {
    document: &'a Document,
    vertices: usize,
}

impl Attributes<'_> {
    fn read<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let items = self.document.vectors(index)?;
        if items.len() != self.vertices {
            return Err(malformed(format_args!(
                "accessor {index} has {} items for {} vertices",
                items.len(),
                self.vertices
            )));
        }
        Ok(items)
    }

    fn optional<const N: usize>(
        &self,
        index: Option<Index<Accessor>>,
    ) -> Result<Option<Vec<[f32; N]>>> {
        index.map(|index| self.read(index)).transpose()
    }

    fn influences(
        &self,
        joints: Index<Accessor>,
        weights: Index<Accessor>,
    ) -> Result<Vec<[Influence; 4]>> {
        let pairs = self.read::<4>(joints)?.into_iter().zip(self.read::<4>(weights)?);
        // Exporters that force the sum to 1 leave weights just below zero.
        let influence =
            |joint: f32, weight: f32| Influence { joint: joint as u32, weight: weight.max(0.0) };
        Ok(pairs
            .map(|(joints, weights)| std::array::from_fn(|at| influence(joints[at], weights[at])))
            .collect())
    }
}

fn triangulate(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let runs = indices.windows(3);
    match mode {
        Mode::TriangleStrip => {
            runs.enumerate().map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect()
        }
        Mode::TriangleFan => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}
