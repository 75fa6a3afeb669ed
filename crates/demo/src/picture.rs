//! Pictures on the CPU.

/// An image in sRGB with alpha, a byte for each channel.
#[derive(Clone)]
pub struct Picture {
    /// Width and height.
    pub size: [u32; 2],
    /// Row after row, from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// Reads a PNG or JPEG file; `None` if the bytes are neither.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let image = image::load_from_memory(bytes).ok()?.into_rgba8();
        Some(Self { size: image.dimensions().into(), pixels: image.as_chunks().0.to_vec() })
    }
}
