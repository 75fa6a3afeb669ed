//! A list of obstacles or of emitters' shapes, placed in the grid for each step.

use std::f32::consts::PI;

use glam::Vec3;

use super::GasSettings;
use super::grid::{Extent, GasParams, count};
use crate::gpu::Mirror;
use crate::shaders::effects::gas::cull::MAX_SHAPES;
use crate::shaders::effects::gas::grid::MAX_SPEED;
use crate::solids::{Atlas, Body, FollowedSolids, PackedObstacle, SpeedLimit};
use crate::spatial::TreeBox;
use crate::support::check;
use crate::{Context, Frame, Obstacle, Result, wgpu};

/// How many times one call may look at a shape, if each covered the whole grid.
const MAX_VISITS: u64 = 1 << 33;
const MAX_PATH_SAMPLES: u64 = 64;
/// In cells and steps: as fast as the gas along a diagonal, and half a turn.
const SPEED_LIMIT: SpeedLimit = SpeedLimit { speed: 1.732 * MAX_SPEED, spin: PI };

/// When a step is, as seen from the end of the call that takes it.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    /// The grid's corner.
    pub corner: Vec3,
    /// How long ago it ends, and how long a path it sweeps.
    pub lag: f32,
    pub seconds: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// They are met in cells, and only those that touch the grid are packed.
    Obstacles,
    /// They are met in voxels, and keep their indices.
    Emitters,
}

impl Role {
    fn name(self) -> &'static str {
        if self == Self::Obstacles { "obstacles" } else { "emitters" }
    }

    /// How many times one call may look at one that covers the whole grid.
    fn visits(self, settings: &GasSettings) -> u64 {
        let extent = Extent::of(settings);
        let threads = if self == Self::Obstacles { extent.cells } else { extent.voxels() };
        count(threads) as u64 * u64::from(settings.max_steps)
    }
}

pub(super) struct Shapes {
    role: Role,
    pub followed: FollowedSolids,
    pub packed: Mirror<PackedObstacle>,
    pub atlas: Atlas,
}

footprint!(Shapes: packed, atlas);

impl Shapes {
    pub fn new(context: &Context, role: Role) -> Self {
        let packed = Mirror::new(context, "gas shapes", wgpu::BufferUsages::STORAGE);
        Self { role, followed: FollowedSolids::new(role.name()), packed, atlas: Atlas::new() }
    }

    pub fn len(&self) -> usize {
        self.followed.solids.bodies.len()
    }

    pub fn set(
        &mut self,
        context: &Context,
        list: &[Obstacle],
        settings: &GasSettings,
    ) -> Result<()> {
        self.check_count(list.len(), settings)?;
        self.followed.set(context, list, |_| Ok(()))
    }

    /// As [`Self::set`], for a list that has kept some shapes, whose solids may have been dropped.
    pub fn amend(
        &mut self,
        context: &Context,
        list: &[Obstacle],
        settings: &GasSettings,
    ) -> Result<()> {
        self.check_count(list.len(), settings)?;
        self.followed.amend(context, list)
    }

    /// Refuses more shapes than a kernel can go through, or than might trip a GPU's watchdog.
    pub fn check_count(&self, count: usize, settings: &GasSettings) -> Result<()> {
        let most = (MAX_VISITS / self.role.visits(settings)).min(MAX_SHAPES.into());
        let remedy =
            "use fewer, or join them in one solid; a coarser grid or lower max_steps allow more";
        check::at_most(self.role.name(), count as u64, most, remedy)
    }

    pub fn count_too_fast(&self, settings: &GasSettings) -> u32 {
        let SpeedLimit { speed, spin } = SPEED_LIMIT;
        let limit =
            SpeedLimit { speed: speed * settings.speed_unit(), spin: spin / settings.time_step };
        self.followed.solids.count_too_fast(limit)
    }

    /// Places them for a step, each grown by its margin. Returns whether kernels now see others
    /// than they did, or may have missed them.
    pub fn place(
        &mut self,
        frame: &mut Frame<'_>,
        settings: &GasSettings,
        Moment { corner, lag, seconds }: Moment,
        margin_of: impl Fn(usize) -> f32,
    ) -> bool {
        let (cell, step, solids) =
            (settings.cell_size, settings.time_step, &mut self.followed.solids);
        let placed: Vec<Body> = solids.bodies.iter().map(|body| body.before(lag)).collect();
        let pack = |(index, body): (usize, &Body)| {
            let travel = solids.travel(index, body, seconds).map(|travel| travel / cell);
            let shape = body.shape.grown(margin_of(index));
            let body = Body { shape, ..*body }.shifted(-corner).in_units_of(cell, step);
            PackedObstacle::new(&body, 1.0, SPEED_LIMIT, seconds / step, travel)
        };
        let centers = TreeBox::new(Vec3::splat(0.5), Extent::of(settings).cells.as_vec3() - 0.5);
        let counts = |it: &PackedObstacle| self.role == Role::Emitters || it.may_touch(centers);
        let packed: Vec<PackedObstacle> =
            placed.iter().enumerate().map(pack).filter(counts).collect();
        solids.last = placed.iter().map(Body::met).collect();
        self.packed.reserve(frame.context(), placed.len());
        if packed != self.packed.items() {
            self.packed.set(packed);
        }
        // Far solids are bound too, so that nothing is built in the frame in which one comes near.
        let has_near_fields = self.packed.items().iter().any(|it| it.shape.is_field());
        (self.atlas.sync(frame, &self.followed.fields) && has_near_fields)
            | self.packed.sync_until_done(frame)
    }

    /// Those of a kernel that goes through them.
    pub fn params(&self, mut params: GasParams, settings: &GasSettings) -> GasParams {
        let visits = self.role.visits(settings) * self.packed.items().len().max(1) as u64;
        params.item_count = self.packed.items().len() as u32;
        params.path_samples = (MAX_VISITS / visits).clamp(1, MAX_PATH_SAMPLES) as u32;
        params
    }
}
