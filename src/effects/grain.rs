//! Film grain over the whole picture.

use glam::DMat4;

use crate::gpu::{Bindings, Coverage, DrawShader};
use crate::shaders::effects::grain as wesl;
use crate::support::check;
use crate::view::{Drawing, PerView};
use crate::{Context, Frame, Result, View, wgpu};

static GRAIN: DrawShader =
    DrawShader { shader: &wesl::GRAIN, instances: &[], coverage: Coverage::Filter };

twin! {
    struct GrainUniform {
        amount: f32,
        frame_index: u32,
        _pad: [u32; 2],
    }
}

/// Fine, moving noise over all that was drawn, in which the noise of jittered effects no longer
/// stands out. It keeps the picture's mean brightness, and works on any device.
///
/// Each frame: [`prepare`](Self::prepare), and [`draw`](Self::draw) last of all.
pub struct Grain {
    context: Context,
    amount: f32,
    views: PerView<Drawing>,
}

footprint!(pub Grain: views);

impl Grain {
    /// Grain that changes a pixel's light by up to `amount` of itself. 0.1 is subtle.
    ///
    /// # Errors
    /// If the amount is not from 0 to 1.
    pub fn new(context: &Context, amount: f32) -> Result<Self> {
        let mut grain = Self { context: context.clone(), amount: 0.0, views: PerView::new() };
        grain.set_amount(amount).map(|()| grain)
    }

    /// The amount in use.
    pub fn amount(&self) -> f32 {
        self.amount
    }

    /// Changes the amount from the next `prepare` on.
    ///
    /// # Errors
    /// If it is not from 0 to 1.
    pub fn set_amount(&mut self, amount: f32) -> Result<()> {
        check::number("amount", amount, check::UNIT)?;
        self.amount = amount;
        Ok(())
    }

    /// Builds the pipeline for a view now, rather than in its first `prepare`.
    ///
    /// # Errors
    /// If the view is of another context.
    pub fn precompile(&self, view: &View) -> Result<()> {
        Drawing::precompile(&self.context, view, &GRAIN)
    }

    /// Readies the grain for one view. Each update of the view gives new noise.
    ///
    /// # Errors
    /// If the view has not been updated, or it or the frame is of another context.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        let state = view.state_for(&self.context, frame)?;
        let drawing = self.views.prepare(view, |_| true, || Drawing::new(view, &GRAIN));
        let uniform =
            GrainUniform { amount: self.amount, frame_index: state.frame_index, _pad: [0; 2] };
        drawing.update(frame, state, DMat4::IDENTITY, &uniform);
        drawing.bind(&self.context, state, Bindings::new());
        Ok(())
    }

    /// Covers the viewport, if it was prepared for this view.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(drawing) = self.views.get(view) {
            drawing.draw(pass, 1);
        }
    }
}

opaque_debug!(Grain);
