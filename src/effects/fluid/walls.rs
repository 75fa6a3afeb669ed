//! From obstacles and the mask to the open faces of each cell.

use glam::{UVec2, Vec2};

use super::grid::GridBuffers;
use super::obstacle::Obstacles;
use super::{FluidSettings, WallMask};
use crate::gpu::{Bindable, Features, Kernel, Mirror, Once};
use crate::pressure::Pressure;
use crate::shaders::effects::fluid as wesl;
use crate::solids::{Atlas, Ground, Plot, ShapeKernel};
use crate::{Context, FlowArea, Frame, wgpu};

twin! {
    pub(super) struct RasterParams {
        mask_corner: Vec2,
        mask_x_step: Vec2,
        mask_y_step: Vec2,
        mask_size: [u32; 2],
        mask_is_texture: u32,
        obstacle_count: u32,
        sweep_samples: u32,
        _pad: u32,
    }
}

/// What is solid, whatever the grid.
pub(super) struct WallSources {
    pub obstacles: Obstacles,
    pub ground: Option<Ground>,
    atlas: Atlas,
    /// The mask's size, and where it lies.
    mask: Option<([u32; 2], FlowArea)>,
    mask_bits: Mirror<u32>,
    mask_texture: Option<wgpu::Texture>,
    no_texture: wgpu::Texture,
}

footprint!(WallSources: obstacles, ground, atlas, mask_bits);

impl WallSources {
    pub fn new(context: &Context, ground: Option<Ground>) -> Self {
        Self {
            obstacles: Obstacles::new(context),
            ground,
            atlas: Atlas::new(),
            mask: None,
            mask_bits: Mirror::new(context, "fluid mask", wgpu::BufferUsages::STORAGE),
            mask_texture: None,
            no_texture: context.image("no mask", [1, 1], wgpu::TextureFormat::Rgba8Unorm).texture,
        }
    }

    pub fn set_mask(&mut self, mask: Option<&WallMask>, grid: FlowArea) {
        self.mask = mask.map(|mask| (mask.size, mask.area.unwrap_or(grid)));
        self.mask_bits.set(mask.into_iter().flat_map(|mask| mask.bits.iter().copied()));
        self.mask_texture = mask.and_then(|mask| mask.texture.clone());
    }

    /// The ground's least and greatest height over the grid.
    pub fn ground_span(&self, settings: &FluidSettings) -> [f32; 2] {
        let span = |ground: &Ground| ground.span(&settings.area(), settings.upward());
        self.ground.as_ref().map_or([0.0; 2], span)
    }

    /// What `column.wesl` binds, once the walls have been synced.
    pub fn ground_heights(&self) -> &dyn Bindable {
        let heights = self.ground.as_ref().and_then(|ground| ground.map(0));
        heights.map_or(&self.no_texture, |heights| heights)
    }

    /// Measures the ground under the grid, unless that is known. Returns whether it did.
    fn survey(&mut self, frame: &mut Frame<'_>, settings: &FluidSettings) -> bool {
        let (area, up, size) = (settings.area(), settings.upward(), settings.resolution);
        let plot = Plot { area, up, size, surroundings: 0.0 };
        self.ground.as_mut().is_some_and(|ground| ground.survey(frame, 0, &plot).1)
    }

    fn params(&self, settings: &FluidSettings) -> RasterParams {
        let (mask_size, area) = self.mask.unwrap_or(([0, 0], settings.area()));
        let in_texels = area
            .locate(&settings.area(), settings.resolution)
            .map(|place| (place * UVec2::from(mask_size).as_dvec2()).as_vec2());
        let [mask_corner, mask_x_step, mask_y_step] = in_texels;
        let obstacle_count = self.obstacles.packed.items().len() as u32;
        RasterParams {
            mask_corner,
            mask_x_step,
            mask_y_step,
            mask_size,
            mask_is_texture: self.mask_texture.is_some().into(),
            obstacle_count,
            sweep_samples: self.obstacles.sweep_samples,
            _pad: 0,
        }
    }
}

pub(super) struct Walls {
    laid: Once,
    rasterize: ShapeKernel,
    link: ShapeKernel,
    refill: Kernel,
}

footprint!(Walls: rasterize, link, refill);

impl Walls {
    pub fn new(context: &Context, features: Features) -> Self {
        let [rasterize, link] = [&wesl::RASTERIZE, &wesl::LINK]
            .map(|shader| ShapeKernel::new(context, shader, features, Kernel::new));
        let refill = Kernel::new(context, wesl::REFILL.variant(features));
        Self { laid: Once::default(), rasterize, link, refill }
    }

    pub fn invalidate(&mut self) {
        self.laid = Once::default();
    }

    /// Lays the walls unless they are up to date. Returns whether it did.
    pub fn sync(
        &mut self,
        frame: &mut Frame<'_>,
        settings: &FluidSettings,
        wall_sources: &mut WallSources,
        grid: &GridBuffers,
        solver: &mut Pressure,
    ) -> bool {
        // Walls that move are laid for every step anyway.
        let are_lasting = !wall_sources.obstacles.are_pushing();
        let packed = &mut wall_sources.obstacles.packed;
        let are_sent = if are_lasting { packed.sync_until_done(frame) } else { packed.sync(frame) };
        let are_copied = wall_sources.atlas.sync(frame, &wall_sources.obstacles.placed_fields);
        let is_surveyed = wall_sources.survey(frame, settings);
        if are_sent | are_copied | is_surveyed | wall_sources.mask_bits.sync_until_done(frame) {
            self.invalidate();
        }
        if !(if are_lasting { self.laid.claim_until_done(frame) } else { self.laid.claim(frame) }) {
            return false;
        }
        let GridBuffers { state, spare, .. } = grid;
        let (obstacles, owners) = (wall_sources.obstacles.packed.buffer(), &spare.links);
        let texture = wall_sources.mask_texture.as_ref().unwrap_or(&wall_sources.no_texture);
        let bindings = grid
            .bindings()
            .with("obstacles", obstacles)
            .with("mask_bits", wall_sources.mask_bits.buffer())
            .with("mask_texture", texture)
            .with("ground", wall_sources.ground_heights())
            .with("owners_out", owners)
            .with("owners", owners)
            .with("stencils_out", &solver.stencils)
            .with("faces", &state.faces)
            .with("pressure", &state.pressure)
            .with("dye", &state.dye);
        let inputs = (&bindings, &wall_sources.atlas);
        self.rasterize.run(frame, &wall_sources.params(settings), inputs, state.extent.cells());
        self.link.run(frame, &(), inputs, state.extent.sites());
        self.refill.run(frame, &(), &bindings, state.extent.cells());
        solver.stencils_changed(settings.periodic());
        true
    }
}
