//! The particles' slots: filling them, emptying them, and showing them as balls.
//!
//! The particles fill the first slots. New ones go after the last, and the last ones move into the
//! gaps that drains leave, within the same substep. So work follows the live particles, and their
//! order depends on neither the GPU's timing nor the frame rate.

use std::mem::take;

use glam::Vec3;

use super::arrivals::{Arrivals, Region, Screen};
use super::extent::Extent;
use super::gaps::Gaps;
use super::{Neighbors, Particle, TableParams, Units};
use crate::gpu::{Bindings, Edit, Editor, Kernel, Once};
use crate::shaders::particles as wesl;
use crate::shaders::particles::slot::{FREE, SETTLED, SPAWNED};
use crate::shaders::particles::units::MAX_POSITION;
use crate::{Ball, BallBuffer, Context, Frame, Readback, Result, wgpu};

/// The most newcomers in one dispatch, which has only one workgroup.
const MAX_BATCH: usize = 1 << 14;
/// Far more than any substep leaves.
const MOST_IN_SLOT: f32 = 1e3;

twin! {
    pub(crate) struct Slot {
        pub position: Vec3,
        pub is_taken: u32,
        pub velocity: Vec3,
        shown_at: u32,
        moment: Vec3,
        pub tint: u32,
        look: [f32; 4],
    }
}

twin! {
    pub(crate) struct PoolCounts {
        end: u32,
        turned_away: u32,
        next_end: u32,
        move_count: u32,
    }
}

twin! {
    pub(crate) struct SlotParams {
        pub slot_count: u32,
    }
}

twin! {
    pub(crate) struct AdmitParams {
        newcomer_count: u32,
        surplus: u32,
        state: u32,
        limit: u32,
    }
}

twin! {
    pub(crate) struct Showing {
        pub slot_count: u32,
        particle_size: f32,
        pub rewind: f32,
        elapsed: f32,
        starts_frame: u32,
    }
}

impl Slot {
    /// Whether a saved one can be loaded, but for the effect's own parts.
    pub fn is_sound(&self) -> bool {
        (self.is_taken == SPAWNED || self.is_taken & 0xff == SETTLED)
            && self.position.abs().cmple(Vec3::splat(2.0 * MAX_POSITION)).all()
            && self.velocity.abs().cmple(Vec3::splat(MOST_IN_SLOT)).all()
    }

    /// Without the effect's own parts, and with its velocity scaled.
    pub(super) fn hastened(self, factor: f32) -> Self {
        Self {
            velocity: (factor * self.velocity).clamp_length_max(MOST_IN_SLOT),
            moment: Vec3::ZERO,
            look: [0.0; 4],
            ..self
        }
    }

    /// The third of the effect's own words.
    pub fn third_own_word(&self) -> f32 {
        self.moment.z
    }

    /// Whether those parts can be loaded as numbers.
    pub fn has_small_floats(&self) -> bool {
        self.moment.to_array().iter().chain(&self.look).all(|value| value.abs() <= MOST_IN_SLOT)
    }
}

/// The slots that are taken, how many were turned away, and the words that were read along.
type Contents = (Vec<Slot>, u32, Vec<u32>);

/// What is to replace the slots and their counts.
struct Replacement {
    edit: Edit,
    sources: [wgpu::Buffer; 2],
}

footprint!(Replacement: sources);

pub(crate) struct Pool {
    pub slots: wgpu::Buffer,
    /// One [`PoolCounts`].
    pub counts: wgpu::Buffer,
    extent: Extent,
    balls: wgpu::Buffer,
    previous_centers: wgpu::Buffer,
    /// The latest frame's length in the model's time, and whether its balls are still due.
    elapsed: f32,
    starts_frame: bool,
    capacity: u32,
    /// Whether any particle may be other than white.
    pub has_colors: bool,
    replacement: Option<Replacement>,
    editor: Editor<2>,
    arrivals: Arrivals,
    /// After a spawn, the substeps since.
    spawned: Option<Once>,
    neighbors: Neighbors,
    screen: Screen,
    newcomers: wgpu::Buffer,
    gaps: Gaps,
    published: Once,
    admit: Kernel,
}

footprint!(
    Pool: slots, counts, balls, previous_centers, replacement, newcomers, neighbors, screen, gaps,
    editor, admit
);

