//! A medium that lies over a rectangle; see `shaders/view/media/blanket.wesl`.

use glam::Vec3;

use crate::gpu::Image;
use crate::shaders::view::media::blanket::{PAGES, WALL_TILES_PER_ROW};
use crate::{Context, Matrix, wgpu};

twin! {
    pub(crate) struct PackedBlanket {
        pub box_from_local: Matrix,
        pub size: Vec3,
        pub extinction: f32,
        pub color: [f32; 3],
        pub anisotropy: f32,
        pub emission: [f32; 3],
        pub bounce: f32,
        pub noise_corner: Vec3,
        pub noise_frequency: f32,
        pub detail: f32,
        pub softness: f32,
        pub shadow: f32,
        pub second_share: f32,
        pub hole: [f32; 4],
        pub heights: [f32; 2],
        pub feature_size: f32,
        pub _pad: f32,
        pub pages: [[f32; 4]; PAGES as usize],
    }
}

pub(crate) struct Blanket {
    /// The march fills in where its pages are.
    pub packed: PackedBlanket,
    pub pages: [Option<Image>; PAGES as usize],
    /// None of it is further from the view's pivot than this.
    pub reach: f32,
}

impl Blanket {
    pub const PAGE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

    /// The longest side of a page. With it, any one effect's pages fit the atlas.
    pub fn max_page_side(context: &Context) -> u32 {
        (context.max_texture_side() / 8).min(1024)
    }

    /// The size of the page of wall shadows for so many lamps, and the side of each one's tile.
    pub fn wall_page(context: &Context, lamps: u32) -> ([u32; 2], u32) {
        let tile = Self::max_page_side(context) / WALL_TILES_PER_ROW;
        ([WALL_TILES_PER_ROW, lamps.div_ceil(WALL_TILES_PER_ROW)].map(|tiles| tiles * tile), tile)
    }
}
