//! The public face of a bound mesh: binding, cutting, and bending without a GPU.

use std::sync::Arc;

use super::bound::Bound;
use super::grid::NodeGrid;
use super::guide::Guide;
use super::packed::PackedEdit;
use super::{Budget, DeformSettings, DeformedVertex, Emitter, Lattice, conform, refine, roles};
use crate::mesh::Subdivision;
use crate::support::check;
use crate::{Mesh, Result, Selection};

/// In cells: longer edges visibly stay straight.
const STIFF_EDGE: f32 = 4.0;

/// A mesh that is bound to a lattice. It needs no device, and is cheap to clone.
///
/// [`bake`](Self::bake) bends it on the CPU, and [`Deform`](crate::Deform) on the GPU. The mesh
/// that it was made from is never changed.
#[derive(Clone)]
pub struct DeformRig(Arc<Bound>, Arc<Origin>);

/// How a rig's mesh came about.
struct Origin {
    /// From the mesh that was given.
    cut: Subdivision,
    /// The rig that it was cut from for an edit.
    uncut: Option<DeformRig>,
}

/// One node of a lattice, in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LatticeNode {
    /// Where it rests.
    pub position: [f32; 3],
    /// How far the spheres move it, after damping.
    pub displacement: [f32; 3],
    /// From 0 to 1: how strongly the spheres cover it.
    pub force: f32,
}

/// A rig's mesh, bent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// Like the rig's own, but for its positions, normals and tangents.
    pub mesh: Mesh,
    /// The same vertices, as [`Deform`](crate::Deform) lays them out.
    pub vertices: Vec<DeformedVertex>,
    /// Below 1 if the spheres, or the other emitters, were all scaled down by this, so that nothing
    /// turns inside out. It is the lower of the two.
    pub gain: f32,
    /// The nodes that carry force.
    pub lattice: Vec<LatticeNode>,
}

impl DeformRig {
    /// Binds a mesh as it stands in its rest pose.
    ///
    /// # Errors
    /// If a setting is out of range, a pattern or a selection matches nothing, or the mesh has no
    /// size.
    pub fn new(mesh: &Mesh, settings: &DeformSettings) -> Result<Self> {
        settings.check()?;
        let mut mesh = frozen(mesh)?;
        let (roles, unmatched) = roles::roles(&mesh, settings)?;
        let mut grid = NodeGrid::around(&mesh, settings.resolution)?;
        if settings.lattice == Lattice::Conforming {
            grid.keep_only(&conform::active_nodes(&grid, &mesh, settings));
        }
        let mut cut = Subdivision::none(&mesh);
        if let Some(max_triangles) = settings.subdivide {
            (mesh, cut) = refine::subdivided(mesh, &grid, settings, &roles, max_triangles as usize);
        }
        let guide = Guide::new(mesh, cut.inherited(&roles), grid, settings.clone(), unmatched)?;
        Ok(Self::leading(guide, Origin { cut, uncut: None }))
    }

    /// A rig whose mesh is cut where these emitters bend it most, within a budget of
    /// triangles. Faces that stay flat get none, so it may use fewer. It can be bent by any
    /// emitters, and cutting it again starts over from the uncut mesh.
    ///
    /// # Errors
    /// As [`Self::bake`], or if the budget is out of range.
    pub fn cut_for(&self, emitters: &[Emitter], budget: impl Into<Budget>) -> Result<Self> {
        let budget = budget.into();
        budget.check()?;
        let (edit, uncut) = (self.pack(emitters)?, self.1.uncut.as_ref().unwrap_or(self));
        let max_triangles = budget.triangles(uncut.mesh().triangles().len());
        if max_triangles <= uncut.mesh().triangles().len() {
            return Ok(uncut.clone());
        }
        let (mesh, more) = refine::refined(&uncut.0, &edit, max_triangles);
        let old = &uncut.0.guide;
        let origin = Origin { cut: uncut.1.cut.then(&more), uncut: Some(uncut.clone()) };
        Ok(match () {
            () if more.parents.is_empty() => uncut.clone(),
            () if uncut.0.is_follower() => Self::bind(Arc::clone(old), Arc::new(mesh), origin),
            () => {
                let (roles, grid) = (more.inherited(&old.roles), old.grid.clone());
                let (settings, unmatched) = (old.settings.clone(), old.unmatched.clone());
                Self::leading(Guide::new(mesh, roles, grid, settings, unmatched)?, origin)
            }
        })
    }

