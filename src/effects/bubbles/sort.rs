//! Ordering one view's bubbles from back to front: on the GPU, by Batcher's bitonic network.

use glam::{Vec3, Vec4};

use super::Bubble;
use super::in_view::Drawn;
use crate::gpu::{Bindings, Kernel, Mirror, item_groups};
use crate::shaders::effects::bubbles as wesl;
use crate::shaders::effects::bubbles::sort::BLOCK;
use crate::view::Lens;
use crate::{Context, Frame, wgpu};

twin! {
    pub(super) struct SortParams {
        toward_eye: Vec3,
        count: u32,
        eye: Vec3,
        is_perspective: u32,
        run: u32,
        gap: u32,
        _pad: [u32; 2],
    }
}

pub(super) struct Sorter {
    sorted: Mirror<Bubble>,
    keys: wgpu::Buffer,
    on_gpu: Option<wgpu::Buffer>,
    within: Kernel,
    across: Kernel,
}

footprint!(Sorter: sorted, keys, on_gpu, within, across);

impl Sorter {
    pub fn new(context: &Context) -> Self {
        Self {
            sorted: Mirror::new(context, "sorted bubbles", wgpu::BufferUsages::VERTEX),
            keys: context.storage::<[u32; 2]>("bubble keys", 1),
            on_gpu: None,
            within: Kernel::optional(context, &wesl::SORT_WITHIN),
            across: Kernel::optional(context, &wesl::SORT_ACROSS),
        }
    }

    pub fn bubbles(&self) -> &wgpu::Buffer {
        self.on_gpu.as_ref().unwrap_or(self.sorted.buffer())
    }

    /// `lens` is in model space.
    pub fn run(&mut self, frame: &mut Frame<'_>, drawn: &Drawn<'_>, lens: &Lens) {
        let count = drawn.count;
        let (eye, is_perspective) = (Vec4::from(lens.eye).truncate(), lens.eye[3] != 0.0);
        let mut params = SortParams {
            toward_eye: eye,
            count,
            eye: eye + Vec3::from(lens.pivot),
            is_perspective: is_perspective.into(),
            run: BLOCK,
            ..Default::default()
        };
        if let Some(bubbles) = drawn.on_cpu {
            let nearness = |bubble: &Bubble| {
                let offset = Vec3::from(bubble.center) - params.eye;
                bubble.radius.abs()
                    + if is_perspective { -offset.length() } else { offset.dot(eye) }
            };
            let mut keyed: Vec<_> = bubbles[..count as usize]
                .iter()
                .map(|bubble| (nearness(bubble), *bubble))
                .collect();
            keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
            self.sorted.set(keyed.into_iter().map(|(_, bubble)| bubble));
            self.sorted.sync(frame);
            return;
        }
        let context = frame.context().clone();
        context.grow::<[u32; 2]>(&mut self.keys, "bubble keys", count as usize);
        let sorted = self.on_gpu.get_or_insert_with(|| {
            context.buffer("sorted bubbles", drawn.buffer.size(), drawn.buffer.usage())
        });
        let bindings = Bindings::new()
            .with("bubbles", drawn.buffer)
            .with("keys", &self.keys)
            .with("sorted_out", sorted);
        loop {
            self.within.run(frame, &params, &bindings, [count.div_ceil(BLOCK)]);
            if params.run >= count {
                return;
            }
            (params.gap, params.run) = (params.run, 2 * params.run);
            while params.gap >= BLOCK {
                let groups = item_groups(count.next_power_of_two() / 2);
                self.across.run(frame, &params, &bindings, groups);
                params.gap /= 2;
            }
        }
    }
}
