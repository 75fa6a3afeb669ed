//! How bubbles look.

use super::lather::MAX_PUFFS;
use super::life::Pace;
use crate::support::check;
use crate::{Context, Result, wgpu};

/// How [`Bubbles`](crate::Bubbles) look, come and go.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct BubbleStyle {
    /// From 0, a clear film, to 1, an opaque lather.
    pub foam: f32,
    /// The lather's colour, or what multiplies the sprite, in linear RGB.
    pub color: [f32; 3],
    /// From 0, plain reflections, to 1, the full colours of a thin film.
    pub iridescence: f32,
    /// From 0 to 1: how much they tremble as time passes.
    pub wobble: f32,
    /// A picture to draw in place of the film, unlit. It has straight alpha, and can be filtered.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub sprite: Option<wgpu::Texture>,
    /// Draws them from back to front, which thick foam and opaque sprites need.
    pub sorted: bool,
    /// Whether they draw into a [view without colour](crate::Target::depth_only), where each blocks
    /// as much of the light as it is opaque.
    pub casts_shadows: bool,
    /// Whether a wiped bubble swells and bursts, or shrinks away. Where they merge, they shrink.
    pub pops: bool,
    /// The longest that this takes.
    pub leave_seconds: f32,
    /// How long a bubble takes to grow back.
    pub grow_seconds: f32,
    /// The most seconds before a wiped bubble starts to grow back on its own. By default, it never
    /// does.
    pub regrow_after: Option<f32>,
    /// Whether they merge into one soft mass with fine bubbles in it, whose opacity is `foam`. That
    /// takes [up to 32,768](Self::MAX_MERGED) bubbles and no sprite. A device without compute
    /// shaders draws them apart and sorted instead.
    pub merges: bool,
    /// From 0 to 1: the share of them, from the largest on, that lie on that mass as clear bubbles.
    pub large_share: f32,
    /// From 0.1 to 10: multiplies the size of the fine bubbles in it.
    pub fine_size: f32,
    /// How long a wet [coat](crate::Coat) takes to dry.
    pub dry_seconds: f32,
}

impl Default for BubbleStyle {
    fn default() -> Self {
        Self {
            foam: 0.25,
            color: [0.9; 3],
            iridescence: 0.6,
            wobble: 0.3,
            sprite: None,
            sorted: false,
            casts_shadows: false,
            pops: false,
            leave_seconds: 0.3,
            grow_seconds: 0.4,
            regrow_after: None,
            merges: false,
            large_share: 0.012,
            fine_size: 1.0,
            dry_seconds: 20.0,
        }
    }
}

impl BubbleStyle {
    /// The most bubbles that can [merge](Self::merges).
    pub const MAX_MERGED: u32 = MAX_PUFFS;

    /// A thick lather: one soft mass, with a few large iridescent bubbles on top.
    pub fn lather() -> Self {
        Self { foam: 1.0, iridescence: 0.8, merges: true, casts_shadows: true, ..Self::default() }
    }

    setters! {
        with_foam => foam: f32,
        with_color => color: into [f32; 3],
        with_iridescence => iridescence: f32,
        with_wobble => wobble: f32,
        with_sorted => sorted: bool,
        with_casts_shadows => casts_shadows: bool,
        with_pops => pops: bool,
        with_leave_seconds => leave_seconds: f32,
        with_grow_seconds => grow_seconds: f32,
        with_regrow_after => regrow_after: into Option<f32>,
        with_merges => merges: bool,
        with_large_share => large_share: f32,
        with_fine_size => fine_size: f32,
        with_dry_seconds => dry_seconds: f32,
    }

    /// Sets [`sprite`](Self::sprite).
    #[must_use]
    pub fn with_sprite(self, texture: &wgpu::Texture) -> Self {
        Self { sprite: Some(texture.clone()), ..self }
    }

    pub(super) fn check(&self, context: &Context, bubble_count: u32) -> Result<()> {
        check::number("foam", self.foam, check::UNIT)?;
        check::numbers("color", &self.color, check::UNIT)?;
        check::number("iridescence", self.iridescence, check::UNIT)?;
        check::number("wobble", self.wobble, check::UNIT)?;
        check::number("leave_seconds", self.leave_seconds, check::NOT_NEGATIVE)?;
        check::number("grow_seconds", self.grow_seconds, check::NOT_NEGATIVE)?;
        check::number("regrow_after", self.regrow_after.unwrap_or(0.0), check::NOT_NEGATIVE)?;
        check::number("large_share", self.large_share, check::UNIT)?;
        check::number("fine_size", self.fine_size, 0.1..=10.0)?;
        check::number("dry_seconds", self.dry_seconds, check::NOT_NEGATIVE)?;
        if self.merges {
            let remedy = "scatter fewer: a lather draws its fine bubbles by itself";
            check::at_most("bubbles that merge", bubble_count.into(), MAX_PUFFS.into(), remedy)?;
            if self.sprite.is_some() {
                return Err(check::invalid("merges", true, "false, where there is a sprite"));
            }
        }
        self.sprite
            .iter()
            .try_for_each(|sprite| context.require_readable("the sprite", sprite, true))
    }

    /// Whether they do merge, on this device.
    pub(super) fn is_lather(&self, context: &Context) -> bool {
        self.merges && context.require_compute("").is_ok()
    }

    pub(super) fn pace(&self) -> Pace {
        // The shader divides by these times, and subtracts the last.
        const INSTANT: f32 = 1e-6;
        const NEVER: f32 = 1e30;
        Pace {
            leave_seconds: self.leave_seconds.max(INSTANT),
            grow_seconds: self.grow_seconds.max(INSTANT),
            regrow_after: self.regrow_after.unwrap_or(NEVER),
            pops: (self.pops && !self.merges).into(),
        }
    }

    pub(super) fn uniform(&self, seconds: f64) -> FilmUniform {
        FilmUniform {
            color: self.color,
            foam: self.foam,
            iridescence: self.iridescence,
            wobble: self.wobble,
            phase: (seconds % std::f64::consts::TAU) as f32,
            sprite_size: self
                .sprite
                .as_ref()
                .map_or(0, |sprite| sprite.width().max(sprite.height()))
                as f32,
            ..Default::default()
        }
    }
}

twin! {
    pub(super) struct FilmUniform {
        color: [f32; 3],
        foam: f32,
        iridescence: f32,
        wobble: f32,
        phase: f32,
        sprite_size: f32,
        pub haze_reach: f32,
        pub puff_radius: f32,
        _pad: [f32; 2],
    }
}
