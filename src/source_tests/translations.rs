//! What naga writes for each backend. That it can write a shader does not mean that the backend
//! compiles it, so `scripts/hosts` gives the files to the real compilers.

use naga30::back::{glsl, hlsl, msl, spv};
use naga30::valid::ModuleInfo;
use naga30::{EntryPoint, Module, ShaderStage};

use super::sources;

/// The entry point's name and the text, with registers and options as wgpu gives them, which decide
/// what FXC must unroll.
fn to_hlsl(
    module: &Module,
    info: &ModuleInfo,
    entry: &EntryPoint,
    model: hlsl::ShaderModel,
) -> [String; 2] {
    let place = |space, register| hlsl::BindTarget { space, register, ..Default::default() };
    let bindings = module.global_variables.iter().filter_map(|(_, global)| global.binding);
    let index_buffer = |group| (hlsl::SamplerIndexBufferKey { group }, place(3, group));
    let options = hlsl::Options {
        shader_model: model,
        binding_map: bindings
            .zip(0..)
            .map(|(binding, number)| (binding, place(0, number)))
            .collect(),
        sampler_heap_target: hlsl::SamplerHeapBindTargets {
            standard_samplers: place(1, 0),
            comparison_samplers: place(2, 0),
        },
        sampler_buffer_binding_map: (0..2).map(index_buffer).collect(),
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let only = Some((entry.stage, entry.name.as_str()));
    let (module, info) = naga30::back::pipeline_constants::process_overrides(
        module,
        info,
        only,
        &Default::default(),
    )
    .unwrap();
    let pipeline = hlsl::PipelineOptions { entry_point: Some((entry.stage, entry.name.clone())) };
    let mut text = String::new();
    let mut written =
        hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
    [written.entry_point_names.remove(0).unwrap(), text]
}

fn to_glsl(module: &Module, info: &ModuleInfo, entry: &EntryPoint) -> Result<String, glsl::Error> {
    // Draws must also run on WebGL2.
    let version = match entry.stage {
        ShaderStage::Compute => glsl::Version::new_gles(310),
        _ => glsl::Version::Embedded { version: 300, is_webgl: true },
    };
    let options =
        glsl::Options { version, zero_initialize_workgroup_memory: false, ..Default::default() };
    let pipeline = glsl::PipelineOptions {
        shader_stage: entry.stage,
        entry_point: entry.name.clone(),
        multiview: None,
    };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default())?.write()?;
    Ok(text)
}

/// Writes a translation into the folder `FERROFX_TRANSLATIONS`, if that is set.
fn save(compiler: &str, name: &str, text: &str) {
    if let Some(folder) = std::env::var_os("FERROFX_TRANSLATIONS") {
        let folder = std::path::Path::new(&folder).join(compiler);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(name.replace(", ", "_").replace(' ', "_")), text).unwrap();
    }
}

#[test]
fn every_variant_translates_to_spirv_msl_hlsl_and_glsl_es() {
    for (name, source) in sources() {
        let (module, info) =
            validated!(naga30, name, source).unwrap_or_else(|error| panic!("{error}"));
        spv::write_vec(&module, &info, &Default::default(), None).expect(name);

        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, metal) =
            msl::write_string(&module, &info, &options, &Default::default()).expect(name);
        assert!(metal.entry_point_names.iter().all(Result::is_ok), "{name} in MSL");

        for entry in &module.entry_points {
            let (profile, extension) = match entry.stage {
                ShaderStage::Compute => ("cs", "comp"),
                ShaderStage::Vertex => ("vs", "vert"),
                _ => ("ps", "frag"),
            };
            for (compiler, model) in
                [("fxc", hlsl::ShaderModel::V5_1), ("dxc", hlsl::ShaderModel::V6_0)]
            {
                let [function, text] = to_hlsl(&module, &info, entry, model);
                // Only OpenGL uses these variants, and FXC would take minutes over them.
                if !["typed maps", "staged"].iter().any(|feature| name.contains(feature)) {
                    save(compiler, &format!("{name}.{function}.{profile}.hlsl"), &text);
                }
            }
            let text = to_glsl(&module, &info, entry)
                .unwrap_or_else(|error| panic!("{name}, {} in GLSL ES: {error}", entry.name));
            save("glsl", &format!("{name}.{}.{extension}", entry.name), &text);
        }
    }
}
