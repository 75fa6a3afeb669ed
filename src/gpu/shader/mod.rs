//! Shaders as the build script has assembled them, and the user's hooks in them.

mod hook;

use std::sync::Arc;

pub(crate) use hook::{CheckedHook, HookLayout, Role, group_declaration};
pub use hook::{HookResource, ShaderHook};

use crate::wgpu;

/// An entry file of `shaders/` with all that it imports. They are all in [`crate::shaders`].
pub(crate) struct Shader {
    /// Unique: it is the key of the pipeline cache.
    pub name: &'static str,
    /// Those that are on in it.
    pub features: Features,
    pub parts: &'static [&'static str],
    /// The name and text of each function that a user's hook replaces.
    pub stand_ins: &'static [(&'static str, &'static str)],
    /// What it binds by name, in the order of their binding numbers: all of a draw's resources, and
    /// all of a kernel's but for the next two. One uniform may be there twice.
    pub resources: &'static [(&'static str, wgpu::BindingType)],
    /// The type of the uniform that each dispatch is given anew, if it has one.
    pub params: Option<&'static str>,
    /// Whether it needs the view's lighting bind group.
    pub is_lit: bool,
    /// The same with each other choice among the features that change it.
    pub variants: &'static [Shader],
}

/// A set of the features that shaders ask for with `@if`. Each is a constant in [`crate::shaders`].
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Features(pub u32);

impl Features {
    pub fn when(self, is_on: bool) -> Self {
        if is_on { self } else { Self::default() }
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Shader {
    /// The variant with these features on. Those that do not change it are ignored.
    pub fn variant(&'static self, features: Features) -> &'static Self {
        // A variant comes after all that have only some of its features.
        let has_no_others = |variant: &&Self| variant.features.and(features) == features;
        self.variants.iter().rfind(has_no_others).unwrap_or(self)
    }

    /// Its whole text, with the hooks in the place of their stand-ins.
    pub fn source(&self, hooks: &[Arc<CheckedHook>]) -> String {
        let is_replaced = |name: &str| hooks.iter().any(|hook| name.starts_with(hook.role.prefix));
        let kept = self.stand_ins.iter().filter(|(name, _)| !is_replaced(name));
        let own = kept.map(|&(_, text)| text).chain(self.parts.iter().copied());
        hooks.iter().map(|hook| &*hook.source).chain(own).collect()
    }

    /// The length of its text, which tells roughly how long it takes to compile.
    pub fn length(&self) -> usize {
        self.parts.iter().map(|part| part.len()).sum()
    }
}

pub(crate) fn all_variants() -> impl Iterator<Item = &'static Shader> {
    crate::shaders::ALL.iter().flat_map(|&shader| std::iter::once(shader).chain(shader.variants))
}

/// The name and text of every variant of every shader.
pub fn assembled_shaders() -> impl Iterator<Item = (&'static str, String)> {
    all_variants().map(|shader| (shader.name, shader.source(&[])))
}
