use crate::support::check;
use crate::view::MarchQuality;
use crate::{Result, Shape};

/// The noise has this many of its largest billows to a tile.
const BILLOWS_PER_TILE: f32 = 4.0;

/// How a [`Fog`](crate::Fog) looks, and what it may cost. Lengths are in its model space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FogSettings {
    /// How high a density of 1 or more stands. Thinner fog is that much lower.
    pub height: f32,
    /// The side of the flow's area on which it stands.
    pub up: [f32; 3],
    /// What it lies on, such as a [terrain](crate::Solid::terrain). Without one it stands on the
    /// flow's area.
    pub ground: Option<Shape>,
    /// It pools in hollows of about this radius, and thins over such hills. At 0 it is equally
    /// thick on all ground.
    pub pooling: f32,
    /// The width of the rim over which it fades into the distant fog, or into clear air.
    pub edge_fade: f32,
    /// The density beyond the flow's area. At 0 there is no distant fog.
    pub distant_density: f32,
    /// The colour of the dye there.
    pub distant_color: [f32; 3],
    /// How far it goes on beyond the area.
    pub distant_range: f32,
    /// A length l of density d lets exp(-extinction d l) of the light through.
    pub extinction: f32,
    /// The share of the light that it scatters, rather than absorbs.
    pub color: [f32; 3],
    /// The light that it gives off: where it hides everything, it is this much brighter. A dye
    /// tints it.
    pub emission: [f32; 3],
    /// From 0 to 1: how much light that has scattered several times is imitated. At 0 there is
    /// only single scattering, which is darker and exact.
    pub bounce: f32,
    /// From 0 to 0.95: how much brighter it is when seen against a light. Below 0, the reverse.
    pub anisotropy: f32,
    /// From 0 to 1: the share of its height over which its top fades out.
    pub softness: f32,
    /// From 0 to 1: how much noise breaks it into billows.
    pub detail: f32,
    /// The size of the largest billows.
    pub detail_size: f32,
    /// The velocity at which they drift, besides that of the flow.
    pub drift: [f32; 3],
    /// From 0 to 1: the share of the flow's velocity that carries them.
    pub carry: f32,
    /// Seconds for which a swirl stretches them, before new ones have taken their place.
    pub detail_life: f32,
    /// From 0 to 4: how high a blast throws it up, as a share of its height.
    pub lift: f32,
    /// From 0 to 1: how much it shades itself.
    pub shadow: f32,
    /// The flow's solid cells cast the shadows of walls this high. At 0 they cast none.
    pub wall_height: f32,
    /// The most samples along each ray, up to 512.
    pub steps: u32,
    /// From 0 to 1: how much they are offset for each pixel and frame, which turns bands into
    /// grain.
    pub jitter: f32,
    /// One ray for this many pixels each way, up to 4. Edges stay sharp.
    pub downscale: u32,
    /// The temporal filter averages about this many frames, up to 64. At 1 it is off.
    pub temporal_frames: u32,
}

serializable! {
    FogSettings(height: f32) => Self::new(height);
    optional: up, ground, pooling, edge_fade, distant_density, distant_color, distant_range,
        extinction, color, emission, bounce, anisotropy, softness, detail, detail_size, drift,
        carry, detail_life, lift, shadow, wall_height, steps, jitter, downscale, temporal_frames;
}

impl FogSettings {
    /// White, billowing fog of this height on the +Y side, which hides what is a few heights away.
    pub fn new(height: f32) -> Self {
        Self {
            height,
            up: [0.0, 1.0, 0.0],
            ground: None,
            pooling: (8.0 * height).min(check::HUGE),
            edge_fade: 0.0,
            distant_density: 0.0,
            distant_color: [1.0; 3],
            distant_range: (200.0 * height).min(check::HUGE),
            extinction: 2.0 / height,
            color: [0.95; 3],
            emission: [0.0; 3],
            bounce: 1.0,
            anisotropy: 0.4,
            softness: 0.5,
            detail: 0.6,
            detail_size: height,
            drift: [0.1 * height, 0.05 * height, 0.04 * height],
            carry: 1.0,
            detail_life: 4.0,
            lift: 1.0,
            shadow: 1.0,
            wall_height: 0.0,
            steps: 32,
            jitter: 1.0,
            downscale: 1,
            temporal_frames: 1,
        }
    }

    /// A ninth of the rays, few steps for each, and the temporal filter.
    pub fn phone(height: f32) -> Self {
        Self { steps: 16, downscale: 3, temporal_frames: 24, ..Self::new(height) }
    }

    setters! {
        with_up => up: into [f32; 3],
        with_ground => ground: into Option<Shape>,
        with_pooling => pooling: f32,
        with_edge_fade => edge_fade: f32,
        with_distant_density => distant_density: f32,
        with_distant_color => distant_color: into [f32; 3],
        with_distant_range => distant_range: f32,
        with_extinction => extinction: f32,
        with_color => color: into [f32; 3],
        with_emission => emission: into [f32; 3],
        with_bounce => bounce: f32,
        with_anisotropy => anisotropy: f32,
        with_softness => softness: f32,
        with_detail => detail: f32,
        with_detail_size => detail_size: f32,
        with_drift => drift: into [f32; 3],
        with_carry => carry: f32,
        with_detail_life => detail_life: f32,
        with_lift => lift: f32,
        with_shadow => shadow: f32,
        with_wall_height => wall_height: f32,
        with_steps => steps: u32,
        with_jitter => jitter: f32,
        with_downscale => downscale: u32,
        with_temporal_frames => temporal_frames: u32,
    }

    /// Tiles of noise to a model unit.
    pub(super) fn noise_frequency(&self) -> f32 {
        (BILLOWS_PER_TILE * self.detail_size).recip()
    }

    pub(super) fn quality(&self) -> MarchQuality {
        let Self { steps, jitter, downscale, temporal_frames, .. } = *self;
        MarchQuality { steps, jitter, downscale, temporal_frames }
    }

    pub(super) fn check(&self) -> Result<()> {
        for (name, value, range) in [
            ("height", self.height, check::POSITIVE),
            ("extinction", self.extinction, check::NOT_NEGATIVE),
            ("pooling", self.pooling, check::NOT_NEGATIVE),
            ("edge_fade", self.edge_fade, check::NOT_NEGATIVE),
            ("distant_density", self.distant_density, check::NOT_NEGATIVE),
            ("distant_range", self.distant_range, check::NOT_NEGATIVE),
            ("bounce", self.bounce, check::UNIT),
            ("anisotropy", self.anisotropy, -0.95..=0.95),
            ("softness", self.softness, check::UNIT),
            ("detail", self.detail, check::UNIT),
            ("detail_size", self.detail_size, check::POSITIVE),
            ("carry", self.carry, check::UNIT),
            ("detail_life", self.detail_life, check::POSITIVE),
            ("lift", self.lift, 0.0..=4.0),
            ("shadow", self.shadow, check::UNIT),
            ("wall_height", self.wall_height, check::NOT_NEGATIVE),
            ("jitter", self.jitter, check::UNIT),
        ] {
            check::number(name, value, range)?;
        }
        check::direction("up", self.up)?;
        check::numbers("color", &self.color, check::UNIT)?;
        check::numbers("distant_color", &self.distant_color, check::NOT_NEGATIVE)?;
        check::numbers("emission", &self.emission, check::NOT_NEGATIVE)?;
        check::numbers("drift", &self.drift, check::ANY)?;
        check::number("steps", self.steps, 1..=512)?;
        check::number("temporal_frames", self.temporal_frames, 1..=64)?;
        check::number("downscale", self.downscale, 1..=4)
    }
}
