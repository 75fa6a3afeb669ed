//! What a row must reach.

use std::fmt;

use crate::card::Card;
use crate::row::Row;

/// Times are an H200's.
#[derive(Clone, Copy)]
pub enum Target {
    Ms(f64),
    CpuMs(f64),
    Megabytes(f64),
    SpeedUp(f64),
}

impl Target {
    pub fn is_met(self, row: &Row, card: Card) -> bool {
        match self {
            Self::Ms(most) => row.ours.gpu <= card.allowance * most,
            Self::CpuMs(most) => row.ours.cpu <= card.allowance * most,
            Self::Megabytes(most) => row.bytes as f64 <= 1e6 * most,
            Self::SpeedUp(least) => row.baseline.as_ref().is_some_and(|it| it.speed_up() >= least),
        }
    }

    /// The field of the JSON that it bounds, and the bound in that field's unit.
    pub fn field(self) -> (&'static str, f64) {
        match self {
            Self::Ms(most) => ("ms", most),
            Self::CpuMs(most) => ("cpu_ms", most),
            Self::Megabytes(most) => ("bytes", 1e6 * most),
            Self::SpeedUp(least) => ("speed_up", least),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ms(most) => write!(formatter, "{most} ms"),
            Self::CpuMs(most) => write!(formatter, "{most} ms of CPU"),
            Self::Megabytes(most) => write!(formatter, "{most} MB"),
            Self::SpeedUp(least) => write!(formatter, "{}x", (100.0 * least).round() / 100.0),
        }
    }
}
