use super::life::{GONE, WHOLE};
use super::placement::Placement;
use super::scrub::Scrubber;
use super::{BubbleState, Bubbles, Scrub, Swipe};
use crate::support::check;
use crate::{Frame, Result};

/// Taking them off, and bringing them back.
impl Bubbles {
    /// Wipes off the bubbles along a swipe, on the side of the skin that faces it. It also pops the
    /// free ones in its way.
    ///
    /// # Errors
    /// If a ray is not finite or has no direction, or the radius is negative.
    pub fn wipe(&mut self, frame: &mut Frame<'_>, swipe: &Swipe) -> Result<()> {
        self.swipe(frame, swipe, false)?;
        self.sweep(frame);
        Ok(())
    }

    /// Brings back the wiped bubbles along a swipe, with the same brush.
    ///
    /// # Errors
    /// As [`Self::wipe`].
    pub fn lather(&mut self, frame: &mut Frame<'_>, swipe: &Swipe) -> Result<()> {
        self.swipe(frame, swipe, true)
    }

    /// Wipes off the bubbles that a sponge or running water touches, as they are posed now.
    ///
    /// # Errors
    /// If a number or a shape is out of range, there are too many shapes or balls, or the balls'
    /// buffer lacks `STORAGE` or is too small. Balls and the shapes of a [`Solid`](crate::Solid)
    /// are refused where the bubbles are placed on the CPU.
    pub fn wipe_with(&mut self, frame: &mut Frame<'_>, scrub: &Scrub) -> Result<()> {
        self.scrub(frame, scrub, false)?;
        self.sweep(frame);
        Ok(())
    }

    /// Brings back the wiped bubbles that it would touch if they were there.
    ///
    /// # Errors
    /// As [`Self::wipe_with`].
    pub fn lather_with(&mut self, frame: &mut Frame<'_>, scrub: &Scrub) -> Result<()> {
        self.scrub(frame, scrub, true)
    }

    /// Starts over: brings all bubbles on the skin back at once, and takes the free ones away.
    ///
    /// # Errors
    /// If the frame is of another context.
    pub fn reset(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.load(frame, vec![WHOLE; self.count() as usize]).map(|()| self.air = None)
    }

    /// Takes all bubbles on the skin away at once.
    ///
    /// # Errors
    /// As [`Self::reset`].
    pub fn wipe_all(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.load(frame, vec![GONE; self.count() as usize])
    }

    /// Puts back what [`read_state`](Self::read_state) gave, and takes the free bubbles away.
    ///
    /// # Errors
    /// [`Error::InvalidState`](crate::Error::InvalidState) if it is of another count, seed, mesh,
    /// region or spacing. Format 1 tells only the first two, and the number of triangles.
    pub fn load_state(&mut self, frame: &mut Frame<'_>, state: &BubbleState) -> Result<()> {
        state.check(self.kind.identity, self.kind.fingerprints)?;
        let life = |&is_wiped| if is_wiped { GONE } else { WHOLE };
        self.load(frame, state.wiped.iter().map(life).collect()).map(|()| self.air = None)
    }

    fn load(&mut self, frame: &mut Frame<'_>, lives: Vec<f32>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.placement.load(&self.context, lives);
        // No wetness is left but that of the soap.
        (self.owed_seconds, self.owed_drying) = (0.0, 1.0);
        self.invalidate();
        Ok(())
    }

    fn swipe(&mut self, frame: &mut Frame<'_>, swipe: &Swipe, lathers: bool) -> Result<()> {
        let is_lather = self.style.is_lather(&self.context);
        let overhang = if is_lather { self.kind.puffs().overhang() } else { 0.0 };
        self.update(frame, self.kind.lift, Some(swipe.stroke(self.transform, overhang, lathers)?))
    }

    fn scrub(&mut self, frame: &mut Frame<'_>, scrub: &Scrub, lathers: bool) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        let scrub = scrub.pack(&self.context, &self.kind, self.transform, lathers)?;
        if matches!(self.placement, Placement::Cpu(_)) && scrub.plain_shapes().is_none() {
            return Err(check::invalid("force_cpu", true, "false, to scrub with balls or a solid"));
        }
        // The time so far must pass first, or it would age and dry what is only touched now.
        self.catch_up(frame)?;
        if self.owed_drying > 0.0 {
            self.soak(frame);
        }
        match &mut self.placement {
            Placement::Gpu(gpu) => {
                gpu.sync(frame);
                gpu.skinning.sync(frame, true);
                let scrubber = self.scrubber.get_or_insert_with(|| Scrubber::new(&self.context));
                scrubber.run(frame, &scrub, &gpu.buffers, self.soaking.as_ref());
            }
            Placement::Cpu(cpu) => scrub.on_cpu(cpu, self.soaking.as_mut()),
        }
        self.dressed = Default::default();
        Ok(())
    }

    /// A wipe that leaves the pet clean takes the hidden bubbles too.
    fn sweep(&mut self, frame: &mut Frame<'_>) {
        if self.kind.has_hidden {
            self.placement.sweep(frame);
        }
    }
}
