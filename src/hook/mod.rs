//! The user's own WGSL inside our kernels.
//!
//! A hook is first checked alone, so that mistakes carry its own line numbers. Its top-level names
//! then get a prefix, so that they can neither clash with ours nor shadow a built-in that we call.

mod names;

use std::path::Path;

use crate::gpu::compat::naga;
use crate::gpu::{KernelFamily, Shader};
use crate::{Error, Result, text};

/// All that a hook may refer to, besides WGSL itself.
pub(crate) const PRELUDE: &[&str] = wgsl!["hooks/material_types", "hooks/stubs"];

/// WGSL of your own, for [`Metaballs::set_material_hook`](crate::Metaballs::set_material_hook) or
/// [`Metaballs::set_shape`](crate::Metaballs::set_shape), which check it.
///
/// It may declare any functions, constants, structs and private variables, and call
/// `parameter(index: u32) -> vec4f`. Its loops must end: nothing else can stop them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShaderHook {
    file: Option<String>,
    source: String,
}

/// What a kind of hook must provide.
pub(crate) struct Role {
    pub name: &'static str,
    pub signature: &'static str,
    /// A statement that is valid if it does.
    pub call: &'static str,
    /// One of the shaders that it goes into.
    pub shader: &'static Shader,
}

impl ShaderHook {
    /// A hook from its source.
    pub fn new(source: &str) -> Self {
        Self { file: None, source: text::tidy(source) }
    }

    /// A hook from a file, which errors then name.
    ///
    /// # Errors
    /// [`Error::Read`] if it cannot be read.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self { file: Some(path.display().to_string()), ..Self::new(&text::read(path)?) })
    }

    pub(crate) fn compile(&self, role: &Role) -> Result<KernelFamily> {
        let refusal = |offset: Option<usize>, message: String| Error::InvalidHook {
            name: self.file.clone().unwrap_or_else(|| role.name.into()),
            line: offset.map(|offset| {
                1 + self.source.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u32
            }),
            message,
        };
        if let Some((offset, word)) = names::first_forbidden(&self.source) {
            return Err(refusal(
                Some(offset),
                format!("`{word}` cannot be used in a hook; pass data with `parameter`"),
            ));
        }
        // Followed by anything, a hook that ends too early would be blamed for what follows.
        let alone = format!("{}\n{}", PRELUDE.join("\n"), self.source);
        let start = alone.len() - self.source.len();
        validate(&alone).map_err(|fault| {
            let own = fault.offsets.iter().find_map(|offset| offset.checked_sub(start));
            refusal(own, fault.message)
        })?;
        let called =
            format!("{alone}\n@compute @workgroup_size(1) fn ferrofx_entry() {{ {} }}", role.call);
        validate(&called)
            .map_err(|_| refusal(None, format!("it must declare `{}`", role.signature)))?;

        let prefixed = names::prefixed(&self.source) + "\n";
        validate(&(prefixed.clone() + &role.shader.source()))
            .map_err(|fault| refusal(None, fault.message))?;
        Ok(KernelFamily::new(prefixed))
    }
}

struct Fault {
    message: String,
    /// The most telling first.
    offsets: Vec<usize>,
}

/// Allows nothing beyond core WebGPU.
fn validate(source: &str) -> Result<(), Fault> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let start = |span: naga::Span| span.to_range().map(|range| range.start);
    let module = naga::front::wgsl::parse_str(source).map_err(|error| Fault {
        message: error.message().into(),
        offsets: error.labels().filter_map(|(span, _)| start(span)).collect(),
    })?;
    let outcome = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    outcome.map(drop).map_err(|error| {
        let outermost: &dyn std::error::Error = error.as_inner();
        let causes = std::iter::successors(Some(outermost), |cause| cause.source());
        let mut offsets: Vec<_> = error.spans().filter_map(|(span, _)| start(*span)).collect();
        offsets.reverse();
        Fault { message: causes.map(ToString::to_string).collect::<Vec<_>>().join(": "), offsets }
    })
}
