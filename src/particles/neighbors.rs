//! Sorting the particles into a table of cells, so that each can find its neighbours.

use glam::Vec3;

use crate::gpu::{Bindings, Kernel, item_groups};
use crate::shaders::particles::neighbors as wesl;
use crate::shaders::particles::neighbors::team::{GROUPS_PER_ROW, TEAM_SIZE};
use crate::spatial::{CountingSort, Pass};
use crate::{Context, Frame, wgpu};

twin! {
    pub(crate) struct TableParams {
        column_bits: u32,
        row_bits: u32,
        slot_count: u32,
        last_column: u32,
    }
}

twin! {
    pub(crate) struct Place {
        position: Vec3,
        pressure: f32,
    }
}

twin! {
    pub(crate) struct Traits {
        moment: Vec3,
        slot: u32,
        velocity: Vec3,
        tint: u32,
    }
}

impl TableParams {
    /// About a cell for each particle. A row is never shorter than a search is wide, and never
    /// longer than a workgroup.
    pub fn new(slot_count: u32) -> Self {
        const MIN_BITS: u32 = 15;
        let bits = slot_count.next_power_of_two().ilog2().max(MIN_BITS);
        let column_bits = bits.div_ceil(3) + 1;
        let last_column = (1 << column_bits) - 1;
        Self { column_bits, row_bits: bits - column_bits, slot_count, last_column }
    }

    /// The workgroups that give each particle a team, for kernels that use `team.wesl`.
    pub fn team_groups(&self) -> [u32; 2] {
        let [groups] = item_groups(self.slot_count * TEAM_SIZE);
        [groups.min(GROUPS_PER_ROW), groups.div_ceil(GROUPS_PER_ROW)]
    }

    fn cell_count(&self) -> u32 {
        1 << (self.column_bits + self.row_bits)
    }
}

pub(crate) struct Neighbors {
    sort: CountingSort,
    places: wgpu::Buffer,
    traits: wgpu::Buffer,
    /// One for each [`Pass`].
    kernels: [Kernel; 3],
}

footprint!(Neighbors: sort, places, traits, kernels);

impl Neighbors {
    pub fn new(context: &Context, capacity: u32) -> Self {
        Self {
            sort: CountingSort::new(
                context,
                TableParams::new(capacity).cell_count(),
                &wesl::ALLOCATE,
            ),
            places: context.storage::<Place>("sorted places", capacity as usize),
            traits: context.storage::<Traits>("sorted traits", capacity as usize),
            kernels: [&wesl::EMPTY, &wesl::COUNT, &wesl::SORT]
                .map(|shader| Kernel::new(context, shader)),
        }
    }

    /// Sorts the particles of a pool's slots.
    pub fn sort(&mut self, frame: &mut Frame<'_>, slots: &wgpu::Buffer, table: &TableParams) {
        let bindings = Bindings::new()
            .with("slots", slots)
            .with("places", &self.places)
            .with("traits", &self.traits);
        self.sort.run(frame, table.cell_count(), bindings, |frame, pass, bindings| {
            let threads = if pass == Pass::Empty { table.cell_count() } else { table.slot_count };
            self.kernels[pass as usize].run(frame, table, bindings, item_groups(threads));
        });
    }

    /// What `search.wesl` needs to go through the sorted particles.
    pub fn bindings(&self) -> Bindings<'_> {
        self.sort.add_to(Bindings::new().with("places", &self.places).with("traits", &self.traits))
    }
}
