//! The Asteroids game, playing itself: each rock in turn becomes the magnet.

use ferrofx::{FerrofluidSettings, Frame, Result};

use super::{Detail, FRAME_TIME, Scene};
use crate::asteroids::Game;
use crate::gpu::Gpu;
use crate::shot::Shot;

/// The scene as the gallery shows it.
pub fn create(gpu: &Gpu, detail: Detail) -> Result<Box<dyn Scene>> {
    let settings = detail.pick(FerrofluidSettings::new(0.045), FerrofluidSettings::phone(0.08));
    Ok(Box::new(Game::new(gpu, &settings.with_spikiness(0.85))?))
}

impl Scene for Game {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        const SECONDS_A_ROCK: f32 = 3.0;
        let magnet = ((seconds / SECONDS_A_ROCK) as usize).min(self.rocks.len() - 1);
        for (index, rock) in self.rocks.iter_mut().enumerate() {
            rock.magnetism = f32::from(index == magnet);
        }
        self.advance(frame, FRAME_TIME)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        Ok(Self::shot(self))
    }
}
