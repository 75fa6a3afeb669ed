//! Emitters that suit a building's size, for tools to start from.

use ferrofx::{DeformSettings, Emitter, EmitterKind};
use glam::Vec3;

/// One of this kind with a mild strength, for a mesh with these bounds. An axis runs up the middle,
/// from the top of any pinned base. A sphere or a push is in the middle.
pub fn fitted(kind: EmitterKind, bounds: [[f32; 3]; 2], settings: &DeformSettings) -> Emitter {
    let ([low, high], up) = (bounds.map(Vec3::from), Vec3::from(settings.up).normalize_or(Vec3::Y));
    let (middle, size) = (low.midpoint(high), (high - low).max_element());
    // A flat mesh has no height to build up over.
    let height = (high - low).dot(up.abs()).max(0.1 * size);
    let base = if settings.pin_base { settings.base_height.min(0.9 * height) } else { 0.0 };
    let (start, end) = (middle + (base - 0.5 * height) * up, middle + 0.5 * height * up);
    let side = Vec3::X.reject_from_normalized(up).normalize_or(Vec3::Z);
    match kind {
        EmitterKind::Push => {
            Emitter::push(middle, 0.15 * size, side, 0.08 * size).with_range_multiplier(4.0)
        }
        EmitterKind::Lean => Emitter::lean(start, end, side, 8_f32.to_radians()),
        EmitterKind::Twist => Emitter::twist(start, end, 15_f32.to_radians()),
        EmitterKind::Taper => Emitter::taper(start, end, -0.2),
        EmitterKind::Bend => Emitter::bend(start, end, side, 15_f32.to_radians()),
        _ => Emitter::new(middle, 0.12 * size, 0.1 * size).with_range_multiplier(4.0),
    }
}
