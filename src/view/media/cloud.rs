//! A medium that fills a box; see `shaders/view/media/cloud.wesl`.

use glam::{UVec3, Vec3};

use crate::gpu::Image;
use crate::{Matrix, wgpu};

twin! {
    pub(crate) struct FireLook {
        pub color: [f32; 3],
        pub extinction: f32,
        pub flame_color: [f32; 3],
        pub flame_extinction: f32,
        pub contrast: f32,
        pub _pad: [f32; 3],
    }
}

twin! {
    pub(crate) struct FireRegion {
        pub power: Vec3,
        pub luminance: f32,
        pub place: Vec3,
        kelvin: f32,
    }
}

twin! {
    pub(crate) struct PackedCloud {
        pub voxels_from_local: Matrix,
        pub look: FireLook,
        pub size: Vec3,
        pub step: f32,
        pub pages: [f32; 4],
        pub first_layer: [f32; 4],
        pub second_layer: [f32; 4],
        pub second_share: f32,
        pub noise_frequency: f32,
        pub detail: f32,
        pub lag: f32,
        pub frame_time: f32,
        pub anisotropy: f32,
        pub bounce: f32,
        pub shadow: f32,
        pub glow_color: Vec3,
        pub bulb: f32,
        pub fastest_ride: f32,
        pub _pad: [f32; 3],
    }
}

pub(crate) struct Cloud {
    /// The march fills in where its pages are.
    pub packed: PackedCloud,
    /// In the layout of [`GAS_FORMAT`](crate::GAS_FORMAT), with the flow in its own texels a step.
    pub contents: Image,
    pub tints: Option<Image>,
    pub flow: Image,
    /// A [`FireRegion`] for each.
    pub regions: wgpu::Buffer,
    /// One over the voxels in which it fades toward its low sides and its high ones, or zero.
    pub fades: [Vec3; 2],
    /// In its own axes, and of unit length.
    pub toward_sun: Vec3,
    pub up: Vec3,
    /// None of it is further from the view's pivot than this.
    pub reach: f32,
}

impl Cloud {
    pub(super) fn size(&self) -> UVec3 {
        self.packed.size.as_uvec3()
    }

    /// Voxels to a texel of the flow, each way.
    pub(super) fn scale(&self) -> f32 {
        self.packed.size.x / self.flow.texture.width() as f32
    }
}
