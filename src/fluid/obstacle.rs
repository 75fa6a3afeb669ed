//! Solids in the fluid, and the paths that they sweep.

use std::f32::consts::{PI, SQRT_2};

use glam::Vec3;

use super::FluidSettings;
use super::grid::{check_count, max_speed};
use crate::gpu::Mirror;
use crate::obstacle::Body;
use crate::shape::PackedShape;
use crate::{Context, Obstacle, Result, wgpu};

/// In cells. A sheet this thick holds a cell centre on every line of centres that crosses it, so
/// no face is left open through it.
const MIN_HALF_THICKNESS: f32 = 0.505;

twin! {
    pub(super) struct PackedObstacle {
        shape: PackedShape,
        pivot: Vec3,
        reach: f32,
        travel: Vec3,
        path_length: f32,
        turn: Vec3,
        is_moving: u32,
        velocity: Vec3,
        _pad0: f32,
        spin: Vec3,
        _pad1: f32,
    }
}

impl Body {
    /// Where it was `lag` seconds ago, and its path in the `seconds` before that. `last` is what
    /// had its place in the list for the step before.
    fn packed(
        &self,
        settings: &FluidSettings,
        lag: f32,
        seconds: f32,
        last: Option<&PackedObstacle>,
    ) -> PackedObstacle {
        let velocity = self.velocity.clamp_length_max(SQRT_2 * max_speed(settings));
        let spin = self.spin.clamp_length_max(PI / settings.time_step);
        let shape = self.shape.thickened(MIN_HALF_THICKNESS * settings.cell_size);
        let Body { shape, pivot, .. } = Body { shape, velocity, spin, ..*self }.before(lag);
        // A path that starts where the last one ended has no gap, however the speed has changed.
        let continued =
            last.map(|last| (pivot - last.pivot, last.velocity.length().max(velocity.length())));
        let travel = continued
            .filter(|(travel, speed)| travel.length() <= 3.0 * speed * seconds)
            .map_or(velocity * seconds, |(travel, _)| travel);
        let turn = spin * seconds;
        let path_length = travel.length()
            + turn.length() * (pivot.distance(shape.center()) + shape.reach() + travel.length());
        let is_moving = [velocity, spin, travel].iter().any(|&motion| motion != Vec3::ZERO).into();
        PackedObstacle {
            shape,
            pivot,
            reach: shape.reach() + path_length,
            travel,
            path_length,
            turn,
            is_moving,
            velocity,
            spin,
            ..Default::default()
        }
    }
}

pub(super) struct Obstacles {
    /// As the walls have them.
    pub packed: Mirror<PackedObstacle>,
    bodies: Vec<Body>,
    is_changed: bool,
}

footprint!(Obstacles: packed);

impl Obstacles {
    pub fn new(context: &Context) -> Self {
        Self {
            packed: Mirror::new(context, "fluid obstacles", wgpu::BufferUsages::STORAGE),
            bodies: Vec::new(),
            is_changed: false,
        }
    }

    pub fn set(&mut self, obstacles: &[Obstacle]) -> Result<()> {
        check_count("obstacles", obstacles.len())?;
        let bodies = obstacles
            .iter()
            .enumerate()
            .map(|(index, obstacle)| obstacle.checked("obstacles", index))
            .collect::<Result<_>>()?;
        self.is_changed |= self.bodies != bodies;
        self.bodies = bodies;
        Ok(())
    }

    /// For a grid whose cells have another size.
    pub fn refit(&mut self) {
        self.is_changed = true;
    }

    /// Whether any moves, or did when they were last placed. Only a step may then place them.
    pub fn are_moving(&self) -> bool {
        self.bodies.iter().any(|body| body.velocity != Vec3::ZERO || body.spin != Vec3::ZERO)
            || self.are_pushing()
    }

    /// Whether any moved when they were last placed.
    pub fn are_pushing(&self) -> bool {
        self.packed.items().iter().any(|obstacle| obstacle.is_moving != 0)
    }

    /// For a step of `seconds` that ends `lag` before now; a pause has none.
    pub fn place(&mut self, settings: &FluidSettings, lag: f32, seconds: f32) {
        if std::mem::take(&mut self.is_changed) || (seconds > 0.0 && self.are_moving()) {
            let last = self.packed.items();
            let pack = |(index, body): (usize, &Body)| {
                body.packed(settings, lag, seconds, last.get(index))
            };
            self.packed.set(self.bodies.iter().enumerate().map(pack).collect::<Vec<_>>());
        }
    }
}
