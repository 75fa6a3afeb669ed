//! Soap on a mesh that Bevy animates.

mod settings;
mod soap;
mod tools;

use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, RenderApp};
pub use settings::{BubbleAmount, BubbleDrift, BubbleRegion, BubbleStyle, Bubbles, PaintChannel};
pub(crate) use soap::Soap;
pub(super) use soap::step;
pub use tools::{BubblePopped, Rinses, Sponge, Wipe, WipeProgress};

use super::Running;
use crate::tracking::{relay, track};

pub(super) fn register(app: &mut App) {
    app.register_type::<Bubbles>()
        .register_type::<BubbleStyle>()
        .register_type::<BubbleDrift>()
        .register_type::<Sponge>()
        .register_type::<Rinses>()
        .register_type::<WipeProgress>()
        .add_message::<Wipe>()
        .add_message::<BubblePopped>();
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((track::<Bubbles>, track::<BubbleStyle>, track::<BubbleDrift>)).add_plugins((
        track::<Sponge>,
        track::<Rinses>,
        track::<WipeProgress>,
        relay::<Wipe>,
    ));
    soap::Refusals::add_to(app.sub_app_mut(RenderApp).init_gpu_resource::<Running<Soap>>());
}
