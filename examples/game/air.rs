//! A bank of fog on the ground, and a camp fire.

use std::collections::VecDeque;

use ferrofx::{
    Brush, FireLight, Fluid, FluidSettings, FluidState, Fog, FogSettings, Frame, Gas, GasEmitter,
    GasSettings, GasState, Headless, Lamp, Obstacle, Readback, Shape,
};
use glam::{Vec3, vec3};

use crate::Result;
use crate::checks::{arrived, finite, through_bytes};
use crate::level::{Level, PET, WIDTH, placed};
use crate::tick::{DT, Team, Tick};

const FOG_HEIGHT: f32 = 0.4;
const FIRE: Vec3 = vec3(0.0, 0.0, -1.0);
const FIRE_HEIGHT: f32 = 2.0;

pub struct Bank {
    air: Fluid,
    pub fog: Fog,
}

impl Bank {
    pub fn new(gpu: &Headless, level: &Level) -> Result<Self> {
        let floor = FluidSettings::new([64, 64])
            .with_floor(Vec3::ZERO, WIDTH)
            .with_fog_bank(FOG_HEIGHT)
            .with_ground(level.ground())
            .with_cut_offset(0.05 * Vec3::Y)
            .with_ambient_density(0.5)
            .with_density_dissipation(0.5);
        let look = FogSettings::new(FOG_HEIGHT)
            .with_ground(level.ground())
            .with_distant_density(0.1)
            .with_emission([0.01; 3])
            .with_temporal_frames(4);
        Ok(Self { air: Fluid::new(gpu.context(), &floor)?, fog: Fog::new(gpu.context(), &look)? })
    }

    pub fn simulate(&mut self, frame: &mut Frame, level: &Level, tick: Tick) -> Result<()> {
        if !tick.is_turn_of(Team::FerrofluidAndAir) {
            return Ok(());
        }
        let (orbit, velocity) = tick.orbit();
        let [rock, pet] = [level.rock(Vec3::Z, 0.4), level.pet(PET, 1.0)].map(Obstacle::new);
        let chimney = Brush::new(Shape::sphere([0.0, 0.0, -1.5], 0.2)).with_emit(2.0);
        let fan = Brush::new(Shape::sphere(-orbit, 0.25)).with_velocity(-velocity);
        self.air.set_obstacles(frame, &[tick.player(Vec3::ZERO), rock, pet])?;
        self.air.paint(frame, &[chimney, fan.with_drag(3.0).with_erase(4.0)], DT)?;
        self.air.step(frame, DT)?;
        self.fog.set_flow(self.air.texture(), self.air.area())?;
        self.fog.set_dye(Some(self.air.dye_texture()))?;
        Ok(self.fog.step(frame, DT)?)
    }

    pub fn save_and_load(&mut self, gpu: &Headless) -> Result<()> {
        let state = gpu.read(|frame| self.air.read_state(frame))?;
        let state = through_bytes(state, FluidState::to_bytes, FluidState::from_bytes)?;
        Ok(gpu.run(|frame| self.air.load_state(frame, &state))?)
    }

    pub fn check(&mut self, gpu: &Headless) -> Result<()> {
        let points = [-1.5, -1.0, 0.0, 1.0, 1.5].map(|z| [0.0, 0.0, z]);
        let probes = gpu.read(|frame| self.air.read_probes(frame, &points))?;
        finite("fluid probes", probes.iter().flat_map(|p| [p.velocity, p.dye, [p.density; 3]]))?;
        finite("fluid's speeds", [[gpu.read(|frame| self.air.read_speeds(frame))?.fastest]])
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.air.gpu_bytes() + self.fog.gpu_bytes()
    }
}

pub struct Fire {
    pub gas: Gas,
    /// What it sheds on the rest of the level.
    pub lamp: Lamp,
    lights: VecDeque<Readback<FireLight>>,
}

impl Fire {
    pub fn new(gpu: &Headless) -> Result<Self> {
        let small = GasSettings::phone(FIRE_HEIGHT).for_phones().with_voxel_scale(1);
        let mut gas = Gas::new(gpu.context(), &small.with_time_step(DT).with_colored(true))?;
        gas.set_transform(placed(FIRE))?;
        Ok(Self { gas, lamp: Lamp::point(FIRE, [0.0; 3]), lights: VecDeque::new() })
    }

    pub fn simulate(&mut self, frame: &mut Frame, level: &Level, tick: Tick) -> Result<()> {
        while let Some(light) = arrived(&mut self.lights)? {
            self.lamp = Lamp::from(light).with_range(WIDTH);
        }
        if !tick.is_turn_of(Team::WaterAndFire) {
            return Ok(());
        }
        // It is put out for long enough to fall asleep, and then lit again.
        let is_lit = tick.is_within(3000, 5000);
        let hearth = 0.2 * tick.orbit().0;
        let flames = is_lit.then(|| GasEmitter::campfire(hearth, FIRE_HEIGHT));
        self.gas.set_emitters(flames.as_slice())?;
        if is_lit && tick.is_within(1, 135) {
            let puff = GasEmitter::explosion(0.5 * Vec3::Y, FIRE_HEIGHT);
            self.gas.burst(&[puff.with_color([0.2, 0.4, 0.9])])?;
        }
        let rock = Obstacle::new(level.rock(0.4 * Vec3::X, 0.3));
        self.gas.set_obstacles(&[tick.player(FIRE), rock])?;
        self.gas.follow(frame, hearth)?;
        self.gas.step(frame, DT)?;
        self.lights.push_back(self.gas.read_light(frame)?);
        Ok(())
    }

    pub fn save_and_load(&mut self, gpu: &Headless) -> Result<()> {
        let state = gpu.read(|frame| self.gas.read_state(frame))?;
        let state = through_bytes(state, GasState::to_bytes, GasState::from_bytes)?;
        Ok(gpu.run(|frame| self.gas.reset(frame).and(self.gas.load_state(frame, &state)))?)
    }

    pub fn check(&mut self, gpu: &Headless) -> Result<()> {
        let probes = gpu.read(|frame| self.gas.read_probes(frame, &[[0.0, 0.5, 0.0]]))?;
        finite("gas probes", probes.iter().flat_map(|p| [p.velocity, [p.smoke, p.heat, p.fuel]]))?;
        finite("gas's speeds", [[gpu.read(|frame| self.gas.read_speeds(frame))?.fastest]])
    }
}
