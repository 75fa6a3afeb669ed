use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex};

use super::Frame;
use super::pipelines::PipelineCache;
use super::readback::ReadbackSlots;
use super::registry::Registry;
use super::resources::StandIns;
use super::staging::StagingPool;
use super::timing::Stopwatch;
use crate::{Error, Result, wgpu};

/// The host's device, and what all effects on it share: pipelines and upload memory.
///
/// Make one per device. It is cheap to clone, and `Send + Sync` on native targets. It never
/// submits, polls or waits for the GPU, and leaves the device's error and device-lost callbacks
/// alone.
#[derive(Clone)]
pub struct Context(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub backend: wgpu::Backend,
    pub limits: wgpu::Limits,
    pub downlevel: wgpu::DownlevelFlags,
    pub pipelines: PipelineCache,
    pub bind_groups_created: AtomicU32,
    pub staging: StagingPool,
    pub readbacks: ReadbackSlots,
    pub registry: Registry,
    pub stand_ins: StandIns,
    pub stopwatch: Mutex<Option<Arc<Stopwatch>>>,
}

impl Context {
    /// Wraps the host's device. No shader is compiled until an effect needs it.
    ///
    /// # Errors
    /// [`Error::WeakDevice`] below [`wgpu::Limits::downlevel_webgl2_defaults`].
    pub fn new(
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Result<Self> {
        let limits = device.limits();
        super::limits::require_drawing(&limits)?;
        Ok(Self(Arc::new(Shared {
            adapter: adapter.clone(),
            device: device.clone(),
            queue: queue.clone(),
            backend: adapter.get_info().backend,
            limits,
            downlevel: adapter.get_downlevel_capabilities().flags,
            pipelines: PipelineCache::default(),
            bind_groups_created: AtomicU32::new(0),
            staging: StagingPool::new(device),
            readbacks: ReadbackSlots::default(),
            registry: Registry::default(),
            stand_ins: StandIns::new(device),
            stopwatch: Mutex::default(),
        })))
    }

    /// Starts recording into the host's encoder. Drop the frame before you finish that.
    pub fn frame<'encoder>(&self, encoder: &'encoder mut wgpu::CommandEncoder) -> Frame<'encoder> {
        Frame::new(self.clone(), encoder)
    }

    pub(crate) fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    pub(super) fn has(&self, ability: wgpu::DownlevelFlags) -> bool {
        self.0.downlevel.contains(ability)
    }

    /// Whether wgpu only passes calls on to a browser's WebGPU.
    pub(super) fn is_webgpu(&self) -> bool {
        self.0.backend == wgpu::Backend::BrowserWebGpu
    }

    /// A browser never panics over a lost device, so there this need not be known.
    pub(super) fn is_lost(&self) -> bool {
        !self.is_webgpu() && super::compat::is_lost(self.device())
    }

    /// wgpu panics on, or confuses, resources of another device.
    pub(crate) fn require_same(&self, other: &Self, owner: &'static str) -> Result<()> {
        if Arc::ptr_eq(&self.0, &other.0) { Ok(()) } else { Err(Error::ForeignContext(owner)) }
    }
}

opaque_debug!(Context);
