//! From the marched rays to pixels: the temporal filter, and spreading fewer rays over all pixels.

use glam::{DMat4, DVec3, Mat4, Vec3};

use super::MarchQuality;
use super::screen::{Pair, Screen, pair};
use crate::gpu::{Bindings, Features, Image, Kernel, KernelSlot, Program, pixel_tiles};
use crate::shaders::view::media as wesl;
use crate::support::matrix::narrow;
use crate::view::composite::COLOR_FORMAT;
use crate::view::light::LampMotion;
use crate::view::{Lens, ViewState};
use crate::{Context, Frame, Matrix, wgpu};

twin! {
    struct SteadyParams {
        last_clip_from_local: Matrix,
        moving_lamps: [u32; 4],
        moved: Vec3,
        share: f32,
        downscale: f32,
        blanket_count: u32,
        lamp_way: f32,
        _pad: f32,
    }
}

twin! {
    struct SpreadParams {
        downscale: f32,
        reach: f32,
        keeps_far: u32,
    }
}

/// What the temporal filter has made of one update of the view.
struct Filtered {
    colors: Pair,
    ends: Image,
    memories: Image,
    lens: Lens,
}

footprint!(Filtered: colors, ends, memories);

struct History {
    /// The latest first.
    frames: [Filtered; 2],
    /// The view's update that the latest is of, and how many it averages.
    update: Option<u32>,
    count: u32,
}

footprint!(History: frames);

/// What the rays went through.
pub(super) struct Marched<'a> {
    /// Those of the media, and the lighting.
    pub bindings: Bindings<'a>,
    pub features: Features,
    pub blanket_count: u32,
    pub reach: f32,
    pub lamp_motion: LampMotion,
}

pub(super) struct Rays {
    pub count: [u32; 2],
    downscale: u32,
    /// Where the march writes: the screen's pixels, if no other kernel follows.
    colors: Pair,
    /// See `between_rays.wesl`. The history has its own.
    ends: Image,
    history: Option<History>,
    steady: KernelSlot,
    upsample: Kernel,
}

footprint!(Rays: colors, ends, history);

impl Rays {
    pub fn new(context: &Context, screen: &Screen, quality: MarchQuality) -> Self {
        let (downscale, is_filtered) = (quality.downscale, quality.is_filtered());
        let count = screen.size().map(|side| side.div_ceil(downscale));
        let ends = |size| context.image("ray ends", size, wgpu::TextureFormat::Rgba32Float);
        let filtered = |()| Filtered {
            colors: pair(context, count),
            ends: ends(count),
            memories: context.image("ray memories", count, COLOR_FORMAT),
            lens: Lens::default(),
        };
        let is_direct = downscale == 1 && !is_filtered;
        Self {
            count,
            downscale,
            colors: if is_direct { screen.pixels.clone() } else { pair(context, count) },
            ends: ends(if is_direct || is_filtered { [1, 1] } else { count }),
            history: is_filtered.then(|| History {
                frames: [(); 2].map(filtered),
                update: None,
                count: 0,
            }),
            steady: KernelSlot::default(),
            upsample: Kernel::new(context, &wesl::UPSAMPLE),
        }
    }

    pub fn kernels(context: &Context, features: Features) -> [Kernel; 2] {
        [wesl::STEADY.variant(features), &wesl::UPSAMPLE].map(|shader| Kernel::new(context, shader))
    }

    pub fn suits(&self, quality: MarchQuality) -> bool {
        (self.downscale, self.history.is_some()) == (quality.downscale, quality.is_filtered())
    }

    /// Makes the latest frame the past, unless this update of the view has been marched before.
    pub fn advance(&mut self, state: &ViewState, quality: MarchQuality) {
        let Some(history) = &mut self.history else { return };
        if history.update.replace(state.frame_index) != Some(state.frame_index) {
            history.frames.reverse();
            history.frames[0].lens = state.lens(DMat4::IDENTITY);
            history.count = (history.count + 1).min(quality.temporal_frames);
        }
    }

    fn ends(&self) -> &Image {
        self.history.as_ref().map_or(&self.ends, |history| &history.frames[0].ends)
    }

    /// Whether a later kernel reads where the rays ended.
    pub fn need_ends(&self) -> bool {
        self.downscale > 1 || self.history.is_some()
    }

    /// Adds where the march writes, apart from the near colours.
    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings.with("far_out", &self.colors[1]).with("ends_out", self.ends())
    }

    pub fn near(&self) -> &Image {
        &self.colors[0]
    }

    /// Turns what the march wrote into the screen's pixels.
    pub fn resolve(&mut self, frame: &mut Frame<'_>, screen: &Screen, media: Marched<'_>) {
        let (ends, downscale) = (self.ends().clone(), self.downscale as f32);
        let mut colors = &self.colors;
        if let Some(History { frames: [now, last], count, .. }) = &self.history {
            let pivot = |lens: &Lens| Vec3::from(lens.pivot).as_dvec3();
            let moved: DVec3 = pivot(&now.lens) - pivot(&last.lens);
            let last_clip = Mat4::from_cols_array_2d(&last.lens.clip_from_local).as_dmat4();
            let params = SteadyParams {
                last_clip_from_local: narrow(last_clip * DMat4::from_translation(moved)),
                moving_lamps: media.lamp_motion.moving,
                lamp_way: media.lamp_motion.longest_way,
                moved: moved.as_vec3(),
                share: (*count as f32).recip(),
                downscale,
                blanket_count: media.blanket_count,
                _pad: 0.0,
            };
            let bindings = filter_bindings(
                screen.add_to(media.bindings),
                (&last.colors, &last.ends),
                &now.colors,
            )
            .with("memories", &last.memories)
            .with("memories_out", &now.memories)
            .with("fresh_near", &colors[0])
            .with("fresh_far", &colors[1])
            .with("fresh_ends", &ends);
            let program = Program(wesl::STEADY.variant(media.features), None);
            let steady = self.steady.select(frame.context(), program);
            steady.run(frame, &params, &bindings, pixel_tiles(self.count));
            colors = &now.colors;
        }
        if self.downscale > 1 {
            let bindings =
                filter_bindings(screen.add_to(Bindings::new()), (colors, &ends), &screen.pixels);
            let params = SpreadParams {
                downscale,
                reach: media.reach,
                keeps_far: screen.needs_far().into(),
            };
            self.upsample.run(frame, &params, &bindings, pixel_tiles(screen.size()));
        } else if self.history.is_some() {
            colors.iter().zip(&screen.pixels).for_each(|(from, to)| frame.copy_image(from, to));
        }
    }
}

/// For a kernel that reads these rays through `between_rays.wesl`, and writes a pair.
fn filter_bindings<'a>(
    others: Bindings<'a>,
    ([near, far], ends): (&'a Pair, &'a Image),
    output: &'a Pair,
) -> Bindings<'a> {
    others
        .with("rays_near", near)
        .with("rays_far", far)
        .with("ray_ends", ends)
        .with("near_out", &output[0])
        .with("far_out", &output[1])
}
