//! One character's free bubbles.

use glam::DMat4;

use super::floater::{DriftParams, Fate, Floater};
use super::kind::Kind;
use super::on_cpu::{OnCpu, Pops};
use super::placement::Placement;
use super::swipe::Stroke;
use super::{Bubble, DriftSettings, FreeBubble};
use crate::gpu::{Kernel, item_groups};
use crate::shaders::effects::bubbles as wesl;
use crate::support::check;
use crate::support::matrix::{mean_scale, narrow};
use crate::support::random::hash;
use crate::{Context, Frame, Readback, Result, wgpu};

/// The most bubbles on the skin that one slot watches. Of more, only some can be wiped loose.
const MOST_WATCHED: u32 = 64;
/// Unless they are given, the radii of loose bubbles are these shares of the largest on the skin.
const LOOSE_RADII: [f32; 2] = [0.4, 1.1];

enum Slots {
    /// With the place through which emitted bubbles are uploaded.
    Gpu {
        floaters: wgpu::Buffer,
        emitted: wgpu::Buffer,
    },
    Cpu(Vec<Floater>),
}

pub(super) struct Air {
    slots: Slots,
    /// The slots that are next to take a bubble that buds off, and one that is emitted, each
    /// counted within its half.
    next_loose: u32,
    next_emitted: u32,
    /// The part of a bubble that was due to bud off, and has not.
    owed: f64,
    /// The last of the random numbers that steps and emitted bubbles have been given.
    seed: u32,
    drift: Kernel,
}

impl crate::gpu::Footprint for Air {
    fn list(&self, resources: &mut crate::gpu::Resources) {
        if let Slots::Gpu { floaters, emitted } = &self.slots {
            ([floaters, emitted], &self.drift).list(resources);
        }
    }
}

impl Air {
    pub fn new(context: &Context, kind: &Kind, placement: &Placement) -> Self {
        let count = kind.slots as usize;
        let slots = match placement {
            Placement::Gpu(_) => Slots::Gpu {
                floaters: context.storage::<Floater>("free bubbles", count),
                emitted: context.storage::<Floater>("emitted bubbles", count / 2),
            },
            Placement::Cpu(_) => Slots::Cpu(vec![Floater::default(); count]),
        };
        let (seed, drift) = (kind.identity.seed as u32, Kernel::optional(context, &wesl::DRIFT));
        Self { slots, next_loose: 0, next_emitted: 0, owed: 0.0, seed, drift }
    }

    /// There are no more of them than half of the slots.
    pub fn emit(
        &mut self,
        frame: &mut Frame<'_>,
        kind: &Kind,
        bubbles: &[FreeBubble],
        life_seconds: f32,
    ) {
        let half = kind.slots / 2;
        let (before_end, wrapped) =
            bubbles.split_at(bubbles.len().min((half - self.next_emitted) as usize));
        for run in [before_end, wrapped].into_iter().filter(|run| !run.is_empty()) {
            let floater = |bubble| Floater::emitted(bubble, self.next_seed(), life_seconds);
            let new: Vec<Floater> = run.iter().map(floater).collect();
            let first = (half + self.next_emitted) as usize;
            match &mut self.slots {
                Slots::Gpu { floaters, emitted } => {
                    frame.upload(emitted, &new);
                    let [start, size] =
                        [first, new.len()].map(|count| (count * size_of::<Floater>()) as u64);
                    frame.commands().copy_buffer_to_buffer(emitted, 0, floaters, start, size);
                }
                Slots::Cpu(floaters) => floaters[first..][..new.len()].copy_from_slice(&new),
            }
            self.next_emitted = (self.next_emitted + new.len() as u32) % half;
        }
    }

