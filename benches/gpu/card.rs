//! The cards that targets are set for, and what their times say of a player's card.

use crate::timer::Timing;

/// An H200's, as measured with a copy in a compute shader.
const BYTES_PER_MS: f64 = 4.1e9;
/// The smallest dependent dispatch, on an H200.
const DISPATCH_MS: f64 = 0.0019;
/// How many times longer than an H200 an RTX 3060 takes for work that fills the card.
const MID_RANGE_SLOWNESS: [f64; 2] = [5.0, 9.0];

pub const ESTIMATE_METHOD: &str = "An estimate is not a measurement: it takes the kernels' time, \
    less their dispatch latency, 5 to 9 times as long as on an H200, and the rest as it is.";

#[derive(Clone, Copy)]
pub struct Card {
    /// How many times longer than an H200 it may take.
    pub allowance: f64,
}

impl Card {
    pub fn of(adapter: &str) -> Option<Self> {
        adapter.split([' ', '-']).find_map(|word| match word {
            "H200" => Some(Self { allowance: 1.0 }),
            "H100" => Some(Self { allowance: 1.3 }),
            _ => None,
        })
    }

    /// The time that this card's memory takes to move the bytes.
    pub fn floor_ms(self, problem_bytes: usize) -> f64 {
        self.allowance * problem_bytes as f64 / BYTES_PER_MS
    }

    /// The least and the most that an RTX 3060 should take, by [`ESTIMATE_METHOD`].
    pub fn mid_range_ms(self, timing: Timing) -> [f64; 2] {
        let latency = DISPATCH_MS * f64::from(timing.dispatches);
        // Timing each kernel slows it, so their sum can exceed the whole.
        let scaling = (timing.kernels.min(timing.gpu) - latency).max(0.0);
        // An H100 may use all of its allowance or none, which widens the range.
        let [least, most] = MID_RANGE_SLOWNESS;
        [least / self.allowance, most].map(|slowness| timing.gpu + (slowness - 1.0) * scaling)
    }
}
