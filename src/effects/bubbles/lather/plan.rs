//! What never changes about the puffs of one kind of character.

use glam::{Mat3, Quat, Vec3};

use super::Puff;
use crate::effects::bubbles::skin::{Anchor, Spot};
use crate::spatial::PointTree;

/// All are chosen by eye. A puff's radius is these shares of the median bubble's and of its
/// own, so that puffs differ less than bubbles.
const MEDIAN_SHARE: f32 = 0.9;
const OWN_SHARE: f32 = 0.4;
/// Where the scatter has left a gap, a puff grows to this share of the way to its so-manieth
/// neighbour, as far as so many median radii.
const GAP_SHARE: f32 = 0.82;
const GAP_NEIGHBOR: usize = 5;
const MOST_GAP_GROWTH: f32 = 2.1;
/// The lather rises and falls in waves of about so many median radii, and by so many of a
/// puff's from trough to crest.
const BILLOW_LENGTH: f32 = 11.0;
const BILLOW_HEIGHT: f32 = 1.1;
/// The share of that height at which a puff has just its `lift`. It is high, since puffs are larger
/// than their bubbles, and would otherwise stand too far out.
const BILLOW_LEVEL: f32 = 0.75;

/// A bubble at rest.
pub(in crate::effects::bubbles) struct Seat {
    position: Vec3,
    radius: f32,
    turn: Quat,
}

impl Seat {
    pub fn new(anchor: &Anchor, spot: &Spot) -> Self {
        let [along, outward] = spot.axes();
        let turn = Quat::from_mat3(&Mat3::from_cols(along, outward.cross(along), outward));
        Self { position: spot.position, radius: anchor.radius, turn }
    }
}

#[derive(Clone)]
pub(in crate::effects::bubbles) struct PuffPlan {
    pub(super) puffs: Vec<Puff>,
    pub(super) typical_radius: f32,
}

impl PuffPlan {
    pub fn new(seats: &[Seat]) -> Self {
        let mut by_size: Vec<usize> = (0..seats.len()).collect();
        // Among equals the order is scrambled, so that large bubbles do not gather at one end.
        let scrambled = |index: usize| crate::support::random::hash(index as u32);
        by_size.sort_by(|&a, &b| {
            seats[b].radius.total_cmp(&seats[a].radius).then(scrambled(a).cmp(&scrambled(b)))
        });
        let median = by_size.get(seats.len() / 2).map_or(1.0, |&index| seats[index].radius);
        let tree = PointTree::new(seats.iter().map(|seat| seat.position));
        let size = |seat: &Seat| {
            let usual = MEDIAN_SHARE * median + OWN_SHARE * seat.radius;
            let most = MOST_GAP_GROWTH * median;
            let near = tree.nearest(seat.position, 1 + GAP_NEIGHBOR, most / GAP_SHARE);
            usual.max(near.get(GAP_NEIGHBOR).map_or(most, |&(gap, _)| GAP_SHARE * gap))
        };
        let puff = |seat: &Seat| Puff {
            size: size(seat),
            rest_turn: seat.turn.into(),
            // From a point on the mesh, so that the pattern stays precise far from the origin.
            rest_position: seat.position - seats[0].position,
            billow: BILLOW_HEIGHT
                * (billow(seat.position / (BILLOW_LENGTH * median)) - BILLOW_LEVEL),
            ..Puff::default()
        };
        let mut puffs: Vec<Puff> = seats.iter().map(puff).collect();
        for (rank, index) in by_size.into_iter().enumerate() {
            puffs[index].rank = (rank as f32 + 0.5) / seats.len() as f32;
        }
        Self { puffs, typical_radius: (MEDIAN_SHARE + OWN_SHARE) * median }
    }

    /// How far the foam of a typical puff shows beyond its place on the skin.
    pub fn overhang(&self) -> f32 {
        /// The gaps between puffs make up for some of their radius.
        const SHARE: f32 = 0.8;
        SHARE * self.typical_radius
    }
}

/// Smooth hills from 0 to 1, about a unit apart: waves that bend each other, so that none repeats.
fn billow(point: Vec3) -> f32 {
    let angles = std::f32::consts::TAU * point;
    let bent = angles
        + 1.3
            * Vec3::new(angles.y + angles.z, angles.z - angles.x, angles.x + angles.y)
                .map(|angle| (0.43 * angle).sin());
    (0.5 + 0.25 * bent.map(f32::sin).element_sum()).clamp(0.0, 1.0)
}
