//! Where the rocks and stars of each level lie, and what is behind them.

use glam::{Vec3, vec3};

use super::Rock;
use crate::geometry::Prop;

/// How many levels there are.
pub const LEVELS: u32 = 3;
pub(super) const STAR_RADIUS: f32 = 0.13;

/// The rocks, from where the liquid starts to its home; and the stars, which burn it.
/// They lie on the short cuts.
pub(super) fn layout(level: u32) -> (Vec<Rock>, Vec<Vec3>) {
    let (rocks, stars): (&[[f32; 3]], &[[f32; 2]]) = match level {
        1 => (&[[-1.7, -0.2, 0.36], [0.0, 0.25, 0.36], [1.7, -0.15, 0.34]], &[]),
        2 => (&[[-1.1, -0.55, 0.34], [0.0, 0.8, 0.32], [1.1, -0.55, 0.34]], &[[0.0, -0.55]]),
        _ => (
            &[
                [-2.1, 0.75, 0.32],
                [-1.5, -0.75, 0.3],
                [0.0, 0.0, 0.32],
                [1.5, 0.8, 0.28],
                [2.1, -0.75, 0.34],
            ],
            &[[-1.0, 0.5], [1.05, -0.45], [-0.3, -1.1]],
        ),
    };
    let rock = |(index, &[x, y, radius]): (u32, &[f32; 3])| {
        Rock::new(vec3(x, y, 0.0), radius, 0.6 * scattered(index + 7 * level))
    };
    ((0..).zip(rocks).map(rock).collect(), stars.iter().map(|&[x, y]| vec3(x, y, 0.0)).collect())
}

/// From 0 to 1, and with no pattern.
fn random(index: u32, axis: u32) -> f32 {
    ((12.9898 * index as f32 + 78.233 * axis as f32).sin() * 43_758.547).rem_euclid(1.0)
}

fn scattered(index: u32) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| random(index, axis))) - 0.5
}

pub(super) fn backdrop() -> Prop {
    let rubble = (0..26).map(|index| {
        let center = vec3(11.0, 6.0, 4.0) * scattered(index) - 4.5 * Vec3::Z;
        Prop::rock(center, 0.04 + 0.14 * random(index, 3).powi(3), vec3(0.2, 0.19, 0.25))
    });
    // So bright a colour glows in any light.
    let stars = (100..260).map(|index| {
        Prop::cuboid(
            vec3(14.0, 8.0, 0.0) * scattered(index) - 7.0 * Vec3::Z,
            Vec3::splat(0.004 + 0.006 * random(index, 3)),
            Vec3::splat(9.0),
        )
    });
    rubble.chain(stars).fold(Prop::default(), Prop::join)
}
