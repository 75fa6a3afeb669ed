use super::Region;
use crate::support::check;
use crate::{Pose, Result};

/// How many bubbles to scatter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum BubbleAmount {
    /// This many in all.
    Count(u32),
    /// This many for each unit of the rest pose's area, where the region's weight is 1.
    Density(f32),
}

impl From<u32> for BubbleAmount {
    fn from(count: u32) -> Self {
        Self::Count(count)
    }
}

/// How many [`Bubbles`](crate::Bubbles) there are, and where. The same settings give the same
/// bubbles on the same mesh.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BubbleSettings {
    /// How many to scatter.
    pub amount: BubbleAmount,
    /// Where they go.
    pub region: Region,
    /// The least distance between two, in the rest pose. If that leaves too little room, there are
    /// fewer than were asked for.
    pub spacing: f32,
    /// The smallest and largest radius, in model space; small ones are commoner. `None` picks a
    /// range with which the bubbles cover their region.
    pub radius: Option<[f32; 2]>,
    /// How far a bubble's centre is from the skin, in its own radii.
    pub lift: f32,
    /// Picks one of the possible scatters.
    pub seed: u64,
    /// Places bubbles on the CPU even where the device has compute shaders.
    pub force_cpu: bool,
    /// From 0 to 1: the share of its sky that a bubble must see past the mesh, to count toward
    /// [`clean`](crate::WipeProgress::clean). At 0 all count.
    pub least_exposure: f32,
    /// The pose in which that is judged, such as a sitting one. `None` is the rest pose.
    pub pose: Option<Pose>,
    /// For a pet on a floor, which way is up in model space: only the sky on that side then counts.
    pub seen_from: Option<[f32; 3]>,
    /// Whether each vertex's [`Coat`](crate::Coat) is worked out.
    pub keeps_coat: bool,
    /// The room for free bubbles: so many that have come loose, and so many that were emitted.
    pub free_capacity: u32,
}

serializable! {
    BubbleSettings(amount: BubbleAmount) => Self::new(amount);
    optional: region, spacing, radius, lift, seed, force_cpu, least_exposure, pose, seen_from,
        keeps_coat, free_capacity;
}

impl BubbleSettings {
    /// A foam on the mesh's painted parts, by a count or an [`BubbleAmount`].
    pub fn new(amount: impl Into<BubbleAmount>) -> Self {
        Self {
            amount: amount.into(),
            region: Region::Auto,
            spacing: 0.0,
            radius: None,
            lift: 0.5,
            seed: 0,
            force_cpu: false,
            least_exposure: 0.25,
            pose: None,
            seen_from: None,
            keeps_coat: false,
            free_capacity: 128,
        }
    }

    setters! {
        with_region => region: Region,
        with_spacing => spacing: f32,
        with_radius => radius: into Option<[f32; 2]>,
        with_lift => lift: f32,
        with_seed => seed: u64,
        with_force_cpu => force_cpu: bool,
        with_least_exposure => least_exposure: f32,
        with_pose => pose: into Option<Pose>,
        with_seen_from => seen_from: into Option<[f32; 3]>,
        with_keeps_coat => keeps_coat: bool,
        with_free_capacity => free_capacity: u32,
    }

    pub(super) fn check(&self) -> Result<()> {
        if let BubbleAmount::Density(density) = self.amount {
            check::number("density", density, 0.0..=f32::MAX)?;
        }
        self.radius.map_or(Ok(()), check_radii)?;
        check::number("least_exposure", self.least_exposure, check::UNIT)?;
        self.seen_from.map(|up| check::direction("seen_from", up)).transpose()?;
        check::number("free_capacity", self.free_capacity, 1..=65_536)?;
        check::number("spacing", self.spacing, check::NOT_NEGATIVE)?;
        check::number("lift", self.lift, -1e3..=1e3)
    }
}

pub(super) fn check_radii([smallest, largest]: [f32; 2]) -> Result<()> {
    check::number("the smallest radius", smallest, check::POSITIVE)?;
    check::number("the largest radius", largest, smallest..=check::HUGE)
}