    /// A rig for another mesh in the same model space, such as a level of detail or a collider.
    /// Under the same emitters, a point that the two share goes to the same place. The follower
    /// takes its lattice, masks and rigid parts from this rig, so cut this one first. Where its
    /// faces are coarser than these, they bury its details unless it is cut too.
    ///
    /// # Errors
    /// If the mesh's rest pose is not finite.
    pub fn follower(&self, mesh: &Mesh) -> Result<Self> {
        let mesh = frozen(mesh)?;
        let cut = Subdivision::none(&mesh);
        Ok(Self::bind(Arc::clone(&self.0.guide), Arc::new(mesh), Origin { cut, uncut: None }))
    }

    /// The patterns and selections that matched nothing, if the settings
    /// [allow that](DeformSettings::allow_unmatched).
    pub fn unmatched(&self) -> &[Selection] {
        &self.0.guide.unmatched
    }

    /// The settings that it was bound with.
    pub fn settings(&self) -> &DeformSettings {
        &self.0.guide.settings
    }

    /// The unbent mesh, with the triangles, texture coordinates, colours and materials that go with
    /// the deformed vertices. Vertices that a cut added come last.
    pub fn mesh(&self) -> &Mesh {
        &self.0.mesh
    }

    /// The distance between the lattice's nodes.
    pub fn cell_size(&self) -> f32 {
        self.0.guide.grid.cell_size
    }

    /// Whether some edges are too long to follow the lattice, so that
    /// [cutting](Self::cut_for) them would help.
    pub fn has_stiff_edges(&self) -> bool {
        self.mesh().longest_edge() > STIFF_EDGE * self.cell_size()
    }

    /// Bends the mesh on the CPU.
    ///
    /// # Errors
    /// If an emitter is out of range, or there are more than 1,024, or 32 that are not spheres.
    pub fn bake(&self, emitters: &[Emitter]) -> Result<Baked> {
        let solved = self.0.solve(&self.pack(emitters)?);
        let vertices = self.0.deformed(&solved);
        let (positions, normals, tangents) = vertices
            .iter()
            .map(|vertex| (vertex.position, vertex.normal, vertex.tangent))
            .collect();
        Ok(Baked {
            mesh: self.mesh().with_vertices(positions, normals, tangents),
            vertices,
            gain: solved.limits.gain(),
            lattice: self.0.describe(&solved.nodes),
        })
    }

    pub(super) fn bound(&self) -> &Bound {
        &self.0
    }

    pub(super) fn pack(&self, emitters: &[Emitter]) -> Result<PackedEdit> {
        PackedEdit::new(emitters, &self.0.guide.grid)
    }

    fn leading(guide: Guide, origin: Origin) -> Self {
        let mesh = Arc::clone(&guide.mesh);
        Self::bind(Arc::new(guide), mesh, origin)
    }

    fn bind(guide: Arc<Guide>, mesh: Arc<Mesh>, origin: Origin) -> Self {
        Self(Arc::new(Bound::new(guide, mesh)), Arc::new(origin))
    }
}

#[cfg(feature = "gltf")]
impl DeformRig {
    /// The model that the rig was made from as a `.glb`, bent. Its nodes, names, materials,
    /// textures and other attributes are kept, and its pictures are embedded. Empty nodes move with
    /// the bend, and [skinned or morphed ones](crate::Model::unbent_nodes) stay as they are.
    ///
    /// # Errors
    /// As [`Self::bake`], and [`Error::CannotExport`](crate::Error::CannotExport) if the model is
    /// not the rig's, or all of it is skinned or morphed.
    pub fn to_glb(&self, model: &crate::Model, emitters: &[Emitter]) -> Result<Vec<u8>> {
        model.to_glb(&crate::mesh::gltf::Change {
            rest: self.mesh(),
            moved: &self.bake(emitters)?.mesh,
            cut: &self.1.cut,
            bend_sockets: &|sockets| self.bend_transforms(emitters, sockets),
        })
    }

    /// Writes that to a file, whole or not at all.
    ///
    /// # Errors
    /// As [`Self::to_glb`], if the path is the model's own, or if it cannot be written.
    pub fn save_glb(
        &self,
        model: &crate::Model,
        emitters: &[Emitter],
        path: impl AsRef<std::path::Path>,
    ) -> Result<()> {
        model.require_other_file(path.as_ref())?;
        crate::support::file::write_whole(path.as_ref(), &self.to_glb(model, emitters)?)
    }
}

opaque_debug!(DeformRig);

fn frozen(mesh: &Mesh) -> Result<Mesh> {
    let mesh = mesh.frozen();
    check::each("the rest pose's positions", mesh.positions(), check::ANY).map(|()| mesh)
}
