//! Joining shader files by their imports, which are written as in WESL (<https://wesl-lang.dev>).
//!
//! A shader is its entry file and, from other files, just the declarations that it reaches. Names
//! are kept as they are, so that what a graphics debugger shows can be found in the source; two of
//! one name in one shader are an error. Resources get their group and binding here.
//!
//! The `wesl` crate does all this and more, but would add 80 crates to every user's cold build.

mod reflection;
mod syntax;
#[cfg(test)]
mod tests;
mod unroll;

use std::collections::{BTreeMap, BTreeSet};

pub use syntax::Module;
use syntax::{Condition, Declaration};

/// The module whose resources are the lighting bind group.
pub const LIGHTING: &str = "view::lighting";

/// What a user's hook replaces starts with its role's prefix.
fn is_stand_in(name: &str) -> bool {
    ["user_", "host_"].iter().any(|prefix| name.starts_with(prefix))
}

pub struct Package<'a> {
    /// By path.
    modules: BTreeMap<String, Module<'a>>,
    /// The files that declare each name.
    homes: BTreeMap<&'a str, BTreeSet<&'a str>>,
}

/// One shader, with some features on.
#[derive(Default)]
pub struct Assembly<'a> {
    pub features: Vec<&'a str>,
    /// Its text, a declaration at a time. Shaders share most of theirs, and so does the executable.
    pub parts: Vec<String>,
    /// The rest of its text, by name: what hooks replace.
    pub stand_ins: Vec<(&'a str, String)>,
    /// The name and the `wgpu::BindingType` of each of its own resources, by binding number. One
    /// uniform may be there twice.
    pub resources: Vec<(&'a str, String)>,
    /// The type of a kernel's parameters.
    pub params: Option<&'a str>,
    /// Whether a kernel needs the lighting bind group.
    pub is_lit: bool,
    /// The file and name of each declaration.
    pub items: Vec<(&'a str, &'a str)>,
}

type Item<'p, 'a> = (&'p Module<'a>, &'p Declaration<'a>);

impl<'a> Package<'a> {
    /// From each file's path and text.
    pub fn parse(files: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Self, String> {
        let (mut modules, mut homes) = (BTreeMap::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for (file, source) in files {
            let module = Module::parse(file, source)?;
            let is_used = |name| module.declarations.iter().any(|own| own.uses.contains(name));
            if let Some(import) =
                module.imports.iter().find(|it| !it.is_published && !is_used(it.name))
            {
                return Err(format!("{file} imports `{}`, and never uses it", import.name));
            }
            for declaration in &module.declarations {
                homes.entry(declaration.name).or_default().insert(file);
            }
            modules.insert(module.path.clone(), module);
        }
        Ok(Self { modules, homes })
    }

    pub fn modules(&self) -> impl Iterator<Item = &Module<'a>> {
        self.modules.values()
    }

    /// The shaders that an entry file gives: one for each choice among the features that change it,
    /// starting with none on.
    pub fn variants(&self, entry: &Module<'a>) -> Result<Vec<Assembly<'a>>, String> {
        let features = self.features_within_reach(entry);
        let mut choices = vec![Vec::new()];
        for &feature in &features {
            choices.extend(choices.clone().into_iter().map(|on| [on, vec![feature]].concat()));
        }
        let assemble = |features| Linker { package: self, entry, features }.assemble();
        let mut all = choices.into_iter().map(assemble).collect::<Result<Vec<_>, _>>()?;
        // A choice comes after all that have only some of its features, and may add nothing to one.
        let mut seen = BTreeSet::new();
        all.retain(|variant| seen.insert(variant.parts.clone()));
        Ok(all)
    }

    /// Those that the file asks for, or any that it imports from, however indirectly.
    fn features_within_reach(&self, entry: &Module<'a>) -> BTreeSet<&'a str> {
        let (mut waiting, mut seen, mut features) = (vec![entry], BTreeSet::new(), BTreeSet::new());
        while let Some(module) = waiting.pop() {
            features.extend(module.features());
            let paths = module.imports.iter().filter_map(|import| import.from.as_ref());
            waiting.extend(
                paths.filter(|&path| seen.insert(path)).filter_map(|path| self.modules.get(path)),
            );
        }
        features
    }
}

struct Linker<'p, 'a> {
    package: &'p Package<'a>,
    entry: &'p Module<'a>,
    features: Vec<&'a str>,
}

impl<'p, 'a> Linker<'p, 'a> {
    fn holds(&self, condition: Condition<'_>) -> bool {
        condition.is_none_or(|(feature, is_on)| self.features.contains(&feature) == is_on)
    }

    /// What a name means in a module; `None` if that neither declares nor imports it.
    fn look_up(&self, module: &'p Module<'a>, name: &str) -> Result<Option<Item<'p, 'a>>, String> {
        let is_it = |own: &str, condition| own == name && self.holds(condition);
        if let Some(own) = module.declarations.iter().find(|own| is_it(own.name, own.condition)) {
            return Ok(Some((module, own)));
        }
        let Some(import) = module.imports.iter().find(|it| is_it(it.name, it.condition)) else {
            return Ok(None);
        };
        let fault = |what| format!("{} imports `{name}` from {what}", module.file);
        let source = match &import.from {
            Some(path) => (self.package.modules.get(path))
                .ok_or_else(|| fault(format!("`{path}`, which is no file")))?,
            None => self.entry,
        };
        let is_private = source.imports.iter().any(|it| it.name == name && !it.is_published);
        let found = if is_private { None } else { self.look_up(source, name)? };
        found.map(Some).ok_or_else(|| fault(format!("{}, which does not declare it", source.file)))
    }

    /// The entry file's declarations, and all that they need, by name.
    fn reach(&self) -> Result<BTreeMap<&'a str, Item<'p, 'a>>, String> {
        let own = self.entry.declarations.iter().filter(|own| self.holds(own.condition));
        let mut waiting: Vec<Item<'p, 'a>> = own.map(|own| (self.entry, own)).collect();
        let mut reached = BTreeMap::new();
        while let Some((module, declaration)) = waiting.pop() {
            let name = declaration.name;
            match reached.insert(name, (module, declaration)) {
                Some((_, known)) if std::ptr::eq(known, declaration) => continue,
                Some((other, _)) => {
                    let [first, second, entry] = [other.file, module.file, self.entry.file];
                    return Err(format!("{entry} needs the `{name}` of both {first} and {second}"));
                }
                None => {}
            }
            // The hook that takes a stand-in's place may use any import of its file.
            let offered = module.imports.iter().filter(|_| is_stand_in(name));
            for used in declaration.uses.iter().copied().chain(offered.map(|import| import.name)) {
                match self.look_up(module, used)? {
                    Some(item) => waiting.push(item),
                    None => self.require_built_in(module, used)?,
                }
            }
        }
        Ok(reached)
    }

    /// A name that a module neither declares nor imports must be WGSL's own. naga could not tell,
    /// once the files are joined.
    fn require_built_in(&self, module: &Module<'_>, name: &str) -> Result<(), String> {
        self.package.homes.get(name).map_or(Ok(()), |homes| {
            Err(format!(
                "{} uses `{name}`, and does not import it; it is in {homes:?}",
                module.file
            ))
        })
    }

    /// A kernel's groups are its parameters, its own resources and the lighting, as
    /// `src/gpu/frame.rs` sets them. A draw has one.
    fn group_of(&self, (module, resource): Item<'_, '_>) -> u32 {
        if !self.entry.is_kernel() || resource.params_type().is_some() {
            0
        } else if module.path == LIGHTING {
            2
        } else {
            1
        }
    }

    /// Whether a uniform is a shader's third, and must also fill the place of the fourth.
    ///
    /// Debian 12's lavapipe (Mesa 22.3) notes the uniforms that a shader branches on, and may crash
    /// if one is in the fourth uniform buffer of its layout. It overlooks a table, so that may be
    /// there. Otherwise the place gets a copy that the shader never reads.
    fn is_bound_twice(&self, resource: &Declaration<'a>, reached: &[Item<'_, 'a>]) -> bool {
        let mut uniforms: Vec<_> = reached.iter().filter(|(_, it)| it.is_uniform()).collect();
        uniforms.sort_by_key(|&&item| self.group_of(item));
        let [_, _, (_, third), (_, fourth), ..] = uniforms[..] else { return false };
        third.name == resource.name && !fourth.is_table()
    }

    /// Gives a resource its binding in its group, and notes it in the assembly.
    fn place(
        &self,
        (module, resource): Item<'_, 'a>,
        reached: &[Item<'_, 'a>],
        assembly: &mut Assembly<'a>,
    ) -> Result<usize, String> {
        let is_kernel = self.entry.is_kernel();
        if is_kernel && let Some(params) = resource.params_type() {
            return match assembly.params.replace(params) {
                None => Ok(0),
                Some(other) => Err(format!("{} has parameters besides `{other}`", self.entry.file)),
            };
        }
        if is_kernel && module.path == LIGHTING {
            assembly.is_lit = true;
            // Also those that this kernel does not use count, since all kernels share the group.
            let before = module.declarations.iter().take_while(|other| other.name != resource.name);
            return Ok(before.filter(|other| other.is_resource()).count());
        }
        let kind = reflection::binding_type(resource, reached.iter().map(|&(_, user)| user))
            .ok_or_else(|| format!("{}: `{}` cannot be bound", module.file, resource.name))?;
        let binding = assembly.resources.len();
        let copies = 1 + usize::from(self.is_bound_twice(resource, reached));
        assembly.resources.extend(std::iter::repeat_n((resource.name, kind), copies));
        Ok(binding)
    }

    fn assemble(&self) -> Result<Assembly<'a>, String> {
        let mut reached: Vec<Item<'p, 'a>> = self.reach()?.into_values().collect();
        // Tables go last, where one can be the fourth uniform. The lighting group keeps its order.
        let is_last = |it: &Declaration<'_>| it.is_table() && self.entry.path != LIGHTING;
        reached.sort_by_key(|(module, it)| (is_last(it), module.file, it.text.as_ptr()));
        let mut assembly = Assembly { features: self.features.clone(), ..Default::default() };
        let constant = |name: &str| {
            let (_, declaration) = reached.iter().find(|(_, it)| it.name == name)?;
            declaration.as_number()?[2].parse().ok()
        };
        for &(module, declaration) in &reached {
            if assembly.items.last().is_none_or(|&(file, _)| file != module.file) {
                assembly.parts.push(format!("// ---- {}\n\n", module.file));
            }
            assembly.items.push((module.file, declaration.name));
            let mut part = declaration.comment.to_owned();
            if declaration.is_resource() {
                let group = self.group_of((module, declaration));
                let binding = self.place((module, declaration), &reached, &mut assembly)?;
                part += &format!("@group({group}) @binding({binding}) ");
            }
            let text = unroll::unrolled(declaration.text, &constant)
                .map_err(|fault| format!("{}: {fault}", module.file))?;
            part.extend([&text, "\n\n"]);
            if is_stand_in(declaration.name) {
                assembly.stand_ins.push((declaration.name, part));
            } else {
                assembly.parts.push(part);
            }
        }
        Ok(assembly)
    }
}