impl Pool {
    pub fn new(context: &Context, capacity: u32) -> Self {
        Self {
            slots: context.storage::<Slot>("particles", capacity as usize),
            counts: context.storage::<PoolCounts>("particle counts", 1),
            extent: Extent::default(),
            balls: context.storage::<Ball>("particle balls", capacity as usize),
            previous_centers: context.storage::<[f32; 4]>("previous centers", capacity as usize),
            elapsed: 0.0,
            starts_frame: false,
            capacity,
            has_colors: false,
            replacement: None,
            editor: Editor::new(context),
            arrivals: Arrivals::default(),
            spawned: None,
            neighbors: Neighbors::new(context, capacity),
            screen: Screen::new(context),
            newcomers: context.storage::<Particle>("new particles", 1),
            gaps: Gaps::new(context, capacity),
            published: Once::default(),
            admit: Kernel::new(context, &wesl::ADMIT),
        }
    }

    /// No slot from here on is taken.
    pub fn used(&self) -> u32 {
        self.extent.bound()
    }

    pub fn balls(&self) -> BallBuffer {
        BallBuffer::new(&self.balls)
            .with_capacity(self.used())
            .with_previous_centers(&self.previous_centers)
    }

    /// Adds particles with the next [`apply_edits`](Self::apply_edits): all of them, or if they
    /// fill a region, those for which there is room in it.
    pub fn add(&mut self, particles: Vec<Particle>, region: Option<Region>) {
        if !particles.is_empty() {
            self.arrivals.add(particles, region);
        }
    }

    /// Replaces all particles likewise. There are no more than the capacity.
    pub fn replace(&mut self, context: &Context, slots: &[Slot], turned_away: u32) {
        let counts = PoolCounts { end: slots.len() as u32, turned_away, ..Default::default() };
        let sources = [
            context.storage_with("new slots", slots),
            context.storage_with("new counts", &[counts]),
        ];
        self.replacement = Some(Replacement { edit: Edit::new(context), sources });
        self.extent.note_replaced(counts.end);
        self.arrivals = Arrivals::default();
        self.has_colors = slots.iter().any(|slot| slot.tint != 0);
        self.spawned = slots.iter().any(|slot| slot.is_taken == SPAWNED).then(Once::default);
        self.touch();
    }

    /// Reads what [`replace`](Self::replace) takes, and the words of one more buffer.
    pub fn read_all(
        &self,
        frame: &mut Frame<'_>,
        more: Option<&wgpu::Buffer>,
    ) -> Result<Readback<Contents>> {
        let slot_bytes = u64::from(self.used().max(1)) * size_of::<Slot>() as u64;
        let mut sources = vec![(&self.slots, slot_bytes), (&self.counts, self.counts.size())];
        sources.extend(more.map(|buffer| (buffer, buffer.size())));
        frame.read_starts(&sources, |parts| {
            let slots =
                parts[0].chunks(size_of::<Slot>()).map(bytemuck::pod_read_unaligned::<Slot>);
            // No ball has been written for a particle that is loaded.
            let taken =
                slots.filter(|slot| slot.is_taken != FREE).map(|it| Slot { shown_at: 0, ..it });
            let more = parts[2..].iter().flat_map(|part| part.chunks(4));
            let counts: PoolCounts = bytemuck::pod_read_unaligned(parts[1]);
            (taken.collect(), counts.turned_away, more.map(bytemuck::pod_read_unaligned).collect())
        })
    }

    /// Records a replacement that may not have run, and arrivals that are new or whose frame was
    /// dropped.
    pub fn apply_edits(&mut self, frame: &mut Frame<'_>) {
        if self.replacement.take_if(|it| it.edit.recorded.is_done()).is_some() {
            self.editor.forget_resources();
        }
        if let Some(Replacement { edit, sources }) = &mut self.replacement
            && edit.claim(frame)
        {
            self.editor.apply(frame, edit, sources.each_ref(), [&self.slots, &self.counts]);
        }
        for arrival in self.arrivals.take_due(frame, self.capacity as usize) {
            let region = arrival.region.as_ref();
            self.take_in(frame, &arrival.particles, arrival.surplus, region, u32::MAX);
            self.arrivals.keep(arrival, self.capacity as usize);
        }
    }

    /// Adds particles at once, until there are `limit`. They are lost if the frame is dropped.
    pub fn admit(&mut self, frame: &mut Frame<'_>, particles: &[Particle], limit: u32) {
        // A drain may have made room, which only the GPU knows.
        let (fitting, surplus) = particles.split_at(particles.len().min(self.capacity as usize));
        self.take_in(frame, fitting, surplus.len() as u32, None, limit);
    }

