//! One substep: from the particles to the grid, through the forces, and back.

use super::LiquidSettings;
use super::grid::{Cells, LiquidGrid};
use super::viscosity::Viscosity;
use crate::gpu::{Bindings, Kernel, item_groups};
use crate::particles::{Mixer, Scenery, Surroundings, Swarm};
use crate::pressure::{BoxLayout, VolumePressure};
use crate::shaders::effects::liquid as wesl;
use crate::solids::ShapeKernel;
use crate::{Context, Frame, wgpu};

/// In cells and substeps. A viscosity below this is less than the grid's own, and is left out.
const LEAST_VISCOSITY: f32 = 1e-3;
/// So is a surface tension below this share of the weight of a cell.
const LEAST_TENSION: f32 = 1e-2;

twin! {
    pub(super) struct SubstepParams {
        pub grid: LiquidGrid,
        pub around: Surroundings,
        pub ago: f32,
        pub slot_count: u32,
        pub drain_count: u32,
        pub tension: f32,
        pub viscosity: f32,
        pub stage: u32,
        pub gain: f32,
        pub inertia: f32,
    }
}

impl SubstepParams {
    /// Also sends the colliders, if need be.
    pub fn new(frame: &mut Frame<'_>, scenery: &mut Scenery, settings: &LiquidSettings) -> Self {
        let above = |value: f32, least: f32| if value > least { value } else { 0.0 };
        let weight = settings.grid_gravity().length();
        Self {
            grid: LiquidGrid::new(settings),
            around: scenery.colliders.placed.sync(frame),
            drain_count: scenery.drains.items().len() as u32,
            tension: above(settings.grid_tension(), LEAST_TENSION * weight),
            viscosity: above(settings.grid_viscosity(), LEAST_VISCOSITY),
            ..Self::default()
        }
    }
}

pub(super) struct Stepper {
    pub cells: Cells,
    pub solver: VolumePressure,
    /// The sources and the solution of the pressure that spreads particles evenly.
    spreading: [wgpu::Buffer; 2],
    sums: wgpu::Buffer,
    brinks: wgpu::Buffer,
    projected: wgpu::Buffer,
    pub faces: wgpu::Buffer,
    viscosity: Viscosity,
    mixer: Mixer,
    scatter: Kernel,
    equations: Kernel,
    crowding: Kernel,
    project: Kernel,
    extend: Kernel,
    recoil: Kernel,
    advance: ShapeKernel,
}

footprint!(
    Stepper: cells, solver, spreading, sums, brinks, projected, faces, viscosity, mixer, scatter,
    equations, crowding, project, extend, recoil, advance
);

impl Stepper {
    pub fn new(context: &Context, settings: &LiquidSettings) -> Self {
        let layout = BoxLayout(settings.cells());
        let sites = LiquidGrid::new(settings).site_count as usize;
        Self {
            cells: Cells::new(context, sites),
            solver: VolumePressure::new(context, layout),
            spreading: ["liquid crowding", "liquid spreading"].map(|it| layout.field(context, it)),
            sums: context.storage::<[i32; 2]>("liquid momenta", 3 * sites),
            brinks: context.storage::<[f32; 2]>("liquid brinks", 3 * sites),
            projected: context.storage::<[f32; 4]>("liquid projected faces", 3 * sites),
            faces: context.storage::<[f32; 4]>("liquid faces", 3 * sites),
            viscosity: Viscosity::new(context),
            mixer: Mixer::new(context),
            scatter: Kernel::new(context, &wesl::SCATTER),
            equations: Kernel::new(context, &wesl::EQUATIONS),
            crowding: Kernel::new(context, &wesl::CROWDING),
            project: Kernel::new(context, &wesl::PROJECT),
            extend: Kernel::new(context, &wesl::EXTEND),
            recoil: Kernel::new(context, &wesl::RECOIL),
            advance: ShapeKernel::new(context, &wesl::ADVANCE, Default::default(), Kernel::new),
        }
    }

