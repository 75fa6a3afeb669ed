//! How meshes are bound.

use bevy::prelude::*;
use ferrofx::{DeformSettings, Selection};

use crate::mirror::Mirror;
use crate::tracking::Track;

mirror! {
    /// Lets [`Deformer`](crate::Deformer)s bend every `Mesh3d` on and below its entity, as one
    /// building. Bevy goes on drawing them with their own materials.
    ///
    /// Each `Mesh3d` is swapped for a copy, and swapped back when this is removed. Changing it
    /// binds the meshes anew, which is work for the CPU. Lengths are in the entity's own space.
    #[derive(Component)]
    #[reflect(Component, Default)]
    #[require(Transform, Visibility)]
    pub struct Deformable(DeformSettings = DeformSettings::default()) {
        with_attach => attach: bool,
        with_rigid => rigid: Vec<DeformParts>,
        with_pin_base => pin_base: bool,
        with_base_height => base_height: f32,
        with_part_weights => part_weights: Vec<(DeformParts, f32)>,
        with_followers => followers: Vec<DeformParts>,
        with_allow_unmatched => allow_unmatched: bool,
        with_lattice => lattice: Lattice,
        with_resolution => resolution: u32,
        with_damping => damping: f32,
        with_shell => shell: f32,
        with_up => up: Vec3,
        with_subdivide => subdivide: Option<u32>,
    }
}

impl Default for Deformable {
    fn default() -> Self {
        Self::from_core(default())
    }
}

impl Track for Deformable {
    type Owner = ();

    fn needs_figure(&self) -> bool {
        true
    }
}

/// Some of a [`Deformable`]'s triangles. Patterns may use `*`, `?` and `[..]`.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum DeformParts {
    /// The glTF materials whose names match. A mesh without one goes by its entity's `Name`.
    Material(String),
    /// The meshes of the glTF nodes, or of other entities, whose `Name`s match.
    Node(String),
    /// The loose part that is nearest to a point.
    Part(Vec3),
    /// Those that are wholly between a box's low and high corners.
    Within([Vec3; 2]),
}

impl Mirror<Selection> for DeformParts {
    fn to_core(&self) -> Selection {
        match self {
            Self::Material(pattern) => Selection::Material(pattern.clone()),
            Self::Node(pattern) => Selection::Node(pattern.clone()),
            Self::Part(point) => Selection::Part(point.to_core()),
            Self::Within(corners) => Selection::Within(corners.to_core()),
        }
    }

    fn from_core(core: Selection) -> Self {
        match core {
            Selection::Material(pattern) => Self::Material(pattern),
            Selection::Node(pattern) => Self::Node(pattern),
            Selection::Part(point) => Self::Part(point.into()),
            Selection::Within(corners) => Self::Within(Mirror::from_core(corners)),
            _ => Self::Within(default()),
        }
    }
}

mirror_enum! {
    /// Where a [`Deformable`]'s lattice has nodes.
    pub enum Lattice(Lattice) { Conforming, Box, }
}

mirror! {
    /// Beside a [`Deformable`]: draws its lattice and its deformers, for an editor.
    #[derive(Component)]
    #[reflect(Component, Default)]
    pub struct DeformOverlay(DeformStyle = ferrofx::DeformStyle::default()) {
        with_lattice => lattice: bool,
        with_spheres => spheres: bool,
        with_line_width => line_width: f32,
    }
}

impl Default for DeformOverlay {
    fn default() -> Self {
        Self::from_core(default())
    }
}

impl Track for DeformOverlay {
    type Owner = ();
}