    /// Adds particles until the pool holds `limit`. `surplus` more never left the CPU, and are only
    /// counted as turned away.
    fn take_in(
        &mut self,
        frame: &mut Frame<'_>,
        particles: &[Particle],
        mut surplus: u32,
        region: Option<&Region>,
        limit: u32,
    ) {
        if particles.is_empty() {
            return;
        }
        let room = particles.len().min(MAX_BATCH).next_power_of_two();
        frame.context().grow::<Particle>(&mut self.newcomers, "new particles", room);
        let screened = region.filter(|region| region.shape.is_field() || self.used() > 0);
        let table = if screened.is_some() { self.sort(frame) } else { TableParams::default() };
        let bindings = Bindings::new()
            .with("slots", &self.slots)
            .with("counts", &self.counts)
            .with("newcomers", &self.newcomers);
        let state = if region.is_some() { SPAWNED } else { SETTLED };
        for batch in particles.chunks(MAX_BATCH) {
            let newcomer_count = batch.len() as u32;
            frame.upload(&self.newcomers, batch);
            if let Some(region) = screened {
                let newcomers = (&self.newcomers, newcomer_count);
                self.screen.run(frame, (&self.neighbors, table), region, newcomers);
                self.extent.note_drained();
            }
            let params = AdmitParams { newcomer_count, surplus: take(&mut surplus), state, limit };
            self.admit.run(frame, &params, &bindings, [1]);
        }
        self.extent.note_admitted(frame, particles.len() as u32, self.capacity);
        self.has_colors |= particles.iter().any(|particle| particle.tint() != 0);
        if region.is_some() {
            self.spawned = Some(Once::default());
        }
        self.touch();
    }

    /// Sorts the particles into the table that it returns, so that kernels can find their
    /// neighbours.
    pub fn sort(&mut self, frame: &mut Frame<'_>) -> TableParams {
        let table = TableParams::new(self.used());
        if self.used() > 0 {
            self.neighbors.sort(frame, &self.slots, &table);
        }
        table
    }

    /// The slots, and the particles as they were last sorted.
    pub fn sorted(&self) -> Bindings<'_> {
        self.neighbors.bindings().with("slots", &self.slots)
    }

    /// Whether a substep that is recorded now may be the first for some spawned particles.
    pub fn may_have_spawned(&mut self, frame: &Frame<'_>) -> bool {
        self.spawned.take_if(|stepped| stepped.is_done());
        self.spawned.as_mut().map(|stepped| stepped.claim_until_done(frame)).is_some()
    }

    /// Must follow any kernel that may empty slots, in the same frame.
    pub fn close_gaps(&mut self, frame: &mut Frame<'_>) {
        let bindings = Bindings::new().with("slots", &self.slots).with("counts", &self.counts);
        self.gaps.close(frame, bindings, self.extent.bound());
        self.extent.note_drained();
    }

    /// Lowers [`used`](Self::used) by what the GPU has reported since. Call it before the substeps.
    pub fn shrink(&mut self) {
        self.extent.tighten();
    }

    /// Asks the GPU for such a report, if it may help. Call it once the balls are published, so
    /// that those beyond the reported end have no size.
    pub fn measure(&mut self, frame: &mut Frame<'_>) {
        self.extent.measure(frame, &self.counts);
    }

    /// Notes that a frame of so much of the model's time has passed.
    pub fn pass_time(&mut self, elapsed: f32) {
        // The first frame of a pause must still say that the balls have stopped.
        if elapsed > 0.0 || self.elapsed > 0.0 {
            (self.elapsed, self.starts_frame) = (elapsed, true);
            self.touch();
        }
    }

    /// Notes that the balls are out of date.
    fn touch(&mut self) {
        self.published = Once::default();
    }

    /// If the balls are out of date, the caller must now write them with `show.wesl`: as they were
    /// `rewind` of the model's time ago.
    pub fn claim_showing(
        &mut self,
        frame: &Frame<'_>,
        units: Units,
        rewind: f32,
    ) -> Option<Showing> {
        (self.published.claim(frame) && self.used() > 0).then(|| Showing {
            slot_count: self.used(),
            particle_size: units.length,
            rewind,
            elapsed: self.elapsed,
            starts_frame: take(&mut self.starts_frame).into(),
        })
    }

    /// The slots, and what `show.wesl` writes.
    pub fn shown(&self) -> Bindings<'_> {
        Bindings::new()
            .with("slots", &self.slots)
            .with("balls_out", &self.balls)
            .with("previous_out", &self.previous_centers)
    }
}
