//! The user's own WGSL inside our shaders.
//!
//! A hook is first checked alone, so that mistakes carry its own line numbers. Its top-level names
//! then get a prefix, so that they can neither clash with ours nor shadow a built-in that we call.
//! Last, every shader that it goes into is built, since only then does the platform's compiler see
//! it.

mod names;
mod resources;
mod size;

use std::path::Path;
use std::sync::Arc;

pub(crate) use resources::HookLayout;
pub use resources::HookResource;

use crate::gpu::compat::{self, naga};
use crate::gpu::{Family, Shader, map_on_threads};
use crate::support::text;
use crate::{Context, Error, Result};

/// WGSL of your own, for [`Metaballs::set_material_hook`](crate::Metaballs::set_material_hook),
/// [`Metaballs::set_shape`](crate::Metaballs::set_shape) or
/// [`LightHook::new`](crate::LightHook::new), which check it.
///
/// It may declare any functions, constants, structs and private variables. Those of metaballs may
/// call `parameter(index: u32) -> vec4f`. Its loops must end: nothing else can stop them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShaderHook {
    file: Option<String>,
    source: String,
}

/// What a kind of hook must provide.
pub(crate) struct Role {
    pub name: &'static str,
    /// Each function's signature, and a statement that is valid if it is declared so.
    pub functions: &'static [[&'static str; 2]],
    /// Declares all that it may refer to, besides WGSL itself.
    pub prelude: &'static str,
    /// What its names get, and what the stand-ins for its functions have.
    pub prefix: &'static str,
    /// Whether it may declare buffers, textures and samplers.
    pub has_resources: bool,
}

/// A hook in which naga has found no fault.
pub(crate) struct CheckedHook {
    pub role: &'static Role,
    /// What errors call it.
    pub name: String,
    /// With its names prefixed.
    pub source: String,
    /// Enough to compile it.
    pub stack_bytes: usize,
    /// Of its resources, if its role has any.
    pub layout: Option<HookLayout>,
}

impl CheckedHook {
    /// The error for a fault that is in no one line.
    pub fn refusal(&self, message: String) -> Error {
        Error::InvalidHook { name: self.name.clone(), line: None, message }
    }
}

