use super::budget::MAX_TRIANGLES;
use crate::support::check;
use crate::{Result, Selection};

/// Which of the lattice's nodes carry force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Lattice {
    /// All in the mesh's box.
    Box,
    /// Those on, beside and inside the mesh, so that force does not cross a yard.
    #[default]
    Conforming,
}

/// How a mesh is bound to its lattice.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct DeformSettings {
    /// The lattice's shape.
    pub lattice: Lattice,
    /// Cells along the mesh's longest side, from 1 to 128.
    pub resolution: u32,
    /// From 0 to 16: how far force spreads. These are smoothing passes at a resolution of 16, and
    /// the look is kept at any other.
    pub damping: f32,
    /// From 0 to 4: how many cells from a wall a conforming lattice still has nodes.
    pub shell: f32,
    /// The mesh's up direction.
    pub up: [f32; 3],
    /// Patterns for material names, with `*`, `?` and `[..]`, and how much those materials move,
    /// from 0 to 1. The first match counts, and without one it is 1. At most 16 weights may differ.
    pub weights: Vec<(String, f32)>,
    /// The same for any parts of the mesh. These come before `weights`.
    pub part_weights: Vec<(Selection, f32)>,
    /// Whether the weights apply.
    pub masked: bool,
    /// Keeps the lowest part of the mesh where it is.
    pub pin_base: bool,
    /// How far above the mesh's lowest point a pinned base reaches.
    pub base_height: f32,
    /// Cuts all long edges before any edit is known, as finely as this many triangles in all allow,
    /// up to 8,388,608. [`DeformRig::cut_for`](crate::DeformRig::cut_for) needs far fewer.
    pub subdivide: Option<u32>,
    /// Keeps details on the flat faces that they lie on, and T-junctions closed. When off, each
    /// vertex follows the lattice alone, as in a recipe of format 1.
    pub attach: bool,
    /// Parts that move and turn with what is around them, and keep their shape.
    pub rigid: Vec<Selection>,
    /// Parts that follow the rest, and have no say in how it bends: a collider or lower levels of
    /// detail that are in the same mesh.
    pub followers: Vec<Selection>,
    /// Lists a pattern or a selection that matches nothing in
    /// [`DeformRig::unmatched`](crate::DeformRig::unmatched), instead of refusing it.
    pub allow_unmatched: bool,
}

impl Default for DeformSettings {
    fn default() -> Self {
        Self {
            lattice: Lattice::default(),
            resolution: 16,
            damping: 4.0,
            shell: 1.2,
            up: [0.0, 1.0, 0.0],
            weights: Vec::new(),
            part_weights: Vec::new(),
            masked: true,
            pin_base: false,
            base_height: 0.0,
            subdivide: None,
            attach: true,
            rigid: Vec::new(),
            followers: Vec::new(),
            allow_unmatched: false,
        }
    }
}

impl DeformSettings {
    setters! {
        with_lattice => lattice: Lattice,
        with_resolution => resolution: u32,
        with_damping => damping: f32,
        with_shell => shell: f32,
        with_up => up: into [f32; 3],
        with_masked => masked: bool,
        with_pin_base => pin_base: bool,
        with_base_height => base_height: f32,
        with_subdivide => subdivide: into Option<u32>,
        with_attach => attach: bool,
        with_allow_unmatched => allow_unmatched: bool,
    }

    /// Adds to the end of [`weights`](Self::weights).
    #[must_use]
    pub fn with_weight(mut self, pattern: impl Into<String>, weight: f32) -> Self {
        self.weights.push((pattern.into(), weight));
        self
    }

    /// Adds to the end of [`part_weights`](Self::part_weights).
    #[must_use]
    pub fn with_part_weight(mut self, parts: Selection, weight: f32) -> Self {
        self.part_weights.push((parts, weight));
        self
    }

    /// Adds to [`rigid`](Self::rigid).
    #[must_use]
    pub fn with_rigid(mut self, parts: Selection) -> Self {
        self.rigid.push(parts);
        self
    }

    /// Adds to [`followers`](Self::followers).
    #[must_use]
    pub fn with_follower(mut self, parts: Selection) -> Self {
        self.followers.push(parts);
        self
    }

    /// What the first matching pattern gives a material, or 1.
    pub fn weight_of(&self, material: &str) -> f32 {
        let matches = |pattern: &str| {
            crate::support::pattern::select("material", pattern, &[material.into()]).is_ok()
        };
        self.weights.iter().find(|(pattern, _)| matches(pattern)).map_or(1.0, |&(_, weight)| weight)
    }

    pub(super) fn damping_passes(&self) -> u32 {
        (self.damping * (self.resolution as f32 / 16.0).powi(2)).round() as u32
    }

    pub(super) fn check(&self) -> Result<()> {
        check::number("resolution", self.resolution, 1..=128)?;
        check::number("damping", self.damping, 0.0..=16.0)?;
        check::number("shell", self.shell, 0.0..=4.0)?;
        check::direction("up", self.up)?;
        check::number("subdivide", self.subdivide.unwrap_or(0), 0..=MAX_TRIANGLES)?;
        check::number("base_height", self.base_height, check::NOT_NEGATIVE)?;
        self.rigid.iter().chain(&self.followers).try_for_each(Selection::check)?;
        for (parts, weight) in &self.part_weights {
            parts.check()?;
            check::number(format_args!("the weight of the {parts}"), *weight, check::UNIT)?;
        }
        (self.weights.iter()).try_for_each(|(pattern, weight)| {
            check::number(format_args!("the weight of `{pattern}`"), *weight, check::UNIT)
        })
    }
}
