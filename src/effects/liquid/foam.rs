//! The flecks of foam and spray; `shaders/effects/liquid/foam/drift.wesl` tells how they live.

use glam::Vec3;

use super::LiquidSettings;
use super::grid::LiquidGrid;
use super::substep::Stepper;
use crate::gpu::{Bindings, Kernel, item_groups};
use crate::particles::Swarm;
use crate::shaders::effects::liquid::foam::DRIFT;
use crate::{Context, Frame, wgpu};

/// The flecks that a particle bears in a second while it churns fully, at a `foam` of 1.
const BIRTH_RATE: f32 = 120.0;

twin! {
    pub(super) struct Fleck {
        center: Vec3,
        radius: f32,
        travel: Vec3,
        opacity: f32,
        velocity: Vec3,
        life: f32,
    }
}

twin! {
    struct DriftFoamParams {
        grid: LiquidGrid,
        elapsed: f32,
        lifetime: f32,
        rewind: f32,
        births: f32,
        seed: u32,
        cell_size: f32,
        _pad: [u32; 2],
    }
}

pub(super) struct Foam {
    pub flecks: wgpu::Buffer,
    /// How many to draw: all, or none while there is no liquid.
    pub count: u32,
    frames: u32,
    drift: Kernel,
}

footprint!(Foam: flecks, drift);

impl Foam {
    pub fn new(context: &Context, capacity: u32) -> Self {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX;
        Self {
            flecks: context.array::<Fleck>("foam", capacity.max(1) as usize, usage),
            count: 0,
            frames: 0,
            drift: Kernel::new(context, &DRIFT),
        }
    }

    pub fn remove_all(&mut self) {
        (self.count, self.frames) = (0, 0);
    }

    /// Lets so many seconds pass, once the liquid has been shown.
    pub fn step(
        &mut self,
        frame: &mut Frame<'_>,
        (swarm, stepper): (&Swarm, &Stepper),
        settings: &LiquidSettings,
        seconds: f32,
    ) {
        if swarm.pool.used() == 0 || settings.foam_capacity == 0 {
            return self.remove_all();
        }
        if std::mem::replace(&mut self.count, settings.foam_capacity) == 0 {
            frame.clear(&self.flecks);
        }
        self.frames = self.frames.wrapping_add(1);
        let params = DriftFoamParams {
            grid: LiquidGrid::new(settings),
            elapsed: seconds / settings.time_step,
            lifetime: settings.foam_seconds / settings.time_step,
            rewind: swarm.rewind(),
            births: BIRTH_RATE * settings.foam * seconds,
            seed: self.frames,
            cell_size: settings.cell(),
            _pad: [0; 2],
        };
        let bindings = (stepper.cells.add_to(Bindings::new()))
            .with("faces", &stepper.faces)
            .with("slots", &swarm.pool.slots)
            .with("counts", &swarm.pool.counts)
            .with("flecks", &self.flecks);
        self.drift.run(frame, &params, &bindings, item_groups(self.count));
    }
}
