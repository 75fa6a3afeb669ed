//! The pages of all clouds in two 3D textures, one behind another along Z, and the kernels that
//! copy and light them.

use glam::{Quat, UVec3, Vec3};

use super::table::MediaTable;
use super::{Cloud, FireLook};
use crate::gpu::{Bindings, Kernel, Voxels};
use crate::shaders::view::media as wesl;
use crate::shaders::view::media::cloud::BRICK_SIDE;
use crate::shaders::view::media::table::MAX_CLOUDS;
use crate::{Context, Frame, wgpu};

twin! {
    struct CloudGatherParams {
        look: FireLook,
        low_fades: Vec3,
        contents_page: u32,
        high_fades: Vec3,
        tint_page: u32,
        lag: f32,
        _pad: [f32; 3],
    }
}

twin! {
    struct CloudShadeParams {
        look: FireLook,
        size: Vec3,
        contents_page: f32,
        toward_sun: Vec3,
        light_page: u32,
        toward_sky: [[f32; 4]; 3],
        per_atlas_size: Vec3,
        flow_page: u32,
        scale: f32,
        detail: f32,
        _pad: [f32; 2],
    }
}

/// Where the pages start: each cloud's contents, tint, light and flow. And the sizes that the fine
/// and the coarse atlas need.
struct Stacking {
    pages: Vec<[u32; 4]>,
    sizes: [UVec3; 2],
}

impl Stacking {
    fn of(clouds: impl Iterator<Item = (UVec3, bool)>) -> Self {
        let mut sizes = [UVec3::ZERO; 2];
        let mut add = |atlas: usize, page: UVec3| {
            let first = sizes[atlas].z;
            sizes[atlas] = sizes[atlas].max(page).with_z(first + page.z);
            first
        };
        let place = |(size, has_tint): (UVec3, bool)| {
            let contents = add(0, size);
            let tint = if has_tint { add(0, size) } else { 0 };
            [contents, tint, add(1, (size + 1) / 2), add(1, (size + 1) / 2)]
        };
        Self { pages: clouds.map(place).collect(), sizes }
    }

    fn of_clouds(clouds: &[&Cloud]) -> Self {
        Self::of(clouds.iter().map(|cloud| (cloud.size(), cloud.tints.is_some())))
    }
}

/// What each cloud of a march has to itself, since a kernel keeps only a few bind groups.
struct Slot {
    bricks: wgpu::Buffer,
    kernels: [Kernel; 2],
}

footprint!(Slot: bricks);

pub(crate) struct CloudAtlas {
    /// The fine one and the coarse one.
    atlases: [Voxels; 2],
    slots: Vec<Slot>,
    clamped: wgpu::Sampler,
}

footprint!(CloudAtlas: atlases, slots);

impl CloudAtlas {
    pub(super) fn new(context: &Context) -> Self {
        let atlases = [(); 2].map(|()| Voxels::new(context, "cloud atlas", UVec3::ONE));
        Self { atlases, slots: Vec::new(), clamped: context.bilinear_sampler() }
    }

    pub(super) fn kernels(context: &Context) -> [Kernel; 2] {
        let variant =
            |shader: &'static crate::gpu::Shader| shader.variant(Voxels::features(context));
        [&wesl::GATHER, &wesl::SHADE].map(|shader| Kernel::new(context, variant(shader)))
    }

    /// The sizes of the two textures that one cloud needs.
    pub fn sizes_for(voxels: UVec3, has_tint: bool) -> [UVec3; 2] {
        Stacking::of([(voxels, has_tint)].into_iter()).sizes
    }

    pub(super) fn has_room(context: &Context, clouds: &[&Cloud]) -> bool {
        let sizes = Stacking::of_clouds(clouds).sizes;
        clouds.len() <= MAX_CLOUDS as usize
            && sizes.iter().all(|&size| Voxels::check_size(context, size).is_ok())
    }

    /// Copies and lights them, and enters them in the table.
    pub(super) fn fill(
        &mut self,
        frame: &mut Frame<'_>,
        clouds: &[&Cloud],
        table: &mut MediaTable,
    ) {
        let Stacking { pages, sizes } = Stacking::of_clouds(clouds);
        self.make_room(frame.context(), clouds, sizes);
        let [fine, coarse] = &self.atlases;
        [table.per_fine_size, table.per_coarse_size] =
            [fine, coarse].map(|atlas| atlas.size().as_vec3().recip());
        table.cloud_count = clouds.len() as u32;
        for (index, (cloud, slot)) in clouds.iter().zip(&mut self.slots).enumerate() {
            let [contents_page, tint_page, light_page, flow_page] = pages[index];
            let (packed, [gather, shade]) = (cloud.packed, &mut slot.kernels);
            table.clouds[index] = packed;
            table.clouds[index].pages = pages[index].map(|layer| layer as f32);
            let shared = Bindings::new().with("flow", &cloud.flow).with("clamped", &self.clamped);
            let bricks = bricks_of(cloud).to_array();

            let params = CloudGatherParams {
                look: packed.look,
                low_fades: cloud.fades[0],
                contents_page,
                high_fades: cloud.fades[1],
                tint_page,
                lag: packed.lag * cloud.scale(),
                _pad: [0.0; 3],
            };
            let bindings = (shared.clone())
                .with("contents", &cloud.contents)
                .with("tints", cloud.tints.as_ref().unwrap_or(&cloud.contents))
                .with("bricks_out", &slot.bricks);
            fine.write(frame, bindings, |frame, all| gather.run(frame, &params, all, bricks));

            let skyward = Quat::from_rotation_arc(Vec3::ONE.normalize(), cloud.up);
            let params = CloudShadeParams {
                look: packed.look,
                size: packed.size,
                contents_page: contents_page as f32,
                toward_sun: cloud.toward_sun,
                light_page,
                toward_sky: Vec3::AXES.map(|axis| (skyward * axis).extend(0.0).into()),
                per_atlas_size: table.per_fine_size,
                flow_page,
                scale: cloud.scale(),
                detail: packed.detail,
                _pad: [0.0; 2],
            };
            let bindings = shared
                .with("fine_atlas", &fine.image)
                .with("bricks", &slot.bricks)
                .with("regions", &cloud.regions);
            coarse.write(frame, bindings, |frame, all| shade.run(frame, &params, all, bricks));
        }
    }

    fn make_room(&mut self, context: &Context, clouds: &[&Cloud], sizes: [UVec3; 2]) {
        for (atlas, size) in self.atlases.iter_mut().zip(sizes) {
            let grown = atlas.size().max(size);
            if grown != atlas.size() {
                let size = Voxels::check_size(context, grown).map_or(size, |()| grown);
                *atlas = Voxels::new(context, "cloud atlas", size);
                self.slots.clear();
            }
        }
        let slot = || Slot {
            bricks: context.storage::<u32>("cloud bricks", 1),
            kernels: Self::kernels(context),
        };
        self.slots.resize_with(clouds.len().max(self.slots.len()), slot);
        for (cloud, slot) in clouds.iter().zip(&mut self.slots) {
            let count = bricks_of(cloud).element_product() as usize;
            context.grow::<u32>(&mut slot.bricks, "cloud bricks", count);
        }
    }

    pub(super) fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        let [fine, coarse] = &self.atlases;
        bindings.with("fine_atlas", &fine.image).with("coarse_atlas", &coarse.image)
    }
}

fn bricks_of(cloud: &Cloud) -> UVec3 {
    cloud.size().map(|side| side.div_ceil(2 * BRICK_SIDE))
}
