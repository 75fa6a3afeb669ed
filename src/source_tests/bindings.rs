//! The names that Rust binds resources by. `src/gpu/bind_groups.rs` checks what each dispatch is
//! given; these checks also reach code that no test runs, and resources of one type.

use std::collections::HashSet;

use super::{MODULES, library_code, naga, words};
use crate::gpu::all_variants;
use crate::shaders::{HOOKED, view::LIGHTING};
use crate::wgpu::{BindingType, BufferBindingType, TextureSampleType};

/// Each `.with("name", resource)` of one statement: the name, and the resource's last word.
fn bindings_in(statement: &str) -> Vec<(&str, &str)> {
    let calls = statement.split(".with(\"").skip(1).filter_map(|call| call.split_once('"'));
    calls
        .map(|(name, rest)| {
            let mut resource = words(rest.split(')').next().unwrap_or(rest));
            (name, resource.rfind(|&word| word != "buffer").unwrap_or_default())
        })
        .collect()
}

/// Two that are each given what the other is named after.
fn crossed(statement: &str) -> Option<[&str; 2]> {
    let stem = |name: &str| name.trim_end_matches("_out").trim_end_matches('s').to_owned();
    let is_named_after = |name: &str, word: &str| {
        words(&stem(name).replace('_', " ")).any(|own| own == stem(word))
            || stem(name) == stem(word)
    };
    let bindings = bindings_in(statement);
    let mut pairs =
        bindings.iter().flat_map(|first| bindings.iter().map(move |second| (first, second)));
    pairs.find_map(|(&(name, given), &(other, others))| {
        (is_named_after(other, given)
            && is_named_after(name, others)
            && !is_named_after(name, given))
        .then_some([name, other])
    })
}

#[test]
fn every_name_that_is_bound_is_one_that_a_shader_declares_and_the_reverse() {
    let declared: HashSet<&str> =
        all_variants().flat_map(|shader| shader.resources).map(|(name, _)| *name).collect();
    let mut unbound = declared.clone();
    for (path, code) in library_code() {
        for (name, _) in bindings_in(&code) {
            assert!(declared.contains(name), "{path} binds `{name}`, which no shader uses");
            unbound.remove(name);
        }
    }
    assert!(unbound.is_empty(), "nothing binds {unbound:?}");
}

#[test]
fn no_two_resources_are_swapped() {
    let swapped =
        r#"a.with("near_out", &far).with("dye", dye).with("far_out", self.near.buffer())"#;
    assert_eq!(crossed(swapped), Some(["near_out", "far_out"]));
    for (path, code) in library_code() {
        assert_eq!(code.split(';').find_map(crossed), None, "these are swapped in {path}");
    }
}

#[test]
fn the_build_script_finds_the_resources_that_naga_does() {
    use naga::Expression::GlobalVariable;
    for shader in all_variants() {
        let (_, module, info) = (MODULES.iter().find(|(name, ..)| *name == shader.name))
            .unwrap_or_else(|| panic!("`{}` is not valid", shader.name));
        let entry_points =
            || (0..module.entry_points.len()).map(|index| info.get_entry_point(index));
        let own_group = u32::from(module.entry_points[0].stage == naga::ShaderStage::Compute);
        let mut found = Vec::new();
        for (handle, global) in module.global_variables.iter() {
            let (Some(place), Some(name)) = (global.binding, global.name.as_deref()) else {
                continue;
            };
            let is_used = entry_points().any(|entry| !entry[handle].is_empty());
            assert!(is_used, "`{}` declares `{name}`, and never uses it", shader.name);
            // The build script cannot see what a function does with a texture that it is given.
            let is_passed = |function: &naga::Function| {
                let is_it = |&given: &_| function.expressions[given] == GlobalVariable(handle);
                call_arguments(&function.body).iter().any(is_it)
            };
            let is_passed = module.functions.iter().any(|(_, function)| is_passed(function))
                || module.entry_points.iter().any(|entry| is_passed(&entry.function));
            let mut samplings = entry_points().flat_map(|entry| &entry.sampling_set);
            if place.group == own_group {
                found.push((
                    place.binding,
                    name,
                    is_passed || samplings.any(|sampling| sampling.image == handle),
                ));
            }
        }
        found.sort_unstable();
        let is_filtered = |kind| {
            matches!(
                kind,
                BindingType::Texture {
                    sample_type: TextureSampleType::Float { filterable: true }
                        | TextureSampleType::Depth,
                    ..
                }
            )
        };
        let mut listed: Vec<_> = (0..)
            .zip(shader.resources)
            .map(|(binding, &(name, kind))| (binding, name, is_filtered(kind)))
            .collect();
        // The shader reads a uniform that is bound twice at its first place.
        listed.dedup_by_key(|&mut (_, name, _)| name);
        assert_eq!(listed, found, "{}", shader.name);
    }
}

/// See "What software adapters get wrong" in `docs/testing.md`. The faults can go unseen in a run.
#[test]
fn no_uniform_is_in_a_place_where_debians_lavapipe_writes_out_of_bounds() {
    let is_uniform = |(_, kind): &&(&str, BindingType)| {
        matches!(kind, BindingType::Buffer { ty: BufferBindingType::Uniform, .. })
    };
    for shader in all_variants() {
        let shared = LIGHTING.resources.iter().filter(|_| shader.is_lit);
        let named = shader.resources.iter().chain(shared).filter(is_uniform).map(|&(name, _)| name);
        let mut uniforms: Vec<&str> = shader.params.into_iter().chain(named).collect();
        if shader.features.and(HOOKED) == shader.features {
            uniforms.push("the hook's first");
        }
        let is_fourth_safe = match uniforms[..] {
            [_, _, third, fourth, ..] => fourth == third || fourth.ends_with("_table"),
            _ => true,
        };
        assert!(is_fourth_safe && uniforms.len() < 8, "`{}` has {uniforms:?}", shader.name);
    }
}

/// The arguments of every call in a block, however deep.
fn call_arguments(block: &naga::Block) -> Vec<naga::Handle<naga::Expression>> {
    use naga::Statement::{Block, Call, If, Loop};
    let within = |statement: &naga::Statement| match statement {
        Call { arguments, .. } => arguments.clone(),
        Block(inner) => call_arguments(inner),
        If { accept: first, reject: second, .. } | Loop { body: first, continuing: second, .. } => {
            [call_arguments(first), call_arguments(second)].concat()
        }
        _ => Vec::new(),
    };
    block.iter().flat_map(within).collect()
}
