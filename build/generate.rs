//! Writing the assembled shaders as Rust: what `crate::shaders` holds.
//!
//! Each folder and file becomes a module. A file with an entry point also gives a `Shader` in its
//! folder's module, so `shaders/effects/fog/march.wesl` is `shaders::effects::fog::MARCH`.

use std::collections::{BTreeMap, BTreeSet};

use crate::linker::{Assembly, LIGHTING, Module, Package};

/// A Rust module in the making.
#[derive(Default)]
struct Scope<'a> {
    code: String,
    children: BTreeMap<&'a str, Scope<'a>>,
}

impl<'a> Scope<'a> {
    fn code_at(&mut self, path: impl Iterator<Item = &'a str>) -> &mut String {
        &mut path.fold(self, |scope, name| scope.children.entry(name).or_default()).code
    }

    fn written(&self) -> String {
        let child =
            |(name, scope): (_, &Self)| format!("pub mod {name} {{\n{}}}\n", scope.written());
        self.code.clone() + &self.children.iter().map(child).collect::<String>()
    }
}

pub fn rust_module(package: &Package<'_>) -> Result<String, String> {
    let features =
        Vec::from_iter(BTreeSet::from_iter(package.modules().flat_map(Module::features)));
    let (mut root, mut entries, mut reached) = (Scope::default(), String::new(), BTreeSet::new());
    for module in package.modules() {
        *root.code_at(module.path.split("::")) += &constants(module);
        if module.is_entry() || module.path == LIGHTING {
            let variants = package.variants(module)?;
            reached.extend(variants.iter().flat_map(|variant| variant.items.clone()));
            let (folder, file) = module.path.rsplit_once("::").ok_or("a shader needs a folder")?;
            let (name, value) = (file.to_uppercase(), shader(module, &variants, &features));
            *root.code_at(folder.split("::")) +=
                &format!("pub static {name}: crate::gpu::Shader = {value};\n");
            if module.is_entry() {
                entries += &format!("&{folder}::{name}, ");
            }
        }
    }
    for feature in &features {
        let (name, value) = (feature.to_uppercase(), feature_set(&[feature], &features));
        root.code += &format!("pub const {name}: crate::gpu::Features = {value};\n");
    }
    let items = package.modules().flat_map(|module| {
        module.declarations.iter().map(|declaration| (module.file, declaration.name))
    });
    let unreached: Vec<_> = items.filter(|item| !reached.contains(item)).collect();
    root.code += &format!("pub static ALL: &[&crate::gpu::Shader] = &[{entries}];\n");
    root.code += &format!("#[cfg(test)] pub static UNREACHED: &[(&str, &str)] = &{unreached:?};\n");
    Ok(root.written())
}

/// Those that are plain numbers, so that Rust need not repeat them.
fn constants(module: &Module<'_>) -> String {
    let numbers = module.declarations.iter().filter_map(|declaration| declaration.as_number());
    numbers.map(|[name, kind, value]| format!("pub const {name}: {kind} = {value};\n")).collect()
}

/// The first variant, which has no feature on, holding the others.
fn shader(module: &Module<'_>, variants: &[Assembly<'_>], features: &[&str]) -> String {
    let Assembly { features: on, parts, stand_ins, resources, params, is_lit, .. } = &variants[0];
    let words: Vec<&str> = module.path.split("::").collect();
    let folder_and_file = words[words.len() - 2..].join(" ");
    let name = [&[&*folder_and_file], &on[..]].concat().join(", ").replace('_', " ");
    let on = feature_set(on, features);
    let resources: String =
        resources.iter().map(|(name, kind)| format!("({name:?}, {kind}), ")).collect();
    let others: String =
        variants[1..].chunks(1).map(|other| shader(module, other, features) + ", ").collect();
    format!(
        "crate::gpu::Shader {{
            name: {name:?},
            features: {on},
            parts: &{parts:?},
            stand_ins: &{stand_ins:?},
            resources: {{ use crate::wgpu::*; &[{resources}] }},
            params: {params:?},
            is_lit: {is_lit},
            variants: &[{others}],
        }}"
    )
}

fn feature_set(on: &[&str], all: &[&str]) -> String {
    let bits =
        all.iter().rev().fold(0, |bits, feature| bits << 1 | u32::from(on.contains(feature)));
    format!("crate::gpu::Features({bits})")
}
