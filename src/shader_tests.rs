//! Every shader is valid, translates for every backend, and lays its structs out as Rust does.

use std::path::Path;

use crate::gpu::Shader;
use crate::gpu::compat::naga;
use crate::{
    bubbles, composite, deform, ferrofluid, fluid, fog, grain, grid, hook, layout, mesh, metaballs,
    pressure, shape, view,
};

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
        &[&FLOW_SNIPPET, &grain::GRAIN.shader],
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

fn source_of(shader: &Shader) -> String {
    const HOOKS: &str = "fn user_sdf(p: vec3f) -> f32 { return length(p); }
        fn user_material(point: SurfacePoint, base: Material) -> Material { return base; }";
    let is_hooked = metaballs::HOOKED_SHADERS.iter().any(|hooked| hooked.name == shader.name);
    shader.source() + if is_hooked { HOOKS } else { "" }
}

/// Parses and validates with the named naga, allowing nothing beyond core WebGPU.
macro_rules! validated {
    ($naga:ident, $shader:expr) => {{
        use $naga::valid::{Capabilities, ValidationFlags, Validator};
        let (name, source) = ($shader.name, source_of($shader));
        let module = $naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::default())
            .validate(&module)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&source)));
        (module, info)
    }};
}

/// `scripts/hosts` shows the file to a browser, whose compiler is stricter than naga.
#[test]
fn every_shader_can_be_listed_as_json() {
    let sources: std::collections::BTreeMap<_, _> =
        shaders().iter().map(|shader| (shader.name, source_of(shader))).collect();
    assert_eq!(sources.len(), shaders().len());
    if let Some(path) = std::env::var_os("FERROFX_SHADER_LIST") {
        std::fs::write(path, serde_json::to_string(&sources).unwrap()).unwrap();
    }
}

#[test]
fn every_shader_is_valid_and_has_a_name_of_its_own() {
    // One run names every faulty shader.
    let faulty = |shader: &&Shader| std::panic::catch_unwind(|| validated!(naga, shader)).is_err();
    assert_eq!(shaders().into_iter().filter(faulty).count(), 0);
    let mut names = std::collections::HashSet::new();
    for shader in shaders() {
        let (module, _) = validated!(naga, shader);
        assert!(!module.entry_points.is_empty(), "{} has no entry point", shader.name);
        assert!(names.insert(shader.name), "two shaders are called {}", shader.name);
    }
}

#[test]
fn every_shader_translates_to_spirv_msl_hlsl_and_glsl_es() {
    use naga30::back::{glsl, hlsl, msl, spv};
    for shader in shaders() {
        let (module, info) = validated!(naga30, shader);
        let name = shader.name;
        spv::write_vec(&module, &info, &Default::default(), None).expect(name);

        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, metal) =
            msl::write_string(&module, &info, &options, &Default::default()).expect(name);
        assert!(metal.entry_point_names.iter().all(Result::is_ok), "{name} in MSL");

        let direct3d = hlsl::Writer::new(String::new(), &Default::default(), &Default::default())
            .write(&module, &info, None)
            .expect(name);
        assert!(direct3d.entry_point_names.iter().all(Result::is_ok), "{name} in HLSL");

        for entry in &module.entry_points {
            // Draws must also run on WebGL2.
            let version = match entry.stage {
                naga30::ShaderStage::Compute => glsl::Version::new_gles(310),
                _ => glsl::Version::Embedded { version: 300, is_webgl: true },
            };
            let options = glsl::Options { version, ..Default::default() };
            let pipeline = glsl::PipelineOptions {
                shader_stage: entry.stage,
                entry_point: entry.name.clone(),
                multiview: None,
            };
            glsl::Writer::new(
                String::new(),
                &module,
                &info,
                &options,
                &pipeline,
                Default::default(),
            )
            .and_then(|mut writer| writer.write())
            .unwrap_or_else(|error| panic!("{name}, {} in GLSL ES: {error}", entry.name));
        }
    }
}

#[test]
fn every_struct_has_the_layout_of_its_rust_twin() {
    let modules: Vec<_> = shaders().iter().map(|shader| validated!(naga, shader).0).collect();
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
fn every_uniform_has_a_rust_twin() {
    for shader in shaders() {
        let (module, _) = validated!(naga, shader);
        let globals = module.global_variables.iter().map(|(_, global)| global);
        for uniform in globals.filter(|global| global.space == naga::AddressSpace::Uniform) {
            let name = module.types[uniform.ty].name.as_deref();
            assert!(twins().any(|twin| Some(twin.name) == name), "{}: {name:?}", shader.name);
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
