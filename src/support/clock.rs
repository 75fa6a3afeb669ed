//! Turning the host's frame times into fixed simulation steps.

use crate::Result;
use crate::support::check;

/// What a simulation's latest `step` could not follow. Either looks like slow motion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StepReport {
    /// How many fixed steps it took.
    pub steps: u32,
    /// The time that would have needed more than `max_steps`, and was not simulated.
    pub dropped_seconds: f32,
    /// The same, added up since the simulation was made, reset or loaded.
    pub total_dropped_seconds: f64,
    /// How many obstacles or colliders moved or turned too fast to give the fluid their full speed.
    pub clamped_solids: u32,
}

/// Time that has passed and has not been simulated yet.
#[derive(Debug, Default)]
pub(crate) struct Clock {
    pub owed_seconds: f64,
    /// Its owner fills in the solids.
    pub report: StepReport,
}

impl Clock {
    /// How far the last step ended before now.
    pub fn lag(&self) -> f32 {
        self.owed_seconds.max(0.0) as f32
    }

    /// How many steps `dt` pays for. Time beyond `max_steps` is forgiven: catching up on a long
    /// frame would make the next one longer still.
    pub fn advance(&mut self, dt: f32, step: f32, max_steps: u32) -> Result<u32> {
        // So that rounding in 1/60 or 1/144 does not put a step off until the next frame.
        const SLACK_STEPS: f64 = 1e-4;
        check::number("dt", dt, 0.0..=f32::MAX)?;
        let mut due = 0.0;
        if dt > 0.0 {
            let owed = (self.owed_seconds + f64::from(dt)) / f64::from(step);
            due = (owed + SLACK_STEPS).floor();
            self.owed_seconds = (owed - due) * f64::from(step);
        }
        let steps = due.min(max_steps.into());
        let dropped = (due - steps) * f64::from(step);
        self.report = StepReport {
            steps: steps as u32,
            dropped_seconds: (dropped as f32).min(f32::MAX),
            total_dropped_seconds: self.report.total_dropped_seconds + dropped,
            clamped_solids: 0,
        };
        Ok(self.report.steps)
    }

    /// The dropped time that solids must still be moved through. The bound keeps their paths
    /// finite.
    pub fn skipped_seconds(&self) -> f32 {
        self.report.dropped_seconds.min(check::HUGE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_seconds_are_600_steps_at_any_frame_rate() {
        for rate in [30, 60, 90, 144, 240] {
            let mut clock = Clock::default();
            let frames = (0..10 * rate).map(|_| clock.advance(1.0 / rate as f32, 1.0 / 60.0, 4));
            assert_eq!(frames.map(Result::unwrap).sum::<u32>(), 600, "at {rate} Hz");
        }
    }

    #[test]
    fn a_long_frame_is_capped_and_leaves_no_debt() {
        let mut clock = Clock::default();
        assert_eq!(clock.advance(f32::MAX, 0.01, 4).unwrap(), 4);
        assert_eq!(clock.advance(0.01, 0.01, 4).unwrap(), 1);
    }

    #[test]
    fn a_pause_takes_no_step_even_when_the_step_has_shrunk() {
        let mut clock = Clock::default();
        assert_eq!(clock.advance(0.9, 1.0, 4).unwrap(), 0);
        assert_eq!(clock.advance(0.0, 0.1, 4).unwrap(), 0);
    }
}
