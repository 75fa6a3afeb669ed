//! Timing each dispatch, for the benchmark.

use super::{Context, lock};
use crate::wgpu;

/// A pair of timestamps for each dispatch since it began, while there is room.
pub(super) struct Profile {
    queries: wgpu::QuerySet,
    kernels: Vec<&'static str>,
}

impl Profile {
    /// Where the next dispatch writes its two timestamps.
    pub fn claim(&mut self, kernel: &'static str) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let first = 2 * self.kernels.len() as u32;
        (first + 2 <= MAX_TIMESTAMPS).then(|| {
            self.kernels.push(kernel);
            wgpu::ComputePassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            }
        })
    }
}

const MAX_TIMESTAMPS: u32 = 4096;

/// Gives each dispatch that `record` makes a timed pass of its own. Returns their timestamps, and
/// their kernels' names. The device needs `TIMESTAMP_QUERY`.
pub fn profile(context: &Context, record: impl FnOnce()) -> (wgpu::QuerySet, Vec<&'static str>) {
    let queries = context.device().create_query_set(&wgpu::QuerySetDescriptor {
        label: Some("ferrofx profile"),
        ty: wgpu::QueryType::Timestamp,
        count: MAX_TIMESTAMPS,
    });
    *lock(&context.0.profile) = Some(Profile { queries: queries.clone(), kernels: Vec::new() });
    record();
    (queries, lock(&context.0.profile).take().map_or_else(Vec::new, |profile| profile.kernels))
}
