//! A ferrofluid by a magnetic rock, and a trough of water with a buoy in it.

use std::collections::VecDeque;

use ferrofx::{
    Ball, Body, Collider, Ferrofluid, FerrofluidSettings, FerrofluidState, FloatingBody, Frame,
    Headless, Impulses, Liquid, LiquidSettings, LiquidState, Magnet, Material, MetaballSettings,
    Metaballs, Obstacle, Particle, Readback, Shape, Stream,
};
use glam::{Vec3, vec3};

use crate::Result;
use crate::checks::{arrived, finite, through_bytes};
use crate::level::{Level, placed};
use crate::tick::{DT, Team, Tick};

const PARTICLE_SIZE: f32 = 0.08;
const TROUGH: [Vec3; 2] = [vec3(-0.8, 0.0, 0.8), vec3(0.8, 0.96, 1.44)];
pub const TROUGH_FLOOR: Vec3 = vec3(0.0, 0.0, 1.12);
const RED: [f32; 3] = [0.9, 0.2, 0.1];

pub struct Puddle {
    liquid: Ferrofluid,
    pub surface: Metaballs,
}

impl Puddle {
    pub fn new(gpu: &Headless) -> Result<Self> {
        let settings = FerrofluidSettings::new(PARTICLE_SIZE).with_capacity(512);
        let mut liquid = Ferrofluid::new(gpu.context(), &settings.with_density(1200.0))?;
        liquid.set_streams(&[Stream::new(Vec3::Y, -Vec3::Y, PARTICLE_SIZE).with_color(RED)])?;
        liquid.set_drains(&[Shape::sphere([0.45, 0.0, 0.0], 0.15)])?;
        let drop = Shape::sphere([0.0, 0.4, 0.0], 0.33);
        gpu.run(|frame| liquid.spawn_colored(frame, &drop, Vec3::ZERO, [0.5; 3]))?;
        let look = MetaballSettings::default().with_material(Material::ferrofluid());
        Ok(Self { liquid, surface: Metaballs::new(gpu.context(), &look.with_depth_culling(true))? })
    }

    pub fn simulate(&mut self, frame: &mut Frame, level: &Level, tick: Tick) -> Result<()> {
        let (orbit, _) = tick.orbit();
        self.liquid.set_magnets(&[Magnet::dipole(0.3 * orbit - 0.6 * Vec3::Y, Vec3::Y, 0.7)])?;
        self.liquid.set_colliders(&[
            Collider::new(Shape::plane(Vec3::ZERO, Vec3::Y)),
            Collider::new(level.ground()),
            Collider::new(level.rock(vec3(-0.45, 0.0, 0.0), 0.25)).with_magnet(0.5, 0.2),
        ])?;
        let dt = if tick.is_turn_of(Team::FerrofluidAndAir) { DT } else { 0.0 };
        self.liquid.step(frame, dt)?;
        let clod = [Ball::new(Vec3::ZERO, 0.15), Ball::new(0.2 * Vec3::Y, 0.1)];
        let player = Body::new(&clod).with_transform(placed(orbit)).with_material(Material::mud());
        Ok(self.surface.set_bodies(frame, &[Body::from_buffer(&self.liquid.balls()), player])?)
    }

    pub fn save_and_load(&mut self, gpu: &Headless) -> Result<()> {
        let state = gpu.read(|frame| self.liquid.read_state(frame))?;
        let state = through_bytes(state, FerrofluidState::to_bytes, FerrofluidState::from_bytes)?;
        Ok(gpu.run(|frame| self.liquid.load_state(frame, &state))?)
    }

    pub fn check(&mut self, gpu: &Headless) -> Result<()> {
        check_particles("ferrofluid", &gpu.read(|frame| self.liquid.read_particles(frame))?)?;
        let Impulses { colliders, magnets, .. } =
            gpu.read(|frame| self.liquid.read_impulses(frame))?;
        finite("impulses", colliders.iter().chain(&magnets).flat_map(|i| [i.linear, i.angular]))?;
        let speeds = gpu.read(|frame| self.liquid.read_speeds(frame))?;
        finite("ferrofluid's speeds", [[speeds.fastest, self.liquid.step_report().dropped_seconds]])
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.liquid.gpu_bytes() + self.surface.gpu_bytes()
    }
}

pub struct Trough {
    pub water: Liquid,
    pub surface: Metaballs,
    buoy: Buoy,
    impulses: VecDeque<Readback<Impulses>>,
}