    /// Settles what the next `dt` seconds bring.
    pub fn plan(
        &mut self,
        kind: &Kind,
        settings: &DriftSettings,
        transform: DMat4,
        dt: f32,
    ) -> DriftParams {
        let half = (kind.slots / 2).max(1);
        let owed = self.owed + f64::from(settings.per_second) * f64::from(dt);
        let (first_due, due_count) = (self.next_loose, owed.min(half.into()) as u32);
        (self.owed, self.next_loose) = (owed.fract(), (first_due + due_count) % half);
        let interval = f64::from(settings.per_second.max(check::TINY)).recip();
        let scale = mean_scale(transform) as f32;
        let stride = kind.count().div_ceil(half * MOST_WATCHED).max(1);
        DriftParams {
            world_from_model: narrow(transform),
            model_from_world: narrow(transform.inverse()),
            wind: settings.wind.into(),
            dt,
            rise: settings.rise.into(),
            sway: settings.sway,
            radii: settings
                .radius
                .unwrap_or(LOOSE_RADII.map(|share| share * scale * kind.radii[1])),
            life_seconds: settings.life_seconds,
            per_scale: scale.recip(),
            bubble_count: kind.count(),
            slot_count: kind.slots,
            first_due,
            due_count,
            youngest_age: (self.owed * interval) as f32,
            interval: interval as f32,
            stride,
            chance: settings.wiped_share * stride as f32,
            // Reading the bubbles takes steps of no time, and must not change what follows.
            seed: if dt > 0.0 { self.next_seed() } else { 0 },
            ..DriftParams::default()
        }
    }

    /// Fills, moves and bursts them. It comes after a stroke is cast, and before the bubbles on the
    /// skin age.
    pub fn step(
        &mut self,
        frame: &mut Frame<'_>,
        placement: &mut Placement,
        mut params: DriftParams,
        stroke: Option<&Stroke>,
    ) {
        let stroke = stroke.filter(|stroke| !stroke.lathers);
        if let Some(stroke) = stroke {
            (params.ray_count, params.brush_radius) = (stroke.rays.len() as u32, stroke.radius);
            params.per_touch_unit = stroke.space.unit.recip() as f32;
        }
        match (&mut self.slots, placement) {
            (Slots::Gpu { floaters, .. }, Placement::Gpu(gpu)) => {
                let bindings = gpu.buffers.bindings().with("floaters", floaters);
                self.drift.run(frame, &params, &bindings, item_groups(params.slot_count));
            }
            (Slots::Cpu(floaters), Placement::Cpu(cpu)) => {
                step_on_cpu(floaters, cpu, &params, stroke)
            }
            _ => {}
        }
    }

    pub fn read(&self, frame: &mut Frame<'_>, kind: &Kind) -> Result<Readback<Vec<FreeBubble>>> {
        let floaters = match &self.slots {
            Slots::Gpu { floaters, .. } => frame.read_items(floaters, kind.slots as usize)?,
            Slots::Cpu(floaters) => Readback::ready(floaters.clone()),
        };
        Ok(floaters.map(|floaters| floaters.iter().filter_map(Floater::bubble).collect()))
    }

    fn next_seed(&mut self) -> u32 {
        self.seed = hash(self.seed);
        self.seed
    }
}

fn step_on_cpu(
    floaters: &mut [Floater],
    cpu: &mut OnCpu,
    params: &DriftParams,
    stroke: Option<&Stroke>,
) {
    let advance = |floater: &mut Floater, seconds: f32, pops: &mut Pops| {
        match floater.advance(seconds, params, stroke) {
            Fate::Drawn(bubble) => return bubble,
            Fate::Popped(bubble) => pops.report(bubble),
            Fate::Absent => {}
        }
        Bubble::default()
    };
    for (slot, floater) in (0..).zip(floaters) {
        let mut drawn = advance(floater, params.dt, &mut cpu.pops);
        if floater.bubble().is_none()
            && let Some((source, seconds_ago)) = params.source_for(slot, &cpu.lives)
        {
            let spot = cpu.spot(&cpu.skin.anchors[source as usize]);
            *floater = Floater::launched(source, &spot, params);
            drawn = advance(floater, seconds_ago, &mut cpu.pops);
        }
        cpu.bubbles.edit()[(params.bubble_count + slot) as usize] = drawn;
    }
}
