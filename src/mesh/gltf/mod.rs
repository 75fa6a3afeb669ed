//! Loading glTF 2.0. The `gltf` crate parses the JSON; every index, offset and count in it is
//! checked here as it is used, so a fault in a part that effects do not need stops no load.

mod accessor;
mod attributes;
mod budget;
mod channel;
mod clip;
mod document;
mod draco;
mod export;
mod extensions;
mod flatten;
mod from_mesh;
mod glb;
mod hierarchy;
mod mending;
mod meshopt;
mod player;
mod posture;
mod primitive;
mod rig;
mod sockets;
mod uri;
mod uvs;
mod visibility;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use clip::Clip;
use document::Document;
pub(crate) use export::Change;
pub use hierarchy::{ModelJoint, ModelNode, NodeTransform};
pub use player::ClipPlayer;
pub use posture::Posture;
use rig::Rig;

use crate::support::check;
use crate::{Error, Mesh, ModelMaterial, Pose, Result};

/// A glTF's default scene as one [`Mesh`], with its animations.
///
/// Skinned parts follow their skin's joints, and each rigid part gets a joint of its own, so that
/// a [`Pose`] puts every vertex in the scene's space. Points and lines are left out. A part that
/// `KHR_node_visibility` hides has joint matrices of scale zero.
#[derive(Clone, Debug)]
pub struct Model {
    mesh: Mesh,
    materials: Vec<ModelMaterial>,
    clips: Arc<[Clip]>,
    rig: Arc<Rig>,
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
    /// [`Error::UnsupportedExtension`] for one that changes the geometry in an unknown way.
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
        let clips = (0..document.root.animations.len()).map(|at| Clip::read(&document, &rig, at));
        let clips: Arc<[Clip]> = clips.collect::<Result<_>>()?;
        let (mesh, parts) = flatten::scene(&document, &mut rig, &clips)?;
        Ok(Self {
            mesh,
            materials: flatten::materials(&document),
            clips,
            rig: Arc::new(rig),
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

    /// The index of the clip with this name or, failing that, with this number, or with this short
    /// name: `Walk` finds `Armature|Walk`.
    ///
    /// # Errors
    /// [`Error::NotInModel`], which lists the clips, or [`Error::AmbiguousName`].
    pub fn find_clip(&self, name_or_index: &str) -> Result<usize> {
        clip::find(&self.clips, name_or_index)
    }

    /// The pose at a time in a clip. Time is clamped; to loop, pass it modulo [`Clip::duration`].
    ///
    /// # Errors
    /// If there is no such clip, or the time is not finite.
    pub fn pose(&self, clip: usize, seconds: f32) -> Result<Pose> {
        Ok(self.posture(clip, seconds)?.pose())
    }

    /// The same moment as a [`Posture`], to mix or edit before it becomes a pose.
    ///
    /// # Errors
    /// As [`Self::pose`].
    pub fn posture(&self, clip: usize, seconds: f32) -> Result<Posture> {
        self.blend(&[(clip, seconds, 1.0)])
    }

    /// How the nodes stand when nothing animates them.
    pub fn rest_posture(&self) -> Posture {
        Posture::rest(&self.rig)
    }

    /// The weighted mean of clips, each given as `(clip, seconds, weight)`. Only the ratios of the
    /// weights count; if none is above zero, this is the rest posture. What a clip does not animate
    /// counts as being at rest in it.
    ///
    /// # Errors
    /// As [`Self::pose`], or if a weight is negative or not finite.
    pub fn blend(&self, clips: &[(usize, f32, f32)]) -> Result<Posture> {
        let checked = clips.iter().map(|&(clip, seconds, weight)| {
            let clip = clip::get(&self.clips, clip)?;
            check::number("seconds", seconds, f32::MIN..=f32::MAX)?;
            check::number("weight", weight, check::NOT_NEGATIVE)?;
            Ok((clip, seconds, weight))
        });
        Ok(Posture::blend(&self.rig, checked.collect::<Result<Vec<_>>>()?))
    }
}

fn malformed(reason: impl Display) -> Error {
    Error::InvalidModel(reason.to_string())
}
