use super::Context;
use crate::support::check;
use crate::wgpu::{self, CompareFunction, TextureFormat};
use crate::{Error, Result};

/// The attachments of the host's render pass. It must match the pass that effects draw into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub(super) color: Option<TextureFormat>,
    encoding: Option<Encoding>,
    pub(super) depth: Option<(TextureFormat, CompareFunction)>,
    pub(super) writes_depth: bool,
    pub(super) samples: u32,
}

/// What the values stored in a colour target mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Proportional to light: the default for float formats.
    Linear,
    /// Ready for display: the default for all others.
    Srgb,
}

impl Target {
    /// One colour attachment, with one sample and no depth.
    pub fn new(format: TextureFormat) -> Self {
        Self { color: Some(format), encoding: None, depth: None, writes_depth: true, samples: 1 }
    }

    /// A shadow map or depth prepass. Metaballs draw into it, and bubbles if their style says so.
    pub fn depth_only(format: TextureFormat, compare: CompareFunction) -> Self {
        Self { color: None, ..Self::new(format).with_depth(format, compare) }
    }

    /// Adds a depth attachment: `Less` or `LessEqual` usually, `Greater` or `GreaterEqual` for
    /// reverse Z.
    #[must_use]
    pub fn with_depth(mut self, format: TextureFormat, compare: CompareFunction) -> Self {
        self.depth = Some((format, compare));
        self
    }

    /// For a pass whose depth attachment is read-only: effects test depth, and write none.
    #[must_use]
    pub fn with_read_only_depth(mut self) -> Self {
        self.writes_depth = false;
        self
    }

    /// Sets the attachments' sample count.
    #[must_use]
    pub fn with_samples(mut self, samples: u32) -> Self {
        self.samples = samples;
        self
    }

    /// Overrides the format's default encoding, as for a plain Unorm target that holds linear
    /// light.
    #[must_use]
    pub fn with_encoding(mut self, encoding: Encoding) -> Self {
        self.encoding = Some(encoding);
        self
    }

    pub(crate) fn has_color(&self) -> bool {
        self.color.is_some()
    }

    pub(crate) fn writes_depth(&self) -> bool {
        self.depth.is_some() && self.writes_depth
    }

    /// Whether the two tell near from far in opposite ways.
    pub(crate) fn opposes(&self, other: &Self) -> bool {
        use CompareFunction::{Less, LessEqual};
        let is_less = |target: &Self| matches!(target.depth, Some((_, Less | LessEqual)));
        (self.nearer_is_greater() && is_less(other)) || (other.nearer_is_greater() && is_less(self))
    }

    pub(crate) fn has_depth_samples(&self) -> bool {
        self.depth.is_some() && self.samples > 1
    }

    pub(crate) fn nearer_is_greater(&self) -> bool {
        use CompareFunction::{Greater, GreaterEqual};
        matches!(self.depth, Some((_, Greater | GreaterEqual)))
    }

    /// Whether sRGB is wanted and the hardware will not do it.
    pub(crate) fn shader_encodes_srgb(&self) -> bool {
        use TextureFormat as F;
        self.color.is_some_and(|format| {
            let default = match format {
                F::R16Float | F::Rg16Float | F::Rgba16Float | F::Rg11b10Ufloat => Encoding::Linear,
                F::R32Float | F::Rg32Float | F::Rgba32Float => Encoding::Linear,
                _ => Encoding::Srgb,
            };
            self.encoding.unwrap_or(default) == Encoding::Srgb && !hardware_encodes_srgb(format)
        })
    }

    pub(crate) fn check(&self, context: &Context) -> Result<()> {
        if let Some(format) = self.color {
            let flags = attachment_flags(context, format, self.samples)?;
            if !format.has_color_aspect()
                || !flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE)
            {
                let reason = "cannot be blended on this device; use Rgba16Float or an 8-bit format";
                return Err(unsupported(format, reason));
            }
            if self.encoding == Some(Encoding::Linear) && hardware_encodes_srgb(format) {
                let expected = format_args!("Srgb, since the hardware encodes {format:?}");
                return Err(check::invalid("the target's encoding", Encoding::Linear, expected));
            }
        }
        self.check_depth(context)
    }

    /// Checks it as a pass for motion vectors, which are signed and never blended.
    pub(crate) fn check_for_motion(&self, context: &Context) -> Result<()> {
        use TextureFormat::{Rg16Float, Rg32Float, Rgba16Float, Rgba32Float};
        let (Some(format), Some(_)) = (self.color, self.depth) else {
            let expected = "one with both colour and depth";
            return Err(check::invalid("the target of the motion vectors", self, expected));
        };
        if !matches!(format, Rg16Float | Rg32Float | Rgba16Float | Rgba32Float) {
            return Err(unsupported(format, "cannot hold motion vectors; use Rg16Float"));
        }
        attachment_flags(context, format, self.samples)?;
        self.check_depth(context)
    }

    fn check_depth(&self, context: &Context) -> Result<()> {
        if let Some((format, _)) = self.depth {
            if !format.has_depth_aspect() {
                return Err(unsupported(format, "holds no depth; use Depth32Float or Depth24Plus"));
            }
            attachment_flags(context, format, self.samples)?;
        }
        Ok(())
    }
}

pub(super) fn attachment_flags(
    context: &Context,
    format: TextureFormat,
    samples: u32,
) -> Result<wgpu::TextureFormatFeatureFlags> {
    let Some(features) = context.format_features(format) else {
        let reason = format!("needs a device created with {}", format.required_features());
        return Err(unsupported(format, reason));
    };
    if !features.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
        let reason = "cannot be rendered to on this device; use Rgba16Float or an 8-bit format";
        return Err(unsupported(format, reason));
    }
    if !features.flags.sample_count_supported(samples) {
        let counts = features.flags.supported_sample_counts();
        let reason = format!("cannot have {samples} samples on this device; use one of {counts:?}");
        return Err(unsupported(format, reason));
    }
    Ok(features.flags)
}

fn hardware_encodes_srgb(format: TextureFormat) -> bool {
    format != format.remove_srgb_suffix()
}

fn unsupported(format: TextureFormat, reason: impl Into<String>) -> Error {
    Error::UnsupportedFormat { format, reason: reason.into() }
}
