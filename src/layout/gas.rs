//! A gas's 3D textures.

use crate::gpu::Voxels;
use crate::wgpu;

/// The format of a [`Gas`](crate::Gas)'s 3D textures. Each fills its [`GasVolume`], with texel
/// (0, 0, 0) at its origin.
///
/// | Texture | A texel for each | R | G | B | A |
/// |---|---|---|---|---|---|
/// | [`texture`](crate::Gas::texture) | Voxel | Smoke | Heat, in kelvins over the air | Fuel, from 0 to 1 | Flame, from 0 to 1 |
/// | [`flow_texture`](crate::Gas::flow_texture) | Cell | Velocity along X, in the volume's `speed_unit` | Along Y | Along Z | 1 in gas, 0 in an obstacle |
/// | [`color_texture`](crate::Gas::color_texture) | Voxel | Red, times A | Green, times A | Blue, times A | The part of the smoke that has a colour of its own |
pub const GAS_FORMAT: wgpu::TextureFormat = Voxels::FORMAT;

twin! {
    /// The box in model space that a gas's textures fill: 32 bytes, laid out like the struct of
    /// this name in [`GAS_WGSL`].
    pub struct GasVolume {
        /// Its lowest corner.
        pub origin: [f32; 3],
        /// One in the flow texture is so many units a second.
        pub speed_unit: f32,
        /// Its sides, along the model's axes.
        pub size: [f32; 3],
        pub(crate) _pad: f32,
    }
}

/// WGSL for the host's own shaders, such as sparks or heat haze. Put it before your source, and
/// call `sample_gas` or `sample_gas_flow`:
///
/// ```wgsl
#[doc = include_str!("../../shaders/layout/gas.wgsl")]
/// ```
pub const GAS_WGSL: &str = include_str!("../../shaders/layout/gas.wgsl");
