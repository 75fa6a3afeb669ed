//! Where bubbles go, and how they look.

use bevy::prelude::*;
use ferrofx::{BubbleSettings, Region};

use crate::mirror::Mirror;
use crate::tracking::Track;

/// Soap on every `Mesh3d` on and below its entity, such as a glTF scene. It appears once those have
/// loaded, and follows their skins, morph targets and transforms.
///
/// Changing it scatters the bubbles anew. Lengths are in the entity's own space.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, BubbleStyle)]
#[non_exhaustive]
pub struct Bubbles {
    /// How many there are.
    pub amount: BubbleAmount,
    /// The parts that are soapy.
    pub region: BubbleRegion,
    /// Parts that are left out of those.
    pub except: Vec<BubbleRegion>,
    /// How much more is left out around them, since foam overhangs its place.
    pub margin: f32,
    /// See [`BubbleSettings::spacing`].
    pub spacing: f32,
    /// See [`BubbleSettings::radius`].
    pub radius: Option<[f32; 2]>,
    /// See [`BubbleSettings::lift`].
    pub lift: f32,
    /// See [`BubbleSettings::seed`].
    pub seed: u64,
    /// See [`BubbleSettings::least_exposure`]. It is judged in the pose that the meshes have when
    /// the bubbles are scattered.
    pub least_exposure: f32,
    /// See [`BubbleSettings::seen_from`].
    pub seen_from: Option<Vec3>,
    /// See [`BubbleSettings::free_capacity`].
    pub free_capacity: u32,
}

impl Bubbles {
    /// So many bubbles, where the vertices are painted bright, or else everywhere.
    pub fn new(count: u32) -> Self {
        let BubbleSettings { spacing, radius, lift, seed, least_exposure, free_capacity, .. } =
            BubbleSettings::new(count);
        Self {
            amount: BubbleAmount::Count(count),
            region: BubbleRegion::Auto,
            except: Vec::new(),
            margin: 0.0,
            spacing,
            radius,
            lift,
            seed,
            least_exposure,
            seen_from: None,
            free_capacity,
        }
    }

    /// Adds to [`except`](Self::except).
    #[must_use]
    pub fn without(mut self, region: BubbleRegion) -> Self {
        self.except.push(region);
        self
    }

    setters! {
        with_amount => amount: BubbleAmount,
        with_region => region: BubbleRegion,
        with_margin => margin: f32,
        with_spacing => spacing: f32,
        with_radius => radius: Option<[f32; 2]>,
        with_lift => lift: f32,
        with_seed => seed: u64,
        with_least_exposure => least_exposure: f32,
        with_seen_from => seen_from: Option<Vec3>,
        with_free_capacity => free_capacity: u32,
    }

    pub(super) fn to_core(&self) -> BubbleSettings {
        let amount = match self.amount {
            BubbleAmount::Count(count) => ferrofx::BubbleAmount::Count(count),
            BubbleAmount::Density(density) => ferrofx::BubbleAmount::Density(density),
        };
        let grown =
            |region: Region| if self.margin == 0.0 { region } else { region.grown(self.margin) };
        let left_out = self.except.iter().map(BubbleRegion::to_core).map(grown);
        BubbleSettings::new(amount)
            .with_region(left_out.fold(self.region.to_core(), Region::without))
            .with_spacing(self.spacing)
            .with_radius(self.radius)
            .with_lift(self.lift)
            .with_seed(self.seed)
            .with_least_exposure(self.least_exposure)
            .with_seen_from(self.seen_from.to_core())
            .with_free_capacity(self.free_capacity)
    }
}

impl Default for Bubbles {
    fn default() -> Self {
        Self::new(3000)
    }
}

impl Track for Bubbles {
    type Owner = ();

    fn needs_figure(&self) -> bool {
        true
    }
}

/// How many [`Bubbles`] there are.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum BubbleAmount {
    /// In all.
    Count(u32),
    /// For each square unit.
    Density(f32),
}

/// Some of the skin. Patterns may use `*`, `?` and `[..]`.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, no_field_bounds)]
#[non_exhaustive]
pub enum BubbleRegion {
    /// By the brightness of the vertex colours, or all of it if there are none.
    #[default]
    Auto,
    /// All of it, evenly.
    All,
    /// By one channel of the vertex colours.
    Paint(PaintChannel),
    /// What the joints move whose `Name`s match.
    Bones(String),
    /// The glTF materials whose names match. A mesh without one goes by its entity's `Name`.
    Materials(String),
    /// Several regions together.
    Union(Vec<BubbleRegion>),
}

impl BubbleRegion {
    fn to_core(&self) -> Region {
        match self {
            Self::Auto => Region::Auto,
            Self::All => Region::All,
            Self::Paint(channel) => Region::Paint(0, channel.to_core()),
            Self::Bones(pattern) => Region::Bones(pattern.clone()),
            Self::Materials(pattern) => Region::Materials(pattern.clone()),
            Self::Union(regions) => Region::Union(regions.iter().map(Self::to_core).collect()),
        }
    }
}

mirror_enum! {
    /// What is read from a vertex colour.
    pub enum PaintChannel(PaintChannel) { Brightness, Red, Green, Blue, Alpha, }
}

mirror! {
    /// How its entity's [`Bubbles`] look, come and go. It may change at any time.
    #[derive(Component)]
    #[reflect(Component, Default)]
    pub struct BubbleStyle(BubbleStyle = ferrofx::BubbleStyle::default()) {
        with_merges => merges: bool,
        with_foam => foam: f32,
        with_large_share => large_share: f32,
        with_fine_size => fine_size: f32,
        with_color => color: Color,
        with_iridescence => iridescence: f32,
        with_wobble => wobble: f32,
        with_sorted => sorted: bool,
        with_casts_shadows => casts_shadows: bool,
        with_pops => pops: bool,
        with_leave_seconds => leave_seconds: f32,
        with_grow_seconds => grow_seconds: f32,
        with_regrow_after => regrow_after: Option<f32>,
    }
}

impl BubbleStyle {
    /// One soft, white mass of foam.
    pub fn lather() -> Self {
        Self::from_core(ferrofx::BubbleStyle::lather())
    }
}

impl Default for BubbleStyle {
    /// Separate bubbles, which cast shadows as a mesh does.
    fn default() -> Self {
        Self::from_core(default()).with_casts_shadows(true)
    }
}

impl Track for BubbleStyle {
    type Owner = ();
}

mirror! {
    /// Lets some of its entity's [`Bubbles`] come loose and float off. Lengths are the world's.
    #[derive(Component)]
    #[reflect(Component, Default)]
    pub struct BubbleDrift(DriftSettings = ferrofx::DriftSettings::default()) {
        with_per_second => per_second: f32,
        with_wiped_share => wiped_share: f32,
        with_radius => radius: Option<[f32; 2]>,
        with_rise => rise: Vec3,
        with_wind => wind: Vec3,
        with_sway => sway: f32,
        with_life_seconds => life_seconds: f32,
    }
}

impl BubbleDrift {
    /// So many bud off the foam in a second.
    pub fn new(per_second: f32) -> Self {
        Self::from_core(default()).with_per_second(per_second)
    }
}

impl Default for BubbleDrift {
    fn default() -> Self {
        Self::new(4.0)
    }
}

impl Track for BubbleDrift {
    type Owner = ();
}
