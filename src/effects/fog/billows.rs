//! Carrying the billows along the flow; see `shaders/effects/fog/carried.wesl`.

use glam::{DVec3, Vec2, Vec3};

use super::FogSettings;
use crate::gpu::{Bindings, Kernel, pixel_tiles};
use crate::shaders::effects::fog as wesl;
use crate::{Context, FlowArea, Frame, wgpu};

/// The grid is as fine as the flow, up to this many texels each way.
const MAX_SIDE: u32 = 512;
/// Fog that was thrown up sinks back with this time constant. Chosen by eye.
const HEAVE_SECONDS: f32 = 0.9;
/// Its churning repeats after this long. Chosen by eye.
const CHURN_SECONDS: f32 = 50.0;

twin! {
    struct Carried {
        travel: [f32; 4],
        heave: f32,
        _pad: [f32; 3],
    }
}

twin! {
    struct MeanFlow {
        velocity: Vec2,
        shift: Vec2,
    }
}

twin! {
    struct CurrentParams {
        last_corner: Vec2,
        last_x_side: Vec2,
        last_y_side: Vec2,
        last_size: [u32; 2],
        size: [u32; 2],
        sides: [f32; 2],
        kept: [f32; 2],
        seconds: f32,
        carry: f32,
        noise_frequency: f32,
        heave_kept: f32,
    }
}

/// How far the billows have come.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub seconds: f64,
    /// By the settings' drift.
    pub drifted: DVec3,
}

pub(super) struct Billows {
    pub progress: Progress,
    /// From 0 to 1: how far the noise that churns heaving fog has come.
    pub churn_phase: f32,
    /// From 0 to 1. The first layer starts anew at 0, and the second halfway.
    phase: f32,
    /// The latest first. A dropped encoder leaves the one before, which is as good to look at.
    carried: [wgpu::Buffer; 2],
    /// What the latest covers, and its size.
    grid: Option<(FlowArea, [u32; 2])>,
    mean: wgpu::Buffer,
    sampler: wgpu::Sampler,
    kernels: [Kernel; 2],
}

footprint!(Billows: carried, mean, kernels);

impl Billows {
    pub fn new(context: &Context) -> Self {
        Self {
            progress: Progress::default(),
            churn_phase: 0.0,
            phase: 0.0,
            carried: [(); 2].map(|()| context.storage::<Carried>("fog billows", 1)),
            grid: None,
            mean: context.storage::<MeanFlow>("fog mean flow", 1),
            sampler: context.bilinear_sampler(),
            kernels: [&wesl::MEAN_FLOW, &wesl::CARRY].map(|shader| Kernel::new(context, shader)),
        }
    }

    pub fn second_share(&self) -> f32 {
        0.5 + 0.5 * (std::f32::consts::TAU * self.phase).cos()
    }

    /// Where an area's corner and sides lie in what has been carried, and the size of that.
    pub fn locate(&self, area: &FlowArea) -> ([Vec2; 3], [u32; 2]) {
        let (own, size) = self.grid.unwrap_or((*area, [1, 1]));
        (own.locate(area, [1, 1]).map(|place| place.as_vec2()), size)
    }

    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("carried", &self.carried[0])
            .with("mean", &self.mean)
            .with("clamped", &self.sampler)
    }

    pub fn step(
        &mut self,
        frame: &mut Frame<'_>,
        settings: &FogSettings,
        flow: Option<&(wgpu::Texture, FlowArea)>,
        seconds: f32,
    ) {
        self.progress.seconds += f64::from(seconds);
        self.progress.drifted += (Vec3::from(settings.drift) * seconds).as_dvec3();
        let Some((flow, area)) = flow.filter(|_| seconds > 0.0) else { return };
        self.churn_phase = (self.churn_phase + seconds / CHURN_SECONDS).fract();
        // Both layers may not start anew at once.
        let phase = self.phase + (seconds / settings.detail_life).min(0.5);
        let restarts = |start: f32| (phase - start).floor() != (self.phase - start).floor();
        let size = [flow.width(), flow.height()].map(|side| side.min(MAX_SIDE));
        let ([last_corner, last_x_side, last_y_side], last_size) = self.locate(area);
        let params = CurrentParams {
            last_corner,
            last_x_side,
            last_y_side,
            last_size,
            size,
            sides: area.sides().map(|side| side.length() as f32),
            kept: [0.0, 0.5].map(|start| f32::from(!restarts(start))),
            seconds,
            carry: settings.carry,
            noise_frequency: settings.noise_frequency(),
            heave_kept: (-seconds / HEAVE_SECONDS).exp(),
        };
        let texels = (size[0] * size[1]) as usize;
        // The latest keeps its contents, unless it has none yet.
        for buffer in &mut self.carried[usize::from(self.grid.is_some())..] {
            frame.context().grow::<Carried>(buffer, "fog billows", texels);
        }
        let bindings = Bindings::new()
            .with("flow", flow)
            .with("clamped", &self.sampler)
            .with("mean", &self.mean)
            .with("carried", &self.carried[0])
            .with("carried_out", &self.carried[1]);
        self.kernels[0].run(frame, &params, &bindings, [1]);
        self.kernels[1].run(frame, &params, &bindings, pixel_tiles(size));
        self.carried.reverse();
        (self.phase, self.grid) = (phase.fract(), Some((*area, size)));
    }
}
