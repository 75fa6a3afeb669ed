//! The two liquids of particles, and the tools and answers that they share.

mod ferrofluid;
mod floating;
mod liquid;
mod nozzles;
mod pool;
mod readings;
mod simulation;
mod tools;

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::{ScheduleSystem, SystemParam};
use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, RenderApp};
pub use ferrofluid::Ferrofluid;
use ferrofx::BallBuffer;
pub use floating::{Buoyancy, Floats};
pub use liquid::{Liquid, LiquidSide};
pub(crate) use pool::Pool;
use readings::Readings;
pub use readings::{Census, LiquidImpulse, LiquidSensor};
use simulation::Simulation;
pub use tools::{Drain, Magnet, Pour, Stream};

use super::Running;
use crate::tracking::{Tracked, track};

pub(super) fn register(app: &mut App) {
    app.register_type::<Ferrofluid>()
        .register_type::<Liquid>()
        .register_type::<Magnet>()
        .register_type::<Pour>()
        .register_type::<Stream>()
        .register_type::<Drain>()
        .register_type::<Census>()
        .register_type::<LiquidSensor>()
        .register_type::<Floats>()
        .add_message::<LiquidImpulse>();
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((track::<Ferrofluid>, track::<Liquid>))
        .add_plugins((track::<Census>, track::<LiquidSensor>, track::<Floats>))
        .add_plugins((track::<Magnet>, track::<Pour>, track::<Stream>, track::<Drain>));
    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<Running<Pool<ferrofx::Ferrofluid>>>()
        .init_gpu_resource::<Running<Pool<ferrofx::Liquid>>>();
}

pub(super) fn steps() -> ScheduleConfigs<ScheduleSystem> {
    (ferrofluid::step, liquid::step, readings::publish, floating::publish).chain()
}

/// The liquids of both kinds.
#[derive(SystemParam)]
pub(crate) struct Liquids<'w> {
    components: (Res<'w, Tracked<Ferrofluid>>, Res<'w, Tracked<Liquid>>),
    ferrofluids: Res<'w, Running<Pool<ferrofx::Ferrofluid>>>,
    liquids: Res<'w, Running<Pool<ferrofx::Liquid>>>,
}

impl Liquids<'_> {
    /// Whether an entity has one, sound or not.
    pub fn has(&self, entity: Entity) -> bool {
        self.components.0.has(entity) || self.components.1.has(entity)
    }

    /// The balls and the particle size of one that took this frame's step.
    pub fn particles(&self, entity: Entity) -> Option<(BallBuffer, f32)> {
        fn of(Pool { simulation, .. }: &Pool<impl Simulation>) -> (BallBuffer, f32) {
            (simulation.balls(), simulation.particle_size())
        }
        self.ferrofluids.get(entity).map(of).or_else(|| self.liquids.get(entity).map(of))
    }

    pub(super) fn readings(&self) -> impl Iterator<Item = &Readings> {
        let ferrofluids = self.ferrofluids.iter().map(|(_, pool)| &pool.readings);
        ferrofluids.chain(self.liquids.iter().map(|(_, pool)| &pool.readings))
    }
}
