//! Questions that gameplay asks of the liquid.

use glam::Vec3;

use super::pool::{Pool, Slot};
use super::{FerrofluidSettings, MAX_SPEED, Particle, WORKGROUP, liquid_shader};
use crate::gpu::{Kernel, Mirror, Shader};
use crate::shape::PackedShape;
use crate::speeds::Speedometer;
use crate::{Context, Frame, Readback, Result, Speeds, wgpu};

pub(super) static TALLY: Shader = liquid_shader!(
    "tally",
    ["common/shape", "common/sum", "ferrofluid/tally"],
    [Read, Read, Read, ReadWrite]
);
pub(super) static SPEEDS: Shader =
    liquid_shader!("speeds", ["common/speeds", "ferrofluid/speeds"], [Read, ReadWrite]);

/// Some particles, summed up. Without any, the vectors are zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// How many there are.
    pub count: u32,
    /// Their mean position.
    pub center_of_mass: [f32; 3],
    /// Their mean velocity.
    pub velocity: [f32; 3],
}

/// What [`Ferrofluid::read_census`](crate::Ferrofluid::read_census) found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Census {
    /// All particles.
    pub all: Tally,
    /// Those inside each of the shapes.
    pub inside: Vec<Tally>,
    /// How many could not be added for lack of capacity, since the liquid was last reset.
    pub turned_away: u32,
}

twin! {
    pub(super) struct TallyParams {
        slot_count: u32,
    }
}

twin! {
    pub(super) struct Sums {
        position: Vec3,
        count: u32,
        velocity: Vec3,
        turned_away: u32,
    }
}

pub(super) struct Queries {
    shapes: Mirror<PackedShape>,
    sums: wgpu::Buffer,
    tally: Kernel,
    speedometer: Speedometer,
}

footprint!(Queries: shapes, sums, tally, speedometer);

impl Queries {
    pub fn new(context: &Context) -> Self {
        Self {
            shapes: Mirror::new(context, "census shapes", wgpu::BufferUsages::STORAGE),
            sums: context.storage::<Sums>("census", 1),
            tally: Kernel::optional(context, &TALLY),
            speedometer: Speedometer::new(context, &SPEEDS),
        }
    }

    pub fn speeds(
        &mut self,
        frame: &mut Frame<'_>,
        pool: &Pool,
        settings: &FerrofluidSettings,
    ) -> Result<Readback<Speeds>> {
        // Browsers warn of an empty dispatch.
        let groups = [pool.used.div_ceil(WORKGROUP).max(1), 1];
        let (params, limit) =
            (TallyParams { slot_count: pool.used }, MAX_SPEED * settings.speed_unit());
        self.speedometer.read(frame, &params, &[&pool.slots], groups, limit)
    }

    pub fn census(
        &mut self,
        frame: &mut Frame<'_>,
        pool: &Pool,
        settings: &FerrofluidSettings,
        shapes: Vec<PackedShape>,
    ) -> Result<Readback<Census>> {
        let count = 1 + shapes.len();
        self.shapes.set(shapes);
        self.shapes.sync(frame);
        frame.context().grow_ahead::<Sums>(&mut self.sums, "census", count);
        self.tally.run(
            frame,
            &TallyParams { slot_count: pool.used },
            &[&pool.slots, self.shapes.buffer(), &pool.turned_away, &self.sums],
            [count as u32, 1],
        );
        let (size, speed) = (settings.particle_size, settings.speed_unit());
        let tally = move |sums: &Sums| {
            let share = (sums.count.max(1) as f32).recip();
            Tally {
                count: sums.count,
                center_of_mass: (share * size * sums.position).into(),
                velocity: (share * speed * sums.velocity).into(),
            }
        };
        Ok(frame.read_items(&self.sums, count)?.map(move |sums: Vec<Sums>| Census {
            all: tally(&sums[0]),
            inside: sums[1..].iter().map(tally).collect(),
            turned_away: sums[0].turned_away,
        }))
    }
}

pub(super) fn read_particles(
    frame: &mut Frame<'_>,
    pool: &Pool,
    settings: &FerrofluidSettings,
) -> Result<Readback<Vec<Particle>>> {
    let (size, speed) = (settings.particle_size, settings.speed_unit());
    let particle =
        move |slot: Slot| Particle::new(size * slot.position).with_velocity(speed * slot.velocity);
    Ok(frame.read_items(&pool.slots, pool.used as usize)?.map(move |slots: Vec<Slot>| {
        slots.into_iter().filter(|slot| slot.is_taken != 0).map(particle).collect()
    }))
}
