//! Timing recorded work with GPU timestamps.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anstream::println;
use ferrofx::{Frame, Headless, wgpu};
use ferrofx_kit::plain;

use crate::Outcome;

const WARM_UP: Duration = Duration::from_millis(200);
/// A card that idles, as while shaders compile, slows its clock up to sixfold, and only heavy work
/// for about this long raises it again.
const WAKE_UP: Duration = Duration::from_millis(1500);
/// It may have slowed after this long.
const IDLE: Duration = Duration::from_millis(250);
const RUNS: usize = 15;

/// Medians, in milliseconds.
#[derive(Clone, Copy)]
pub struct Timing {
    pub gpu: f64,
    /// To record and submit.
    pub cpu: f64,
    /// The library's compute kernels alone, from one run.
    pub kernels: f64,
    pub dispatches: u32,
    pub bound_bytes: u64,
}

impl Timing {
    pub fn on_cpu(cpu: f64) -> Self {
        Self { gpu: 0.0, cpu, kernels: 0.0, dispatches: 0, bound_bytes: 0 }
    }
}

pub struct Timer {
    pub gpu: Headless,
    /// A software adapter, whose scenes are small and whose times mean nothing.
    pub software: bool,
    /// Whether to list the kernels of what is timed.
    profiles: bool,
    queries: wgpu::QuerySet,
    ticks: wgpu::Buffer,
    last_timed: Cell<Option<Instant>>,
}

impl Timer {
    pub fn new(profiles: bool) -> Outcome<Self> {
        let gpu = Headless::with_device(wgpu::Features::TIMESTAMP_QUERY, wgpu::Limits::default())?;
        let queries = gpu.device().create_query_set(&wgpu::QuerySetDescriptor {
            label: Some("timer"),
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        });
        let ticks = tick_buffer(&gpu, 2);
        Ok(Self {
            software: gpu.adapter().get_info().device_type == wgpu::DeviceType::Cpu,
            gpu,
            profiles,
            queries,
            ticks,
            last_timed: Cell::new(None),
        })
    }

    pub fn size<T>(&self, full: T, on_software: T) -> T {
        if self.software { on_software } else { full }
    }

    pub fn time_frame(
        &self,
        mut record: impl FnMut(&mut Frame<'_>) -> ferrofx::Result<()>,
    ) -> Outcome<Timing> {
        self.time(|encoder| record(&mut self.gpu.context().frame(encoder)))
    }

    pub fn time(
        &self,
        record: impl FnMut(&mut wgpu::CommandEncoder) -> ferrofx::Result<()>,
    ) -> Outcome<Timing> {
        self.time_less(record, || Ok(Timing::on_cpu(0.0)))
    }

    /// How much longer `with` takes than `without`. They take turns, so that both see the same
    /// clock and share one warm-up, and `with` runs last.
    pub fn time_added(
        &self,
        with: impl FnMut(&mut wgpu::CommandEncoder) -> ferrofx::Result<()>,
        mut without: impl FnMut(&mut wgpu::CommandEncoder) -> ferrofx::Result<()>,
    ) -> Outcome<Timing> {
        self.time_less(with, || self.run(&mut without))
    }

    fn time_less(
        &self,
        mut record: impl FnMut(&mut wgpu::CommandEncoder) -> ferrofx::Result<()>,
        mut overhead: impl FnMut() -> Outcome<Timing>,
    ) -> Outcome<Timing> {
        // The first run may compile pipelines.
        self.run(&mut record)?;
        // In software the runs are a fixed number, so that every machine checks the same frame.
        if !self.software {
            if self.last_timed.get().is_none_or(|last| last.elapsed() > IDLE) {
                self.wake_up()?;
            }
            let start = Instant::now();
            while start.elapsed() < WARM_UP {
                self.run(&mut record)?;
            }
        }
        let difference = |_| {
            let (less, run) = (overhead()?, self.run(&mut record)?);
            Ok(Timing { gpu: run.gpu - less.gpu, cpu: run.cpu - less.cpu, ..run })
        };
        let runs = (0..RUNS).map(difference).collect::<Outcome<Vec<_>>>()?;
        let median = |field: fn(&Timing) -> f64| {
            let mut times: Vec<f64> = runs.iter().map(field).collect();
            times.sort_by(f64::total_cmp);
            times[RUNS / 2]
        };
        let kernels = self.time_kernels(&mut record)?;
        self.last_timed.set(Some(Instant::now()));
        Ok(Timing {
            gpu: median(|run| run.gpu),
            cpu: median(|run| run.cpu),
            kernels: kernels.iter().map(|kernel| f64::from(kernel.milliseconds)).sum(),
            dispatches: kernels.iter().map(|kernel| kernel.dispatches).sum(),
            bound_bytes: kernels.iter().map(|kernel| kernel.bound_bytes).sum(),
        })
    }

    fn wake_up(&self) -> Outcome {
        let [from, to] = [(); 2].map(|()| plain::storage(&self.gpu, &vec![1_u32; 1 << 24]));
        let start = Instant::now();
        while start.elapsed() < WAKE_UP {
            let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
            (0..500).for_each(|_| encoder.copy_buffer_to_buffer(&from, 0, &to, 0, None));
            self.gpu.submit(encoder)?;
        }
        Ok(())
    }

    /// One more run, in which each dispatch is a pass of its own, which adds a few microseconds.
    fn time_kernels(
        &self,
        record: &mut impl FnMut(&mut wgpu::CommandEncoder) -> ferrofx::Result<()>,
    ) -> Outcome<Vec<ferrofx::Timing>> {
        self.gpu.context().set_timing(true)?;
        self.run(record)?;
        let timings = self.gpu.read(|frame| frame.read_timings())?;
        for ferrofx::Timing { name, dispatches, milliseconds, .. } in
            timings.iter().filter(|_| self.profiles)
        {
            println!("  {name:<30} {:>6.0} us in {dispatches}", 1e3 * milliseconds);
        }
        self.gpu.context().set_timing(false)?;
        Ok(timings)
    }

    fn milliseconds(&self, [start, end]: [u64; 2]) -> f64 {
        end.saturating_sub(start) as f64 * f64::from(self.gpu.queue().get_timestamp_period()) / 1e6
    }

    fn run(
        &self,
        record: &mut impl FnMut(&mut wgpu::CommandEncoder) -> ferrofx::Result<()>,
    ) -> Outcome<Timing> {
        let start = Instant::now();
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        self.stamp(&mut encoder, 0);
        record(&mut encoder)?;
        self.stamp(&mut encoder, 1);
        encoder.resolve_query_set(&self.queries, 0..2, &self.ticks, 0);
        self.gpu.queue().submit([encoder.finish()]);
        let cpu = start.elapsed().as_secs_f64() * 1e3;
        Ok(Timing {
            gpu: self.milliseconds(plain::read(&self.gpu, &self.ticks)[0]),
            ..Timing::on_cpu(cpu)
        })
    }

    fn stamp(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        let writes = wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        };
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("timer"),
            timestamp_writes: Some(writes),
        });
    }
}

fn tick_buffer(gpu: &Headless, count: u64) -> wgpu::Buffer {
    gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: Some("timer"),
        size: 8 * count,
        usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
        mapped_at_creation: false,
    })
}
