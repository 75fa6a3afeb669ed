//! What a preview needs of a material.

use std::sync::Arc;

/// Enough of a glTF material to preview the model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelMaterial {
    /// Linear RGBA.
    pub base_color: [f32; 4],
    /// The image file that multiplies the colour, undecoded; `None` if it cannot be found.
    pub base_color_image: Option<Arc<[u8]>>,
    /// If it is a cut-out, the alpha below which it shows nothing.
    pub alpha_cutoff: Option<f32>,
    /// Whether its alpha blends it with what is behind.
    pub is_blended: bool,
}
