//! One march: the media that take part in it, and its kernels.

use glam::{UVec2, Vec2};

use super::atlas::PageAtlas;
use super::behind_clear::BehindClear;
use super::cloud_atlas::CloudAtlas;
use super::noise::Noises;
use super::rays::{Marched, Rays};
use super::screen::Screen;
use super::table::MediaTable;
use super::{Blanket, Cloud, MarchQuality, Medium};
use crate::gpu::{Bindings, Features, Image, Kernel, KernelSlot, Once, pixel_tiles};
use crate::shaders::CLOUDS;
use crate::view::{ClearLayer, OpaqueLayer, View, ViewState};
use crate::{Context, Frame, wgpu};

twin! {
    struct MarchParams {
        rays: [u32; 2],
        pixels_per_ray: Vec2,
        reach: f32,
        steps: f32,
        jitter: f32,
        frame_index: u32,
        blanket_count: u32,
        is_haze: u32,
        keeps_ends: u32,
        keeps_far: u32,
    }
}

pub(in crate::view) struct Marcher {
    context: Context,
    /// Each with the id of its seat.
    media: Vec<(u64, Medium)>,
    /// The layers that there were when the latest joined. Rays end at the first kind, and stop at
    /// the second on their way.
    opaque: Vec<OpaqueLayer>,
    clear: Vec<ClearLayer>,
    behind_clear: BehindClear,
    /// Counts the times that one has joined.
    ticket: u64,
    /// The seat that has drawn it.
    drawer: Option<u64>,
    table: wgpu::Buffer,
    atlas: PageAtlas,
    /// Made for its first cloud.
    cloud_atlas: Option<CloudAtlas>,
    noises: Noises,
    screen: Option<Screen>,
    rays: Option<Rays>,
    /// For the picture and for the haze, since a kernel keeps only a few bind groups.
    kernels: [KernelSlot; 2],
    /// Those of the latest march, and whether its haze has been marched too.
    params: MarchParams,
    has_haze: Once,
}

footprint!(Marcher: table, atlas, cloud_atlas, noises, screen, rays, behind_clear);
opaque_debug!(Marcher);

