//! The passes of a step that move the smoke, heat, fuel and colour on.

use super::GasSettings;
use super::fields::{GasFields, kernel};
use super::grid::{Extent, GasParams, tiles};
use super::sources::Sources;
use crate::gpu::{Features, Kernel, Voxels};
use crate::shaders::TINT;
use crate::shaders::effects::gas as wesl;
use crate::solids::ShapeKernel;
use crate::{Context, Frame};

pub(super) struct Contents {
    /// For the contents, and for the tints if there are any.
    reacting: Vec<ShapeKernel>,
    carrying: [Kernel; 2],
}

footprint!(Contents: reacting, carrying);

impl Contents {
    pub fn new(context: &Context, extent: Extent) -> Self {
        let react = |features: Features| {
            let features = features.and(Voxels::features(context));
            ShapeKernel::new(context, &wesl::REACT, features, Kernel::new)
        };
        let variants =
            std::iter::once(Features::default()).chain(extent.is_colored.then_some(TINT));
        Self {
            reacting: variants.map(react).collect(),
            carrying: [&wesl::PREDICT_VOXELS, &wesl::CORRECT_VOXELS].map(|it| kernel(context, it)),
        }
    }

    /// Emits, burns and fades, and then carries the result along the flow.
    pub fn step(
        &mut self,
        frame: &mut Frame<'_>,
        (settings, params): (&GasSettings, GasParams),
        fields: &GasFields,
        sources: &Sources,
    ) {
        let (params, atlas) = (sources.shapes.params(params, settings), &sources.shapes.atlas);
        let ([departed, predicted], groups) = (&fields.scratch, tiles(fields.extent.voxels()));
        let [predict, correct] = &mut self.carrying;
        for (react, carried) in self.reacting.iter_mut().zip(fields.carried()) {
            let bindings = (sources.add_to(fields.bindings()))
                .with("tints", &carried.image)
                .with("departed", &departed.image)
                .with("predicted", &predicted.image);
            departed.write(frame, bindings.clone(), |frame, all| {
                react.run(frame, &params, (all, atlas), groups)
            });
            predicted.write(frame, bindings.clone(), |frame, all| {
                predict.run(frame, &params, all, groups)
            });
            carried.write(frame, bindings, |frame, all| correct.run(frame, &params, all, groups));
        }
    }
}
