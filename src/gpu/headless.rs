use std::sync::{Arc, Mutex};

use super::{Context, Frame, Readback, ReadbackFailure, compat, lock};
use crate::{Error, Result, wgpu};

/// A device without a window, for tests and tools. It is the only part of the crate that submits
/// and blocks.
///
/// The environment variables `WGPU_BACKEND` and `WGPU_POWER_PREF` choose among adapters.
#[derive(Clone, Debug)]
pub struct Headless {
    context: Context,
    /// Callbacks run on whichever thread submits or polls, so another's wait could end before them.
    turn: Arc<Mutex<()>>,
}

impl Headless {
    /// Opens the fastest adapter with the default limits and no optional feature.
    ///
    /// # Errors
    /// [`Error::NoAdapter`], which says what to install, or [`Error::Device`].
    pub fn new() -> Result<Self> {
        Self::with_device(wgpu::Features::empty(), wgpu::Limits::default())
    }

    /// Opens the fastest adapter with these features and limits.
    ///
    /// # Errors
    /// As [`Self::new`].
    pub fn with_device(features: wgpu::Features, limits: wgpu::Limits) -> Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|error| Error::NoAdapter(error.to_string()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("ferrofx headless"),
            required_features: features,
            required_limits: limits,
            ..Default::default()
        }))
        .map_err(|error| Error::Device(error.to_string()))?;
        let context = Context::new(&adapter, &device, &queue)?;
        Ok(Self { context, turn: Arc::default() })
    }

    /// The context on this device.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The adapter that was chosen.
    pub fn adapter(&self) -> &wgpu::Adapter {
        &self.context.0.adapter
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        self.context.device()
    }

    /// The device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.context.0.queue
    }

    /// A texture to render into. Depth can also be sampled; colour with one sample can be sampled,
    /// written and read back.
    ///
    /// # Errors
    /// If the device cannot render to this size, format or sample count.
    pub fn attachment(
        &self,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> Result<wgpu::Texture> {
        use wgpu::TextureUsages as Usage;
        self.context.require_texture_size("size", size)?;
        super::target::attachment_flags(&self.context, format, samples)?;
        let usage = match (samples, format.has_color_aspect()) {
            (1, true) => Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
            (_, false) if samples == 1 || self.context.reads_depth_samples() => {
                Usage::TEXTURE_BINDING
            }
            _ => Usage::empty(),
        } | Usage::RENDER_ATTACHMENT;
        let descriptor = compat::texture_2d("ferrofx attachment", size, format, samples, usage);
        Ok(self.device().create_texture(&descriptor))
    }

    /// Records one frame, submits it, and waits for it.
    ///
    /// # Errors
    /// That of `record`, in which case nothing is submitted, or [`Error::Device`].
    pub fn run<T>(&self, record: impl FnOnce(&mut Frame<'_>) -> Result<T>) -> Result<T> {
        let mut encoder = self.device().create_command_encoder(&wgpu::CommandEncoderDescriptor {
            label: Some("ferrofx headless"),
        });
        let value = record(&mut self.context.frame(&mut encoder))?;
        self.submit(encoder)?;
        Ok(value)
    }

    /// Submits an encoder and waits for it.
    ///
    /// # Errors
    /// [`Error::Device`] if the wait fails.
    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.finish(Some(encoder))
    }

    /// Waits for a readback whose encoder has been submitted.
    ///
    /// # Errors
    /// [`Error::Readback`] if it was not submitted, or has failed.
    pub fn wait<T>(&self, mut readback: Readback<T>) -> Result<T> {
        self.finish(None)?;
        (readback.try_take()?).ok_or(ReadbackFailure::NotSubmitted.error())
    }

    /// Records a frame that ends in a readback, and waits for its result.
    ///
    /// # Errors
    /// As [`Self::run`] and [`Self::wait`].
    pub fn read<T>(&self, record: impl FnOnce(&mut Frame<'_>) -> Result<Readback<T>>) -> Result<T> {
        self.wait(self.run(record)?)
    }

    fn finish(&self, encoder: Option<wgpu::CommandEncoder>) -> Result<()> {
        let _turn = lock(&self.turn);
        if let Some(encoder) = encoder {
            self.queue().submit([encoder.finish()]);
        }
        outlast_timeouts(|| self.device().poll(wgpu::PollType::wait_indefinitely()))
    }
}

/// On OpenGL, even an indefinite wait ends after two seconds.
fn outlast_timeouts(
    mut wait: impl FnMut() -> Result<wgpu::PollStatus, wgpu::PollError>,
) -> Result<()> {
    loop {
        match wait() {
            Ok(_) => return Ok(()),
            Err(wgpu::PollError::Timeout) => {}
            Err(error) => return Err(Error::Device(error.to_string())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_goes_on_after_a_timeout_and_ends_on_any_other_answer() {
        use wgpu::PollError::{Timeout, WrongSubmissionIndex};
        for last in [Ok(wgpu::PollStatus::QueueEmpty), Err(WrongSubmissionIndex(2, 1))] {
            let succeeds = last.is_ok();
            let mut answers = [Err(Timeout), Err(Timeout), last].into_iter();
            assert_eq!(outlast_timeouts(|| answers.next().unwrap()).is_ok(), succeeds);
            assert_eq!(answers.len(), 0);
        }
    }
}
