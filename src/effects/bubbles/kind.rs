//! All that is worked out once, and shared by the characters of one kind.

use std::sync::OnceLock;

use glam::Vec3;

use super::coat::CoatPlan;
use super::lather::{MAX_PUFFS, PuffPlan, Seat};
use super::scatter::{self, COVERING_RADII, Scatter};
use super::skin::{Anchor, Face, PoseScale, Posed, faces_under};
use super::state::{Fingerprints, Identity};
use super::{Bubble, BubbleSettings, exposure};
use crate::{Context, Mesh, Pose, Result};

/// Bubbles that just cover their skin keep their size until it has shrunk to this share of its own.
/// Sparser ones have room for longer.
const FULL_SCALE: f64 = 0.25;

pub(super) struct Kind {
    pub identity: Identity,
    pub fingerprints: Fingerprints,
    pub lift: f32,
    pub rest_pose: Pose,
    /// The smallest and the largest.
    pub radii: [f32; 2],
    pub has_hidden: bool,
    /// For free bubbles, after those on the skin. The number is even.
    pub slots: u32,
    pub coat: Option<CoatPlan>,
    /// It is empty if there are too many for a lather.
    seats: Vec<Seat>,
    puffs: OnceLock<PuffPlan>,
}

impl Kind {
    /// With the anchors and the faces, which only the CPU path keeps in memory.
    pub fn new(
        context: &Context,
        mesh: &Mesh,
        settings: &BubbleSettings,
    ) -> Result<(Self, Vec<Anchor>, Vec<Face>)> {
        settings.pose.iter().try_for_each(|pose| pose.check(mesh.rest_pose()))?;
        let Scatter { mut anchors, rest, radii, spacing } =
            scatter::scatter(context, mesh, settings)?;
        let fingerprints = Fingerprints {
            mesh: checksum(
                (mesh.positions().as_flattened().iter().map(|value| value.to_bits()))
                    .chain(mesh.triangles().as_flattened().iter().copied()),
            ),
            places: checksum(anchors.iter().flat_map(|anchor| {
                [anchor.triangle, anchor.shares[0].to_bits(), anchor.shares[1].to_bits()]
            })),
        };
        let crowding = (radii[1] / (COVERING_RADII[1] * spacing)).min(1.0);
        let faces = faces_under(&mut anchors, |triangle| {
            Face::new(mesh.triangles()[triangle], &rest, (FULL_SCALE * crowding) as f32)
        });
        let rest = Posed { vertices: rest, scale: PoseScale::UNIT };
        exposure::hide_unreachable(&mut anchors, mesh, &faces, settings);

        let spots = || anchors.iter().map(|anchor| anchor.spot(&faces, &rest));
        let radii = radii.map(|radius| radius as f32);
        let coat = settings.keeps_coat.then(|| {
            let places: Vec<Vec3> = spots().map(|spot| spot.position).collect();
            CoatPlan::new(context, mesh, &rest.vertices, &places, spacing as f32)
        });
        let is_few = anchors.len() <= MAX_PUFFS as usize;
        let seats = anchors.iter().zip(spots()).take_while(|_| is_few);
        let room = context.max_items(size_of::<Bubble>()).saturating_sub(anchors.len() as u64);
        let kind = Self {
            identity: Identity {
                bubbles: anchors.len() as u32,
                triangles: mesh.triangles().len() as u32,
                seed: settings.seed,
            },
            fingerprints,
            lift: settings.lift,
            rest_pose: mesh.rest_pose().clone(),
            radii,
            has_hidden: anchors.iter().any(Anchor::is_hidden),
            slots: 2 * u64::from(settings.free_capacity).min(room / 2) as u32,
            coat: coat.transpose()?,
            seats: seats.map(|(anchor, spot)| Seat::new(anchor, &spot)).collect(),
            puffs: OnceLock::new(),
        };
        Ok((kind, anchors, faces))
    }

    /// How many bubbles are on the skin.
    pub fn count(&self) -> u32 {
        self.identity.bubbles
    }

    /// The room in a buffer of all that may be drawn.
    pub fn capacity(&self) -> usize {
        (self.count() + self.slots) as usize
    }

    /// Worked out when a style first asks for lather.
    pub fn puffs(&self) -> &PuffPlan {
        self.puffs.get_or_init(|| PuffPlan::new(&self.seats))
    }
}

fn checksum(words: impl Iterator<Item = u32>) -> u32 {
    crc32fast::hash(&words.flat_map(u32::to_le_bytes).collect::<Vec<u8>>())
}
