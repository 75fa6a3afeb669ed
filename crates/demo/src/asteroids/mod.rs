//! A small game: pass the liquid from one magnetic rock to the next, past stars that burn it, until
//! enough of it coats the golden one.

mod level;
mod rock;
mod save;

use std::collections::VecDeque;

use ferrofx::{
    Census, FerrofluidSettings, FerrofluidState, Frame, Impulses, Lighting, PointLight, Readback,
    Result, Shape,
};
use glam::{Vec3, vec3};
pub use level::LEVELS;
use level::STAR_RADIUS;
use rock::Kind;
pub use rock::Rock;
pub use save::{Progress, SavedGame};

use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::scenes::ferrofluid::Liquid;
use crate::shot::Shot;
use crate::studio::studio;

/// The share of the liquid that must get home, in percent.
pub const GOAL: u32 = 70;
const SECONDS_A_LEVEL: f32 = 45.0;
const DENSITY: f32 = 1200.0;
/// Liquid counts as home within this of the last rock's surface.
const HOME_RANGE: f32 = 0.42;
/// The level ends this long after the goal is reached, so that the rest can still arrive.
const GRACE_SECONDS: f32 = 1.5;

/// How a level stands.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Outcome {
    /// It is being played.
    Open,
    /// With the points for it.
    Won(u32),
    /// The time is up, or too little liquid is left.
    Lost,
}

/// A game that is being saved. The liquid's part is on its way back from the GPU.
pub struct Saving(Progress, Vec<Rock>, Readback<FerrofluidState>);

impl Saving {
    /// The game, once it is all there.
    pub fn try_take(&mut self) -> Result<Option<SavedGame>> {
        let Self(progress, rocks, liquid) = self;
        let whole = |liquid| SavedGame { progress: *progress, rocks: rocks.clone(), liquid };
        Ok(liquid.try_take()?.map(whole))
    }
}

/// The game, in one of its levels.
pub struct Game {
    /// What must be brought home.
    pub liquid: Liquid,
    /// The liquid starts on the first, and the last is its home.
    pub rocks: Vec<Rock>,
    /// The level, the score and the time.
    pub progress: Progress,
    /// How the level stands.
    pub outcome: Outcome,
    /// In percent of the liquid that the level began with: what is home, and what is left.
    pub shares: [u32; 2],
    seconds_at_goal: f32,
    stars: Vec<Vec3>,
    kinds: Vec<Kind>,
    /// Each step's results, on their way back.
    pending: VecDeque<(Readback<Impulses>, Readback<Census>)>,
    lighting: Lighting,
    backdrop: Prop,
}

impl Game {
    /// At the start of the first level. The settings' gravity and density are ignored.
    pub fn new(gpu: &Gpu, settings: &FerrofluidSettings) -> Result<Self> {
        let settings = settings.clone().with_gravity(Vec3::ZERO).with_density(DENSITY);
        let mut game = Self {
            liquid: Liquid::new(gpu, &settings)?,
            rocks: Vec::new(),
            progress: bytemuck::Zeroable::zeroed(),
            outcome: Outcome::Open,
            shares: [0, 100],
            seconds_at_goal: 0.0,
            stars: Vec::new(),
            kinds: (1..4).map(|seed| Kind::new(gpu, seed)).collect::<Result<_>>()?,
            pending: VecDeque::new(),
            lighting: studio(gpu, [vec3(0.16, 0.09, 0.3); 2]),
            backdrop: level::backdrop(),
        };
        gpu.run(|frame| game.start(frame, 1, 0))?;
        Ok(game)
    }

    /// Starts a level, with the score of those before it.
    pub fn start(&mut self, frame: &mut Frame<'_>, level: u32, score: u32) -> Result<()> {
        self.enter(Progress { level, score, seconds_left: SECONDS_A_LEVEL, particles: 0 })?;
        self.rocks[0].magnetism = 1.0;
        self.liquid.particles.reset(frame)?;
        // What of it is inside the rock is left out.
        let coat = Shape::sphere(self.rocks[0].position, self.rocks[0].radius + 0.15);
        self.liquid.particles.spawn(frame, &coat, Vec3::ZERO).map(drop)
    }

    fn enter(&mut self, progress: Progress) -> Result<()> {
        (self.rocks, self.stars) = level::layout(progress.level);
        (self.progress, self.outcome) = (progress, Outcome::Open);
        (self.shares, self.seconds_at_goal) = ([0, 100], 0.0);
        self.pending.clear();
        let drains: Vec<_> = self.stars.iter().map(|&it| Shape::sphere(it, STAR_RADIUS)).collect();
        self.liquid.particles.set_drains(&drains)
    }

    /// Begins to save it as it is now.
    pub fn save(&mut self, frame: &mut Frame<'_>) -> Result<Saving> {
        Ok(Saving(self.progress, self.rocks.clone(), self.liquid.particles.read_state(frame)?))
    }

