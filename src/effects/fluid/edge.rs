use crate::Result;
use crate::shaders::effects::fluid::grid::{INFLOW, NO_SLIP, OPEN, PARABOLIC_INFLOW, SLIP};
use crate::support::check;

/// What lies beyond one side of a [`Fluid`](crate::Fluid)'s grid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Edge {
    /// A wall that the flow slips along.
    Slip,
    /// A wall that a viscous flow sticks to.
    NoSlip,
    /// The same, sliding along the grid's axis at this speed.
    Sliding(f32),
    /// Open air. The flow leaves freely, and what comes in has the wind and the ambient density.
    Open,
    /// A steady stream into the grid.
    Inflow(Inflow),
    /// The opposite side, which must be periodic too.
    Periodic,
}

/// The stream through an [`Edge::Inflow`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inflow {
    /// Straight into the grid.
    pub speed: f32,
    /// Whether the speed falls to zero toward the edge's ends, as in a channel.
    pub parabolic: bool,
    /// The density that it brings.
    pub density: f32,
    /// The colour of that density.
    pub color: [f32; 3],
}

serializable! {
    Inflow(speed: f32) => Self::new(speed);
    optional: parabolic, density, color;
}

impl Inflow {
    /// An even stream of clear air.
    pub fn new(speed: f32) -> Self {
        Self { speed, parabolic: false, density: 0.0, color: [1.0; 3] }
    }

    setters! {
        with_parabolic => parabolic: bool,
        with_density => density: f32,
        with_color => color: into [f32; 3],
    }
}

impl Edge {
    pub(super) fn check(&self, index: usize) -> Result<()> {
        let name = |field| check::Field("edges", index, field);
        check::number(name("speed"), self.speed(), check::ANY)?;
        if let Self::Inflow(inflow) = self {
            check::number(name("density"), inflow.density, check::NOT_NEGATIVE)?;
            check::numbers(name("color"), &inflow.color, check::NOT_NEGATIVE)?;
        }
        Ok(())
    }

    pub(super) fn kind(&self) -> u32 {
        match self {
            Self::Slip | Self::Periodic => SLIP,
            Self::NoSlip | Self::Sliding(_) => NO_SLIP,
            Self::Open => OPEN,
            Self::Inflow(Inflow { parabolic: false, .. }) => INFLOW,
            Self::Inflow(_) => PARABOLIC_INFLOW,
        }
    }

    pub(super) fn speed(&self) -> f32 {
        match *self {
            Self::Sliding(speed) | Self::Inflow(Inflow { speed, .. }) => speed,
            _ => 0.0,
        }
    }
}
