//! How many of the pool's slots the kernels must go through.
//!
//! Only the GPU knows how many particles the drains have left. The CPU keeps an upper bound: the
//! latest count that has come back, plus every newcomer that this count may have missed. The bound
//! sizes dispatches and nothing else, so the particles do not depend on when a count arrives.

use crate::gpu::Once;
use crate::{Frame, Readback, wgpu};

/// More than a host has frames in flight. It bounds the cost for one that does not submit.
const MAX_READINGS: usize = 8;

/// The newcomers of a frame that may not have run yet.
struct Intake {
    count: u64,
    carrier: Once,
}

/// A count on its way back.
struct Reading {
    end: Readback<u32>,
    carrier: Once,
    /// [`Extent::settled`] when it was asked for. Any other newcomer may come after it.
    settled: u64,
}

#[derive(Default)]
pub(super) struct Extent {
    bound: u32,
    /// Whether the bound may be too high, with no reading on its way to tell.
    is_loose: bool,
    /// All newcomers ever recorded, and those of them whose frame has run or was dropped.
    recorded: u64,
    settled: u64,
    intakes: Vec<Intake>,
    readings: Vec<Reading>,
}

fn carried_by(frame: &Frame<'_>) -> Once {
    let mut carrier = Once::default();
    carrier.claim(frame);
    carrier
}

impl Extent {
    /// No slot from here on is taken.
    pub fn bound(&self) -> u32 {
        self.bound
    }

    /// Notes that `count` particles have replaced all.
    pub fn note_replaced(&mut self, count: u32) {
        self.bound = count;
        // A count from before would be too low.
        self.readings.clear();
    }

    pub fn note_drained(&mut self) {
        self.is_loose = true;
    }

    pub fn note_admitted(&mut self, frame: &Frame<'_>, count: u32, capacity: u32) {
        self.bound = capacity.min(self.bound + count);
        let (count, carrier) = (u64::from(count), carried_by(frame));
        self.recorded += count;
        match self.intakes.last_mut() {
            Some(last) if last.carrier == carrier => last.count += count,
            _ => {
                self.settle(frame);
                self.intakes.push(Intake { count, carrier });
            }
        }
    }

    /// Lowers the bound by the counts that have come back.
    pub fn tighten(&mut self) {
        self.readings.retain_mut(|reading| {
            let Some(end) = reading.end.try_take().transpose() else { return true };
            let missed = self.recorded - reading.settled;
            if let Ok(end) = end {
                self.bound = u64::from(self.bound).min(u64::from(end) + missed) as u32;
            }
            self.is_loose |= end.ok().is_none_or(|end| end < self.bound);
            false
        });
    }

    /// Asks for the end of the taken slots, which `counts` starts with, if that may be lower.
    pub fn measure(&mut self, frame: &mut Frame<'_>, counts: &wgpu::Buffer) {
        self.settle(frame);
        if !self.is_loose || self.readings.len() == MAX_READINGS {
            return;
        }
        let carrier = carried_by(frame);
        if self.readings.last().is_none_or(|last| last.carrier != carrier) {
            let end = frame.read_word(counts);
            self.readings.push(Reading { end, carrier, settled: self.settled });
            self.is_loose = false;
        }
    }

    fn settle(&mut self, frame: &Frame<'_>) {
        self.intakes.retain_mut(|intake| {
            // Work falls due again only when its encoder was dropped.
            let is_dropped = intake.carrier.claim(frame);
            let is_settled = is_dropped || intake.carrier.is_done();
            self.is_loose |= is_dropped;
            self.settled += if is_settled { intake.count } else { 0 };
            !is_settled
        });
    }
}
