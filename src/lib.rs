#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![deny(missing_docs, missing_debug_implementations)]
// wgpu's handles are neither `Send` nor `Sync` in a browser, and both on native targets.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]

// Imports run down this list, one way.
mod error;
// Written by the build script. Rust needs only some of the constants, and they are WGSL's to round.
#[allow(dead_code, unused_imports, clippy::all)]
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

#[macro_use]
mod support;

mod gpu;

mod layout;

mod view;

mod mesh;

mod spatial;

mod solids;

mod particles;

mod pressure;

mod effects;

#[cfg(test)]
mod source_tests;

pub use effects::bubbles::{
    Bubble, BubbleAmount, BubbleSettings, BubbleState, BubbleStyle, Bubbles, Coat, DriftSettings,
    FreeBubble, MeshHit, PaintChannel, Region, Scrub, Swipe, WipeProgress,
};
#[cfg(feature = "serde")]
pub use effects::deform::Recipe;
pub use effects::deform::{
    Baked, Budget, Deform, DeformRig, DeformSettings, DeformStyle, DeformedVertex, Emitter,
    EmitterKind, EmitterNoise, Lattice, LatticeNode,
};
pub use effects::ferrofluid::{Ferrofluid, FerrofluidSettings, FerrofluidState, Magnet};
pub use effects::fluid::{
    Brush, Edge, Fluid, FluidField, FluidSettings, FluidState, FluidStyle, Force, Inflow, Probe,
    Residual, WallMask,
};
pub use effects::fog::{Fog, FogSettings};
pub use effects::gas::{
    FireLight, Gas, GasEmitter, GasProbe, GasSettings, GasSide, GasState, GasStyle,
};
pub use effects::grain::Grain;
pub use effects::liquid::{Liquid, LiquidSettings, LiquidSide, LiquidState};
pub use effects::metaballs::{
    Body, Material, MaterialTextures, MetaballSettings, Metaballs, SurfaceHit, SurfaceTextures,
};
pub use error::{Error, Result};
#[cfg(all(feature = "headless", not(target_family = "wasm")))]
pub use gpu::Headless;
/// The wgpu that the crate's features selected. It must be the host's own major version.
pub use gpu::compat::wgpu;
pub use gpu::{
    Context, Encoding, Frame, HookResource, Readback, ReadbackFailure, ShaderHook, Speeds, Target,
    Timing,
};
pub use layout::{
    Ball, BallBuffer, FLOW_FORMAT, FLOW_WGSL, FlowArea, GAS_FORMAT, GAS_WGSL, GasVolume,
    PosedVertex, VertexBuffer,
};
#[cfg(feature = "gltf")]
pub use mesh::gltf::{Clip, ClipPlayer, Model, ModelJoint, ModelNode, NodeTransform, Posture};
pub use mesh::{Mesh, MeshPart, ModelMaterial, MorphTarget, Pose, Selection, SkinWeights};
pub use particles::{Census, FloatingBody, Impulses, Particle, Stream, Tally};
pub use pressure::Solver;
pub use solids::{Collider, Impulse, Obstacle, Shape, Solid, SolidBake, SolidSettings};
pub use spatial::BallReport;
pub use support::clock::StepReport;
pub use view::{
    Camera, Cone, HAZE_WGSL, Haze, Lamp, LightHook, Lighting, MotionUnit, MotionVectors,
    PointLight, Ray, ShadowMap, ShadowView, Sky, ToneMapping, View, ViewInput,
};

/// A 4x4 matrix as four columns, as glam's `to_cols_array_2d` gives it.
pub type Matrix = [[f32; 4]; 4];

/// Compiles the manual's code samples.
#[cfg(doctest)]
#[doc = include_str!("../docs/metaballs.md")]
#[doc = include_str!("../docs/ferrofluid.md")]
#[doc = include_str!("../docs/liquid.md")]
#[doc = include_str!("../docs/fluid.md")]
#[doc = include_str!("../docs/fog.md")]
#[doc = include_str!("../docs/gas.md")]
#[doc = include_str!("../docs/bubbles.md")]
#[cfg_attr(all(feature = "gltf", feature = "serde"), doc = include_str!("../docs/deform.md"))]
#[cfg_attr(feature = "gltf", doc = include_str!("../docs/models.md"))]
#[doc = include_str!("../docs/solids.md")]
#[doc = include_str!("../docs/embedding.md")]
#[doc = include_str!("../docs/lighting.md")]
#[doc = include_str!("../docs/motion.md")]
#[doc = include_str!("../docs/platforms.md")]
#[doc = include_str!("../docs/testing.md")]
#[doc = include_str!("../docs/performance.md")]
struct Manual;

/// Not part of the API, and free to change: what the project's own tools and tests need below the
/// public surface.
#[doc(hidden)]
pub mod internals {
    pub use crate::gpu::{assembled_shaders, bind_groups_created};
    pub use crate::pressure::isolated::{IsolatedSolver, IsolatedVolumeSolver};
    use crate::wgpu;

    /// Describes a single-sampled 2D texture, with the fields that the chosen wgpu major has.
    pub fn texture_2d(
        label: &str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureDescriptor<'_> {
        crate::gpu::compat::texture_2d(label, size, format, 1, usage)
    }
}
