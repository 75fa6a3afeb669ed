use super::swipe::{MAX_RAYS, SkinRay, TouchSpace};
use super::{Bubble, BubbleState, Bubbles, Coat, FreeBubble, MeshHit, WipeProgress, life};
use crate::shaders::effects::bubbles::brush::MISS;
use crate::support::check;
use crate::{Frame, PosedVertex, Ray, Readback, Result};

/// Reading them. Each answer is of this point in the frame.
impl Bubbles {
    /// Where each ray first meets the posed mesh, from either side.
    ///
    /// # Errors
    /// If a ray is not finite or has no direction, there are more than 256, or too many readbacks
    /// are pending.
    pub fn read_hits(
        &mut self,
        frame: &mut Frame<'_>,
        rays: &[Ray],
    ) -> Result<Readback<Vec<Option<MeshHit>>>> {
        check::at_most("rays", rays.len() as u64, MAX_RAYS as u64, "ask in several calls")?;
        let space = TouchSpace::new(self.transform);
        let in_space = Ray::all_in_model(rays, space.to_world)?;
        let mut cast: Vec<_> =
            in_space.iter().map(|ray| SkinRay::new(ray.origin, ray.direction)).collect();
        self.sync(frame)?;
        self.placement.cast(frame, &mut cast, &space);
        let (cast, rays) = (self.placement.read_rays(frame, cast)?, rays.to_vec());
        Ok(cast.map(move |cast| {
            let hit = |(index, found): (usize, SkinRay)| {
                let distance = (f64::from(found.distance) * space.unit) as f32;
                (found.distance < MISS)
                    .then(|| MeshHit { position: rays[index].point_at(distance), distance })
            };
            cast.into_iter().enumerate().map(hit).collect()
        }))
    }

    /// How clean the character is, and where bubbles have vanished since the last call.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_progress(&mut self, frame: &mut Frame<'_>) -> Result<Readback<WipeProgress>> {
        self.catch_up(frame)?;
        let count = self.count();
        Ok(self
            .placement
            .take_pops(frame)?
            .map(move |(counts, pops)| WipeProgress::new(counts, count, pops)))
    }

    /// Which bubbles are wiped, for a saved game.
    ///
    /// # Errors
    /// As [`Self::read_progress`].
    pub fn read_state(&mut self, frame: &mut Frame<'_>) -> Result<Readback<BubbleState>> {
        self.catch_up(frame)?;
        let (identity, fingerprints) = (self.kind.identity, Some(self.kind.fingerprints));
        let state = move |lives: Vec<f32>| BubbleState {
            identity,
            fingerprints,
            wiped: lives.into_iter().map(life::is_wiped).collect(),
        };
        Ok(self.placement.read_lives(frame)?.map(state))
    }

    /// The bubbles on the skin, always in the same order.
    ///
    /// # Errors
    /// As [`Self::read_progress`].
    pub fn read_bubbles(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<Bubble>>> {
        self.catch_up(frame)?;
        frame.read_items(self.placement.bubbles(), self.count() as usize)
    }

    /// Each bubble's point on the skin, in the order of [`read_bubbles`](Self::read_bubbles).
    ///
    /// # Errors
    /// As [`Self::read_progress`].
    pub fn read_anchors(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<[f32; 3]>>> {
        self.catch_up(frame)?;
        self.update(frame, 0.0, None)?;
        let unlifted = self.read_bubbles(frame);
        self.update(frame, self.kind.lift, None)?;
        Ok(unlifted?.map(|bubbles| bubbles.iter().map(|bubble| bubble.center).collect()))
    }

    /// The bubbles that are in the air.
    ///
    /// # Errors
    /// As [`Self::read_progress`].
    pub fn read_free(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<FreeBubble>>> {
        self.catch_up(frame)?;
        let none = || Ok(Readback::ready(Vec::new()));
        self.air.as_ref().map_or_else(none, |air| air.read(frame, &self.kind))
    }

    /// What is in the [coat's buffer](Self::coat_buffer), once that is up to date.
    ///
    /// # Errors
    /// Unless the settings [keep a coat](crate::BubbleSettings::keeps_coat), or as
    /// [`Self::read_progress`].
    pub fn read_coat(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<Coat>>> {
        let missing = || check::invalid("keeps_coat", false, "true, to read the coat");
        let buffer = self.coat_buffer().cloned().ok_or_else(missing)?;
        self.dress(frame)?;
        frame.read_items(
            &buffer,
            self.kind.coat.as_ref().map_or(0, |own| own.vertex_count() as usize),
        )
    }

    /// The mesh's posed vertices, as the bubbles see them.
    ///
    /// # Errors
    /// As [`Self::read_progress`].
    pub fn read_vertices(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<PosedVertex>>> {
        self.sync(frame)?;
        self.placement.read_vertices(frame)
    }
}