impl Trough {
    pub fn new(gpu: &Headless) -> Result<Self> {
        let settings = LiquidSettings::phone(PARTICLE_SIZE, TROUGH[0], TROUGH[1]);
        let settings = settings.with_capacity(1024).with_foam(4.0).with_foam_capacity(256);
        let mut water = Liquid::new(gpu.context(), &settings)?;
        let tap = Stream::new([-0.5, 0.8, 1.0], [1.0, -1.0, 0.0], PARTICLE_SIZE);
        water.set_streams(&[tap.with_color(RED)])?;
        // An overflow, which keeps the water deep enough for the buoy.
        water.set_drains(&[Shape::cuboid(TROUGH_FLOOR + vec3(0.7, 0.7, 0.0), [0.1, 0.3, 0.4])])?;
        let pool = Shape::cuboid(TROUGH_FLOOR + 0.16 * Vec3::Y, [0.8, 0.16, 0.32]);
        gpu.run(|frame| water.spawn(frame, &pool, Vec3::ZERO))?;
        let look = MetaballSettings::default().with_material(Material::water());
        let surface = Metaballs::new(gpu.context(), &look)?;
        Ok(Self { water, surface, buoy: Buoy::new()?, impulses: VecDeque::new() })
    }

    pub fn simulate(&mut self, frame: &mut Frame, level: &Level, tick: Tick) -> Result<()> {
        while let Some(impulses) = arrived(&mut self.impulses)? {
            self.buoy.floating.receive(&impulses, 0)?;
        }
        if tick.is_turn_of(Team::WaterAndFire) {
            // Now and then it is mud, which has a solver of its own.
            let viscosity = if tick.is_within(30, 600) { 60.0 } else { 0.001 };
            self.water.set_settings(&self.water.settings().clone().with_viscosity(viscosity))?;
            self.buoy.advance(self.water.settings().gravity.into())?;
            self.water.set_colliders(&[
                Collider::new(self.buoy.obstacle()),
                Collider::new(tick.player(Vec3::ZERO)),
                Collider::new(level.rock(TROUGH_FLOOR + 0.6 * Vec3::X, 0.2)),
                Collider::new(level.pet(TROUGH_FLOOR - 0.6 * Vec3::X, 0.5)),
            ])?;
            self.water.step(frame, DT)?;
            self.impulses.push_back(self.water.read_impulses(frame)?);
        } else {
            self.water.step(frame, 0.0)?;
        }
        Ok(self.surface.set_ball_buffer(frame, &self.water.balls())?)
    }

    /// Loading ends the foam, so the splash that follows bears more.
    pub fn save_and_load(&mut self, gpu: &Headless) -> Result<()> {
        let state = gpu.read(|frame| self.water.read_state(frame))?;
        let state = through_bytes(state, LiquidState::to_bytes, LiquidState::from_bytes)?;
        let drop = Particle::new(TROUGH_FLOOR + vec3(0.4, 0.8, 0.0)).with_velocity(-4.0 * Vec3::Y);
        Ok(gpu.run(|frame| {
            self.water.reset(frame)?;
            self.water.load_state(frame, &state)?;
            self.water.add_particles(frame, &[drop.with_color(RED)])
        })?)
    }

    pub fn check(&mut self, gpu: &Headless) -> Result<()> {
        check_particles("water", &gpu.read(|frame| self.water.read_particles(frame))?)?;
        let census = gpu.read(|frame| self.water.read_census(frame, &[]))?;
        let speeds = gpu.read(|frame| self.water.read_speeds(frame))?;
        gpu.read(|frame| self.surface.read_bakeable(frame))?;
        finite("water's speeds", [census.all.velocity, [speeds.fastest; 3]])?;
        let Buoy { position, velocity, spin, .. } = self.buoy;
        finite("buoy", [position, velocity, spin].map(|vector| vector.to_array()))
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.water.gpu_bytes() + self.surface.gpu_bytes()
    }
}

fn check_particles(what: &str, particles: &[Particle]) -> Result<()> {
    finite(what, particles.iter().flat_map(|p| [p.position, p.velocity, p.color()]))
}

/// A ball of 0.4 times water's density, in the least physics that can float it.
struct Buoy {
    floating: FloatingBody,
    position: Vec3,
    velocity: Vec3,
    spin: Vec3,
}

impl Buoy {
    const RADIUS: f32 = 0.24;
    const MASS: f32 = 23.0;
    const INERTIA: f32 = 0.4 * Self::MASS * Self::RADIUS * Self::RADIUS;

    fn new() -> Result<Self> {
        let floating = FloatingBody::new(Self::MASS, Self::INERTIA)?;
        let position = TROUGH_FLOOR + 0.6 * Vec3::Y;
        Ok(Self { floating, position, velocity: Vec3::ZERO, spin: Vec3::ZERO })
    }

    fn advance(&mut self, gravity: Vec3) -> Result<()> {
        let impulse = self.floating.impulse(DT, self.velocity, self.spin)?;
        self.spin += Vec3::from(impulse.angular) / Self::INERTIA;
        self.velocity += Vec3::from(impulse.linear) / Self::MASS + DT * gravity;
        let free = self.position + DT * self.velocity;
        self.position = free.clamp(TROUGH[0] + Self::RADIUS, TROUGH[1] - Self::RADIUS);
        self.velocity = Vec3::select(self.position.cmpeq(free), self.velocity, Vec3::ZERO);
        Ok(())
    }

    fn obstacle(&self) -> Obstacle {
        let ball = Obstacle::new(Shape::sphere(self.position, Self::RADIUS));
        ball.with_velocity(self.velocity).with_spin(self.spin)
    }
}
