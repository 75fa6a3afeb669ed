//! The multigrid for a flat grid with thin walls.
//!
//! Ordinary multigrid joins the two sides of a one-cell wall on its coarse levels, and all but
//! stalls. Here a coarse cell has a slot for each connected piece of fluid in it. Every level is
//! smoothed by red-black Gauss-Seidel in tiles.

mod cells;
mod cycle;
mod hierarchy;
mod sweeps;

pub(crate) use cells::CellLayout;
pub(super) use cycle::Cycle;
pub(super) use hierarchy::Hierarchy;
pub(super) use sweeps::Sweeps;
