//! Tests that read the project's own source, and need no GPU. None has a list to keep up to date.

use std::sync::LazyLock;

use crate::gpu::assembled_shaders;
use crate::gpu::compat::naga;

/// Parses and validates with the named naga, allowing nothing beyond core WebGPU.
macro_rules! validated {
    ($naga:ident, $name:expr, $source:expr) => {{
        use $naga::valid::{Capabilities, ValidationFlags, Validator};
        let validate = |module| {
            Validator::new(ValidationFlags::all(), Capabilities::default())
                .validate(&module)
                .map(|info| (module, info))
                .map_err(|error| error.emit_to_string_with_path(&$source, $name))
        };
        $naga::front::wgsl::parse_str(&$source)
            .map_err(|error| error.emit_to_string_with_path(&$source, $name))
            .and_then(validate)
    }};
}

mod bindings;
mod imports;
mod manual;
mod shaders;
mod translations;
mod twins;

pub(crate) use twins::assert_twin;

/// The name and text of every variant of every shader, and of what hosts put before their own.
fn sources() -> impl Iterator<Item = (&'static str, String)> {
    let snippets = [
        ("flow snippet", crate::FLOW_WGSL),
        ("gas snippet", crate::GAS_WGSL),
        ("haze snippet", crate::HAZE_WGSL),
    ];
    assembled_shaders()
        .chain(snippets.map(|(name, text)| (name, format!("{text}@fragment fn host() {{}}"))))
}

/// Only the valid ones, so that a faulty shader does not fail the tests of all the others.
static MODULES: LazyLock<Vec<(&str, naga::Module, naga::valid::ModuleInfo)>> =
    LazyLock::new(|| {
        let valid = |(name, source): (&'static str, String)| {
            validated!(naga, name, source).ok().map(|(module, info)| (name, module, info))
        };
        sources().filter_map(valid).collect()
    });

/// The path and text of each file that matches.
fn files(pattern: &str) -> impl Iterator<Item = (String, String)> + use<> {
    glob::glob(pattern).unwrap().map(Result::unwrap).map(|path| {
        (path.to_string_lossy().replace('\\', "/"), std::fs::read_to_string(path).unwrap())
    })
}

/// The library's Rust files without their comments and tests.
fn library_code() -> impl Iterator<Item = (String, String)> {
    files("src/**/*.rs").filter(|(path, _)| !path.contains("source_tests")).map(|(path, text)| {
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        (
            path,
            lines
                .filter(|line| !line.trim_start().starts_with("//"))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    })
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}
