//! The life of an effect in the render world: made, stepped, shown and freed.

use std::collections::BTreeMap;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::renderer::RenderContext;
use ferrofx::{Frame, View, wgpu};

use super::Gpu;
use crate::RestartEffect;
use crate::faults::{Fault, Faults};
use crate::tracking::{Placed, Relayed, Track, Tracked};

/// An effect that cameras or lights can see.
pub(crate) trait Drawn: Send + Sync + 'static {
    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> ferrofx::Result<()>;

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View);

    fn draw_motion(&self, _pass: &mut wgpu::RenderPass<'_>, _view: &View) {}

    /// Says whether the camera that it is next prepared for has MSAA.
    fn set_multisampled(&mut self, _is_multisampled: bool) {}

    /// Some effects are seen only while their entity has a component for that.
    fn has_look(&self) -> bool {
        true
    }

    /// Whether it hides all that is behind it.
    fn is_opaque(&self) -> bool {
        false
    }

    /// Whether it is blended and writes no depth, and yet hides nearly all that is behind it.
    fn is_dense(&self) -> bool {
        false
    }

    fn casts_shadows(&self) -> bool {
        false
    }
}

/// The effects of one kind, by their entities in the main world.
#[derive(Resource)]
pub(crate) struct Running<T: Send + Sync + 'static>(BTreeMap<Entity, Slot<T>>);

struct Slot<T> {
    /// It outlasts a bad setting, and goes on when that is mended.
    effect: Option<T>,
    /// Whether it took this frame's step.
    is_sound: bool,
    is_visible: bool,
    casts_shadows: bool,
    layers: RenderLayers,
    position: Vec3,
}

/// An effect that is to be drawn.
pub(crate) struct Shown<'a> {
    pub entity: Entity,
    pub effect: &'a mut dyn Drawn,
    pub casts_shadows: bool,
    pub position: Vec3,
}

impl<T: Send + Sync> Default for Running<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Send + Sync> Running<T> {
    /// An effect that took this frame's step.
    pub fn get(&self, entity: Entity) -> Option<&T> {
        self.0.get(&entity).filter(|slot| slot.is_sound)?.effect.as_ref()
    }

    /// Those that are skipped too, whose last answers still stand.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, &T)> {
        self.0.iter().filter_map(|(&entity, slot)| Some((entity, slot.effect.as_ref()?)))
    }
}

impl<T: Drawn> Running<T> {
    pub fn shown(&mut self, layers: &RenderLayers) -> Vec<Shown<'_>> {
        (self.0.iter_mut())
            .filter(|(_, slot)| slot.is_sound && slot.is_visible && slot.layers.intersects(layers))
            .filter_map(|(&entity, Slot { effect, casts_shadows, position, .. })| {
                let effect = effect.as_mut().filter(|effect| effect.has_look())?;
                let casts_shadows = *casts_shadows && effect.casts_shadows();
                Some(Shown { entity, effect, casts_shadows, position: *position })
            })
            .collect()
    }
}

/// Keeps the effects `T` in step with the components `C`.
#[derive(SystemParam)]
pub(crate) struct Stepper<'w, 's, C: Track, T: Send + Sync + 'static> {
    pub running: ResMut<'w, Running<T>>,
    components: Res<'w, Tracked<C>>,
    restarts: Res<'w, Relayed<RestartEffect>>,
    gpu: Res<'w, Gpu>,
    faults: Res<'w, Faults>,
    render: RenderContext<'w, 's>,
}

impl<C: Track, T: Send + Sync> Stepper<'_, '_, C, T> {
    /// Frees the effects whose components are gone, and calls `step` for all others. It makes the
    /// effect if there is none yet, and returns whether there is anything to show.
    pub fn step(
        &mut self,
        mut step: impl FnMut(&mut Frame<'_>, &Placed<C>, &mut Option<T>) -> Result<bool, Fault>,
    ) {
        let mut last = std::mem::take(&mut self.running.0);
        self.restarts.iter().for_each(|restart| _ = last.remove(&restart.0));
        if self.components.is_empty() {
            return;
        }
        let mut frame = self.gpu.frame(self.render.command_encoder());
        for placed in self.components.iter() {
            let mut effect = last.remove(&placed.entity).and_then(|slot| slot.effect);
            let outcome = match placed.is_collapsed() {
                true => Ok(false),
                false => step(&mut frame, placed, &mut effect),
            };
            let slot = Slot {
                effect,
                is_sound: self.faults.check::<C, _>(placed.entity, outcome).unwrap_or(false),
                is_visible: placed.is_visible,
                casts_shadows: placed.casts_shadows,
                layers: placed.layers.clone(),
                position: placed.place.translation.into(),
            };
            self.running.0.insert(placed.entity, slot);
        }
    }
}

/// The value in `slot`, which is made anew unless it `fits`. If that fails, the old one is kept.
pub(crate) fn keep_or_make<T>(
    slot: &mut Option<T>,
    fits: impl FnOnce(&mut T) -> bool,
    make: impl FnOnce() -> Result<T, Fault>,
) -> Result<&mut T, Fault> {
    let value = match slot.take_if(fits) {
        Some(old) => old,
        None => make()?,
    };
    Ok(slot.insert(value))
}
