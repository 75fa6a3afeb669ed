//! New particles on their way into the pool.

use std::mem::take;

use super::{Neighbors, Particle, TableParams};
use crate::gpu::{Kernel, Once, item_groups};
use crate::shaders::particles as wesl;
use crate::solids::{Atlas, Fields, PackedShape, ShapeKernel};
use crate::{Context, Frame};

/// A host that drops every encoder piles up no more spawns than this. Later ones are turned away.
const MAX_WAITING: usize = 16;

twin! {
    pub(crate) struct SpawnParams {
        table: TableParams,
        region: PackedShape,
        newcomer_count: u32,
        _pad: [u32; 3],
    }
}

/// The shape that a spawn fills, in the model's units.
pub(crate) struct Region {
    pub shape: PackedShape,
    pub fields: Fields,
}

/// Particles that are kept until they are known to have been added.
#[derive(Default)]
pub(super) struct Arrival {
    pub particles: Vec<Particle>,
    /// How many more there were, past the capacity.
    pub surplus: u32,
    /// A spawn's. Its particles only go where there is room.
    pub region: Option<Region>,
    recorded: Once,
}

#[derive(Default)]
pub(super) struct Arrivals(Vec<Arrival>);

impl Arrivals {
    pub fn add(&mut self, particles: Vec<Particle>, region: Option<Region>) {
        self.0.push(Arrival { particles, region, ..Default::default() });
    }

    /// Takes out those that are new or whose frame was dropped. They must then be
    /// [kept](Self::keep).
    pub fn take_due(&mut self, frame: &Frame<'_>, capacity: usize) -> Vec<Arrival> {
        self.0.retain(|arrival| !arrival.recorded.is_done());
        let mut due = Self::default();
        for arrival in self.0.extract_if(.., |arrival| arrival.recorded.claim(frame)) {
            let waiting = due.0.len();
            match due.0.last_mut() {
                Some(last) if arrival.region.is_some() && waiting >= MAX_WAITING => {
                    last.surplus = last.surplus.saturating_add(arrival.particles.len() as u32);
                }
                _ => due.keep(arrival, capacity),
            }
        }
        due.0
    }

    /// Plain particles of one frame are joined, so that they pile up to no more than the capacity.
    pub fn keep(&mut self, mut arrival: Arrival, capacity: usize) {
        let joins = |last: &&mut Arrival| {
            last.recorded == arrival.recorded && last.region.is_none() && arrival.region.is_none()
        };
        let Some(last) = self.0.last_mut().filter(joins) else { return self.0.push(arrival) };
        last.particles.extend(take(&mut arrival.particles));
        let excess = last.particles.drain(capacity.min(last.particles.len())..).count() as u32;
        last.surplus = last.surplus.saturating_add(arrival.surplus).saturating_add(excess);
    }
}

/// Declines the places of a spawn that are outside its shape, or have liquid already.
pub(super) struct Screen {
    atlas: Atlas,
    kernel: ShapeKernel,
}

footprint!(Screen: atlas, kernel);

impl Screen {
    pub fn new(context: &Context) -> Self {
        let kernel = ShapeKernel::new(context, &wesl::SCREEN, Default::default(), Kernel::optional);
        Self { atlas: Atlas::new(), kernel }
    }

    /// `neighbors` has the particles sorted into `table`, if there are any.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        (neighbors, table): (&Neighbors, TableParams),
        region: &Region,
        (newcomers, newcomer_count): (&crate::wgpu::Buffer, u32),
    ) {
        self.atlas.sync(frame, &region.fields);
        let bindings = neighbors.bindings().with("newcomers", newcomers);
        let params = SpawnParams { table, region: region.shape, newcomer_count, _pad: [0; 3] };
        self.kernel.run(frame, &params, (&bindings, &self.atlas), item_groups(newcomer_count));
    }
}
