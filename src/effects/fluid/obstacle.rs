//! Solids in the fluid, and the paths that they sweep.

use std::f32::consts::{PI, SQRT_2, TAU};

use glam::{Quat, Vec3};

use super::FluidSettings;
use super::grid::{check_count, max_speed};
use super::workload::{self, Sheet, Sweep};
use crate::gpu::Mirror;
use crate::solids::{Body, Fields, MovingSolids, PackedShape, SpeedLimit};
use crate::support::check;
use crate::{Context, Obstacle, Result, wgpu};

/// Enough for a path of 256 cells, or for any straight one.
const MAX_SWEEP_SAMPLES: u32 = 256;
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
        arm: f32,
        spin: Vec3,
        _pad: f32,
    }
}

impl PackedObstacle {
    /// A body at the end of the path that it took in `seconds`. `travel` is that path, if it is
    /// known where it began.
    fn new(body: &Body, settings: &FluidSettings, seconds: f32, travel: Option<Vec3>) -> Self {
        // Moving the body to the grid is the same as moving the cut to the body.
        let to_grid = -settings.cut_across();
        let shape = body.shape.moved(Quat::IDENTITY, body.pivot, to_grid);
        let (shape, pivot) =
            (shape.thickened(MIN_HALF_THICKNESS * settings.cell_size), body.pivot + to_grid);
        let travel = travel.unwrap_or(body.velocity * seconds).clamp_length_max(4.0 * check::HUGE);
        // After a whole turn it has been everywhere that it can go.
        let turn = (body.spin * seconds).clamp_length_max(TAU);
        let arm = Body { shape, pivot, ..*body }.arm();
        let path_length = travel.length() + turn.length() * (arm + travel.length());
        let Body { velocity, spin, .. } = body.limited(speed_limit(settings));
        Self {
            shape,
            pivot,
            reach: shape.reach() + path_length,
            travel,
            path_length,
            turn,
            is_moving: (body.is_moving() || travel != Vec3::ZERO).into(),
            velocity,
            arm,
            spin,
            _pad: 0.0,
        }
    }

    fn visits(&self, sheet: &Sheet) -> f64 {
        let Self { shape, path_length, pivot, travel, arm, .. } = *self;
        sheet.visits(&Sweep { shape, growth: path_length, end: pivot, travel, radius: arm }, 1)
    }
}

/// An obstacle may be as fast as the fluid can go along a diagonal, and make half a turn a step.
fn speed_limit(settings: &FluidSettings) -> SpeedLimit {
    SpeedLimit { speed: SQRT_2 * max_speed(settings), spin: PI / settings.time_step }
}

pub(super) struct Obstacles {
    /// As the walls have them.
    pub packed: Mirror<PackedObstacle>,
    /// How many samples of a path each cell may take.
    pub sweep_samples: u32,
    /// Those of `packed`.
    pub placed_fields: Fields,
    list: Vec<Obstacle>,
    fields: Fields,
    solids: MovingSolids,
    is_changed: bool,
    /// The poses that the last step met.
    met_fields: Fields,
}

footprint!(Obstacles: packed);

impl Obstacles {
    pub fn new(context: &Context) -> Self {
        Self {
            packed: Mirror::new(context, "fluid obstacles", wgpu::BufferUsages::STORAGE),
            sweep_samples: MAX_SWEEP_SAMPLES,
            placed_fields: Fields::default(),
            list: Vec::new(),
            fields: Fields::default(),
            solids: MovingSolids::default(),
            is_changed: false,
            met_fields: Fields::default(),
        }
    }

    pub fn set(
        &mut self,
        context: &Context,
        obstacles: &[Obstacle],
        settings: &FluidSettings,
    ) -> Result<()> {
        check_count("obstacles", obstacles.len())?;
        let fields = Fields::of(context, "obstacles", obstacles.iter().map(|it| &it.shape))?;
        if self.list != obstacles {
            let bodies = bodies_of(obstacles, &fields)?;
            check_work(&bodies, settings)?;
            (self.list, self.fields) = (obstacles.to_vec(), fields);
            (self.solids.bodies, self.is_changed) = (bodies, true);
        }
        Ok(())
    }

