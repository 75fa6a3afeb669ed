//! Putting something translucent behind clear surfaces that have already been prepared.
//!
//! Clear metaballs write depth, so the host's depth test hides whatever is drawn behind them later.
//! Such an effect therefore also draws itself into the underlay, and each clear layer's picture is
//! corrected to show that, bent and tinted. `shaders/view/see_through.wesl` has the sum. All
//! effects in a view take turns with one underlay.

use std::sync::Mutex;

use super::composite::COLOR_FORMAT;
use super::{SceneDepth, View, ViewState};
use crate::gpu::{Bindings, DISTANCE_FORMAT, Image, Kernel, Once, lock, pixel_tiles};
use crate::shaders::view::underlay::UNDERLAY_CELL;
use crate::shaders::view::{MARK_LANDINGS, SEE_THROUGH};
use crate::{Context, Frame, Target, wgpu};

/// Pictures of the viewport's size.
pub(crate) struct Underlay {
    size: [u32; 2],
    /// `nearest` has the clear layers, and `farthest` does not.
    depth: SceneDepth,
    /// A texel for each cell: 1 if a clear layer looks there.
    wanted: Image,
    /// Those two depend on the layers alone.
    surveyed: Stamp,
    /// Premultiplied light. With several clear layers, the second is what the first makes of it for
    /// those that follow, and so on by turns.
    colors: [Image; 2],
    /// The distance from the near plane, and 1, premultiplied.
    distance: Image,
    corrected: Image,
    /// A pair for each layer, since a kernel keeps only a few bind groups.
    kernels: Vec<[Kernel; 2]>,
}

/// Work that is done once for each state of a view's layers.
#[derive(Default)]
pub(crate) struct Stamp {
    /// The view's update, and the version of its layers.
    state: [u32; 2],
    done: Once,
}

impl Stamp {
    /// Whether the caller must record it now.
    pub fn claim(&mut self, frame: &Frame<'_>, view: &ViewState) -> bool {
        let state = [view.frame_index, view.layers.version()];
        if self.state != state {
            *self = Self { state, done: Once::default() };
        }
        self.done.claim(frame)
    }
}

/// Empty until a view first needs one.
#[derive(Default)]
pub(super) struct SharedUnderlay(Mutex<Option<Underlay>>);

opaque_debug!(SharedUnderlay);

impl View {
    /// Whether clear metaballs can hide anything in it.
    pub(crate) fn may_need_underlay(&self) -> bool {
        self.target.has_color()
            && self.target.writes_depth()
            && self.context.require_compute("").is_ok()
    }

    /// Whether there is something clear to show through. That takes the host's depth too, to tell
    /// what else is in the way.
    pub(crate) fn needs_underlay(&self, state: &ViewState) -> bool {
        state.scene_depth.is_some() && state.layers.has_clear() && self.may_need_underlay()
    }

    /// Lends the view's underlay.
    pub(crate) fn with_underlay(&self, state: &ViewState, work: impl FnOnce(&mut Underlay)) {
        let mut shared = lock(&self.underlay.0);
        shared.take_if(|underlay| underlay.size != state.size);
        work(shared.get_or_insert_with(|| Underlay::new(&self.context, state.size)));
    }
}

impl Underlay {
    /// Of the pass of [`fill`](Self::fill), for a draw whose coverage is `Offscreen`.
    pub fn target() -> Target {
        Target::new(COLOR_FORMAT)
    }

    /// All that a view may need.
    pub fn kernels(context: &Context) -> ([Kernel; 3], [Kernel; 2]) {
        (SceneDepth::kernels(context), layer_kernels(context))
    }

    fn new(context: &Context, size: [u32; 2]) -> Self {
        use wgpu::TextureUsages as Usage;
        let both = Usage::RENDER_ATTACHMENT | Usage::STORAGE_BINDING;
        let cells = size.map(|side| side.div_ceil(UNDERLAY_CELL));
        Self {
            size,
            depth: SceneDepth::new(context, size),
            wanted: context.image_for(
                "underlay cells",
                cells,
                wgpu::TextureFormat::Rgba8Unorm,
                both,
            ),
            surveyed: Stamp::default(),
            colors: [size, [1, 1]]
                .map(|size| context.image_for("underlay", size, COLOR_FORMAT, both)),
            distance: context.image_for(
                "underlay distance",
                size,
                DISTANCE_FORMAT,
                Usage::RENDER_ATTACHMENT,
            ),
            corrected: context.image("corrected layer", size, COLOR_FORMAT),
            kernels: Vec::new(),
        }
    }

    /// Adds what `shaders/view/underlay.wesl` binds.
    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings
            .with("front_depth", &self.depth.nearest)
            .with("solid_depth", &self.depth.farthest)
            .with("wanted", &self.wanted)
    }

    /// Has `draw` fill it, and adds that to the pictures of the view's clear layers.
    pub fn fill(
        &mut self,
        frame: &mut Frame<'_>,
        view: &ViewState,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        let context = frame.context().clone();
        let (solid, clear) = view.layers.by_clearness();
        self.kernels.resize_with(clear.len(), || layer_kernels(&context));
        let tiles = pixel_tiles(self.size);
        let inputs = |index: usize| {
            let layer = &clear[index];
            (layer.params(view, index + 1 < clear.len()), layer.add_to(Bindings::new()))
        };
        if self.surveyed.claim(frame, view) {
            drop(frame.draw_into([&self.wanted]));
            self.depth.update_with_clear(frame, view, &solid, &clear);
            for (index, [mark, _]) in self.kernels.iter_mut().enumerate() {
                let (params, bindings) = inputs(index);
                mark.run(frame, &params, &bindings.with("wanted_out", &self.wanted), tiles);
            }
        }
        draw(&mut frame.draw_into([&self.colors[0], &self.distance]));

        if clear.len() > 1 && self.colors[1].texture.size() != self.colors[0].texture.size() {
            self.colors[1] = context.image("underlay", self.size, COLOR_FORMAT);
        }
        for (index, [_, see_through]) in self.kernels.iter_mut().enumerate() {
            let (params, bindings) = inputs(index);
            let bindings = bindings
                .with("underlay", &self.colors[index % 2])
                .with("underlay_distance", &self.distance)
                .with("next_out", &self.colors[1 - index % 2])
                .with("corrected_out", &self.corrected);
            see_through.run(frame, &params, &bindings, tiles);
            frame.copy_image(&self.corrected, &clear[index].picture.color);
        }
    }
}

fn layer_kernels(context: &Context) -> [Kernel; 2] {
    [&MARK_LANDINGS, &SEE_THROUGH].map(|shader| Kernel::new(context, shader))
}