    /// Records a substep that starts `ago` before the end of the call, in the pool's time.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        swarm: &mut Swarm,
        settings: &LiquidSettings,
        ago: f32,
    ) {
        if swarm.pool.used() == 0 {
            // As a substep with no liquid would: whether one runs depends on the GPU's timing.
            frame.clear(&self.solver.solution);
            return;
        }
        swarm.scenery.drains.sync_until_done(frame);
        let params = SubstepParams::new(frame, &mut swarm.scenery, settings);
        let params = SubstepParams { ago, slot_count: swarm.pool.used(), ..params };
        let is_any_moving = swarm.scenery.colliders.is_any_moving;
        self.cells.survey(frame, &swarm.scenery, &params, is_any_moving);
        self.scatter(frame, &swarm.pool.slots, &params);
        self.solve(frame, &params, settings.iterations, is_any_moving);
        self.finish_faces(frame, &params);
        if swarm.pool.has_colors && settings.color_mixing > 0.0 {
            let table = swarm.pool.sort(frame);
            self.mixer.run(frame, &swarm.pool.sorted(), table, settings.color_mixing);
        }
        self.advance(frame, swarm, &params);
    }

    fn scatter(&mut self, frame: &mut Frame<'_>, slots: &wgpu::Buffer, params: &SubstepParams) {
        frame.clear(&self.sums);
        frame.clear(&self.cells.masses);
        let bindings = Bindings::new().with("slots", slots).with("sums", &self.sums);
        self.scatter.run(
            frame,
            params,
            &self.cells.add_to(bindings),
            item_groups(params.slot_count),
        );
        self.cells.level(frame, params);
    }

    fn solve(
        &mut self,
        frame: &mut Frame<'_>,
        params: &SubstepParams,
        iterations: u32,
        is_any_moving: bool,
    ) {
        let Self { solver, spreading: [crowding, spreading], .. } = self;
        let shared = self.cells.add_to(Bindings::new());
        let bindings = (shared.clone())
            .with("sums", &self.sums)
            .with("brinks_out", &self.brinks)
            .with("stencils_out", &solver.stencils)
            .with("sources_out", &solver.residual)
            .with("pressure", &solver.solution);
        self.equations.run(frame, params, &bindings, params.grid.groups());
        let bindings = shared
            .with("stencils", &solver.stencils)
            .with("sources_out", &*crowding)
            .with("spreading_out", &*spreading);
        self.crowding.run(frame, params, &bindings, params.grid.groups());
        solver.stencils_changed();
        // Only a moving wall can change the volume of a sealed pocket.
        if is_any_moving {
            solver.balance_pockets(frame);
        }
        solver.solve(frame, iterations);
        solver.estimate(frame, [crowding, spreading]);
    }

    fn finish_faces(&mut self, frame: &mut Frame<'_>, params: &SubstepParams) {
        let shared = self.cells.add_to(Bindings::new());
        let bindings = (shared.clone())
            .with("sums", &self.sums)
            .with("brinks", &self.brinks)
            .with("pressure", &self.solver.solution)
            .with("spreading", &self.spreading[1])
            .with("faces_out", &self.projected);
        self.project.run(frame, params, &bindings, params.grid.groups());
        let bindings = shared.clone().with("faces", &self.projected).with("faces_out", &self.faces);
        self.extend.run(frame, params, &bindings, params.grid.groups());
        if params.viscosity > 0.0 {
            self.viscosity.run(frame, params, &shared.with("faces", &self.faces));
        }
    }

    /// Moves the particles, and gives the colliders their impulses.
    fn advance(&mut self, frame: &mut Frame<'_>, swarm: &mut Swarm, params: &SubstepParams) {
        let Swarm { pool, scenery, ledger, .. } = swarm;
        let collider_count = scenery.colliders.list.len();
        ledger.reserve(frame, 2 * collider_count);
        let bindings = (scenery.colliders.placed.add_to(self.cells.add_to(Bindings::new())))
            .with("slots", &pool.slots)
            .with("faces", &self.faces)
            .with("stencils", &self.solver.stencils)
            .with("pressure", &self.solver.solution)
            .with("guesses", self.viscosity.result())
            .with("drains", scenery.drains.buffer())
            .with("ledger", &ledger.accounts);
        if collider_count > 0 {
            self.recoil.run(frame, params, &bindings, params.grid.groups());
        }
        self.advance.run(frame, params, (&bindings, &scenery.atlas), item_groups(pool.used()));
        pool.close_gaps(frame);
    }
}
