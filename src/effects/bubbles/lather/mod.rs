//! Bubbles that merge into one mass of foam.
//!
//! Each bubble becomes a puff, whose size and billow the `plan` settles once. Each frame the puffs
//! are put on the skin, and for each view a kernel paints a `picture` of the surface that they
//! blend into. That is no work for the draw, in which some twenty puffs would overlap at a pixel.

mod picture;
mod plan;

use glam::Vec3;

pub(super) use picture::{Picture, PicturePrograms};
pub(super) use plan::{PuffPlan, Seat};

use super::kind::Kind;
use super::placement::Placement;
use super::skin::Spot;
use super::{Bubble, marked};
use crate::gpu::{Kernel, Mirror, item_groups};
use crate::shaders::effects::bubbles::bubble::RANDOM_MASK;
use crate::shaders::effects::bubbles::lather as wesl;
use crate::shaders::effects::bubbles::lather::place::{LARGE_LIFT, LARGE_SIZE};
use crate::{Context, Frame, wgpu};

pub(super) const MAX_PUFFS: u32 = wesl::puff::MAX_PUFFS;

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

/// One character's lather.
pub(super) struct Lather {
    /// What stands in for the bubbles in a draw. Where kernels keep it, the items are stale.
    pub spheres: Mirror<Bubble>,
    puffs: Mirror<Puff>,
    pub typical_radius: f32,
    place: Kernel,
}

footprint!(Lather: spheres, puffs, place);

impl Lather {
    pub fn new(context: &Context, kind: &Kind, placement: &Placement) -> Self {
        let PuffPlan { puffs, typical_radius } = kind.puffs().clone();
        let spheres = vec![Bubble::default(); kind.capacity()];
        Self {
            spheres: Mirror::with(context, "lather", spheres, placement.usage()),
            puffs: Mirror::with(context, "puffs", puffs, wgpu::BufferUsages::STORAGE),
            typical_radius,
            place: Kernel::optional(context, &wesl::PLACE),
        }
    }

    fn count(&self) -> u32 {
        self.puffs.items().len() as u32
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
                    spheres[index] = Bubble {
                        center,
                        radius: marked(radius, spheres[index].radius.to_bits(), RANDOM_MASK),
                    };
                }
                self.puffs.sync(frame);
                self.spheres.sync(frame);
            }
        }
    }
}

impl Puff {
    /// Puts it on the skin at a share of its size, as `shaders/effects/bubbles/lather/place.wesl`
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
