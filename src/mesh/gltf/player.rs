//! Playing clips one after another, with cross-fades.

use std::sync::Arc;

use super::rig::Rig;
use super::{Clip, Model, Posture, clip};
use crate::Result;
use crate::support::check;

/// How many clips may be fading out at once. Past that, the faintest stops.
const MAX_FADING: usize = 15;

/// Plays one character's clips, and cross-fades from each to the next.
///
/// A fade that interrupts another starts from the blend as it stands, so nothing jumps.
#[derive(Clone)]
pub struct ClipPlayer {
    rig: Arc<Rig>,
    clips: Arc<[Clip]>,
    /// Oldest first. A blend of rotations depends a little on their order, so that never changes.
    layers: Vec<Layer>,
    /// The layer that is fading in, or that plays alone.
    current: usize,
    /// In seconds.
    fade_left: f32,
}

opaque_debug!(ClipPlayer);

#[derive(Clone)]
struct Layer {
    clip: usize,
    /// Wide, so that a long loop does not drift.
    seconds: f64,
    weight: f32,
    is_looped: bool,
}

impl ClipPlayer {
    /// A player that loops a clip from its start.
    ///
    /// # Errors
    /// If there is no such clip.
    pub fn new(model: &Model, clip: usize) -> Result<Self> {
        clip::get(&model.clips, clip)?;
        Ok(Self {
            rig: Arc::clone(&model.rig),
            clips: Arc::clone(&model.clips),
            layers: vec![Layer { clip, seconds: 0.0, weight: 1.0, is_looped: true }],
            current: 0,
            fade_left: 0.0,
        })
    }

    /// Fades to looping a clip. If that is what it is doing already, nothing changes, so this can
    /// be called every frame. A clip that is still fading out comes back from where it is.
    ///
    /// # Errors
    /// If there is no such clip, or the time is negative or not finite.
    pub fn fade_to(&mut self, clip: usize, fade_seconds: f32) -> Result<()> {
        self.check(clip, fade_seconds)?;
        match self.layers.iter().position(|layer| layer.clip == clip && layer.is_looped) {
            Some(layer) if layer == self.current => {}
            Some(layer) => self.start_fade(layer, fade_seconds),
            None => self.start_clip(clip, true, fade_seconds),
        }
        Ok(())
    }

    /// Fades to a clip that plays once and then holds its end, such as a jump. Each call starts it
    /// anew.
    ///
    /// # Errors
    /// As [`Self::fade_to`].
    pub fn play_once(&mut self, clip: usize, fade_seconds: f32) -> Result<()> {
        self.check(clip, fade_seconds)?;
        self.start_clip(clip, false, fade_seconds);
        Ok(())
    }

    /// Moves the clips and the fade on by `dt` seconds.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn advance(&mut self, dt: f32) -> Result<()> {
        check::number("dt", dt, 0.0..=f32::MAX)?;
        for layer in &mut self.layers {
            let duration = f64::from(self.clips[layer.clip].duration());
            let later = layer.seconds + f64::from(dt);
            let wraps = layer.is_looped && duration > 0.0;
            layer.seconds = if wraps { later % duration } else { later.min(duration) };
        }
        self.fade(dt);
        Ok(())
    }

    /// How the character stands now.
    pub fn posture(&self) -> Posture {
        let weighted =
            |layer: &Layer| (&self.clips[layer.clip], layer.seconds as f32, layer.weight);
        Posture::blend(&self.rig, self.layers.iter().map(weighted))
    }

    /// The clip that is playing or fading in.
    pub fn clip(&self) -> usize {
        self.layers[self.current].clip
    }

    /// Whether the clip of a [`Self::play_once`] has reached its end, and nothing has followed.
    pub fn is_finished(&self) -> bool {
        let layer = &self.layers[self.current];
        !layer.is_looped && layer.seconds >= self.clips[layer.clip].duration().into()
    }

    fn check(&self, clip: usize, fade_seconds: f32) -> Result<()> {
        clip::get(&self.clips, clip)?;
        check::number("fade_seconds", fade_seconds, check::NOT_NEGATIVE)
    }

    fn start_clip(&mut self, clip: usize, is_looped: bool, fade_seconds: f32) {
        if self.layers.len() > MAX_FADING {
            let weight = |layer: usize| self.layers[layer].weight;
            let faintest = (0..self.layers.len()).min_by(|&a, &b| weight(a).total_cmp(&weight(b)));
            self.layers.remove(faintest.unwrap_or(0));
        }
        self.layers.push(Layer { clip, seconds: 0.0, weight: 0.0, is_looped });
        self.start_fade(self.layers.len() - 1, fade_seconds);
    }

    fn start_fade(&mut self, layer: usize, seconds: f32) {
        (self.current, self.fade_left) = (layer, seconds);
        self.fade(0.0);
    }

    /// Moves weight to the current layer at the even rate that ends the fade on time.
    fn fade(&mut self, dt: f32) {
        if dt < self.fade_left {
            let share = dt / self.fade_left;
            self.layers.iter_mut().for_each(|layer| layer.weight *= 1.0 - share);
            self.layers[self.current].weight += share;
            self.fade_left -= dt;
        } else {
            self.layers.swap(0, self.current);
            self.layers.truncate(1);
            (self.layers[0].weight, self.current, self.fade_left) = (1.0, 0, 0.0);
        }
    }
}
