//! A counting sort of the particles into a lattice that wraps around instead of ending.

use glam::Vec3;

use super::pool::Pool;
use super::{WORKGROUP, liquid_shader};
use crate::gpu::{Bindable, Kernel, Shader};
use crate::{Context, Frame, wgpu};

pub(super) static COUNT: Shader =
    liquid_shader!("count", ["ferrofluid/table", "ferrofluid/count"], [Read, ReadWrite, ReadWrite]);
pub(super) static ALLOCATE: Shader = liquid_shader!(
    "allocate",
    ["grid/prefix_sum", "grid/take_room", "ferrofluid/allocate"],
    [ReadWrite, ReadWrite, ReadWrite]
);
pub(super) static SORT: Shader = liquid_shader!(
    "sort",
    ["ferrofluid/table", "ferrofluid/sort"],
    [Read, ReadWrite, ReadWrite, ReadWrite]
);

twin! {
    pub(super) struct Table {
        bits: [u32; 3],
        slot_count: u32,
    }
}

twin! {
    pub(super) struct Place {
        position: Vec3,
        pressure: f32,
    }
}

twin! {
    pub(super) struct Traits {
        moment: Vec3,
        slot: u32,
        velocity: Vec3,
        _pad: f32,
    }
}

impl Table {
    /// About a cell for each particle. A side is never shorter than a search is wide, and a row is
    /// never longer than a workgroup.
    pub fn new(slot_count: u32) -> Self {
        let bits = slot_count.next_power_of_two().ilog2().max(15);
        Self { bits: [bits.div_ceil(3), bits / 3, (bits + 1) / 3], slot_count }
    }

    fn cell_count(&self) -> u32 {
        1 << self.bits.iter().sum::<u32>()
    }
}

pub(super) struct Neighbors {
    /// Zero between sorts.
    counts: wgpu::Buffer,
    cells: wgpu::Buffer,
    places: wgpu::Buffer,
    traits: wgpu::Buffer,
    sorted_count: wgpu::Buffer,
    count: Kernel,
    allocate: Kernel,
    sort: Kernel,
}

footprint!(Neighbors: counts, cells, places, traits, sorted_count, count, allocate, sort);

impl Neighbors {
    pub fn new(context: &Context, capacity: u32) -> Self {
        let cell_count = Table::new(capacity).cell_count() as usize;
        Self {
            counts: context.storage::<u32>("particle cell counts", cell_count),
            cells: context.storage::<[u32; 2]>("particle cells", cell_count),
            places: context.storage::<Place>("sorted places", capacity as usize),
            traits: context.storage::<Traits>("sorted traits", capacity as usize),
            sorted_count: context.storage::<u32>("sorted count", 1),
            count: Kernel::new(context, &COUNT),
            allocate: Kernel::new(context, &ALLOCATE),
            sort: Kernel::new(context, &SORT),
        }
    }

    /// Returns what `shaders/ferrofluid/search.wgsl` binds.
    pub fn sort(
        &mut self,
        frame: &mut Frame<'_>,
        pool: &Pool,
        table: &Table,
    ) -> [&dyn Bindable; 4] {
        let Self { counts, cells, places, traits, sorted_count, .. } = self;
        let per_slot = [table.slot_count.div_ceil(WORKGROUP), 1];
        self.count.run(frame, table, &[&pool.slots, counts, sorted_count], per_slot);
        self.allocate.run(
            frame,
            &(),
            &[counts, cells, sorted_count],
            [table.cell_count() / WORKGROUP, 1],
        );
        self.sort.run(frame, table, &[&pool.slots, cells, places, traits], per_slot);
        [cells, places, traits, sorted_count]
    }
}
