//! Plain f64 answers that share no code with the library.

pub mod burial;
pub mod metaballs;
pub mod pressure;
pub mod solids;
pub mod volume;

/// The generator of Numerical Recipes.
pub struct Random(pub u32);

impl Random {
    /// A whole number from 0 up to, but not including, `limit`.
    pub fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 8) % limit
    }

    /// A uniform number from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 24) as f32 / (1 << 24) as f32
    }
}

/// The texels of a texture of 32-bit floats.
pub fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

/// The texels of an `Rgba16Float` texture.
pub fn half_texels(bytes: &[u8]) -> Vec<[f32; 4]> {
    let halves: Vec<f32> =
        bytes.as_chunks().0.iter().map(|&bytes| half::f16::from_le_bytes(bytes).to_f32()).collect();
    halves.as_chunks().0.to_vec()
}
