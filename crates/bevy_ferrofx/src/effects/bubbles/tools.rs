//! What takes bubbles off and brings them back, and how clean the skin then is.

use bevy::prelude::*;

use crate::tracking::Track;
use crate::{Bubbles, EffectShape};

/// Wipes every bubble that its shape touches, all along its entity's path.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
pub struct Sponge {
    /// Where it acts.
    pub shape: EffectShape,
    /// Widens that, in world units.
    pub reach: f32,
    /// Brings wiped bubbles back instead.
    pub lathers: bool,
}

impl Sponge {
    /// One of this shape that wipes.
    pub fn new(shape: impl Into<EffectShape>) -> Self {
        Self { shape: shape.into(), ..default() }
    }

    setters! {
        with_reach => reach: f32,
        with_lathers => lathers: bool,
    }
}

impl Track for Sponge {
    type Owner = With<Bubbles>;

    fn shape(&self) -> Option<EffectShape> {
        Some(self.shape)
    }
}

/// Beside a [`Liquid`](crate::Liquid) or a [`Ferrofluid`](crate::Ferrofluid): that wipes the bubbles
/// that it touches.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Rinses;

impl Track for Rinses {
    type Owner = With<Bubbles>;
}

/// A finger's stroke: a round brush is dragged along where the rays between two land on the skin.
/// `Camera::viewport_to_world` gives such rays.
#[derive(Message, Clone, Copy, Debug, PartialEq, TypePath)]
#[non_exhaustive]
pub struct Wipe {
    /// The pointer's last ray.
    pub from: Ray3d,
    /// Its present one. For a tap, give the same twice.
    pub to: Ray3d,
    /// Of the brush, in world units.
    pub radius: f32,
    /// Brings wiped bubbles back instead.
    pub lathers: bool,
    /// The only [`Bubbles`] that it acts on. With `None` it acts on all that are visible, also on
    /// those behind others.
    pub target: Option<Entity>,
}

impl Wipe {
    /// A stroke that wipes all bubbles.
    pub fn new(from: Ray3d, to: Ray3d, radius: f32) -> Self {
        Self { from, to, radius, lathers: false, target: None }
    }

    setters! {
        with_lathers => lathers: bool,
        with_target => target: Option<Entity>,
    }

    pub(super) fn swipe(&self) -> ferrofx::Swipe {
        let [from, to] =
            [self.from, self.to].map(|ray| ferrofx::Ray::new(ray.origin, *ray.direction));
        ferrofx::Swipe::new(from, to, self.radius)
    }
}

/// Insert it beside [`Bubbles`], and the plugin keeps it at how clean they are, as of a few frames
/// ago. It also turns on their [`BubblePopped`] messages.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct WipeProgress {
    /// From 0 to exactly 1. Bubbles that nobody can reach do not count.
    pub clean: f32,
}

impl Track for WipeProgress {
    type Owner = ();
}

/// A bubble has gone, on an entity that has [`WipeProgress`]. Of many at once, 256 are told.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BubblePopped {
    /// The [`Bubbles`].
    pub entity: Entity,
    /// In world space.
    pub position: Vec3,
    /// In world units.
    pub radius: f32,
}
