//! Choosing some of a mesh's triangles, in ways that outlast a new export of the model.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt;

use glam::Vec3;

use super::{Mesh, TriangleTree};
use crate::support::check;
use crate::support::pattern::Names;
use crate::{Error, Result};

/// How far a point may be from the part that it names, as a share of the mesh's longest side.
const PART_REACH: f32 = 0.02;
/// How far a corner may be outside a box, as the same share: numbers are rounded when typed.
const BOX_MARGIN: f32 = 1e-4;

/// Some of a mesh's triangles. Places are those of its rest pose, and patterns may use `*`, `?` and
/// `[..]`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Selection {
    /// Those of the materials whose names match.
    Material(String),
    /// Those of the [nodes](Mesh::node_names) whose names match, and of all nodes below them.
    Node(String),
    /// The [loose part](Mesh::parts) that is nearest to this point, if that is within 2% of the
    /// mesh's longest side.
    Part([f32; 3]),
    /// Those that lie wholly in the box between these two corners. It can pick a window that is
    /// welded into its wall.
    Within([[f32; 3]; 2]),
}

impl Selection {
    /// The indices of the triangles that it chooses, in order.
    ///
    /// # Errors
    /// [`Error::NotInModel`] if it matches nothing, and if a pattern or a place is invalid.
    pub fn triangles(&self, mesh: &Mesh) -> Result<Vec<u32>> {
        let mut triangles = Selector::new(mesh).select(self)?;
        triangles.sort_unstable();
        Ok(triangles)
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Material(_) | Self::Node(_) => Ok(()),
            Self::Part(point) => check::numbers("a part's point", point, check::ANY),
            Self::Within(corners) => check::each("a box's corners", corners, check::ANY),
        }
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Material(pattern) => write!(formatter, "material `{pattern}`"),
            Self::Node(pattern) => write!(formatter, "node `{pattern}`"),
            Self::Part(point) => write!(formatter, "part at {:.3}", Vec3::from(*point)),
            Self::Within([from, to]) => {
                write!(formatter, "box from {:.3} to {:.3}", Vec3::from(*from), Vec3::from(*to))
            }
        }
    }
}

/// Answers many selections of one mesh, and works out only what they need.
pub(crate) struct Selector<'a> {
    mesh: Cow<'a, Mesh>,
    materials: Names<'a>,
    nodes: Names<'a>,
    /// The triangles of each material.
    by_material: OnceCell<Vec<Vec<u32>>>,
    tree: OnceCell<TriangleTree>,
    /// The triangles of each part, and the part of each triangle.
    parts: OnceCell<(Vec<Vec<u32>>, Vec<usize>)>,
    longest_side: OnceCell<f32>,
}

impl<'a> Selector<'a> {
    pub fn new(mesh: &'a Mesh) -> Self {
        Self {
            mesh: mesh.at_rest(),
            materials: Names::new("material", &mesh.material_names),
            nodes: Names::new("node", &mesh.nodes.names),
            by_material: OnceCell::new(),
            tree: OnceCell::new(),
            parts: OnceCell::new(),
            longest_side: OnceCell::new(),
        }
    }

    /// As [`Selection::triangles`], in any order.
    pub fn select(&self, selection: &Selection) -> Result<Vec<u32>> {
        selection.check()?;
        let found = match *selection {
            Selection::Material(ref pattern) => return self.of_materials(pattern),
            Selection::Node(ref pattern) => return self.of_nodes(pattern),
            Selection::Part(point) => self.part_at(point.into()),
            Selection::Within(corners) => self.within(corners.map(Vec3::from)),
        };
        if found.is_empty() {
            let [low, high] = self.mesh.bounds().map(Vec3::from);
            let text = selection.to_string();
            let (kind, name) = match text.strip_prefix("part at ") {
                Some(point) => ("part near", point.into()),
                None => ("whole triangle in the", text),
            };
            return Err(Error::NotInModel {
                kind,
                name,
                available: vec![format!("bounds from {low:.3} to {high:.3}")],
            });
        }
        Ok(found)
    }

    fn of_materials(&self, pattern: &str) -> Result<Vec<u32>> {
        let by_material = self.by_material.get_or_init(|| {
            let mut lists = vec![Vec::new(); self.mesh.material_names.len()];
            for (material, range) in self.mesh.material_ranges() {
                lists[material as usize].extend(range.start as u32..range.end as u32);
            }
            lists
        });
        let materials = self.materials.matching(pattern)?;
        Ok(materials.into_iter().flat_map(|material| &by_material[material]).copied().collect())
    }

    fn of_nodes(&self, pattern: &str) -> Result<Vec<u32>> {
        let nodes = &self.mesh.nodes;
        let mut is_chosen = vec![false; nodes.names.len()];
        self.nodes.matching(pattern)?.into_iter().for_each(|node| is_chosen[node] = true);
        nodes.descent.iter().for_each(|&(node, parent)| is_chosen[node] |= is_chosen[parent]);
        let chosen = (0..).zip(&nodes.of_triangles).filter(|&(_, &node)| is_chosen[node as usize]);
        Ok(chosen.map(|(triangle, _)| triangle).collect())
    }

    fn part_at(&self, point: Vec3) -> Vec<u32> {
        if self.mesh.triangles.is_empty() {
            return Vec::new();
        }
        let tree = self.tree.get_or_init(|| TriangleTree::new(self.faces().collect()));
        let (triangle, offset) = tree.nearest(point, &mut 0);
        if offset.length() > PART_REACH * self.longest_side() {
            return Vec::new();
        }
        let (parts, owners) = self.parts.get_or_init(|| {
            let (parts, mut owners) = (self.mesh.connected().sets(), vec![0; self.faces().count()]);
            for (index, part) in parts.iter().enumerate() {
                part.iter().for_each(|&triangle| owners[triangle as usize] = index);
            }
            (parts, owners)
        });
        parts[owners[triangle as usize]].clone()
    }

    fn within(&self, [from, to]: [Vec3; 2]) -> Vec<u32> {
        let margin = BOX_MARGIN * self.longest_side();
        let (low, high) = (from.min(to) - margin, from.max(to) + margin);
        let is_inside = |corner: &Vec3| corner.cmpge(low).all() && corner.cmple(high).all();
        let inside = self.faces().filter(|(_, corners)| corners.iter().all(is_inside));
        inside.map(|(triangle, _)| triangle).collect()
    }

    fn faces(&self) -> impl Iterator<Item = (u32, [Vec3; 3])> {
        (0..).zip(self.mesh.triangles.iter().map(|triangle| self.mesh.corners(triangle)))
    }

    fn longest_side(&self) -> f32 {
        *self.longest_side.get_or_init(|| {
            let [low, high] = self.mesh.bounds().map(Vec3::from);
            (high - low).max_element()
        })
    }
}
