//! The colliders as kernels read them, in a tree by which a particle finds those near it.

use glam::Vec3;

use super::FerrofluidSettings;
use crate::gpu::{Bindings, Mirror};
use crate::shaders::effects::ferrofluid::collider::PARTICLE_RADIUS;
use crate::shaders::effects::ferrofluid::contacts::{ADHESION_RANGE, MAX_SHOVE};
use crate::shaders::particles::units::{MAX_POSITION, MAX_SPEED, STEP};
use crate::solids::{Body, PackedShape};
use crate::spatial::{TreeBox, tree_over};
use crate::{Collider, Context, Frame, wgpu};

/// How fast sliding dies away at a friction of 1, for each unit of the model's time.
const GRIP_RATE: f32 = 4.0;
/// The pull on a touching particle at a stickiness of 1, in the model's units.
const ADHESION: f32 = 2.0;

twin! {
    pub(super) struct PackedCollider {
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
    pub(super) struct Surroundings {
        leaf_count: u32,
        vessel_count: u32,
        ago: f32,
        reach: f32,
    }
}

impl PackedCollider {
    fn new(collider: &Collider, body: &Body, settings: &FerrofluidSettings) -> Self {
        let units = settings.units();
        let mut shape = body.shape.in_units_of(units.length);
        shape.pose_time /= units.time;
        Self {
            shape,
            pivot: body.pivot / units.length,
            side: if collider.is_container { -1.0 } else { 1.0 },
            velocity: body.velocity / units.speed(),
            grip: 1.0 - (-GRIP_RATE * collider.friction * STEP).exp(),
            spin: body.spin * units.time,
            adhesion: ADHESION * settings.stickiness * collider.stickiness,
            attraction: collider.magnet_strength,
            per_range: (collider.magnet_range / units.length).clamp(1e-2, MAX_POSITION).recip(),
            _pad: [0.0; 2],
        }
    }

    fn is_vessel(&self) -> bool {
        self.side < 0.0 && !self.shape.is_plane()
    }

    /// The most that any point of it moves in a unit of the model's time.
    fn top_speed(&self) -> f32 {
        let arm = self.pivot.distance(self.shape.center()) + self.shape.reach();
        self.velocity.length() + self.spin.length() * arm
    }
}

pub(super) struct Placement {
    colliders: Mirror<PackedCollider>,
    /// The nodes, and after them the vessels once more.
    tree: Mirror<TreeBox>,
    around: Surroundings,
}

footprint!(Placement: colliders, tree);

impl Placement {
    pub fn new(context: &Context) -> Self {
        Self {
            colliders: Mirror::new(context, "colliders", wgpu::BufferUsages::STORAGE),
            tree: Mirror::new(context, "collider tree", wgpu::BufferUsages::STORAGE),
            around: Surroundings::default(),
        }
    }

    /// Each collider is to be found along its path of the last `seconds`, and from as far around
    /// that as it moves in `seconds_ahead`.
    pub fn set<'a>(
        &mut self,
        colliders: impl Iterator<Item = (&'a Collider, Body)>,
        settings: &FerrofluidSettings,
        seconds: f32,
        seconds_ahead: f32,
    ) {
        self.colliders.set(colliders.map(|(it, body)| PackedCollider::new(it, &body, settings)));
        let packed = self.colliders.items();
        let time = (seconds + seconds_ahead) / settings.units().time;
        let bounds = |collider: &PackedCollider| {
            let range = if collider.attraction == 0.0 { 0.0 } else { collider.per_range.recip() };
            let grown =
                collider.shape.bounds().grown((time * collider.top_speed() + range) * Vec3::ONE);
            grown.within(TreeBox::EVERYWHERE)
        };
        let nodes = tree_over(&packed.iter().map(bounds).collect::<Vec<_>>());
        let vessels = (0..).zip(packed).filter(|(_, collider)| collider.is_vessel());
        let listed: Vec<_> = vessels.map(|(index, _)| TreeBox::EMPTY.holding(index)).collect();
        // A particle that one collider shoves must still find the next.
        let shove = |collider: &PackedCollider| {
            if collider.shape.pose_time > 0.0 { f32::MAX } else { collider.top_speed() }
        };
        let fastest = packed.iter().map(shove).fold(0.0, f32::max).min(MAX_SHOVE * MAX_SPEED);
        self.around = Surroundings {
            leaf_count: nodes.len() as u32 / 2,
            vessel_count: listed.len() as u32,
            ago: 0.0,
            reach: PARTICLE_RADIUS + ADHESION_RANGE.max(STEP * (MAX_SPEED + fastest)),
        };
        self.tree.set(nodes.into_iter().chain(listed));
    }

    /// Sends them if need be, and gives what a kernel needs to find them as they were `ago`.
    pub fn sync(&mut self, frame: &mut Frame<'_>, ago: f32) -> Surroundings {
        self.colliders.sync_until_done(frame);
        self.tree.sync_until_done(frame);
        Surroundings { ago, ..self.around }
    }

    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("colliders", self.colliders.buffer())
            .with("collider_tree", self.tree.buffer())
    }
}
