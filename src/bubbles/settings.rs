use crate::{Result, check};

/// How many [`Bubbles`](crate::Bubbles) there are, and where. The same settings give the same
/// bubbles on the same mesh.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BubbleSettings {
    /// How many to scatter.
    pub count: u32,
    /// Where they go.
    pub region: Region,
    /// The smallest and largest radius, in model space; small ones are commoner. `None` picks a
    /// range with which the bubbles cover their region.
    pub radius: Option<[f32; 2]>,
    /// How far a bubble's centre is from the skin, in its own radii.
    pub lift: f32,
    /// Picks one of the possible scatters.
    pub seed: u64,
    /// Places bubbles on the CPU even where the device has compute shaders.
    pub force_cpu: bool,
}

impl BubbleSettings {
    /// A foam of `count` bubbles on the mesh's painted parts.
    pub fn new(count: u32) -> Self {
        Self { count, region: Region::Auto, radius: None, lift: 0.5, seed: 0, force_cpu: false }
    }

    setters! {
        with_region => region: Region,
        with_radius => radius: into Option<[f32; 2]>,
        with_lift => lift: f32,
        with_seed => seed: u64,
        with_force_cpu => force_cpu: bool,
    }

    pub(super) fn check(&self) -> Result<()> {
        if let Some([smallest, largest]) = self.radius {
            check::number("the smallest radius", smallest, check::POSITIVE)?;
            check::number("the largest radius", largest, smallest..=check::HUGE)?;
        }
        check::number("lift", self.lift, -1e3..=1e3)
    }
}

/// A weight over a mesh's surface. Bubbles are as dense as it is high.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Region {
    /// The brightness of the first set of vertex colours that is not all white, as exporters'
    /// filler is. Without such a set, the whole surface.
    Auto,
    /// The whole surface, evenly.
    All,
    /// One channel of one set of vertex colours.
    Paint(usize, Channel),
}

/// A number taken from a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// The largest of red, green and blue.
    Brightness,
    /// Red.
    Red,
    /// Green.
    Green,
    /// Blue.
    Blue,
    /// Alpha.
    Alpha,
}

impl Channel {
    pub(super) fn of(self, [red, green, blue, alpha]: [f32; 4]) -> f32 {
        match self {
            Self::Brightness => red.max(green).max(blue),
            Self::Red => red,
            Self::Green => green,
            Self::Blue => blue,
            Self::Alpha => alpha,
        }
    }
}
