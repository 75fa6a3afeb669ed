//! What every particle liquid needs besides its forces: a pool, sources, neighbours and a census.

mod arrivals;
mod census;
mod color;
mod extent;
mod gaps;
mod neighbors;
mod pool;
mod source;
mod stream;
mod units;

pub use census::{Census, Tally};
pub(crate) use census::{Queries, read_particles};
pub(crate) use color::Mixer;
pub(crate) use neighbors::{Neighbors, TableParams};
pub(crate) use pool::{Pool, Slot};
pub use source::Particle;
pub(crate) use source::{REST_SPACING, fill};
pub use stream::Stream;
pub(crate) use stream::{Flow, Streams};
pub(crate) use units::Units;
