//! One substep: sort, find pressures, add up the forces between neighbours, and move.

use glam::Vec3;

use super::FerrofluidSettings;
use super::course::PackedCollider;
use super::magnet::PackedMagnet;
use crate::gpu::{Bindings, Kernel, Mirror, item_groups};
use crate::particles::{Neighbors, Pool, TableParams};
use crate::shaders::effects::ferrofluid as wesl;
use crate::shaders::particles::units::STEP;
use crate::solids::PackedShape;
use crate::{Context, Frame, wgpu};

/// How strongly neighbours damp each other's parting, in the model's units: at a viscosity of 0,
/// and what a viscosity of 1 adds. Both are tuned.
const LEAST_DAMPING: f32 = 0.35;
const DAMPING_PER_VISCOSITY: f32 = 1.8;

twin! {
    pub(super) struct CarryParams {
        slot_count: u32,
        first_collider: u32,
        collider_count: u32,
    }
}

twin! {
    pub(super) struct PairParams {
        table: TableParams,
        spikiness: f32,
        viscosity: f32,
    }
}

twin! {
    pub(super) struct StepParams {
        gravity: Vec3,
        damping: f32,
        slot_count: u32,
        magnetism: f32,
        magnet_count: u32,
        first_collider: u32,
        collider_count: u32,
        drain_count: u32,
        pushing_speed: f32,
        _pad: f32,
    }
}

pub(super) struct Stepper {
    pub magnets: Mirror<PackedMagnet>,
    /// For each of a call's stretches in turn: first any skips, and then the substeps.
    pub colliders: Mirror<PackedCollider>,
    pub drains: Mirror<PackedShape>,
    neighbors: Neighbors,
    /// What its neighbours do to each slot's particle.
    forces: wgpu::Buffer,
    pressure: Kernel,
    sum_forces: Kernel,
    advance: Kernel,
    carry: Kernel,
}

footprint!(
    Stepper: magnets, colliders, drains, neighbors, forces, pressure, sum_forces, advance, carry
);

impl Stepper {
    pub fn new(context: &Context, capacity: u32) -> Self {
        let storage = wgpu::BufferUsages::STORAGE;
        Self {
            magnets: Mirror::new(context, "magnets", storage),
            colliders: Mirror::new(context, "colliders", storage),
            drains: Mirror::new(context, "drains", storage),
            neighbors: Neighbors::new(context, capacity),
            forces: context.storage::<[f32; 4]>("particle forces", capacity as usize),
            pressure: Kernel::new(context, &wesl::PRESSURE),
            sum_forces: Kernel::new(context, &wesl::FORCES),
            advance: Kernel::new(context, &wesl::ADVANCE),
            carry: Kernel::new(context, &wesl::CARRY),
        }
    }

    /// Moves the liquid along with the colliders, over stretch `index` of `count`.
    pub fn skip(&mut self, frame: &mut Frame<'_>, pool: &Pool, [index, count]: [u32; 2]) {
        if pool.used() == 0 {
            return;
        }
        self.colliders.sync(frame);
        let collider_count = self.colliders.items().len() as u32 / count;
        let params = CarryParams {
            slot_count: pool.used(),
            first_collider: index * collider_count,
            collider_count,
        };
        let bindings =
            Bindings::new().with("slots", &pool.slots).with("colliders", self.colliders.buffer());
        self.carry.run(frame, &params, &bindings, item_groups(pool.used()));
    }

    /// Records stretch `index` of `count` as a substep.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        pool: &mut Pool,
        settings: &FerrofluidSettings,
        [index, count]: [u32; 2],
        pushing_speed: f32,
    ) {
        if pool.used() == 0 {
            return;
        }
        self.magnets.sync_until_done(frame);
        self.colliders.sync(frame);
        self.drains.sync_until_done(frame);
        let collider_count = self.colliders.items().len() as u32 / count;
        let table = TableParams::new(pool.used());
        let pairs = PairParams {
            table,
            spikiness: settings.spikiness,
            viscosity: LEAST_DAMPING + DAMPING_PER_VISCOSITY * settings.viscosity,
        };
        let params = StepParams {
            gravity: Vec3::from(settings.gravity) / settings.units().acceleration(),
            damping: (-STEP * settings.air_resistance).exp(),
            slot_count: pool.used(),
            magnetism: settings.magnetism,
            magnet_count: self.magnets.items().len() as u32,
            first_collider: index * collider_count,
            collider_count,
            drain_count: self.drains.items().len() as u32,
            pushing_speed,
            _pad: 0.0,
        };
        let sorted = self.neighbors.sort(frame, pool, &table);
        let bindings = sorted
            .with("forces", &self.forces)
            .with("magnets", self.magnets.buffer())
            .with("colliders", self.colliders.buffer())
            .with("drains", self.drains.buffer());
        self.pressure.run(frame, &table, &bindings, table.team_groups());
        self.sum_forces.run(frame, &pairs, &bindings, table.team_groups());
        self.advance.run(frame, &params, &bindings, item_groups(pool.used()));
        if params.drain_count > 0 {
            pool.close_gaps(frame);
        }
    }
}
