//! The light in a view: what the host gives, and how shaders get it.

mod hook;
mod lamp;
mod lamp_motion;
mod lamp_table;
mod lighting;
mod on_gpu;
mod shadow_map;
mod shadow_table;

pub use hook::LightHook;
pub use lamp::{Cone, Lamp};
pub(super) use lamp_motion::LampMotion;
pub use lighting::{Lighting, PointLight, Sky, ToneMapping};
pub(super) use on_gpu::LightBuffers;
pub(crate) use on_gpu::{LitProgram, PackedLight};
pub use shadow_map::{ShadowMap, ShadowView};
pub(super) use shadow_table::Viewpoint;
