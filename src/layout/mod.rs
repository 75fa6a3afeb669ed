//! The GPU layouts through which effects, and the host's own shaders, meet.

mod ball;
mod flow;
mod gas;
mod vertex;

pub use ball::{Ball, BallBuffer};
pub use flow::{FLOW_FORMAT, FLOW_WGSL, FlowArea};
pub use gas::{GAS_FORMAT, GAS_WGSL, GasVolume};
pub use vertex::{PosedVertex, VertexBuffer};
