//! The guards against folding, which scale an edit down. `shaders/effects/deform/limits.wesl` is
//! the same on the GPU.

use super::field::{Change, cofactors, norm};
use crate::shaders::effects::deform::limits::{LEAST_THICKNESS, MAX_SQUASH, SEARCH_ROUNDS};

twin! {
    /// What the guards found.
    pub(super) struct FoldLimits {
        /// The most that the lattice shortens any direction at any vertex.
        pub squash: f32,
        /// A bit for each round of the search in which the shapers folded a vertex.
        folds: u32,
    }
}

impl FoldLimits {
    /// Finds by bisection how much of the shapers' strength folds nothing.
    pub fn search(&mut self, folds_at: impl Fn(f32) -> bool) {
        self.folds = u32::from(folds_at(1.0));
        if self.folds == 0 {
            return;
        }
        for round in 1..SEARCH_ROUNDS {
            let trial = self.gain_before(round) + 0.5_f32.powi(round as i32);
            self.folds |= u32::from(folds_at(trial)) << round;
        }
    }

    pub fn sphere_gain(self) -> f32 {
        MAX_SQUASH / self.squash.max(MAX_SQUASH)
    }

    pub fn shaper_gain(self) -> f32 {
        self.gain_before(SEARCH_ROUNDS)
    }

    /// The lower of the two.
    pub fn gain(self) -> f32 {
        self.sphere_gain().min(self.shaper_gain())
    }

    /// The highest gain that passed in the rounds before this one.
    fn gain_before(self, end: u32) -> f32 {
        let passed = (0..end).filter(|round| self.folds >> round & 1 == 0);
        passed.map(|round| 0.5_f32.powi(round as i32)).fold(0.0, |sum, step| sum + step).min(1.0)
    }
}

/// Whether the shapers, which made one change into the other, come too near to a fold.
pub(super) fn is_folded(before: Change, after: Change) -> bool {
    // About how long the direction is left that is shortened most; negative if it is inside out.
    let [before, after] = [before, after].map(|change| {
        let jacobian = change.jacobian();
        jacobian.determinant() / norm(cofactors(jacobian)).max(1e-20)
    });
    before > 0.0 && (after < LEAST_THICKNESS * before || after.is_nan())
}
