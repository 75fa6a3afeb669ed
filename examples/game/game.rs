//! All the effects, in the order in which they are simulated and drawn.

use ferrofx::{Frame, Grain, Headless, View, wgpu};

use crate::Result;
use crate::air::{Bank, Fire};
use crate::level::Level;
use crate::liquids::{Puddle, Trough};
use crate::meshes::{Pets, Tower};
use crate::tick::Tick;

pub struct Game {
    level: Level,
    puddle: Puddle,
    trough: Trough,
    bank: Bank,
    pub fire: Fire,
    pub pets: Pets,
    tower: Tower,
    grain: Grain,
}

impl Game {
    pub fn new(gpu: &Headless) -> Result<Self> {
        let level = Level::new(gpu)?;
        Ok(Self {
            puddle: Puddle::new(gpu)?,
            trough: Trough::new(gpu)?,
            bank: Bank::new(gpu, &level)?,
            fire: Fire::new(gpu)?,
            pets: Pets::new(gpu)?,
            tower: Tower::new(gpu)?,
            grain: Grain::new(gpu.context(), 0.1)?,
            level,
        })
    }

    pub fn simulate(&mut self, frame: &mut Frame, tick: Tick) -> Result<()> {
        self.level.simulate(tick)?;
        self.puddle.simulate(frame, &self.level, tick)?;
        self.trough.simulate(frame, &self.level, tick)?;
        self.bank.simulate(frame, &self.level, tick)?;
        self.fire.simulate(frame, &self.level, tick)?;
        self.pets.simulate(frame, &self.level, &self.trough.water.balls(), tick)?;
        self.tower.simulate(frame, tick)
    }

    pub fn prepare_shadows(&mut self, frame: &mut Frame, view: &View) -> ferrofx::Result<()> {
        self.puddle.surface.prepare(frame, view)?;
        self.pets.lathered.prepare(frame, view)
    }

    pub fn draw_shadows(&self, pass: &mut wgpu::RenderPass, view: &View) {
        self.puddle.surface.draw(pass, view);
        self.pets.lathered.draw(pass, view);
    }

    pub fn prepare(&mut self, frame: &mut Frame, view: &View) -> ferrofx::Result<()> {
        self.puddle.surface.prepare(frame, view)?;
        self.trough.surface.prepare(frame, view)?;
        self.bank.fog.prepare(frame, view)?;
        self.fire.gas.prepare(frame, view)?;
        // A game fades its own glass and particles into this.
        view.haze(frame)?;
        self.trough.water.prepare(frame, view)?;
        self.pets.lathered.prepare(frame, view)?;
        self.pets.bubbly.prepare(frame, view)?;
        self.tower.0.prepare(frame, view)?;
        self.grain.prepare(frame, view)
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, view: &View) {
        self.puddle.surface.draw(pass, view);
        self.trough.surface.draw(pass, view);
        self.bank.fog.draw(pass, view);
        self.fire.gas.draw(pass, view);
        self.trough.water.draw(pass, view);
        self.pets.lathered.draw(pass, view);
        self.pets.bubbly.draw(pass, view);
        // After the fog, so that the overlay stays legible.
        self.tower.0.draw(pass, view);
        self.grain.draw(pass, view);
    }

    pub fn draw_motion(&self, pass: &mut wgpu::RenderPass, view: &View) {
        self.puddle.surface.draw_motion(pass, view);
        self.trough.surface.draw_motion(pass, view);
        self.trough.water.draw_motion(pass, view);
        self.pets.lathered.draw_motion(pass, view);
        self.pets.bubbly.draw_motion(pass, view);
    }

    /// Blocks, which a real game would not.
    pub fn save_and_load(&mut self, gpu: &Headless) -> Result<()> {
        self.level.save_and_load(gpu)?;
        self.puddle.save_and_load(gpu)?;
        self.trough.save_and_load(gpu)?;
        self.bank.save_and_load(gpu)?;
        self.fire.save_and_load(gpu)?;
        self.pets.save_and_load(gpu)
    }

    /// Blocks too.
    pub fn check(&mut self, gpu: &Headless) -> Result<()> {
        self.level.check(gpu)?;
        self.puddle.check(gpu)?;
        self.trough.check(gpu)?;
        self.bank.check(gpu)?;
        self.fire.check(gpu)?;
        self.pets.check(gpu)?;
        self.tower.check(gpu)
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.level.gpu_bytes()
            + self.puddle.gpu_bytes()
            + self.trough.gpu_bytes()
            + self.bank.gpu_bytes()
            + self.fire.gas.gpu_bytes()
            + self.pets.gpu_bytes()
            + self.tower.0.gpu_bytes()
            + self.grain.gpu_bytes()
    }
}
