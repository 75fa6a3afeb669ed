//! The box of cells, and what the colliders leave of it.

use glam::{UVec3, Vec3};

use super::substep::SubstepParams;
use super::{LiquidSettings, LiquidSide};
use crate::gpu::{Bindings, Kernel, Once, item_groups};
use crate::particles::Scenery;
use crate::shaders::effects::liquid as wesl;
use crate::solids::ShapeKernel;
use crate::{Context, Frame, wgpu};

/// In cells a substep, for a liquid with neither weight nor surface tension.
const LEAST_WAVE_SPEED: f32 = 0.01;

twin! {
    pub(super) struct LiquidGrid {
        origin: Vec3,
        open_sides: u32,
        size: UVec3,
        pub site_count: u32,
        gravity: Vec3,
        wave_speed: f32,
    }
}

twin! {
    pub(super) struct Wall {
        normal: Vec3,
        distance: f32,
        home: Vec3,
        eighths: u32,
        planes: UVec3,
        owner: u32,
        has_home: u32,
        _pad: [u32; 3],
    }
}

impl LiquidGrid {
    pub fn new(settings: &LiquidSettings) -> Self {
        let open =
            (0..).zip(settings.sides).map(|(bit, side)| u32::from(side == LiquidSide::Open) << bit);
        let gravity = settings.grid_gravity();
        // Of waves with a radian in each cell, by their weight and their tension.
        let wave_speed = (gravity.length() + settings.grid_tension()).sqrt();
        Self {
            origin: Vec3::from(settings.bounds[0]) / settings.units().length,
            open_sides: open.sum(),
            size: settings.cells(),
            site_count: (settings.cells() + 1).element_product(),
            gravity,
            wave_speed: wave_speed.max(LEAST_WAVE_SPEED),
        }
    }

    pub fn groups(&self) -> [u32; 1] {
        item_groups(self.site_count)
    }
}

/// Where there is room, and how full that is.
pub(super) struct Cells {
    walls: wgpu::Buffer,
    gates: wgpu::Buffer,
    rooms: wgpu::Buffer,
    pub masses: wgpu::Buffer,
    levels: wgpu::Buffer,
    /// The colliders' version and the open sides that the first three are for.
    surveyed: (u64, u32),
    survey_recorded: Once,
    survey: ShapeKernel,
    find_gates: ShapeKernel,
    level: Kernel,
}

footprint!(Cells: walls, gates, rooms, masses, levels, survey, find_gates, level);

impl Cells {
    pub fn new(context: &Context, sites: usize) -> Self {
        let on_shapes = |shader| ShapeKernel::new(context, shader, Default::default(), Kernel::new);
        Self {
            walls: context.storage::<Wall>("liquid walls", sites),
            gates: context.storage::<[[u32; 2]; 3]>("liquid gates", sites),
            rooms: context.storage::<f32>("liquid rooms", sites),
            masses: context.storage::<u32>("liquid masses", sites),
            levels: context.storage::<[u32; 4]>("liquid levels", sites),
            surveyed: (0, 0),
            survey_recorded: Once::default(),
            survey: on_shapes(&wesl::walls::SURVEY),
            find_gates: on_shapes(&wesl::walls::GATES),
            level: Kernel::new(context, &wesl::LEVEL),
        }
    }

    /// Finds the walls anew if they have changed, or if `have_moved`.
    pub fn survey(
        &mut self,
        frame: &mut Frame<'_>,
        scenery: &Scenery,
        params: &SubstepParams,
        have_moved: bool,
    ) {
        let wanted = (scenery.colliders.version, params.grid.open_sides);
        if std::mem::replace(&mut self.surveyed, wanted) != wanted || have_moved {
            self.survey_recorded = Once::default();
        }
        if self.survey_recorded.claim_until_done(frame) {
            let bindings = (scenery.colliders.placed.add_to(Bindings::new()))
                .with("walls", &self.walls)
                .with("walls_out", &self.walls)
                .with("levels_out", &self.levels)
                .with("gates_out", &self.gates)
                .with("rooms_out", &self.rooms);
            for kernel in [&mut self.survey, &mut self.find_gates] {
                kernel.run(frame, params, (&bindings, &scenery.atlas), params.grid.groups());
            }
        }
    }

    /// Turns the masses into levels.
    pub fn level(&mut self, frame: &mut Frame<'_>, params: &SubstepParams) {
        let bindings = Bindings::new()
            .with("masses", &self.masses)
            .with("walls", &self.walls)
            .with("rooms", &self.rooms)
            .with("levels_out", &self.levels);
        self.level.run(frame, params, &bindings, params.grid.groups());
    }

    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("walls", &self.walls)
            .with("gates", &self.gates)
            .with("rooms", &self.rooms)
            .with("masses", &self.masses)
            .with("levels", &self.levels)
    }
}
