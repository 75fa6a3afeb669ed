//! Solids in the fluid, and the paths that they sweep.

use std::f32::consts::{PI, SQRT_2};

use super::FluidSettings;
use super::grid::{check_count, max_speed};
use super::workload::{self, Sheet, Sweep};
use crate::gpu::Mirror;
use crate::solids::{Body, Fields, FollowedSolids, MovingSolids, PackedObstacle, SpeedLimit};
use crate::{Context, Obstacle, Result, wgpu};

/// Enough for a path of 256 cells, or for any straight one.
const MAX_SWEEP_SAMPLES: u32 = 256;

fn visits(obstacle: &PackedObstacle, sheet: &Sheet) -> f64 {
    let PackedObstacle { shape, path_length, pivot, travel, arm, .. } = *obstacle;
    sheet.visits(&Sweep { shape, growth: path_length, end: pivot, travel, radius: arm }, 1)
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
    followed: FollowedSolids,
}

footprint!(Obstacles: packed);

impl Obstacles {
    pub fn new(context: &Context) -> Self {
        Self {
            packed: Mirror::new(context, "fluid obstacles", wgpu::BufferUsages::STORAGE),
            sweep_samples: MAX_SWEEP_SAMPLES,
            placed_fields: Fields::default(),
            followed: FollowedSolids::new("obstacles"),
        }
    }

    pub fn set(
        &mut self,
        context: &Context,
        obstacles: &[Obstacle],
        settings: &FluidSettings,
    ) -> Result<()> {
        check_count("obstacles", obstacles.len())?;
        self.followed.set(context, obstacles, |bodies| check_work(bodies, settings))
    }

    /// Takes up the characters' latest poses, for a call that `takes_steps` or not.
    pub fn follow_poses(&mut self, takes_steps: bool) -> Result<()> {
        self.followed.follow_poses(takes_steps)
    }

    /// Whether they would be too much work under other settings.
    pub fn check_fit(&self, settings: &FluidSettings) -> Result<()> {
        check_work(&self.followed.solids.bodies, settings)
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
        self.followed.is_changed = true;
    }

    /// Whether any moves, or did when they were last placed. Only a step may then place them.
    pub fn are_moving(&self) -> bool {
        self.followed.are_moving() || self.are_pushing()
    }

    /// Whether any moved when they were last placed.
    pub fn are_pushing(&self) -> bool {
        self.packed.items().iter().any(|obstacle| obstacle.is_moving != 0)
    }

    pub fn count_too_fast(&self, settings: &FluidSettings) -> u32 {
        self.followed.solids.count_too_fast(speed_limit(settings))
    }

    /// Places them as they were `lag` before now, after a path of `seconds`; a pause has none.
    pub fn place(&mut self, settings: &FluidSettings, lag: f32, seconds: f32) {
        if !std::mem::take(&mut self.followed.is_changed) && (seconds == 0.0 || !self.are_moving())
        {
            return;
        }
        let placed: Vec<Body> =
            self.followed.solids.bodies.iter().map(|body| body.before(lag)).collect();
        let (mut packed, mut visits) =
            pack_all(&placed, settings, seconds, Some(&self.followed.solids));
        if visits > workload::MAX_VISITS {
            (packed, visits) = pack_all(&placed, settings, 0.0, None);
        }
        self.sweep_samples = workload::samples_per_visit(visits, MAX_SWEEP_SAMPLES);
        self.packed.set(packed);
        self.placed_fields.clone_from(&self.followed.fields);
        self.followed.solids.last = placed.iter().map(Body::met).collect();
    }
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
        // Moving the body to the grid is the same as moving the cut to the body.
        let body = Body::shifted(body, -settings.cut_across());
        PackedObstacle::new(&body, settings.cell_size, speed_limit(settings), seconds, travel)
    };
    let packed: Vec<PackedObstacle> = bodies.iter().enumerate().map(pack).collect();
    let sheet = Sheet::of(settings);
    let times_laid = if bodies.iter().any(Body::is_moving) { settings.max_steps } else { 1 };
    let visits: f64 = packed.iter().map(|obstacle| visits(obstacle, &sheet)).sum();
    (packed, f64::from(times_laid) * visits)
}

fn check_work(bodies: &[Body], settings: &FluidSettings) -> Result<()> {
    let what = "cells under the obstacles, added up, and times max_steps if any moves";
    workload::check_visits(what, pack_all(bodies, settings, 0.0, None).1)
}
