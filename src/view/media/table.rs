//! The one uniform that describes all the media of a march.

use glam::Vec3;

use super::{PackedBlanket, PackedCloud};
use crate::shaders::view::media::table::{MAX_BLANKETS, MAX_CLOUDS};

twin! {
    pub(super) struct MediaTable {
        pub blankets: [PackedBlanket; MAX_BLANKETS as usize],
        pub clouds: [PackedCloud; MAX_CLOUDS as usize],
        pub per_fine_size: Vec3,
        pub cloud_count: u32,
        pub per_coarse_size: Vec3,
        pub _pad0: f32,
        pub per_atlas_size: [f32; 2],
        pub _pad1: [f32; 2],
    }
}
