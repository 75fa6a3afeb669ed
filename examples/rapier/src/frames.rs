//! A game's frames, whose answers come back late.

use std::collections::VecDeque;

use ferrofx::{Frame, Headless, Impulses, Readback, wgpu};

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

pub const DT: f32 = 1.0 / 60.0;
const FRAMES_IN_FLIGHT: usize = 3;

pub struct Frames<'a> {
    gpu: &'a Headless,
    pub pending: VecDeque<Readback<Impulses>>,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

impl<'a> Frames<'a> {
    pub fn new(gpu: &'a Headless) -> Self {
        Self { gpu, pending: VecDeque::new(), in_flight: VecDeque::new() }
    }

    /// The oldest impulses, if they have come back. A game takes them as soon as they have. Here
    /// they wait out their frames in flight, so that a fast GPU does not make the test easier.
    pub fn take(&mut self) -> ferrofx::Result<Option<Impulses>> {
        if self.pending.len() < FRAMES_IN_FLIGHT {
            return Ok(None);
        }
        Ok(self.pending[0].try_take()?.inspect(|_| _ = self.pending.pop_front()))
    }

    pub fn submit(
        &mut self,
        record: impl FnOnce(&mut Frame<'_>) -> ferrofx::Result<Readback<Impulses>>,
    ) -> Outcome {
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        self.pending.push_back(record(&mut self.gpu.context().frame(&mut encoder))?);
        self.in_flight.push_back(self.gpu.queue().submit([encoder.finish()]));

        // Stands in for a swapchain. Without it the CPU runs ahead, and impulses come ever later.
        if self.in_flight.len() >= FRAMES_IN_FLIGHT {
            let submission_index = self.in_flight.pop_front();
            self.gpu.device().poll(wgpu::PollType::Wait { submission_index, timeout: None })?;
        }
        Ok(())
    }
}
