//! One substep: sort, find pressures, add up the forces between neighbours, and move.

use glam::Vec3;

use super::FerrofluidSettings;
use super::magnet::PackedMagnet;
use super::placement::Surroundings;
use super::scenery::Scenery;
use crate::gpu::{Bindings, Kernel, Mirror, item_groups};
use crate::particles::{Mixer, Pool, TableParams};
use crate::shaders::effects::ferrofluid as wesl;
use crate::shaders::effects::ferrofluid::magnets::MAX_MAGNETS;
use crate::shaders::particles::units::STEP;
use crate::solids::{Ledger, ShapeKernel};
use crate::{Context, Frame, shaders, wgpu};

/// How strongly neighbours damp each other's parting, in the model's units: at a viscosity of 0,
/// and what a viscosity of 1 adds. Both are tuned.
const LEAST_DAMPING: f32 = 0.35;
const DAMPING_PER_VISCOSITY: f32 = 1.8;

twin! {
    pub(super) struct CarryParams {
        around: Surroundings,
        piece: [f32; 2],
        slot_count: u32,
        _pad: u32,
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
        around: Surroundings,
        ago: f32,
        slot_count: u32,
        magnetism: f32,
        magnet_count: u32,
        drain_count: u32,
        pushing_speed: f32,
        _pad: [u32; 2],
    }
}

pub(super) struct Stepper {
    pub magnets: Mirror<PackedMagnet>,
    pub ledger: Ledger,
    /// What its neighbours do to each slot's particle. It doubles once impulses are measured.
    forces: wgpu::Buffer,
    pressure: Kernel,
    sum_forces: Kernel,
    mixer: Mixer,
    advance: ShapeKernel,
    carry: ShapeKernel,
}

footprint!(Stepper: magnets, ledger, forces, pressure, sum_forces, mixer, advance, carry);

impl Stepper {
    pub fn new(context: &Context, settings: &FerrofluidSettings) -> Self {
        let (sum_forces, advance) = Self::kernels_for(context, settings);
        Self {
            magnets: Mirror::new(context, "magnets", wgpu::BufferUsages::STORAGE),
            ledger: Ledger::new(context),
            forces: context.storage::<[f32; 4]>("particle forces", settings.capacity as usize),
            pressure: Kernel::new(context, &wesl::PRESSURE),
            sum_forces,
            mixer: Mixer::new(context),
            advance,
            carry: ShapeKernel::new(context, &wesl::CARRY, Default::default(), Kernel::new),
        }
    }

    /// Call it when the settings start or stop measuring impulses.
    pub fn switch_kernels(&mut self, context: &Context, settings: &FerrofluidSettings) {
        (self.sum_forces, self.advance) = Self::kernels_for(context, settings);
    }

    fn kernels_for(context: &Context, settings: &FerrofluidSettings) -> (Kernel, ShapeKernel) {
        let features = shaders::IMPULSES.when(settings.measures_impulses());
        let advance = ShapeKernel::new(context, &wesl::ADVANCE, features, Kernel::new);
        (Kernel::new(context, wesl::FORCES.variant(features)), advance)
    }

    /// Moves the liquid along with the colliders' leaps, in so many pieces.
    pub fn skip(
        &mut self,
        frame: &mut Frame<'_>,
        pool: &Pool,
        scenery: &mut Scenery,
        settings: &FerrofluidSettings,
        pieces: u32,
    ) {
        let ago = |piece: u32| piece as f32 / pieces as f32 / settings.units().time;
        let leaps = &mut scenery.colliders.leaps;
        for piece in (0..pieces).rev().filter(|_| pool.used() > 0) {
            let params = CarryParams {
                around: leaps.sync(frame),
                piece: [ago(piece + 1), ago(piece)],
                _pad: 0,
                slot_count: pool.used(),
            };
            let bindings = leaps.add_to(Bindings::new().with("slots", &pool.slots));
            self.carry.run(frame, &params, (&bindings, &scenery.atlas), item_groups(pool.used()));
        }
    }

    /// Records a substep that starts `ago` before the end of the call, in the model's time.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        pool: &mut Pool,
        scenery: &mut Scenery,
        settings: &FerrofluidSettings,
        ago: f32,
    ) {
        let pushing_speed = scenery.colliders.next_pushing_speed(settings);
        if pool.used() == 0 {
            return;
        }
        self.magnets.sync_until_done(frame);
        scenery.drains.sync_until_done(frame);
        if settings.measures_impulses() {
            let room = 2 * settings.capacity as usize;
            frame.context().grow::<[f32; 4]>(&mut self.forces, "particle forces", room);
            self.ledger.reserve(frame, MAX_MAGNETS as usize + scenery.colliders.list.len());
        }
        let params = StepParams {
            around: scenery.colliders.placed.sync(frame),
            ago,
            gravity: Vec3::from(settings.gravity) / settings.units().acceleration(),
            damping: (-STEP * settings.air_resistance).exp(),
            slot_count: pool.used(),
            magnetism: settings.magnetism,
            magnet_count: self.magnets.items().len() as u32,
            drain_count: scenery.drains.items().len() as u32,
            pushing_speed,
            _pad: [0; 2],
        };
        let table = pool.sort(frame);
        let pairs = PairParams {
            table,
            spikiness: settings.spikiness,
            viscosity: LEAST_DAMPING + DAMPING_PER_VISCOSITY * settings.viscosity,
        };
        let bindings = (scenery.colliders.placed.add_to(pool.sorted()))
            .with("forces", &self.forces)
            .with("magnets", self.magnets.buffer())
            .with("drains", scenery.drains.buffer())
            .with("ledger", &self.ledger.accounts);
        self.pressure.run(frame, &table, &bindings, table.team_groups());
        self.sum_forces.run(frame, &pairs, &bindings, table.team_groups());
        if pool.has_colors && settings.color_mixing > 0.0 {
            self.mixer.run(frame, &bindings, table, settings.color_mixing);
        }
        self.advance.run(frame, &params, (&bindings, &scenery.atlas), item_groups(pool.used()));
        if pool.may_have_spawned(frame) || params.drain_count > 0 {
            pool.close_gaps(frame);
        }
    }
}
