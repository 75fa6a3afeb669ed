//! The coarse levels' equations, which are rebuilt whenever a wall moves.

use super::{BOTTOM_SIDE, CONSTANTS, Lattice, TILE_BLOCKS};
use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Kernel, Shader};
use crate::{Context, Frame, wgpu};

/// One shader for level 1, whose cells have two slots, and one for the levels with four.
macro_rules! by_slots {
    ($name:literal, [$($file:literal),*], $bindings:expr) => {
        [by_slots!(@ $name, "two_slots", [$($file),*], $bindings), by_slots!(@ $name, "four_slots", [$($file),*], $bindings)]
    };
    (@ $name:literal, $slots:literal, [$($file:literal),*], $bindings:expr) => {
        Shader {
            name: concat!($name, ", ", $slots),
            constants: CONSTANTS,
            files: wgsl!["pressure/stencil", "pressure/level", concat!("pressure/", $slots), "pressure/coarse", $($file),*],
            bindings: $bindings,
        }
    };
}
pub(super) use by_slots;

pub(super) static FIRST_LEVEL: Shader = Shader {
    name: "pressure first level",
    constants: CONSTANTS,
    files: wgsl!["pressure/stencil", "pressure/level", "pressure/first_level"],
    bindings: &[Read, ReadWrite, ReadWrite, ReadWrite],
};
pub(super) static COARSEN: [Shader; 2] = by_slots!(
    "pressure coarsen",
    ["pressure/coarsen"],
    &[Read, Read, ReadWrite, ReadWrite, ReadWrite, ReadWrite]
);

pub(super) struct Level {
    /// From 1 up.
    pub number: usize,
    pub couplings: wgpu::Buffer,
    pub diagonals: wgpu::Buffer,
    pub parents: wgpu::Buffer,
    pieces: wgpu::Buffer,
    pub cells: usize,
}

footprint!(Level: couplings, diagonals, parents, pieces);

impl Level {
    fn new(context: &Context, grid: Lattice, number: usize) -> Self {
        let cells = grid.coarsened(number).size.iter().map(|&side| side as usize).product();
        let slots = Self::slots(number);
        Self {
            number,
            couplings: context.storage::<u16>("pressure couplings", cells * 2 * slots * slots),
            diagonals: context.storage::<f32>("pressure diagonals", cells * slots),
            parents: context.storage::<u32>("pressure parents", cells),
            pieces: context.storage::<[f32; 2]>("pressure pieces", cells * slots),
            cells,
        }
    }

    /// A number for each slot.
    pub fn field(&self, context: &Context, name: &str) -> wgpu::Buffer {
        context.storage::<f32>(name, self.cells * Self::slots(self.number))
    }

    pub fn kernel(&self, context: &Context, shaders: &'static [Shader; 2]) -> Kernel {
        Kernel::new(context, &shaders[usize::from(self.number > 1)])
    }

    fn slots(number: usize) -> usize {
        if number == 1 { 2 } else { 4 }
    }
}

pub(super) struct Hierarchy {
    /// At least two, so that the last has four slots.
    pub levels: Vec<Level>,
    first_level: Kernel,
    coarsen: Vec<Kernel>,
}

footprint!(Hierarchy: levels, first_level, coarsen);

impl Hierarchy {
    pub fn new(context: &Context, grid: Lattice) -> Self {
        let is_needed = |&number: &usize| {
            number <= 2 || grid.coarsened(number - 1).size.iter().any(|&side| side > BOTTOM_SIDE)
        };
        let levels: Vec<Level> =
            (1..).take_while(is_needed).map(|number| Level::new(context, grid, number)).collect();
        Self {
            coarsen: levels.iter().map(|level| level.kernel(context, &COARSEN)).collect(),
            first_level: Kernel::new(context, &FIRST_LEVEL),
            levels,
        }
    }

    pub fn build(&mut self, frame: &mut Frame<'_>, grid: Lattice, stencils: &wgpu::Buffer) {
        let first = &self.levels[0];
        self.first_level.run(
            frame,
            &grid.params(),
            &[stencils, &first.couplings, &first.diagonals, &first.pieces],
            grid.tiles(2 * TILE_BLOCKS),
        );
        for (kernel, (fine, coarse)) in
            self.coarsen.iter_mut().zip(self.levels.iter().zip(&self.levels[1..]))
        {
            let lattice = grid.coarsened(fine.number);
            kernel.run(
                frame,
                &lattice.params(),
                &[
                    &fine.couplings,
                    &fine.pieces,
                    &fine.parents,
                    &coarse.couplings,
                    &coarse.diagonals,
                    &coarse.pieces,
                ],
                lattice.tiles(2 * (TILE_BLOCKS - 2)),
            );
        }
    }
}
