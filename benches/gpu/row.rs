//! What measuring a row gives.

use crate::timer::Timing;

pub struct Row {
    pub ours: Timing,
    pub baseline: Option<Baseline>,
    /// What the effects' `gpu_bytes` add up to.
    pub bytes: u64,
    /// The problem's own data, once in and once out, however we choose to solve it.
    pub problem_bytes: usize,
    pub counts: &'static str,
    pub leaves_out: &'static str,
    /// The GPU time of a one-off build that `ours` leaves out.
    pub build_ms: Option<f64>,
}

impl Row {
    pub fn new(ours: Timing, counts: &'static str, leaves_out: &'static str) -> Self {
        Self {
            ours,
            baseline: None,
            bytes: 0,
            problem_bytes: 0,
            counts,
            leaves_out,
            build_ms: None,
        }
    }
}

/// Another way to do a row's work. The constructors see to it that both sides count the same.
pub struct Baseline {
    pub name: &'static str,
    pub ms: f64,
    /// Our side of the ratio.
    pub ours_ms: f64,
    /// Only a CPU baseline has any.
    pub cores: Option<u32>,
}

impl Baseline {
    /// Both sides count GPU time alone.
    pub fn on_gpu(name: &'static str, theirs: Timing, ours: Timing) -> Self {
        Self { name, ms: theirs.gpu, ours_ms: ours.gpu, cores: None }
    }

    /// Both sides count CPU and GPU time.
    pub fn on_one_core(name: &'static str, theirs: Timing, ours: Timing) -> Self {
        Self { name, ms: theirs.cpu + theirs.gpu, ours_ms: ours.cpu + ours.gpu, cores: Some(1) }
    }

    pub fn speed_up(&self) -> f64 {
        self.ms / self.ours_ms
    }
}
