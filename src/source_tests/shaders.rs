//! Every shader is valid, used and readable.

use std::collections::{BTreeMap, HashSet};

use super::{files, library_code, naga, sources, words};
use crate::shaders;

/// `scripts/hosts` shows the file to a browser, whose compiler is stricter than naga.
#[test]
fn every_shader_has_a_name_of_its_own_and_can_be_listed_as_json() {
    let by_name: BTreeMap<_, _> = sources().collect();
    assert_eq!(by_name.len(), sources().count());
    if let Some(path) = std::env::var_os("FERROFX_SHADER_LIST") {
        std::fs::write(path, serde_json::to_string(&by_name).unwrap()).unwrap();
    }
}

#[test]
fn every_shader_is_valid_and_has_an_entry_point() {
    let fault = |(name, source): (&str, String)| match validated!(naga, name, source) {
        Ok((module, _)) => module.entry_points.is_empty().then(|| format!("{name} has none")),
        Err(error) => Some(error),
    };
    let faults: Vec<String> = sources().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// What is in no shader is never seen by naga, so it could be anything.
#[test]
fn every_declaration_is_part_of_a_shader_and_every_shader_is_used() {
    let code: String = library_code().map(|(_, code)| code).collect();
    let in_rust: HashSet<&str> = words(&code).collect();
    for (file, name) in shaders::UNREACHED {
        let is_for_rust = *name == name.to_uppercase() && in_rust.contains(name);
        let is_for_hosts =
            ["flow.wgsl", "gas.wgsl", "haze.wgsl"].iter().any(|snippet| file.ends_with(snippet));
        assert!(is_for_rust || is_for_hosts, "`{name}` of {file} is in no shader");
    }
    for shader in shaders::ALL {
        let name = shader.name.split_once(' ').unwrap().1.replace(' ', "_").to_uppercase();
        assert!(in_rust.contains(&*name), "nothing runs `{}`", shader.name);
    }
}

#[test]
fn each_variant_is_found_by_its_features_whatever_others_are_asked_for() {
    for shader in shaders::ALL {
        let own = shader.variants.iter().fold(shader.features, |all, it| all.and(it.features));
        for variant in std::iter::once(*shader).chain(shader.variants) {
            let with_others = variant.features.and(crate::gpu::Features(!own.0));
            assert_eq!(shader.variant(with_others).name, variant.name);
        }
    }
}

#[test]
fn no_shader_is_wider_than_rustfmt_lets_the_rust_be() {
    let folders = ["shaders", "crates", "benches", "examples/playground/src"];
    for (path, text) in folders.iter().flat_map(|folder| files(&format!("{folder}/**/*.w[eg]sl"))) {
        for (number, line) in (1..).zip(text.lines()) {
            assert!(line.chars().count() <= 100, "{path}:{number} is too wide");
        }
    }
}
