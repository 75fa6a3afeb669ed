//! Questions that gameplay asks of the gas.

use glam::{DVec3, Vec3};

use super::grid::{count, tiles};
use super::{FireLight, Gas, GasState};
use crate::gpu::{Kernel, Mirror, Speedometer, item_groups};
use crate::shaders::effects::gas as wesl;
use crate::shaders::effects::gas::grid::MAX_SPEED;
use crate::support::check;
use crate::{Context, Frame, GasVolume, Readback, Result, Speeds, StepReport, wgpu};

twin! {
    /// The gas at a point. Beyond the grid it is clear, and has the wind's velocity.
    pub struct GasProbe {
        /// In model space. In an obstacle, that obstacle's.
        pub velocity: [f32; 3],
        /// This and the rest are zero in an obstacle.
        pub smoke: f32,
        /// In kelvins over the air.
        pub heat: f32,
        /// From 0 to 1.
        pub fuel: f32,
        /// From 0 to 1: how fiercely the fuel burns.
        pub flame: f32,
        _pad: f32,
    }
}

pub(super) struct Queries {
    points: Mirror<[f32; 4]>,
    answers: wgpu::Buffer,
    probe: Kernel,
    pack: Kernel,
    speedometer: Speedometer,
}

footprint!(Queries: points, answers, probe, pack, speedometer);

impl Queries {
    pub fn new(context: &Context) -> Self {
        Self {
            points: Mirror::new(context, "gas probe points", wgpu::BufferUsages::STORAGE),
            answers: context.storage::<GasProbe>("gas answers", 1),
            probe: Kernel::optional(context, &wesl::PROBE),
            pack: Kernel::optional(context, &wesl::PACK),
            speedometer: Speedometer::new(context, &wesl::SPEEDS),
        }
    }
}

/// Reading it. Each answer is of this point in the frame, and fails if too many are pending.
impl Gas {
    /// Smoke, heat, fuel and flame, in the layout of [`GAS_FORMAT`](crate::GAS_FORMAT). Like the
    /// next two, it can be sampled and copied from, and shows the last step.
    pub fn texture(&self) -> &wgpu::Texture {
        &self.simulation.fields.contents.image.texture
    }

    /// The velocity, and where the obstacles are.
    pub fn flow_texture(&self) -> &wgpu::Texture {
        &self.simulation.fields.flow.image.texture
    }

    /// The smoke's colour, if the gas is [`colored`](crate::GasSettings::colored).
    pub fn color_texture(&self) -> Option<&wgpu::Texture> {
        self.simulation.fields.tints.as_ref().map(|tints| &tints.image.texture)
    }

    /// The box in model space that the grid and its textures now fill.
    pub fn volume(&self) -> GasVolume {
        GasVolume {
            origin: self.corner().as_vec3().into(),
            speed_unit: self.settings.speed_unit(),
            size: self.settings.size().into(),
            _pad: 0.0,
        }
    }

    /// Whether it is known to hold nothing, and costs nothing. That is some frames after the last
    /// smoke and heat have gone, if it [`sleeps`](crate::GasSettings::sleeps) and has no emitters.
    pub fn is_asleep(&self) -> bool {
        self.rest.is_asleep() && !self.is_driven()
    }

    /// The time that the latest [`step`](Self::step) dropped, and the obstacles that were too fast.
    pub fn step_report(&self) -> StepReport {
        self.clock.report
    }

    /// The gas at each point of model space. One beside a wall sees nothing of its far side.
    ///
    /// # Errors
    /// If a point is not finite, or there are more than 4,194,304 at the default limits.
    pub fn read_probes(
        &mut self,
        frame: &mut Frame<'_>,
        points: &[[f32; 3]],
    ) -> Result<Readback<Vec<GasProbe>>> {
        self.context.require_items("probes", points.len(), size_of::<GasProbe>())?;
        check::each("points", points, check::ANY)?;
        self.catch_up_to_read(frame)?;
        let (corner, cell_size) = (self.corner(), f64::from(self.settings.cell_size));
        let in_cells = |&point: &[f32; 3]| (Vec3::from(point).as_dvec3() - corner) / cell_size;
        let Queries { points: places, answers, probe, .. } = &mut self.queries;
        places.set(points.iter().map(|point| in_cells(point).as_vec3().extend(0.0).into()));
        places.sync(frame);
        self.context.grow_ahead::<GasProbe>(answers, "gas answers", points.len());
        let mut params = self.simulation.params(&self.settings);
        params.item_count = points.len() as u32;
        let bindings = self.simulation.fields.bindings();
        let bindings = bindings.with("points", places.buffer()).with("probes_out", answers);
        probe.run(frame, &params, &bindings, item_groups(params.item_count));
        frame.read_items(answers, points.len())
    }

    /// The light that the fire sheds around it, for a lamp of the host's. It is as bright as the
    /// picture shows it, and placed by the [transform](Self::set_transform).
    ///
    /// # Errors
    /// Only for a foreign frame, or too many pending readbacks.
    pub fn read_light(&mut self, frame: &mut Frame<'_>) -> Result<Readback<FireLight>> {
        self.catch_up(frame)?;
        let (fields, world_from_voxels) = (&self.simulation.fields, self.world_from_voxels());
        let middle: DVec3 = 0.5 * fields.extent.voxels().as_dvec3();
        if self.is_asleep() {
            let position = world_from_voxels.transform_point3(middle).as_vec3().into();
            return Ok(Readback::ready(FireLight { position, color: [0.0; 3] }));
        }
        self.survey.sync(frame, fields, self.look());
        self.survey.read(frame, world_from_voxels, middle)
    }

    /// How near the flow is to its limit of 16 cells a step.
    ///
    /// # Errors
    /// Only for a foreign frame, or too many pending readbacks.
    pub fn read_speeds(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Speeds>> {
        self.catch_up_to_read(frame)?;
        let (fields, params) = (&self.simulation.fields, self.simulation.params(&self.settings));
        let (groups, limit) = (tiles(fields.extent.cells), MAX_SPEED * params.speed_unit);
        self.queries.speedometer.read(frame, &params, fields.bindings(), groups, limit)
    }

    /// Everything that [`load_state`](Self::load_state) needs to go on from here.
    ///
    /// # Errors
    /// Only for a foreign frame, or too many pending readbacks.
    pub fn read_state(&mut self, frame: &mut Frame<'_>) -> Result<Readback<GasState>> {
        self.catch_up_to_read(frame)?;
        let (simulation, pack) = (&self.simulation, &mut self.queries.pack);
        let (fields, params) = (&simulation.fields, simulation.params(&self.settings));
        let (extent, progress) = (fields.extent, simulation.progress);
        let mut parts = vec![fields.faces.clone(), simulation.solver.solution.clone()];
        for carried in fields.carried() {
            let packed = self.context.storage::<[u32; 2]>("gas state", count(extent.voxels()));
            let bindings =
                fields.bindings().with("voxels", &carried.image).with("packed_out", &packed);
            pack.run(frame, &params, &bindings, tiles(extent.voxels()));
            parts.push(packed);
        }
        pack.forget_resources();
        let words = frame.read_joined(&parts.iter().collect::<Vec<_>>())?;
        Ok(words.map(move |words| GasState::read(extent, progress, params.speed_unit, words)))
    }

    /// A gas that sleeps has had no step to give it the present wind.
    fn catch_up_to_read(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.catch_up(frame)?;
        if self.rest.is_asleep() {
            self.simulation.calm_if_empty(frame, &self.settings);
        }
        Ok(())
    }
}