/// Declares the number of the bind group that holds a hook's resources. It comes after the
/// shader's own groups, which kernels have more of than draws.
pub(crate) fn group_declaration(group: usize) -> String {
    format!("\nconst HOOK_GROUP = {group};\n")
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

    /// Checks it, and builds all the kernels that it goes into.
    pub(crate) fn compile(
        &self,
        context: &Context,
        role: &'static Role,
        shaders: &[&'static Shader],
    ) -> Result<Arc<Family>> {
        let family = Family::of(self.check(context, role, shaders[0])?);
        family.build_kernels(context, shaders)?;
        Ok(family)
    }

    /// Checks it by itself, and within one of the shaders that it goes into.
    pub(crate) fn check(
        &self,
        context: &Context,
        role: &'static Role,
        shader: &Shader,
    ) -> Result<Arc<CheckedHook>> {
        let stack_bytes = size::stack_bytes(&self.source)
            .map_err(|(offset, message)| self.refusal(role, Some(offset), message))?;
        let check = |(): &()| {
            self.check_words(role)?;
            let source = match role.has_resources {
                true => names::with_bindings(&self.source),
                false => self.source.clone(),
            };
            let hook = Self { source, file: self.file.clone() };
            let hook = Arc::new(hook.checked_alone(context, role, stack_bytes)?);
            let whole = shader.source(std::slice::from_ref(&hook)) + &group_declaration(3);
            validate(&whole).map_err(|fault| hook.refusal(fault.message))?;
            Ok(hook)
        };
        // The caller's own stack may be small.
        map_on_threads(&[()], 1, stack_bytes, check)
            .map_err(|error| {
                self.refusal(role, None, format!("no thread could check it: {error}"))
            })?
            .remove(0)
    }

    fn name(&self, role: &Role) -> String {
        self.file.clone().unwrap_or_else(|| role.name.into())
    }

    fn refusal(&self, role: &Role, offset: Option<usize>, message: String) -> Error {
        Error::InvalidHook {
            name: self.name(role),
            line: offset.map(|offset| {
                1 + self.source.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u32
            }),
            message,
        }
    }

    fn check_words(&self, role: &Role) -> Result<()> {
        let refusal = |offset, message| Err(self.refusal(role, Some(offset), message));
        let sampling = if role.has_resources { names::IMPLICIT_SAMPLING } else { &[] };
        if let Some((offset, word)) = names::first_forbidden(&self.source, sampling) {
            let advice = match (role.has_resources, word) {
                (false, _) => "; pass data with `parameter`",
                (true, "group" | "binding") => "; leave it out, since resources go by name",
                _ if sampling.contains(&word) => {
                    "; use `textureSampleLevel` or `textureSampleCompareLevel`"
                }
                _ => "",
            };
            return refusal(offset, format!("`{word}` cannot be used in a hook{advice}"));
        }
        names::unclosed_comment(&self.source)
            .map_or(Ok(()), |offset| refusal(offset, "this `/*` is never closed by a `*/`".into()))
    }

    fn checked_alone(
        &self,
        context: &Context,
        role: &'static Role,
        stack_bytes: usize,
    ) -> Result<CheckedHook> {
        let refusal = |offset, message| self.refusal(role, offset, message);
        let group = if role.has_resources { group_declaration(0) } else { String::new() };
        // Followed by anything, a hook that ends too early would be blamed for what follows.
        let alone = format!("{}{group}\n{}", role.prelude, self.source);
        let start = alone.len() - self.source.len();
        let (module, _) = validate(&alone).map_err(|fault| {
            let own = fault.offsets.iter().find_map(|offset| offset.checked_sub(start));
            let is_ours = fault.message.starts_with("redefinition")
                && fault.offsets.iter().any(|&offset| offset < start);
            let advice =
                if is_ours { "; ferrofx declares that for you, so rename yours" } else { "" };
            refusal(own, fault.message + advice)
        })?;
        size::check_expansion(&module).map_err(|message| refusal(None, message))?;
        let called = |calls: &str| {
            validate(&format!(
                "{alone}\n@compute @workgroup_size(1) fn ferrofx_entry() {{ {calls} }}"
            ))
        };
        let calls: String = role.functions.iter().map(|[_, call]| format!("{{{call}}}")).collect();
        let (module, info) = called(&calls).map_err(|fault| {
            let is_wrong = |[_, call]: &&[&str; 2]| called(call).is_err();
            let missing = role.functions.iter().find(is_wrong);
            refusal(
                None,
                missing.map_or(fault.message, |[it, _]| format!("it must declare `{it}`")),
            )
        })?;
        let layout = role.has_resources.then(|| HookLayout::new(context, &module, &info));
        Ok(CheckedHook {
            role,
            name: self.name(role),
            source: names::prefixed(&self.source, role.prefix) + "\n",
            stack_bytes,
            layout: layout.transpose().map_err(|message| refusal(None, message))?,
        })
    }
}

struct Fault {
    message: String,
    /// The most telling first.
    offsets: Vec<usize>,
}

/// Allows nothing beyond core WebGPU.
fn validate(source: &str) -> Result<(naga::Module, naga::valid::ModuleInfo), Fault> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let start = |span: naga::Span| span.to_range().map(|range| range.start);
    let module = naga::front::wgsl::parse_str(source).map_err(|error| Fault {
        message: joined(std::iter::once(error.message()).chain(compat::notes(&error))),
        offsets: error.labels().filter_map(|(span, _)| start(span)).collect(),
    })?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::CUBE_ARRAY_TEXTURES);
    validator.validate(&module).map(|info| (module, info)).map_err(|error| {
        let outermost: &dyn std::error::Error = error.as_inner();
        let causes = std::iter::successors(Some(outermost), |cause| cause.source());
        let mut offsets: Vec<_> = error.spans().filter_map(|(span, _)| start(*span)).collect();
        offsets.reverse();
        Fault { message: joined(causes), offsets }
    })
}

/// Each part is cut short, since naga quotes what it found, however long that is.
fn joined(parts: impl Iterator<Item = impl ToString>) -> String {
    const MAX_LETTERS: usize = 300;
    parts.map(|part| format!("{:.MAX_LETTERS$}", part.to_string())).collect::<Vec<_>>().join(": ")
}