    /// Goes on from a saved game, at the particle size that it was played with.
    pub fn resume(&mut self, gpu: &Gpu, saved: &SavedGame) -> Result<()> {
        let mut settings = self.liquid.particles.settings().clone();
        settings.particle_size = saved.liquid.particle_size();
        let mut particles = ferrofx::Ferrofluid::new(&gpu.context, &settings)?;
        gpu.run(|frame| particles.load_state(frame, &saved.liquid))?;
        self.liquid.particles = particles;
        self.enter(saved.progress)?;
        self.rocks.clone_from(&saved.rocks);
        Ok(())
    }

    /// Moves on by `dt` seconds.
    pub fn advance(&mut self, frame: &mut Frame<'_>, dt: f32) -> Result<()> {
        // On a slow device all of the game slows down with the liquid, its clock too.
        let settings = self.liquid.particles.settings();
        let dt = dt.min(settings.time_step * settings.max_steps as f32);
        self.take_results();
        self.judge(dt);
        for index in 0..self.rocks.len() {
            let (earlier, rest) = self.rocks.split_at_mut(index);
            earlier.iter_mut().for_each(|other| rest[0].bump(other));
        }
        self.rocks.iter_mut().for_each(|rock| rock.drift(dt));
        let with_kinds = self.rocks.iter().zip(self.kinds.iter().cycle());
        let colliders: Vec<_> = with_kinds.map(|(rock, kind)| rock.collider(kind)).collect();
        self.liquid.particles.set_colliders(&colliders)?;
        self.liquid.step(frame, &[], dt)?;
        if self.liquid.particles.step_report().steps > 0 {
            let home = &self.rocks[self.rocks.len() - 1];
            let around = Shape::sphere(home.position, home.radius + HOME_RANGE);
            let particles = &mut self.liquid.particles;
            let results =
                (particles.read_impulses(frame)?, particles.read_census(frame, &[around])?);
            self.pending.push_back(results);
        }
        Ok(())
    }

    fn take_results(&mut self) {
        while let Some((impulses, census)) = self.pending.front_mut() {
            match impulses.try_take() {
                Ok(None) => return,
                Ok(Some(impulses)) => {
                    let pushed = self.rocks.iter_mut().zip(&impulses.colliders);
                    pushed.for_each(|(rock, impulse)| rock.push(impulse, DENSITY));
                }
                // Its frame was dropped, and with it the step.
                Err(_) => {}
            }
            // One that comes later than its impulses is skipped, since the next will do as well.
            if let Ok(Some(Census { all, inside, .. })) = census.try_take() {
                let particles = &mut self.progress.particles;
                *particles = all.count.max(*particles).max(1);
                self.shares = [inside[0].count, all.count].map(|count| 100 * count / *particles);
            }
            self.pending.pop_front();
        }
    }

    fn judge(&mut self, dt: f32) {
        if self.outcome != Outcome::Open {
            return;
        }
        let [home, left] = self.shares;
        if home >= GOAL {
            self.seconds_at_goal += dt;
        } else {
            self.progress.seconds_left = (self.progress.seconds_left - dt).max(0.0);
        }
        if self.seconds_at_goal > GRACE_SECONDS {
            self.outcome = Outcome::Won(10 * home + (20.0 * self.progress.seconds_left) as u32);
        } else if left < GOAL || self.progress.seconds_left == 0.0 {
            self.outcome = Outcome::Lost;
        }
    }

    /// What there is to see now.
    pub fn shot(&mut self) -> Shot<'_> {
        let last = self.rocks.len() - 1;
        let rock = |(index, (rock, kind)): (usize, (&Rock, &Kind))| {
            let color = match (index == last, rock.magnetism > 0.0) {
                (true, true) => vec3(2.2, 1.4, 0.15),
                (true, false) => vec3(0.6, 0.42, 0.08),
                (false, true) => vec3(1.1, 0.3, 0.08),
                (false, false) => Vec3::splat(0.4),
            };
            rock.prop(kind, color)
        };
        let rocks = self.rocks.iter().zip(self.kinds.iter().cycle()).enumerate().map(rock);
        let stars =
            self.stars.iter().map(|&it| Prop::sphere(it, STAR_RADIUS, vec3(9.0, 0.9, 0.08)));
        let glow = self.stars.iter().map(|&it| PointLight::new(it, [0.9, 0.2, 0.05]));
        Shot {
            eye: vec3(0.0, 0.3, 7.8),
            focus: Vec3::ZERO,
            radius: 3.6,
            vertical_fov_degrees: 23.0,
            lighting: self.lighting.clone().with_point_lights(glow.collect::<Vec<_>>()),
            backdrop: vec3(0.045, 0.05, 0.17),
            props: rocks.chain(stars).chain([self.backdrop.clone()]).collect(),
            effects: vec![&mut self.liquid.surface],
        }
    }
}
