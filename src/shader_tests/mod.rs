//! Every shader is valid, translates for every backend, and lays its structs out as Rust does.

use std::path::Path;

use crate::gpu::Shader;
use crate::gpu::compat::naga;
use crate::{
    bubbles, composite, deform, ferrofluid, fluid, fog, grain, grid, hook, layout, mesh, metaballs,
    pressure, shape, view,
};

/// Parses and validates with the named naga, allowing nothing beyond core WebGPU.
macro_rules! validated {
    ($naga:ident, $name:expr, $source:expr) => {{
        use $naga::valid::{Capabilities, ValidationFlags, Validator};
        let module = $naga::front::wgsl::parse_str(&$source)
            .unwrap_or_else(|error| panic!("{}: {}", $name, error.emit_to_string(&$source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::default())
            .validate(&module)
            .unwrap_or_else(|error| panic!("{}: {}", $name, error.emit_to_string(&$source)));
        (module, info)
    }};
}

mod translations;

/// A Rust struct's layout, as `twin!` records it.
pub(crate) struct Twin {
    pub name: &'static str,
    pub size: usize,
    pub offsets: &'static [(&'static str, usize)],
}

/// What hosts are given to put before their own shaders.
static FLOW_SNIPPET: Shader = Shader {
    name: "flow snippet",
    constants: &[],
    files: &[crate::FLOW_WGSL, "@fragment fn host() {}"],
    bindings: &[],
};

fn shaders() -> Vec<&'static Shader> {
    [
        composite::SHADERS,
        grid::SHADERS,
        metaballs::SHADERS,
        metaballs::HOOKED_SHADERS,
        deform::SHADERS,
        ferrofluid::SHADERS,
        fluid::SHADERS,
        pressure::SHADERS,
        fog::SHADERS,
        view::SHADERS,
        &[&FLOW_SNIPPET, &grain::GRAIN.shader, &crate::gpu::OVERWRITE],
        bubbles::SHADERS,
    ]
    .concat()
}

fn twins() -> impl Iterator<Item = &'static Twin> {
    const SHARED: &[Twin] = &[
        composite::ResolveParams::TWIN,
        grain::GrainUniform::TWIN,
        layout::Ball::TWIN,
        layout::FlowArea::TWIN,
        layout::PosedVertex::TWIN,
        mesh::Influence::TWIN,
        mesh::MorphDelta::TWIN,
        shape::PackedShape::TWIN,
    ];
    [
        SHARED,
        view::TWINS,
        grid::TWINS,
        metaballs::TWINS,
        deform::TWINS,
        ferrofluid::TWINS,
        fluid::TWINS,
        pressure::TWINS,
        fog::TWINS,
        bubbles::TWINS,
    ]
    .into_iter()
    .flatten()
}

/// Every text that a pipeline can be built from, by name: lean ones too, and hooked ones with a hook.
fn variants() -> Vec<(String, String)> {
    const HOOKS: &str = "
        fn user_sdf(p: vec3f) -> f32 { return length(p) - parameter(0u).x; }
        fn user_material(point: SurfacePoint, base: Material) -> Material {
            var own = base;
            own.emission = point.openness * parameter(u32(point.thickness)).rgb;
            return own;
        }";
    let mut variants = Vec::new();
    for shader in shaders() {
        let is_hooked = metaballs::HOOKED_SHADERS.iter().any(|hooked| hooked.name == shader.name);
        variants.push((
            shader.name.into(),
            if is_hooked { HOOKS } else { "" }.to_owned() + &shader.source(),
        ));
        if shader.source_for(true) != shader.source() {
            variants.push((format!("{}, lean", shader.name), shader.source_for(true)));
        }
    }
    variants
}

fn modules() -> impl Iterator<Item = (String, naga::Module)> {
    variants().into_iter().map(|(name, source)| {
        let (module, _) = validated!(naga, name, source);
        (name, module)
    })
}

/// `scripts/hosts` shows the file to a browser, whose compiler is stricter than naga.
#[test]
fn every_shader_has_a_name_of_its_own_and_can_be_listed_as_json() {
    let sources: std::collections::BTreeMap<_, _> = variants().into_iter().collect();
    assert_eq!(sources.len(), variants().len());
    if let Some(path) = std::env::var_os("FERROFX_SHADER_LIST") {
        std::fs::write(path, serde_json::to_string(&sources).unwrap()).unwrap();
    }
}

#[test]
fn every_shader_is_valid_and_has_an_entry_point() {
    // One run names every faulty shader.
    let is_faulty = |(name, source): &(String, String)| {
        std::panic::catch_unwind(|| {
            assert!(!validated!(naga, name, source).0.entry_points.is_empty())
        })
        .is_err()
    };
    assert_eq!(variants().into_iter().filter(is_faulty).count(), 0);
}

#[test]
fn every_struct_has_the_layout_of_its_rust_twin() {
    let modules: Vec<_> = modules().map(|(_, module)| module).collect();
    for twin in twins() {
        let fields = twin.offsets.iter().copied().filter(|(name, _)| !name.starts_with('_'));
        let types = modules.iter().flat_map(|module| module.types.iter());
        let mut namesakes =
            types.filter(|(_, ty)| ty.name.as_deref() == Some(twin.name)).peekable();
        assert!(namesakes.peek().is_some(), "no shader declares {}", twin.name);
        for (_, ty) in namesakes {
            let naga::TypeInner::Struct { members, span } = &ty.inner else {
                panic!("{} is no struct", twin.name)
            };
            let in_wgsl = members
                .iter()
                .map(|member| (member.name.as_deref().unwrap(), member.offset as usize));
            assert_eq!(
                in_wgsl.collect::<Vec<_>>(),
                fields.clone().collect::<Vec<_>>(),
                "{}",
                twin.name
            );
            assert_eq!(*span as usize, twin.size, "the size of {}", twin.name);
        }
    }
}

#[test]
fn every_uniform_has_a_rust_twin_and_a_draws_suit_webgl2() {
    for (shader, module) in modules() {
        let is_draw = module.entry_points[0].stage != naga::ShaderStage::Compute;
        let globals = module.global_variables.iter().map(|(_, global)| global);
        for uniform in globals.filter(|global| global.space == naga::AddressSpace::Uniform) {
            let name = module.types[uniform.ty].name.as_deref();
            let twin = twins().find(|twin| Some(twin.name) == name);
            let size = twin.unwrap_or_else(|| panic!("{shader}: {name:?} has no twin")).size;
            assert!(!is_draw || size % 16 == 0, "{shader}: {name:?} has {size} bytes");
        }
    }
}

#[test]
fn every_wgsl_file_is_part_of_a_shader() {
    let used: Vec<&str> =
        shaders().iter().flat_map(|shader| shader.files).chain(hook::PRELUDE).copied().collect();
    let entries = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in entries(Path::new("shaders")).flat_map(|folder| entries(&folder)) {
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(used.contains(&text.as_str()), "{} is in no shader", path.display());
    }
}