    /// Takes up the characters' latest poses, for a call that `takes_steps` or not.
    pub fn follow_poses(&mut self, takes_steps: bool) -> Result<()> {
        if self.fields.catch_up(&self.met_fields) {
            (self.solids.bodies, self.is_changed) = (bodies_of(&self.list, &self.fields)?, true);
        }
        if takes_steps {
            self.met_fields.clone_from(&self.fields);
        }
        Ok(())
    }

    /// Whether they would be too much work under other settings.
    pub fn check_fit(&self, settings: &FluidSettings) -> Result<()> {
        check_work(&self.solids.bodies, settings)
    }

    /// Whether finding the force on each is too much work. That searches a square around it.
    pub fn check_forces(&self, settings: &FluidSettings) -> Result<()> {
        let sheet = Sheet::of(settings);
        let square =
            |obstacle: &PackedObstacle| sheet.square(obstacle.shape.center(), obstacle.reach);
        let cells = self.packed.items().iter().map(square).sum();
        workload::check_visits("cells in the squares around the obstacles, added up", cells)
    }

    /// Has them placed anew, since the grid's cells or the cut have changed.
    pub fn refit(&mut self) {
        self.is_changed = true;
    }

    /// Whether any moves, or did when they were last placed. Only a step may then place them.
    pub fn are_moving(&self) -> bool {
        self.solids.bodies.iter().any(Body::is_moving)
            || self.are_pushing()
            || self.fields.are_behind()
    }

    /// Whether any moved when they were last placed.
    pub fn are_pushing(&self) -> bool {
        self.packed.items().iter().any(|obstacle| obstacle.is_moving != 0)
    }

    pub fn count_too_fast(&self, settings: &FluidSettings) -> u32 {
        self.solids.count_too_fast(speed_limit(settings))
    }

    /// Places them as they were `lag` before now, after a path of `seconds`; a pause has none.
    pub fn place(&mut self, settings: &FluidSettings, lag: f32, seconds: f32) {
        if !std::mem::take(&mut self.is_changed) && (seconds == 0.0 || !self.are_moving()) {
            return;
        }
        let placed: Vec<Body> = self.solids.bodies.iter().map(|body| body.before(lag)).collect();
        let (mut packed, mut visits) = pack_all(&placed, settings, seconds, Some(&self.solids));
        if visits > workload::MAX_VISITS {
            (packed, visits) = pack_all(&placed, settings, 0.0, None);
        }
        self.sweep_samples = workload::samples_per_visit(visits, MAX_SWEEP_SAMPLES);
        self.packed.set(packed);
        self.placed_fields.clone_from(&self.fields);
        self.solids.last = placed.iter().map(Body::met).collect();
    }
}

fn bodies_of(obstacles: &[Obstacle], fields: &Fields) -> Result<Vec<Body>> {
    let body = |(index, obstacle): (usize, &Obstacle)| obstacle.checked("obstacles", index, fields);
    obstacles.iter().enumerate().map(body).collect()
}

/// Packs each body at the end of its path, and gives the visits that a call of `max_steps` such
/// steps makes.
fn pack_all(
    bodies: &[Body],
    settings: &FluidSettings,
    seconds: f32,
    history: Option<&MovingSolids>,
) -> (Vec<PackedObstacle>, f64) {
    let pack = |(index, body)| {
        let travel = history.and_then(|solids| solids.travel(index, body, seconds));
        PackedObstacle::new(body, settings, seconds, travel)
    };
    let packed: Vec<PackedObstacle> = bodies.iter().enumerate().map(pack).collect();
    let sheet = Sheet::of(settings);
    let times_laid = if bodies.iter().any(Body::is_moving) { settings.max_steps } else { 1 };
    let visits: f64 = packed.iter().map(|obstacle| obstacle.visits(&sheet)).sum();
    (packed, f64::from(times_laid) * visits)
}

fn check_work(bodies: &[Body], settings: &FluidSettings) -> Result<()> {
    let what = "cells under the obstacles, added up, and times max_steps if any moves";
    workload::check_visits(what, pack_all(bodies, settings, 0.0, None).1)
}
