//! Where on a mesh bubbles may go.

/// A weight over a mesh's surface. Bubbles are as dense as it is high.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Region {
    /// The brightness of the first set of vertex colours that is not all white, as exporters'
    /// filler is. Without such a set, the whole surface.
    Auto,
    /// The whole surface, evenly.
    All,
    /// One channel of one set of vertex colours.
    Paint(usize, PaintChannel),
    /// The skin weights of the joints whose names match a pattern with `*`, `?` and `[..]`.
    Bones(String),
    /// The materials whose names match such a pattern.
    Materials(String),
    /// A grey picture of this width and height, a byte a texel from the top left, which repeats
    /// over the mesh's texture coordinates.
    Texture([u32; 2], Vec<u8>),
    /// One weight for each vertex.
    Weights(Vec<f32>),
    /// All of these, multiplied.
    Product(Vec<Region>),
    /// All of these, joined: their weights add up, as far as 1 or the highest of them.
    Union(Vec<Region>),
    /// Everywhere else: 1 less its weight, and at least 0.
    Outside(Box<Region>),
    /// All within this distance, in the rest pose, of the triangles on which it has a weight of a
    /// half or more. The weight is 1 there, and fades to 0 over a quarter of the distance more.
    Around(Box<Region>, f32),
}

impl Region {
    /// This and the other.
    #[must_use]
    pub fn with(self, other: Self) -> Self {
        Self::Union(vec![self, other])
    }

    /// This, except for the other: `Region::All.without(eyes)`.
    #[must_use]
    pub fn without(self, other: Self) -> Self {
        Self::Product(vec![self, Self::Outside(Box::new(other))])
    }

    /// This and all [around](Self::Around) it. Bubbles overhang their place, so take a grown region
    /// away to keep a small part in view.
    #[must_use]
    pub fn grown(self, distance: f32) -> Self {
        Self::Around(Box::new(self), distance)
    }
}

/// A number taken from a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum PaintChannel {
    /// The largest of red, green and blue.
    Brightness,
    /// Red.
    Red,
    /// Green.
    Green,
    /// Blue.
    Blue,
    /// Alpha.
    Alpha,
}

impl PaintChannel {
    pub(super) fn of(self, [red, green, blue, alpha]: [f32; 4]) -> f32 {
        match self {
            Self::Brightness => red.max(green).max(blue),
            Self::Red => red,
            Self::Green => green,
            Self::Blue => blue,
            Self::Alpha => alpha,
        }
    }
}
