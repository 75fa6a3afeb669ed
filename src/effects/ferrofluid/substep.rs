//! One substep: sort, find pressures, add up the forces between neighbours, and move.

use glam::Vec3;

use super::FerrofluidSettings;
use super::magnet::PackedMagnet;
use crate::gpu::{Kernel, Mirror, item_groups};
use crate::particles::{Mixer, Pool, Showing, Surroundings, Swarm, TableParams};
use crate::shaders::effects::ferrofluid as wesl;
use crate::shaders::effects::ferrofluid::magnets::MAX_MAGNETS;
use crate::shaders::particles::units::STEP;
use crate::solids::ShapeKernel;
use crate::{Context, Frame, shaders, wgpu};

/// How strongly neighbours damp each other's parting, in the model's units: at a viscosity of 0,
/// and what a viscosity of 1 adds. Both are tuned.
const LEAST_DAMPING: f32 = 0.35;
const DAMPING_PER_VISCOSITY: f32 = 1.8;

twin! {
    pub(super) struct BallParams {
        showing: Showing,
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
    /// What its neighbours do to each slot's particle. It doubles once impulses are measured.
    forces: wgpu::Buffer,
    pressure: Kernel,
    sum_forces: Kernel,
    mixer: Mixer,
    advance: ShapeKernel,
    publish: Kernel,
}

footprint!(Stepper: magnets, forces, pressure, sum_forces, mixer, advance, publish);

impl Stepper {
    pub fn new(context: &Context, settings: &FerrofluidSettings) -> Self {
        let (sum_forces, advance) = Self::kernels_for(context, settings);
        Self {
            magnets: Mirror::new(context, "magnets", wgpu::BufferUsages::STORAGE),
            forces: context.storage::<[f32; 4]>("particle forces", settings.capacity as usize),
            pressure: Kernel::new(context, &wesl::PRESSURE),
            sum_forces,
            mixer: Mixer::new(context),
            advance,
            publish: Kernel::new(context, &wesl::PUBLISH),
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

    /// Writes the balls.
    pub fn show(&mut self, frame: &mut Frame<'_>, pool: &Pool, showing: Showing) {
        self.publish.run(frame, &BallParams { showing }, &pool.shown(), item_groups(pool.used()));
    }

    /// Records a substep that starts `ago` before the end of the call, in the model's time.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        Swarm { pool, scenery, ledger, .. }: &mut Swarm,
        settings: &FerrofluidSettings,
        ago: f32,
    ) {
        let pushing_speed = scenery.colliders.next_pushing_speed(&settings.feel());
        if pool.used() == 0 {
            return;
        }
        self.magnets.sync_until_done(frame);
        scenery.drains.sync_until_done(frame);
        if settings.measures_impulses() {
            let room = 2 * settings.capacity as usize;
            frame.context().grow::<[f32; 4]>(&mut self.forces, "particle forces", room);
            ledger.reserve(frame, MAX_MAGNETS as usize + scenery.colliders.list.len());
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
            .with("ledger", &ledger.accounts);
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
