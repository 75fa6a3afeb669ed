//! Bubbles that merge into one mass of foam.
//!
//! Each bubble becomes a puff, which knows the puffs that overlap it at rest. The draw blends them
//! along each ray: see `shaders/effects/bubbles/mass.wesl`. It reads them from a texture, since a
//! draw can have no storage buffer on WebGL2.

use glam::{Mat3, Quat, Vec3};

use super::kind::Kind;
use super::placement::Placement;
use super::skin::{Anchor, Spot};
use super::{Bubble, marked};
use crate::gpu::{Image, Kernel, Mirror, item_groups};
use crate::shaders::effects::bubbles as wesl;
use crate::shaders::effects::bubbles::mass::PUFF_REACH;
use crate::shaders::effects::bubbles::place_puffs::{LARGE_LIFT, LARGE_SIZE};
use crate::shaders::effects::bubbles::puff::{INDEX_MASK, PUFF_TEXELS, PUFFS_PER_ROW};
use crate::spatial::PointTree;
use crate::{Context, Frame, wgpu};

pub(super) const MAX_PUFFS: usize = INDEX_MASK as usize + 1;
const NEIGHBORS: usize = 16;
/// They are chosen from so many of the nearest.
const CANDIDATES: usize = 40;

/// The rest are chosen by eye. A puff's radius is these shares of the median bubble's and of its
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

twin! {
    struct Puff {
        center: Vec3,
        radius: f32,
        normal: Vec3,
        height: f32,
        along: Vec3,
        size: f32,
        outward: Vec3,
        rank: f32,
        rest_turn: [f32; 4],
        rest_position: Vec3,
        billow: f32,
        neighbors: [u16; NEIGHBORS],
    }
}

twin! {
    struct PuffParams {
        bubble_count: u32,
        drawn_count: u32,
        lift: f32,
        large_share: f32,
    }
}

/// A bubble at rest.
pub(super) struct Seat {
    position: Vec3,
    radius: f32,
    turn: Quat,
    is_hidden: bool,
}

impl Seat {
    pub fn new(anchor: &Anchor, spot: &Spot) -> Self {
        let [along, outward] = spot.axes();
        let turn = Quat::from_mat3(&Mat3::from_cols(along, outward.cross(along), outward));
        Self { position: spot.position, radius: anchor.radius, turn, is_hidden: spot.is_hidden }
    }
}

/// What characters of one kind share.
pub(super) struct PuffPlan {
    /// With what never changes, in whole rows of the texture.
    puffs: Vec<Puff>,
    pub typical_radius: f32,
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
        let sizes: Vec<f32> = seats.iter().map(size).collect();
        let largest = sizes.iter().copied().fold(0.0, f32::max);

        let puff = |(index, seat): (usize, &Seat)| {
            let mut near = tree.nearest(seat.position, CANDIDATES, 2.0 * PUFF_REACH * largest);
            near.retain(|&(_, other)| other as usize != index);
            // A hidden one is mostly under the skin, so it comes last.
            let gap = |&(distance, other): &(f32, u32)| {
                let is_in_sight = !seats[other as usize].is_hidden || seat.is_hidden;
                distance - PUFF_REACH * sizes[other as usize] * f32::from(is_in_sight)
            };
            near.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
            let neighbor = |slot: usize| near.get(slot).map_or(index as u16, |own| own.1 as u16);
            Puff {
                size: sizes[index],
                rest_turn: seat.turn.into(),
                rest_position: seat.position - seats[0].position,
                billow: BILLOW_HEIGHT
                    * (billow(seat.position / (BILLOW_LENGTH * median)) - BILLOW_LEVEL),
                neighbors: std::array::from_fn(neighbor),
                ..Puff::default()
            }
        };
        let mut puffs: Vec<Puff> = seats.iter().enumerate().map(puff).collect();
        for (rank, index) in by_size.into_iter().enumerate() {
            puffs[index].rank = (rank as f32 + 0.5) / seats.len() as f32;
        }
        puffs.resize(seats.len().max(1).next_multiple_of(PUFFS_PER_ROW as usize), Puff::default());
        Self { puffs, typical_radius: (MEDIAN_SHARE + OWN_SHARE) * median }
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

/// One character's lather.
pub(super) struct Lather {
    pub texels: Image,
    /// What is drawn in the bubbles' place. Where kernels keep it, the items are stale.
    pub spheres: Mirror<Bubble>,
    puffs: Mirror<Puff>,
    place: Kernel,
}

footprint!(Lather: texels, spheres, puffs, place);

impl Lather {
    pub fn new(context: &Context, kind: &Kind, placement: &Placement) -> Self {
        let (puffs, usage) = (kind.puffs().puffs.clone(), placement.usage());
        let size = [PUFFS_PER_ROW * PUFF_TEXELS, puffs.len() as u32 / PUFFS_PER_ROW];
        let (format, copied) = (wgpu::TextureFormat::Rgba32Uint, wgpu::TextureUsages::COPY_DST);
        let spheres = vec![Bubble::default(); kind.capacity()];
        Self {
            texels: context.image_for("puffs", size, format, copied),
            spheres: Mirror::with(context, "lather", spheres, usage),
            puffs: Mirror::with(context, "puffs", puffs, usage),
            place: Kernel::optional(context, &wesl::PLACE_PUFFS),
        }
    }

    /// Follows the bubbles as they were last updated.
    pub fn update(
        &mut self,
        frame: &mut Frame<'_>,
        kind: &Kind,
        placement: &Placement,
        large_share: f32,
    ) {
        let params = PuffParams {
            bubble_count: kind.count(),
            drawn_count: kind.capacity() as u32,
            lift: kind.lift,
            large_share,
        };
        match placement {
            Placement::Gpu(gpu) => {
                let bindings = (gpu.buffers.bindings())
                    .with("puffs", self.puffs.buffer())
                    .with("spheres_out", self.spheres.buffer());
                self.place.run(frame, &params, &bindings, item_groups(params.drawn_count));
            }
            Placement::Cpu(cpu) => {
                let (puffs, spheres) = (self.puffs.edit(), self.spheres.edit());
                spheres.copy_from_slice(cpu.bubbles.items());
                for (index, anchor) in cpu.skin.anchors.iter().enumerate() {
                    let share = spheres[index].radius / anchor.radius;
                    let (center, radius) = puffs[index].place(&cpu.spot(anchor), share, &params);
                    spheres[index] =
                        Bubble { center, radius: marked(radius, index as u32, INDEX_MASK) };
                }
                self.puffs.sync(frame);
                self.spheres.sync(frame);
            }
        }
        frame.copy_to_texture(self.puffs.buffer(), &self.texels.texture);
    }
}

impl Puff {
    /// Puts it on the skin at a share of its size, as `shaders/effects/bubbles/place_puffs.wesl`
    /// does. Returns the centre and the signed radius of what is drawn.
    fn place(&mut self, spot: &Spot, share: f32, params: &PuffParams) -> ([f32; 3], f32) {
        let (is_large, radius) = (self.rank < params.large_share, self.size * share);
        self.height = radius * (params.lift + self.billow + LARGE_LIFT * f32::from(is_large));
        (self.center, self.normal) = (spot.lifted(self.height), spot.normal);
        self.radius = if is_large { 0.0 } else { radius };
        [self.along, self.outward] = spot.axes();
        (self.center.into(), if is_large { -LARGE_SIZE * radius } else { radius })
    }
}
