//! The coarse levels' equations, which are rebuilt whenever a wall moves.

use super::CellLayout;
use crate::gpu::{Bindings, Features, Kernel, Shader};
use crate::shaders::TWO_SLOTS;
use crate::shaders::pressure::planar as wesl;
use crate::shaders::pressure::planar::level::{BOTTOM_SIDE, TILE_BLOCKS};
use crate::{Context, Frame, wgpu};

pub(crate) struct Level {
    /// From 1 up.
    pub number: usize,
    couplings: wgpu::Buffer,
    diagonals: wgpu::Buffer,
    parents: wgpu::Buffer,
    pieces: wgpu::Buffer,
    pub cells: usize,
}

footprint!(Level: couplings, diagonals, parents, pieces);

impl Level {
    fn new(context: &Context, grid: CellLayout, number: usize) -> Self {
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

    /// The shader as it is for this level's number of slots.
    pub fn kernel(&self, context: &Context, shader: &'static Shader, features: Features) -> Kernel {
        let slots = TWO_SLOTS.when(Self::slots(self.number) == 2);
        Kernel::new(context, shader.variant(features.and(slots)))
    }

    /// Its equations, and its cells' slots on the next level.
    pub fn bindings(&self) -> Bindings<'_> {
        Bindings::new()
            .with("couplings", &self.couplings)
            .with("coarse_diagonals", &self.diagonals)
            .with("parents", &self.parents)
    }

    /// Adds its equations as what a kernel builds.
    fn as_output<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("couplings_out", &self.couplings)
            .with("diagonals_out", &self.diagonals)
            .with("pieces_out", &self.pieces)
    }

    fn slots(number: usize) -> usize {
        if number == 1 { 2 } else { 4 }
    }
}

pub(crate) struct Hierarchy {
    /// At least two, so that the last has four slots.
    pub levels: Vec<Level>,
    first_level: Kernel,
    coarsen: Vec<Kernel>,
}

footprint!(Hierarchy: levels, first_level, coarsen);

impl Hierarchy {
    pub fn new(context: &Context, grid: CellLayout, features: Features) -> Self {
        let is_needed = |&number: &usize| {
            number <= 2 || grid.coarsened(number - 1).size.iter().any(|&side| side > BOTTOM_SIDE)
        };
        let levels: Vec<Level> =
            (1..).take_while(is_needed).map(|number| Level::new(context, grid, number)).collect();
        Self {
            coarsen: levels
                .iter()
                .map(|level| level.kernel(context, &wesl::COARSEN, features))
                .collect(),
            first_level: Kernel::new(context, wesl::FIRST_LEVEL.variant(features)),
            levels,
        }
    }

    pub fn build(&mut self, frame: &mut Frame<'_>, grid: CellLayout, stencils: &wgpu::Buffer) {
        let bindings = self.levels[0].as_output(Bindings::new().with("stencils", stencils));
        self.first_level.run(frame, &grid.params(), &bindings, grid.tiles(2 * TILE_BLOCKS));
        for (kernel, (fine, coarse)) in
            self.coarsen.iter_mut().zip(self.levels.iter().zip(&self.levels[1..]))
        {
            let layout = grid.coarsened(fine.number);
            let bindings =
                fine.bindings().with("pieces", &fine.pieces).with("parents_out", &fine.parents);
            // A family has two cells each way, and those on a tile's rim keep nothing.
            let tiles = layout.tiles(2 * (wesl::coarsen::TILE_FAMILIES - 2));
            kernel.run(frame, &layout.params(), &coarse.as_output(bindings), tiles);
        }
    }
}
