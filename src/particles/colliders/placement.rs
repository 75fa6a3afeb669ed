//! The colliders as kernels read them, in a tree by which a particle finds those near it.

use glam::Vec3;

use super::Feel;
use crate::gpu::{Bindings, Mirror};
use crate::shaders::particles::colliders::barrier::MAX_SHOVE;
use crate::shaders::particles::colliders::collider::PARTICLE_RADIUS;
use crate::shaders::particles::units::{MAX_POSITION, MAX_SPEED, STEP};
use crate::solids::{Body, PackedShape};
use crate::spatial::{TreeBox, tree_over};
use crate::{Collider, Context, Frame, wgpu};

/// How fast sliding dies away at a friction of 1, for each unit of the model's time.
const GRIP_RATE: f32 = 4.0;
/// The pull on a touching particle at a stickiness of 1, in the model's units.
const ADHESION: f32 = 2.0;

twin! {
    pub(crate) struct PackedCollider {
        shape: PackedShape,
        pivot: Vec3,
        side: f32,
        velocity: Vec3,
        grip: f32,
        spin: Vec3,
        adhesion: f32,
        attraction: f32,
        per_range: f32,
        _pad: [f32; 2],
    }
}

twin! {
    pub(crate) struct Surroundings {
        leaf_count: u32,
        plane_count: u32,
        vessel_count: u32,
        reach: f32,
    }
}

impl PackedCollider {
    fn new(collider: &Collider, body: &Body, feel: &Feel) -> Self {
        let units = feel.units;
        let mut shape = body.shape.in_units_of(units.length);
        shape.pose_time /= units.time;
        Self {
            shape,
            pivot: body.pivot / units.length,
            side: if collider.is_container { -1.0 } else { 1.0 },
            velocity: body.velocity / units.speed(),
            grip: 1.0 - (-GRIP_RATE * collider.friction * STEP).exp(),
            spin: body.spin * units.time,
            adhesion: ADHESION * feel.stickiness * collider.stickiness,
            attraction: collider.magnet_strength,
            per_range: (collider.magnet_range / units.length).clamp(1e-2, MAX_POSITION).recip(),
            _pad: [0.0; 2],
        }
    }

    fn is_vessel(&self) -> bool {
        self.side < 0.0 && !self.shape.is_plane()
    }

    /// Around all that it touches or pulls while it moves for so much of the model's time.
    fn bounds(&self, time: f32) -> TreeBox {
        let range = if self.attraction == 0.0 { 0.0 } else { self.per_range.recip() };
        let margin = Vec3::splat(time * self.top_speed() + range);
        self.shape.bounds().grown(margin).within(TreeBox::EVERYWHERE)
    }

    /// The most that any point of it moves in a unit of the model's time.
    fn top_speed(&self) -> f32 {
        let arm = self.pivot.distance(self.shape.center()) + self.shape.reach();
        self.velocity.length() + self.spin.length() * arm
    }
}

pub(crate) struct Placement {
    colliders: Mirror<PackedCollider>,
    /// The nodes, then the planes, and then the vessels once more.
    tree: Mirror<TreeBox>,
    around: Surroundings,
}

footprint!(Placement: colliders, tree);

impl Placement {
    /// One of no colliders.
    pub fn new(context: &Context) -> Self {
        let mut tree = Mirror::new(context, "collider tree", wgpu::BufferUsages::STORAGE);
        tree.set(tree_over(&[]));
        Self {
            colliders: Mirror::new(context, "colliders", wgpu::BufferUsages::STORAGE),
            around: Surroundings {
                leaf_count: tree.items().len() as u32 / 2,
                ..Default::default()
            },
            tree,
        }
    }

    /// Each collider is to be found along its path of the last `seconds`, and from as far around
    /// that as it moves in `seconds_ahead`.
    pub fn set<'a>(
        &mut self,
        colliders: impl Iterator<Item = (&'a Collider, Body)>,
        feel: &Feel,
        seconds: f32,
        seconds_ahead: f32,
    ) {
        self.colliders.set(colliders.map(|(it, body)| PackedCollider::new(it, &body, feel)));
        let packed = self.colliders.items();
        let time = (seconds + seconds_ahead) / feel.units.time;
        let boxes = |is_wanted: fn(&PackedCollider) -> bool| -> Vec<TreeBox> {
            let wanted = (0..).zip(packed).filter(|(_, collider)| is_wanted(collider));
            wanted.map(|(index, collider)| collider.bounds(time).holding(index)).collect()
        };
        let nodes = tree_over(&boxes(|collider| !collider.shape.is_plane()));
        let (planes, vessels) = (boxes(|it| it.shape.is_plane()), boxes(PackedCollider::is_vessel));
        // A particle that one collider shoves must still find the next.
        let shove = |collider: &PackedCollider| {
            if collider.shape.pose_time > 0.0 { f32::MAX } else { collider.top_speed() }
        };
        let fastest = packed.iter().map(shove).fold(0.0, f32::max).min(MAX_SHOVE * MAX_SPEED);
        self.around = Surroundings {
            leaf_count: nodes.len() as u32 / 2,
            plane_count: planes.len() as u32,
            vessel_count: vessels.len() as u32,
            reach: PARTICLE_RADIUS + feel.adhesion_range.max(STEP * (feel.assumed_speed + fastest)),
        };
        self.tree.set(nodes.into_iter().chain(planes).chain(vessels));
    }

    /// Sends them if need be, and gives what a kernel needs to find them.
    pub fn sync(&mut self, frame: &mut Frame<'_>) -> Surroundings {
        self.colliders.sync_until_done(frame);
        self.tree.sync_until_done(frame);
        self.around
    }

    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("colliders", self.colliders.buffer())
            .with("collider_tree", self.tree.buffer())
    }
}
