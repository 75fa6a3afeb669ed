//! How the lamps have changed since a view's last update, which the media's temporal filter heeds.

use glam::Vec3;

use super::Cone;

/// A lamp's position and cone.
pub(super) type Placement = ([f32; 3], Option<Cone>);

#[derive(Clone, Copy, Default)]
pub(crate) struct LampMotion {
    /// A bit for each lamp that has moved or turned.
    pub moving: [u32; 4],
    /// The longest way that one without a cone has gone.
    pub longest_way: f32,
}

impl LampMotion {
    pub(super) fn between(last: &[Placement], now: &[Placement]) -> Self {
        let mut motion = Self::default();
        for (index, (last, now)) in last.iter().zip(now).enumerate() {
            motion.moving[index / 32] |= u32::from(last != now) << (index % 32);
            if now.1.is_none() {
                motion.longest_way =
                    motion.longest_way.max(Vec3::from(last.0).distance(now.0.into()));
            }
        }
        motion
    }
}
