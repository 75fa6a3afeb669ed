//! Short-lived threads for compiling. All have ended when the call that made them returns.

use super::Context;
use crate::wgpu;

/// As much as a main thread has on Linux.
pub(crate) const USUAL_STACK_BYTES: usize = 8 << 20;
/// More would gain little, since a few large shaders take most of the time.
const MAX_THREADS: usize = 8;

impl Context {
    /// How many pipelines are worth building at once.
    pub(super) fn compile_threads(&self) -> usize {
        // OpenGL builds them under one lock, and wgpu panics if it waits long for that.
        if self.0.backend == wgpu::Backend::Gl {
            return 1;
        }
        std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
    }
}

/// Calls `work` for every item, and gives the results in their order.
///
/// # Errors
/// If the system would not start a thread.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn map_on_threads<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    stack_bytes: usize,
    work: impl Fn(&T) -> R + Sync,
) -> std::io::Result<Vec<R>> {
    let waiting = std::sync::Mutex::new(items.iter().enumerate());
    let next = || super::lock(&waiting).next();
    let drain = || -> Vec<(usize, R)> {
        std::iter::from_fn(next).map(|(index, item)| (index, work(item))).collect()
    };
    std::thread::scope(|scope| {
        let start = |_| {
            let builder = std::thread::Builder::new().name("ferrofx compiler".into());
            builder.stack_size(stack_bytes).spawn_scoped(scope, drain)
        };
        let workers = (0..threads.min(items.len())).map(start).collect::<Result<Vec<_>, _>>()?;
        let mut results = Vec::new();
        for worker in workers {
            results.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results.sort_by_key(|&(index, _)| index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    })
}

/// A browser has no threads to lend, and compiles in a process of its own.
#[cfg(target_family = "wasm")]
pub(crate) fn map_on_threads<T, R>(
    items: &[T],
    _threads: usize,
    _stack_bytes: usize,
    work: impl Fn(&T) -> R,
) -> std::io::Result<Vec<R>> {
    Ok(items.iter().map(work).collect())
}
