//! Loading glTF 2.0. The `gltf` crate parses the JSON; every index, offset and count in it is
//! checked here as it is used, so a fault in a part that effects do not need stops no load.

mod accessor;
mod attributes;
mod budget;
mod clip;
mod document;
mod export;
mod flatten;
mod from_mesh;
mod glb;
mod primitive;
mod rig;
mod sockets;
mod uri;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use clip::Clip;
use document::Document;
pub(crate) use export::Change;
use rig::Rig;

use crate::support::check;
use crate::{Error, Mesh, ModelMaterial, Pose, Result};

/// A glTF's default scene as one [`Mesh`], with its animations.
///
/// Skinned parts follow their skin's joints, and each rigid part gets a joint of its own, so that
/// a [`Pose`] puts every vertex in the scene's space. Points and lines are left out.
#[derive(Clone, Debug)]
pub struct Model {
    mesh: Mesh,
    materials: Vec<ModelMaterial>,
    clips: Vec<Clip>,
    rig: Rig,
    document: Arc<Document>,
    parts: Vec<flatten::Placed>,
    /// The file that it came from, with links followed.
    source: Option<PathBuf>,
}

impl Model {
    /// Reads a `.glb` or `.gltf`, and the files that it names inside its own folder.
    ///
    /// # Errors
    /// [`Error::Read`], [`Error::InvalidModel`], [`Error::TooLarge`], or
    /// [`Error::UnsupportedExtension`] for compressed geometry.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_within(&path, path.as_ref().parent().unwrap_or(Path::new("")))
    }

    /// The same, for a model whose files may lie anywhere inside `folder`, such as in
    /// `../textures`.
    ///
    /// # Errors
    /// As [`Self::load`].
    pub fn load_within(path: impl AsRef<Path>, folder: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let folders = path
            .parent()
            .map(|own| uri::Folders { own: own.into(), allowed: folder.as_ref().into() });
        let model = Self::read(Document::parse(&uri::read_file(path)?, folders)?)?;
        Ok(Self { source: path.canonicalize().ok(), ..model })
    }

    /// Reads a `.glb`, or a `.gltf` whose buffers are embedded.
    ///
    /// # Errors
    /// As [`Self::load`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::read(Document::parse(bytes, None)?)
    }

    fn read(document: Document) -> Result<Self> {
        let mut rig = Rig::new(&document)?;
        let (mesh, parts) = flatten::scene(&document, &mut rig)?;
        let clips =
            document.root.animations.iter().map(|animation| Clip::read(&document, &rig, animation));
        Ok(Self {
            mesh,
            materials: flatten::materials(&document),
            clips: clips.collect::<Result<_>>()?,
            rig,
            document: Arc::new(document),
            parts,
            source: None,
        })
    }

    /// All triangles of the scene.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Its materials, in the order of [`Mesh::material_names`]. The last is for parts that name
    /// none.
    pub fn materials(&self) -> &[ModelMaterial] {
        &self.materials
    }

    /// The animations, in the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The index of the clip with this name or, failing that, with this number.
    ///
    /// # Errors
    /// [`Error::NotInModel`], which lists the clips.
    pub fn find_clip(&self, name_or_index: &str) -> Result<usize> {
        (self.clips.iter().position(|clip| clip.name() == Some(name_or_index)))
            .or_else(|| name_or_index.parse().ok().filter(|&index| index < self.clips.len()))
            .ok_or_else(|| self.no_such_clip(name_or_index))
    }

    /// The pose at a time in a clip. Time is clamped; to loop, pass it modulo [`Clip::duration`].
    ///
    /// # Errors
    /// If there is no such clip, or the time is not finite.
    pub fn pose(&self, clip: usize, seconds: f32) -> Result<Pose> {
        let clip = self.clips.get(clip).ok_or_else(|| self.no_such_clip(clip))?;
        check::number("seconds", seconds, f32::MIN..=f32::MAX)?;
        let mut nodes = self.rig.rest.clone();
        clip.apply(seconds, &mut nodes);
        Ok(self.rig.pose(&nodes))
    }

    fn no_such_clip(&self, name: impl Display) -> Error {
        let label =
            |(index, clip): (usize, &Clip)| clip.name().map_or(index.to_string(), Into::into);
        Error::NotInModel {
            kind: "clip",
            name: name.to_string(),
            available: self.clips.iter().enumerate().map(label).collect(),
        }
    }
}

fn malformed(reason: impl Display) -> Error {
    Error::InvalidModel(reason.to_string())
}
