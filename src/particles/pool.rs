//! The particles' slots: filling them, emptying them, and showing them as balls.
//!
//! The particles fill the first slots. New ones go after the last, and the last ones move into the
//! gaps that drains leave, within the same substep. So work follows the live particles, and their
//! order depends on neither the GPU's timing nor the frame rate.

use std::mem::take;

use glam::Vec3;

use super::extent::Extent;
use super::gaps::Gaps;
use super::{Particle, Units};
use crate::gpu::{Bindings, Edit, Editor, Kernel, Once, item_groups};
use crate::shaders::particles as wesl;
use crate::{Ball, BallBuffer, Context, Frame, wgpu};

/// The most newcomers in one dispatch, which has only one workgroup.
const MAX_BATCH: usize = 1 << 14;

twin! {
    pub(crate) struct Slot {
        pub position: Vec3,
        pub is_taken: u32,
        pub velocity: Vec3,
        shown_at: u32,
        moment: Vec3,
        _pad: f32,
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
    }
}

twin! {
    pub(crate) struct BallParams {
        slot_count: u32,
        particle_size: f32,
        rewind: f32,
        elapsed: f32,
        starts_frame: u32,
    }
}

/// Particles that are kept until they are known to have been added.
#[derive(Default)]
struct Arrival {
    /// No more than the capacity.
    particles: Vec<Particle>,
    /// With those that are past it.
    count: u32,
    recorded: Once,
}

impl Arrival {
    /// Takes in one that is recorded in the same frame.
    fn absorb(&mut self, other: Self, capacity: usize) {
        let room = capacity - self.particles.len();
        self.particles.extend(other.particles.into_iter().take(room));
        (self.count, self.recorded) = (self.count.saturating_add(other.count), other.recorded);
    }
}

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
    clearing: Option<Edit>,
    editor: Editor<2>,
    /// What a cleared buffer is copied from.
    blank: wgpu::Buffer,
    arrivals: Vec<Arrival>,
    newcomers: wgpu::Buffer,
    gaps: Gaps,
    published: Once,
    admit: Kernel,
    publish: Kernel,
}

footprint!(
    Pool: slots, counts, balls, previous_centers, blank, newcomers, gaps, editor, admit, publish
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
            clearing: None,
            editor: Editor::new(context),
            blank: context.storage::<u32>("no particles", 1),
            arrivals: Vec::new(),
            newcomers: context.storage::<Particle>("new particles", 1),
            gaps: Gaps::new(context, capacity),
            published: Once::default(),
            admit: Kernel::new(context, &wesl::ADMIT),
            publish: Kernel::new(context, &wesl::PUBLISH),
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

    pub fn add(&mut self, particles: Vec<Particle>) {
        self.arrivals.push(Arrival {
            count: particles.len() as u32,
            particles,
            ..Default::default()
        });
    }

    pub fn clear(&mut self, context: &Context) {
        self.clearing = Some(Edit::new(context));
        self.extent.note_cleared();
        self.arrivals.clear();
    }

    /// Records a clearing that may not have run, and arrivals that are new or whose frame was
    /// dropped.
    pub fn apply_edits(&mut self, frame: &mut Frame<'_>) {
        self.clearing.take_if(|edit| edit.recorded.is_done());
        if let Some(edit) = &mut self.clearing
            && edit.claim(frame)
        {
            self.editor.apply(frame, edit, [&self.blank; 2], [&self.slots, &self.counts]);
        }
        self.arrivals.retain(|arrival| !arrival.recorded.is_done());
        // Joined, so that a host that drops every encoder piles up no more than the capacity.
        let (mut joined, capacity) = (Arrival::default(), self.capacity as usize);
        let due = self.arrivals.extract_if(.., |arrival| arrival.recorded.claim(frame));
        due.for_each(|arrival| joined.absorb(arrival, capacity));
        self.admit(frame, &joined.particles, joined.count);
        match self.arrivals.last_mut() {
            _ if joined.count == 0 => {}
            Some(last) if last.recorded == joined.recorded => last.absorb(joined, capacity),
            _ => self.arrivals.push(joined),
        }
    }

    /// `count` is how many ask for a slot: more than are given, if those fill the capacity.
    pub fn admit(&mut self, frame: &mut Frame<'_>, particles: &[Particle], count: u32) {
        if particles.is_empty() {
            return;
        }
        // A drain may have made room, which only the GPU knows.
        let fitting = &particles[..particles.len().min(self.capacity as usize)];
        let room = fitting.len().min(MAX_BATCH).next_power_of_two();
        frame.context().grow::<Particle>(&mut self.newcomers, "new particles", room);
        let bindings = Bindings::new()
            .with("slots", &self.slots)
            .with("counts", &self.counts)
            .with("newcomers", &self.newcomers);
        let mut surplus = count - fitting.len() as u32;
        for batch in fitting.chunks(MAX_BATCH) {
            frame.upload(&self.newcomers, batch);
            let params =
                AdmitParams { newcomer_count: batch.len() as u32, surplus: take(&mut surplus) };
            self.admit.run(frame, &params, &bindings, [1]);
        }
        self.extent.note_admitted(frame, fitting.len() as u32, self.capacity);
        self.touch();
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

    /// Shows the particles as they were `rewind` of the model's time ago.
    pub fn publish(&mut self, frame: &mut Frame<'_>, units: Units, rewind: f32) {
        if self.published.claim(frame) && self.used() > 0 {
            let params = BallParams {
                slot_count: self.used(),
                particle_size: units.length,
                rewind,
                elapsed: self.elapsed,
                starts_frame: take(&mut self.starts_frame).into(),
            };
            let bindings = Bindings::new()
                .with("slots", &self.slots)
                .with("balls_out", &self.balls)
                .with("previous_out", &self.previous_centers);
            self.publish.run(frame, &params, &bindings, item_groups(self.used()));
        }
    }
}
