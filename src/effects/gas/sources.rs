//! The emitters, and the bursts that have not ended.

use super::emitter::PackedGasEmitter;
use super::shapes::{Moment, Role, Shapes};
use super::{GasEmitter, GasSettings};
use crate::gpu::{Bindings, Mirror};
use crate::solids::{Fields, FollowedSolids};
use crate::{Context, Frame, Obstacle, Result, wgpu};

pub(super) struct Sources {
    emitters: Vec<GasEmitter>,
    /// Each has the seconds that are left of it.
    bursts: Vec<GasEmitter>,
    /// These two have the emitters, and then the bursts.
    pub shapes: Shapes,
    packed: Mirror<PackedGasEmitter>,
}

footprint!(Sources: shapes, packed);

impl Sources {
    pub fn new(context: &Context) -> Self {
        Self {
            emitters: Vec::new(),
            bursts: Vec::new(),
            shapes: Shapes::new(context, Role::Emitters),
            packed: Mirror::new(context, "gas emitters", wgpu::BufferUsages::STORAGE),
        }
    }

    pub fn set(
        &mut self,
        context: &Context,
        list: &[GasEmitter],
        settings: &GasSettings,
    ) -> Result<()> {
        list.iter().enumerate().try_for_each(|(index, it)| it.check("emitters", index))?;
        // The caller's own shapes must not be stale, though those of the bursts may be.
        Fields::of(context, "emitters", list.iter().map(|it| &it.source.shape))?;
        self.shapes.amend(context, &sources_of([list, &self.bursts]), settings)?;
        self.shapes.followed.solids.last.truncate(list.len());
        list.clone_into(&mut self.emitters);
        Ok(())
    }

    pub fn burst(
        &mut self,
        context: &Context,
        list: &[GasEmitter],
        settings: &GasSettings,
    ) -> Result<()> {
        list.iter().enumerate().try_for_each(|(index, it)| it.check("bursts", index))?;
        // By themselves first, so that an error gives their own index.
        FollowedSolids::new("bursts").set(context, &sources_of([list]), |_| Ok(()))?;
        self.shapes.amend(context, &sources_of([&self.emitters, &self.bursts, list]), settings)?;
        self.bursts.extend(list);
        Ok(())
    }

    /// Drops the bursts that have ended, or `all` of them.
    pub fn drop_bursts(
        &mut self,
        context: &Context,
        settings: &GasSettings,
        all: bool,
    ) -> Result<()> {
        let before = self.bursts.len();
        self.bursts.retain(|burst| !all && burst.burst_seconds > 0.0);
        if self.bursts.len() == before {
            return Ok(());
        }
        self.shapes.amend(context, &sources_of([&self.emitters, &self.bursts]), settings)
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.len() == 0
    }

    /// Places them for a step, and takes that from the bursts.
    pub fn place(&mut self, frame: &mut Frame<'_>, settings: &GasSettings, moment: Moment) {
        let (emitters, bursts, step) = (&self.emitters, &mut self.bursts, settings.time_step);
        let margin_of = |index: usize| {
            emitters.get(index).unwrap_or_else(|| &bursts[index - emitters.len()]).margin
        };
        self.shapes.place(frame, settings, moment, margin_of);
        // Bursts come and go, so their places in the list do not tell where they were.
        self.shapes.followed.solids.last.truncate(emitters.len());
        let spend = |burst: &mut GasEmitter| {
            let seconds = burst.burst_seconds.min(step);
            burst.burst_seconds -= seconds;
            burst.pack(settings, seconds)
        };
        let steady = emitters.iter().map(|emitter| emitter.pack(settings, step));
        let packed: Vec<PackedGasEmitter> = steady.chain(bursts.iter_mut().map(spend)).collect();
        if packed != self.packed.items() {
            self.packed.set(packed);
        }
        self.packed.sync_until_done(frame);
    }

    /// Adds what `emitter.wesl` binds.
    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("obstacles", self.shapes.packed.buffer())
            .with("emitters", self.packed.buffer())
    }
}

fn sources_of<const N: usize>(lists: [&[GasEmitter]; N]) -> Vec<Obstacle> {
    lists.into_iter().flatten().map(|emitter| emitter.source).collect()
}