impl Marcher {
    pub(super) fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            media: Vec::new(),
            opaque: Vec::new(),
            clear: Vec::new(),
            behind_clear: BehindClear::default(),
            ticket: 0,
            drawer: None,
            table: context.array::<MediaTable>("media", 1, wgpu::BufferUsages::UNIFORM),
            atlas: PageAtlas::new(context),
            cloud_atlas: None,
            noises: Noises::new(context),
            screen: None,
            rays: None,
            kernels: Default::default(),
            params: MarchParams::default(),
            has_haze: Once::default(),
        }
    }

    pub(super) fn unlit_kernels(context: &Context, features: Features) -> Vec<Kernel> {
        let for_clouds = (features == CLOUDS).then(|| CloudAtlas::kernels(context));
        let shared = Rays::kernels(context, features)
            .into_iter()
            .chain([Noises::kernel(context), BehindClear::kernel(context)]);
        shared.chain(for_clouds.into_iter().flatten()).collect()
    }

    /// Whether a seat may add a medium, or replace its own.
    pub(super) fn admits(&self, seat: u64, medium: &Medium) -> bool {
        let others = self.media.iter().filter(|(id, _)| *id != seat).map(|(_, other)| other);
        let (blankets, clouds) = parts_of(others.chain([medium]));
        self.drawer.is_none()
            && PageAtlas::has_room(&self.context, &blankets)
            && CloudAtlas::has_room(&self.context, &clouds)
    }

    fn is_seated(&self, seat: u64) -> bool {
        self.media.iter().any(|(id, _)| *id == seat)
    }

    /// Empties it if the seat has a medium in it, and returns whether it did.
    pub(super) fn dismiss_if_seated(&mut self, seat: u64) -> bool {
        let is_seated = self.is_seated(seat);
        self.media.retain(|_| !is_seated);
        is_seated
    }

    /// Adds a medium, and returns the ticket for the march with it.
    pub(super) fn seat(
        &mut self,
        frame: &mut Frame<'_>,
        view: &View,
        state: &ViewState,
        medium: (u64, Medium),
    ) -> u64 {
        self.media.retain(|(id, _)| *id != medium.0);
        self.media.push(medium);
        self.drawer = None;
        (self.opaque, self.clear) = if view.needs_underlay(state) {
            state.layers.by_clearness()
        } else {
            (state.layers.opaque_so_far(), Vec::new())
        };
        if self.screen.take_if(|screen| screen.size() != state.size).is_some() {
            (self.rays, self.behind_clear) = Default::default();
        }
        self.screen.get_or_insert_with(|| Screen::new(view, state.size)).update(frame, state);
        self.ticket += 1;
        self.ticket
    }

    /// Records the march, if no medium has joined since this ticket.
    pub(super) fn march(&mut self, frame: &mut Frame<'_>, state: &ViewState, ticket: u64) {
        let quality = self.media.iter().map(|(_, it)| it.quality).reduce(MarchQuality::joined);
        let (Some(quality), Some(screen), true) =
            (quality, &mut self.screen, ticket == self.ticket)
        else {
            return;
        };
        let (blankets, clouds) = parts_of(self.media.iter().map(|(_, medium)| medium));
        let mut table = MediaTable::default();
        self.atlas.fill(frame, &blankets, quality.is_filtered(), &mut table);
        if !clouds.is_empty() {
            let atlas = self.cloud_atlas.get_or_insert_with(|| CloudAtlas::new(&self.context));
            atlas.fill(frame, &clouds, &mut table);
        }
        frame.upload(&self.table, &[table]);
        let features = CLOUDS.when(!clouds.is_empty());
        if blankets.iter().any(|blanket| blanket.packed.detail > 0.0) || !clouds.is_empty() {
            self.noises.fill(frame);
        }
        let reaches = blankets.iter().map(|it| it.reach).chain(clouds.iter().map(|it| it.reach));
        screen.find_depth(frame, state, (&self.opaque, &self.clear), quality.is_filtered());
        self.rays.take_if(|rays| !rays.suits(quality));
        let rays = self.rays.get_or_insert_with(|| Rays::new(&self.context, screen, quality));
        rays.advance(state, quality);
        self.params = MarchParams {
            rays: rays.count,
            pixels_per_ray: Vec2::splat(quality.downscale as f32),
            reach: reaches.fold(f32::MIN_POSITIVE, f32::max),
            steps: quality.steps as f32,
            jitter: quality.jitter,
            frame_index: state.frame_index,
            blanket_count: blankets.len() as u32,
            is_haze: 0,
            keeps_ends: rays.need_ends().into(),
            keeps_far: (rays.need_ends() || screen.needs_far()).into(),
        };
        self.has_haze = Once::default();
        let near = rays.near().clone();
        let lighting = state.light.for_kernels(frame);
        self.dispatch(frame, lighting.bindings(), self.params, &near);
        if let (Some(rays), Some(screen)) = (&mut self.rays, &self.screen) {
            let sources = (&self.table, &self.atlas, &self.cloud_atlas, &self.noises);
            let marched = Marched {
                bindings: with_media(lighting.bindings(), sources),
                features,
                blanket_count: self.params.blanket_count,
                reach: self.params.reach,
                lamp_motion: state.light.lamp_motion,
            };
            rays.resolve(frame, screen, marched);
            if !self.clear.is_empty() {
                self.behind_clear.add(frame, state, screen, &self.clear);
            }
        }
    }

    /// Marches the same media into a haze of so many rays, unless that has been done. Returns the
    /// unit of its distances.
    pub(super) fn march_haze(
        &mut self,
        frame: &mut Frame<'_>,
        state: &ViewState,
        haze: &Image,
        rays: [u32; 2],
    ) -> f32 {
        /// Its rays are few, and have no noise to hide their steps in.
        const EXTRA_STEPS: f32 = 48.0;
        if self.has_haze.claim(frame) {
            let params = MarchParams {
                rays,
                pixels_per_ray: UVec2::from(state.size).as_vec2() / UVec2::from(rays).as_vec2(),
                steps: self.params.steps + EXTRA_STEPS,
                jitter: 0.0,
                is_haze: 1,
                ..self.params
            };
            let lighting = state.light.for_kernels(frame);
            self.dispatch(frame, lighting.bindings(), params, haze);
        }
        self.params.reach
    }

    fn dispatch(
        &mut self,
        frame: &mut Frame<'_>,
        lighting: Bindings<'_>,
        params: MarchParams,
        to: &Image,
    ) {
        // The program for clouds marches blankets too.
        let medium = self.media.iter().map(|(_, it)| it).max_by_key(|it| it.cloud.is_some());
        let (Some(medium), Some(screen), Some(rays)) = (medium, &self.screen, &self.rays) else {
            return;
        };
        let media =
            with_media(lighting, (&self.table, &self.atlas, &self.cloud_atlas, &self.noises));
        let bindings = rays.add_to(screen.add_to(media)).with("near_out", to);
        let kernel =
            self.kernels[params.is_haze as usize].select(&self.context, medium.program.get());
        kernel.run(frame, &params, &bindings, pixel_tiles(params.rays));
    }

    /// The first seat to call this draws all the media, as often as it likes.
    pub(super) fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, seat: u64) {
        if self.is_seated(seat) && *self.drawer.get_or_insert(seat) == seat {
            self.screen.iter().for_each(|screen| screen.draw(pass));
        }
    }
}

fn parts_of<'a>(
    media: impl Iterator<Item = &'a Medium> + Clone,
) -> (Vec<&'a Blanket>, Vec<&'a Cloud>) {
    let blankets = media.clone().flat_map(|medium| &medium.blankets).collect();
    (blankets, media.flat_map(|medium| &medium.cloud).collect())
}

/// Adds what `blankets.wesl` and `clouds.wesl` bind.
fn with_media<'a>(
    others: Bindings<'a>,
    (table, pages, clouds, noises): (
        &'a wgpu::Buffer,
        &'a PageAtlas,
        &'a Option<CloudAtlas>,
        &'a Noises,
    ),
) -> Bindings<'a> {
    let bindings = noises.add_to(pages.add_to(others)).with("media_table", table);
    clouds.iter().fold(bindings, |bindings, atlas| atlas.add_to(bindings))
}
