//! What every particle liquid needs besides its forces: a pool, sources, neighbours and a census.

mod census;
mod extent;
mod gaps;
mod neighbors;
mod pool;
mod source;
mod units;

pub use census::{Census, Tally};
pub(crate) use census::{Queries, read_particles};
pub(crate) use neighbors::{Neighbors, TableParams};
pub(crate) use pool::Pool;
pub(crate) use source::Sources;
pub use source::{Particle, Stream};
pub(crate) use units::Units;
