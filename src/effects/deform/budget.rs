//! How many triangles a cut may use.

use crate::Result;
use crate::support::check;

/// The most that cutting may leave a mesh with.
pub(super) const MAX_TRIANGLES: u32 = 1 << 23;

/// How many triangles [`DeformRig::cut_for`](crate::DeformRig::cut_for) may use. A plain number
/// converts to `Triangles`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Budget {
    /// This many in all, with the mesh's own, up to 8,388,608.
    Triangles(u32),
    /// The mesh's own and this many percent more, which suits a mesh of any size.
    ExtraPercent(f32),
}

impl Budget {
    /// The triangles in all, for a mesh that has this many of its own.
    pub fn triangles(self, own: usize) -> usize {
        match self {
            Self::Triangles(count) => count as usize,
            Self::ExtraPercent(percent) => {
                let extra = (own as f64 * f64::from(percent) / 100.0) as usize;
                own.saturating_add(extra).min(MAX_TRIANGLES as usize)
            }
        }
    }

    pub(super) fn check(self) -> Result<()> {
        match self {
            Self::Triangles(count) => {
                check::number("the triangle budget", count, 0..=MAX_TRIANGLES)
            }
            Self::ExtraPercent(percent) => {
                check::number("the budget's extra percent", percent, check::NOT_NEGATIVE)
            }
        }
    }
}

impl From<u32> for Budget {
    fn from(count: u32) -> Self {
        Self::Triangles(count)
    }
}
