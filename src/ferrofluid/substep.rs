//! One substep: sort, find pressures, then add up forces and move.

use glam::Vec3;

use super::collider::PackedCollider;
use super::magnet::PackedMagnet;
use super::neighbors::{Neighbors, Table};
use super::pool::Pool;
use super::settings::STEP;
use super::{FerrofluidSettings, WORKGROUP, liquid_shader};
use crate::gpu::{Constant, Kernel, Mirror, Shader};
use crate::shape::PackedShape;
use crate::{Context, Frame, wgpu};

/// Small, so that few particles still spread over the GPU.
const SEARCH_WORKGROUP: u32 = 64;
pub(super) const SEARCH_CONSTANT: Constant = Constant::U32("SEARCH_WORKGROUP", SEARCH_WORKGROUP);

pub(super) static PRESSURE: Shader = liquid_shader!(
    "pressure",
    ["ferrofluid/table", "ferrofluid/search", "ferrofluid/pressure"],
    [Read, ReadWrite, Read, Read, ReadWrite]
);
pub(super) static ADVANCE: Shader = liquid_shader!(
    "advance",
    [
        "common/noise",
        "common/shape",
        "ferrofluid/table",
        "ferrofluid/search",
        "ferrofluid/pairs",
        "ferrofluid/magnets",
        "ferrofluid/collider",
        "ferrofluid/contacts",
        "ferrofluid/advance"
    ],
    [Read, Read, Read, Read, ReadWrite, Read, Read, Read]
);
pub(super) static CARRY: Shader = liquid_shader!(
    "carry",
    ["common/shape", "ferrofluid/collider", "ferrofluid/carry"],
    [ReadWrite, Read]
);

twin! {
    pub(super) struct CarryParams {
        slot_count: u32,
        first_collider: u32,
        collider_count: u32,
    }
}

twin! {
    pub(super) struct StepParams {
        table: Table,
        gravity: Vec3,
        damping: f32,
        spikiness: f32,
        viscosity: f32,
        magnetism: f32,
        magnet_count: u32,
        first_collider: u32,
        collider_count: u32,
        drain_count: u32,
        pushing_speed: f32,
    }
}

pub(super) struct Stepper {
    pub magnets: Mirror<PackedMagnet>,
    /// For each of a call's stretches in turn: first any skips, and then the substeps.
    pub colliders: Mirror<PackedCollider>,
    pub drains: Mirror<PackedShape>,
    neighbors: Neighbors,
    pressure: Kernel,
    advance: Kernel,
    carry: Kernel,
}

footprint!(Stepper: magnets, colliders, drains, neighbors, pressure, advance, carry);

impl Stepper {
    pub fn new(context: &Context, capacity: u32) -> Self {
        let storage = wgpu::BufferUsages::STORAGE;
        Self {
            magnets: Mirror::new(context, "magnets", storage),
            colliders: Mirror::new(context, "colliders", storage),
            drains: Mirror::new(context, "drains", storage),
            neighbors: Neighbors::new(context, capacity),
            pressure: Kernel::new(context, &PRESSURE),
            advance: Kernel::new(context, &ADVANCE),
            carry: Kernel::new(context, &CARRY),
        }
    }

    /// Moves the liquid along with the colliders, over stretch `index` of `count`.
    pub fn skip(&mut self, frame: &mut Frame<'_>, pool: &Pool, [index, count]: [u32; 2]) {
        if pool.used == 0 {
            return;
        }
        self.colliders.sync(frame);
        let collider_count = self.colliders.items().len() as u32 / count;
        let params = CarryParams {
            slot_count: pool.used,
            first_collider: index * collider_count,
            collider_count,
        };
        let groups = [pool.used.div_ceil(WORKGROUP), 1];
        self.carry.run(frame, &params, &[&pool.slots, self.colliders.buffer()], groups);
    }

    /// Records stretch `index` of `count` as a substep.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        pool: &Pool,
        settings: &FerrofluidSettings,
        [index, count]: [u32; 2],
        pushing_speed: f32,
    ) {
        if pool.used == 0 {
            return;
        }
        self.magnets.sync_until_done(frame);
        self.colliders.sync(frame);
        self.drains.sync_until_done(frame);
        let collider_count = self.colliders.items().len() as u32 / count;
        let params = StepParams {
            table: Table::new(pool.used),
            gravity: Vec3::from(settings.gravity) / settings.acceleration_unit(),
            damping: (-STEP * settings.air_resistance).exp(),
            spikiness: settings.spikiness,
            viscosity: 0.35 + 1.8 * settings.viscosity,
            magnetism: settings.magnetism,
            magnet_count: self.magnets.items().len() as u32,
            first_collider: index * collider_count,
            collider_count,
            drain_count: self.drains.items().len() as u32,
            pushing_speed,
        };
        let sorted = self.neighbors.sort(frame, pool, &params.table);
        let groups = [pool.used.div_ceil(SEARCH_WORKGROUP), 1];
        self.pressure.run(frame, &params.table, &[&sorted[..], &[&pool.slots]].concat(), groups);
        let (magnets, colliders, drains) =
            (self.magnets.buffer(), self.colliders.buffer(), self.drains.buffer());
        self.advance.run(
            frame,
            &params,
            &[sorted, [&pool.slots, magnets, colliders, drains]].concat(),
            groups,
        );
    }
}
