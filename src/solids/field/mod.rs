//! The samples behind a [`Solid`](crate::Solid), which the simulations that use it share.

mod baker;
mod figure;
pub(super) mod grid;

use std::sync::Mutex;

pub(super) use baker::Baker;
pub(super) use figure::Figure;
pub(super) use grid::SampleGrid;

use crate::gpu::{Footprint, Once, Resources, lock};
use crate::support::check;
use crate::{Frame, Pose, Result, wgpu};

/// What the samples still have to be made from.
pub(super) enum Source {
    /// They are there.
    Nothing,
    /// With its vertices.
    Mesh(Box<Baker>, wgpu::Buffer),
    Figure(Box<Figure>),
}

/// What a field is like in one pose.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Snapshot {
    pub grid: SampleGrid,
    /// Counts the poses.
    pub serial: u64,
    /// How long it took to come from the last one; 0 if it stands still.
    pub pose_seconds: f32,
}

struct State {
    snapshot: Snapshot,
    source: Source,
    baked: Once,
}

pub(super) struct Field {
    /// Laid out as `shaders/solids/field.wesl` says.
    pub words: wgpu::Buffer,
    state: Mutex<State>,
}

impl Field {
    pub fn new(words: wgpu::Buffer, grid: SampleGrid, source: Source) -> Self {
        let snapshot = Snapshot { grid, serial: 0, pose_seconds: 0.0 };
        Self { words, state: Mutex::new(State { snapshot, source, baked: Once::default() }) }
    }

    pub fn snapshot(&self) -> Snapshot {
        lock(&self.state).snapshot
    }

    pub fn set_pose(&self, pose: &Pose, seconds: f32) -> Result<()> {
        let State { snapshot, source, baked } = &mut *lock(&self.state);
        let Source::Figure(figure) = source else {
            return Err(check::invalid(
                "the solid",
                format_args!("rigid"),
                "one from `Solid::animated`",
            ));
        };
        // It was never seen to stand in its rest pose, so it does not leap from there.
        let seconds = if snapshot.serial == 0 { 0.0 } else { seconds };
        let grid = figure.set_pose(pose, seconds > 0.0)?;
        *snapshot = Snapshot { grid, serial: snapshot.serial + 1, pose_seconds: seconds };
        *baked = Once::default();
        Ok(())
    }

    /// Records the bake, unless that has run. Being on its way is enough only for a later pose,
    /// since if that is lost the one before stands in.
    pub fn bake(&self, frame: &mut Frame<'_>) {
        let State { snapshot, source, baked } = &mut *lock(&self.state);
        let is_due =
            if snapshot.serial == 0 { baked.claim_until_done(frame) } else { baked.claim(frame) };
        match source {
            Source::Mesh(baker, posed) if is_due => {
                baker.bake(frame, &snapshot.grid, posed, None, &self.words);
            }
            Source::Figure(figure) if is_due => figure.bake(frame, &snapshot.grid, &self.words),
            _ => {}
        }
    }

    /// Lets go of what a rigid field was baked with, which is several times its size, once that has
    /// run.
    pub fn tidy(&self) {
        let State { source, baked, .. } = &mut *lock(&self.state);
        if matches!(source, Source::Mesh(..)) && baked.is_done() {
            *source = Source::Nothing;
        }
    }
}

impl Footprint for Field {
    fn list(&self, resources: &mut Resources) {
        self.words.list(resources);
        match &lock(&self.state).source {
            Source::Nothing => {}
            Source::Mesh(baker, posed) => (&**baker, posed).list(resources),
            Source::Figure(figure) => figure.list(resources),
        }
    }
}
