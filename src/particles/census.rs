//! Questions that gameplay asks of the liquid.

use glam::Vec3;

use super::pool::{Pool, Slot, SlotParams};
use super::{Particle, Units};
use crate::gpu::{Bindings, Kernel, Mirror, Speedometer, item_groups};
use crate::shaders::particles as wesl;
use crate::solids::{Atlas, Fields, PackedShape, ShapeKernel};
use crate::{Context, Frame, Readback, Result, Speeds, wgpu};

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

/// What `read_census` found in a [`Ferrofluid`](crate::Ferrofluid::read_census) or a
/// [`Liquid`](crate::Liquid::read_census).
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
    pub(crate) struct Sums {
        position: Vec3,
        count: u32,
        velocity: Vec3,
        turned_away: u32,
    }
}

twin! {
    pub(crate) struct TopSpeedParams {
        slot_count: u32,
        top_speed: f32,
    }
}

pub(crate) struct Queries {
    shapes: Mirror<PackedShape>,
    sums: wgpu::Buffer,
    atlas: Atlas,
    tally: ShapeKernel,
    speedometer: Speedometer,
}

footprint!(Queries: shapes, sums, atlas, tally, speedometer);

impl Queries {
    pub fn new(context: &Context) -> Self {
        Self {
            shapes: Mirror::new(context, "census shapes", wgpu::BufferUsages::STORAGE),
            sums: context.storage::<Sums>("census", 1),
            atlas: Atlas::new(),
            tally: ShapeKernel::new(context, &wesl::TALLY, Default::default(), Kernel::optional),
            speedometer: Speedometer::new(context, &wesl::SPEEDS),
        }
    }

    pub fn speeds(
        &mut self,
        frame: &mut Frame<'_>,
        pool: &Pool,
        units: Units,
    ) -> Result<Readback<Speeds>> {
        let groups = item_groups(pool.used());
        let params = TopSpeedParams { slot_count: pool.used(), top_speed: units.top_speed };
        let limit = units.top_speed * units.speed();
        self.speedometer.read(
            frame,
            &params,
            Bindings::new().with("slots", &pool.slots),
            groups,
            limit,
        )
    }

    pub fn census(
        &mut self,
        frame: &mut Frame<'_>,
        pool: &Pool,
        units: Units,
        (shapes, fields): (Vec<PackedShape>, &Fields),
    ) -> Result<Readback<Census>> {
        let count = 1 + shapes.len();
        self.shapes.set(shapes);
        self.shapes.sync(frame);
        self.atlas.sync(frame, fields);
        frame.context().grow_ahead::<Sums>(&mut self.sums, "census", count);
        let bindings = Bindings::new()
            .with("slots", &pool.slots)
            .with("shapes", self.shapes.buffer())
            .with("counts", &pool.counts)
            .with("sums_out", &self.sums);
        self.tally.run(
            frame,
            &SlotParams { slot_count: pool.used() },
            (&bindings, &self.atlas),
            [count as u32],
        );
        let (size, speed) = (units.length, units.speed());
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

pub(crate) fn read_particles(
    frame: &mut Frame<'_>,
    pool: &Pool,
    units: Units,
) -> Result<Readback<Vec<Particle>>> {
    let (size, speed) = (units.length, units.speed());
    let particle = move |slot: Slot| {
        Particle::new(size * slot.position)
            .with_velocity(speed * slot.velocity)
            .with_tint(slot.tint)
    };
    Ok(frame.read_items(&pool.slots, pool.used() as usize)?.map(move |slots: Vec<Slot>| {
        slots.into_iter().filter(|slot| slot.is_taken != 0).map(particle).collect()
    }))
}
