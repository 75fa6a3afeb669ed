//! The Asteroids game.

use eframe::egui::{self, Ui};
use ferrofx::{Frame, Ray, Result};
use ferrofx_demo::asteroids::{GOAL, Game, LEVELS, Outcome, Progress, SavedGame, Saving};
use ferrofx_demo::shot::Shot;

use super::ferrofluid::{liquid_controls, settings, suit_look};
use super::{Tab, Tools, Touch, miss_distance};
use crate::files::{Document, File};
use crate::words::counted;

struct Asteroids {
    game: Game,
    saving: Option<Saving>,
    saved: Option<SavedGame>,
}

pub fn create(tools: &Tools) -> Result<Box<dyn Tab>> {
    let mut game = Game::new(&tools.gpu, &settings(tools))?;
    suit_look(tools, &mut game.liquid)?;
    Ok(Box::new(Asteroids { game, saving: None, saved: None }))
}

impl Asteroids {
    /// Returns the level to start, and the score to start it with.
    fn scoreboard(&self, ui: &mut Ui) -> Option<(u32, u32)> {
        let Progress { level, score, seconds_left, .. } = self.game.progress;
        let home = self.game.shares[0];
        let bar = egui::ProgressBar::new(home as f32 / GOAL as f32);
        let (heading, button, next) = match self.game.outcome {
            Outcome::Open => (format!("{seconds_left:.0} s left"), "Restart level", (level, score)),
            Outcome::Lost if seconds_left > 0.0 => {
                ("Too much burnt".into(), "Try again", (level, score))
            }
            Outcome::Lost => ("Out of time".into(), "Try again", (level, score)),
            Outcome::Won(points) if level < LEVELS => {
                (format!("Home! {points} points"), "Next level", (level + 1, score + points))
            }
            Outcome::Won(points) => {
                (format!("You win, with {}", score + points), "New game", (1, 0))
            }
        };
        ui.heading(heading);
        ui.add(bar.text(format!("Level {level} of {LEVELS}: {home}% of {GOAL}% home")));
        ui.button(button).clicked().then_some(next)
    }

    fn saves(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()> {
        if ui.button("Save").clicked() {
            self.saving = Some(tools.gpu.run(|frame| self.game.save(frame))?);
        }
        if let Some(saved) = &self.saved {
            if ui.button("Resume").clicked() {
                self.game.resume(&tools.gpu, saved)?;
            }
            if ui.button("To a file…").clicked() {
                tools.files.save("game.asteroids", Document::Bytes(saved.to_bytes()));
            }
        }
        if ui.button("Open…").clicked() {
            tools.files.open("Asteroids game", &["asteroids"]);
        }
        Ok(())
    }
}

impl Tab for Asteroids {
    fn controls(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()> {
        let mut next = self.scoreboard(ui);
        ui.horizontal_wrapped(|ui| self.saves(ui, tools)).inner?;
        ui.label(
            "Bring the liquid to the golden rock. Tap a rock to switch its magnet on or off, and \
             keep clear of the stars. Drag elsewhere to look around.",
        );
        ui.separator();
        if liquid_controls(ui, &mut self.game.liquid)? {
            next = Some((1, 0));
        }
        next.map_or(Ok(()), |(level, score)| {
            tools.gpu.run(|frame| self.game.start(frame, level, score))
        })
    }

    fn grab(&mut self, ray: Ray) -> bool {
        let rocks = &mut self.game.rocks;
        let tapped =
            rocks.iter_mut().find(|rock| miss_distance(ray, rock.position) < 1.5 * rock.radius);
        tapped.map(|rock| rock.magnetism = 1.0 - rock.magnetism).is_some()
    }

    fn step(&mut self, frame: &mut Frame<'_>, _: Option<Touch>, dt: f32) -> Result<()> {
        if let Some(mut saving) = self.saving.take() {
            match saving.try_take()? {
                Some(saved) => self.saved = Some(saved),
                None => self.saving = Some(saving),
            }
        }
        self.game.advance(frame, dt)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        Ok(self.game.shot())
    }

    fn status(&self) -> Option<String> {
        let (Progress { level, score, .. }, [home, left]) = (self.game.progress, self.game.shares);
        let (points, state) = match self.game.outcome {
            Outcome::Open => (0, ""),
            Outcome::Won(points) => (points, " won"),
            Outcome::Lost => (0, " lost"),
        };
        let score = counted((score + points) as usize, "point");
        Some(format!(
            "Level {level}{state}, {score}. {left}% of the liquid is left, and {home}% is home."
        ))
    }

    fn open(&mut self, tools: &Tools, file: &File) -> Option<Result<()>> {
        let saved = file.bytes().and_then(|bytes| SavedGame::from_bytes(&bytes));
        Some(saved.and_then(|saved| self.game.resume(&tools.gpu, &saved)))
    }
}
