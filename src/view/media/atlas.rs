//! The pages of all blankets in one texture, since a kernel can bind only a few.

use std::cmp::Reverse;

use super::Blanket;
use super::table::MediaTable;
use crate::gpu::{Bindings, Image};
use crate::shaders::view::media::blanket::MOTION_PAGE;
use crate::shaders::view::media::table::MAX_BLANKETS;
use crate::{Context, Frame, wgpu};

/// Where rectangles lie, and the size that holds them all.
struct Packing {
    corners: Vec<[u32; 2]>,
    size: [u32; 2],
}

impl Packing {
    /// Lays them in rows, the tallest first. `None` if they do not fit a square of this side.
    fn of(sizes: &[[u32; 2]], limit: u32) -> Option<Self> {
        let area: u32 = sizes.iter().map(|[width, height]| width * height).sum();
        let widest = sizes.iter().map(|[width, _]| *width).max()?;
        let row_width = area.isqrt().max(widest).next_power_of_two().min(limit);
        let mut order: Vec<usize> = (0..sizes.len()).collect();
        order.sort_by_key(|&index| Reverse(sizes[index][1]));
        let (mut packing, mut next) = (Self { corners: sizes.to_vec(), size: [0; 2] }, [0; 2]);
        for index in order {
            let [width, height] = sizes[index];
            if next[0] + width > row_width {
                next = [0, packing.size[1]];
            }
            packing.corners[index] = next;
            next[0] += width;
            packing.size = [packing.size[0].max(next[0]), packing.size[1].max(next[1] + height)];
        }
        packing.size.iter().all(|&side| side <= limit).then_some(packing)
    }

    fn of_pages(context: &Context, blankets: &[&Blanket]) -> Option<Self> {
        let pages = blankets.iter().flat_map(|blanket| blanket.pages.iter().flatten());
        Self::of(&pages.map(Image::size).collect::<Vec<_>>(), context.max_texture_side())
    }
}

pub(super) struct PageAtlas {
    image: Image,
}

footprint!(PageAtlas: image);

impl PageAtlas {
    pub fn new(context: &Context) -> Self {
        Self { image: image(context, [1, 1]) }
    }

    pub fn has_room(context: &Context, blankets: &[&Blanket]) -> bool {
        blankets.len() <= MAX_BLANKETS as usize
            && (blankets.is_empty() || Packing::of_pages(context, blankets).is_some())
    }

    /// Copies their pages, and enters them in the table. Only the temporal filter reads their
    /// motion.
    pub fn fill(
        &mut self,
        frame: &mut Frame<'_>,
        blankets: &[&Blanket],
        is_filtered: bool,
        table: &mut MediaTable,
    ) {
        let Some(Packing { corners, size }) = Packing::of_pages(frame.context(), blankets) else {
            return;
        };
        let [width, height] = self.image.size();
        if size[0] > width || size[1] > height {
            self.image = image(frame.context(), [size[0].max(width), size[1].max(height)]);
        }
        table.per_atlas_size = self.image.size().map(|side| (side as f32).recip());
        let mut corners = corners.into_iter();
        for (packed, blanket) in table.blankets.iter_mut().zip(blankets) {
            *packed = blanket.packed;
            for ((number, place), page) in (0..).zip(&mut packed.pages).zip(&blanket.pages) {
                let Some((page, [x, y])) = page.as_ref().and_then(|it| Some((it, corners.next()?)))
                else {
                    continue;
                };
                if is_filtered || number != MOTION_PAGE {
                    frame.paste_image(page, &self.image, [x, y]);
                }
                *place = [x, y, page.size()[0], page.size()[1]].map(|texels| texels as f32);
            }
        }
    }

    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings.with("atlas", &self.image)
    }
}

fn image(context: &Context, size: [u32; 2]) -> Image {
    context.image_for("media atlas", size, Blanket::PAGE_FORMAT, wgpu::TextureUsages::COPY_DST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_never_overlap_and_the_largest_effect_fits_the_smallest_device() {
        let sizes = [&[[256, 256]; 12][..], &[[64, 64], [64, 64], [256, 512], [100, 37]]].concat();
        let Packing { corners, size } = Packing::of(&sizes, 2048).unwrap();
        let mut taken = vec![false; (size[0] * size[1]) as usize];
        for ([x, y], [width, height]) in corners.into_iter().zip(&sizes) {
            for (x, y) in (0..width * height).map(|at| (x + at % width, y + at / width)) {
                let place = &mut taken[(x + y * size[0]) as usize];
                assert!(x < size[0] && !std::mem::replace(place, true));
            }
        }
        assert!(Packing::of(&[[256, 256]; 65], 2048).is_none());
    }
}
