//! What every particle liquid needs besides its forces: a pool, sources, colliders, neighbours and
//! a census.

mod arrivals;
mod census;
mod colliders;
mod color;
mod extent;
mod floating;
mod gaps;
mod impulses;
mod neighbors;
mod pool;
mod source;
mod spout;
mod state;
mod stream;
mod swarm;
mod units;

pub use census::{Census, Tally};
use census::{Queries, read_particles};
pub(crate) use colliders::{Feel, Scenery, Surroundings};
pub(crate) use color::Mixer;
pub use floating::FloatingBody;
pub use impulses::Impulses;
pub(crate) use impulses::Wetting;
pub(crate) use neighbors::{Neighbors, TableParams};
pub(crate) use pool::{Pool, Showing, Slot};
pub use source::Particle;
pub(crate) use source::{Packing, REST_SPACING};
pub(crate) use spout::Spout;
pub(crate) use state::{MAX_CAPACITY, SwarmState};
pub use stream::Stream;
use stream::{Flow, Streams};
use swarm::{MAX_LIST, packed_shapes};
pub(crate) use swarm::{Swarm, checked};
pub(crate) use units::Units;
