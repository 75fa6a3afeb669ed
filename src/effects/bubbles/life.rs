//! A bubble's life as one number. `shaders/effects/bubbles/life.wesl` is the same on the GPU.
//!
//! At 0 it is whole. From 0 to 1 it has been wiped and is leaving; beyond 1 it has been gone for
//! that many more seconds; and from -1 to 0 it is growing.

use crate::shaders::effects::bubbles::life::{
    LEAST_LEAVE_SHARE, LEAST_REGROW_SHARE, LEAVE_SHARE_SPREAD, MAX_LEAVING_LIFE, MIN_LEAVING_LIFE,
    POP_SWELL, REGROW_SHARE_SPREAD,
};

pub(super) const WHOLE: f32 = 0.0;
pub(super) const GONE: f32 = 1.0;

twin! {
    pub(super) struct Pace {
        pub leave_seconds: f32,
        pub grow_seconds: f32,
        pub regrow_after: f32,
        pub pops: u32,
    }
}

pub(super) fn is_wiped(life: f32) -> bool {
    life > 0.0
}

impl Pace {
    /// The life after `dt`, and whether it vanished in that time. `whim` is the bubble's own, from
    /// 0 to 1.
    pub fn aged(&self, life: f32, dt: f32, whim: f32) -> (f32, bool) {
        if !is_wiped(life) {
            return ((life + dt / self.grow_seconds).min(WHOLE), false);
        }
        let duration = self.leave_seconds * (LEAST_LEAVE_SHARE + LEAVE_SHARE_SPREAD * whim);
        let gone_for = dt + (life - GONE) * if life < GONE { duration } else { 1.0 };
        let back_for =
            gone_for - self.regrow_after * (LEAST_REGROW_SHARE + REGROW_SHARE_SPREAD * whim);
        let aged = match () {
            () if back_for > 0.0 => (back_for / self.grow_seconds - 1.0).min(WHOLE),
            () if gone_for >= 0.0 => GONE + gone_for,
            () => life + dt / duration,
        };
        (aged, life < GONE && (aged >= GONE || back_for > 0.0))
    }

    pub fn size(&self, life: f32) -> f32 {
        match life {
            GONE.. => 0.0,
            _ if is_wiped(life) && self.pops != 0 => 1.0 + POP_SWELL * life * life,
            _ => 1.0 - life * life,
        }
    }
}

/// The life after a brush has wiped or lathered the bubble, which turns around at the size it has.
pub(super) fn brushed(life: f32, lathers: bool) -> f32 {
    match (is_wiped(life), lathers) {
        (true, true) => -life.min(GONE),
        (false, false) => (-life).clamp(MIN_LEAVING_LIFE, MAX_LEAVING_LIFE),
        _ => life,
    }
}

/// The share of its soap that a bubble leaves on the coat.
pub(super) fn soap(life: f32) -> f32 {
    (1.0 - life * life).max(0.0)
}
