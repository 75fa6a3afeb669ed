//! Which of glTF's extensions a file may require.

use serde_json::Value;

use crate::{Error, Result};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// The second adds a codec and a filter to the first.
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const POINTER: &str = "KHR_animation_pointer";
pub(super) const QUANTIZATION: &str = "KHR_mesh_quantization";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";

const IMPLEMENTED: [&str; 7] =
    [DRACO, INSTANCING, MESHOPT[0], MESHOPT[1], POINTER, QUANTIZATION, VISIBILITY];

/// Parts of the names of extensions that leave the scene's triangles where the core format puts
/// them. Most are whole families, which keep gaining members.
const NOT_GEOMETRY: [&[&str]; 6] = [
    // How surfaces are shaded and shown.
    &[
        "_materials_",
        "_texture_",
        "_image_",
        "_sampler_",
        "_techniques_",
        "_blend",
        "MSFT_packing_",
        "_primitive_outline",
        "_edge_visibility",
        "_opacity_micromap",
        "_render_order",
        "_displaymapping_",
    ],
    // Lights and cameras.
    &["_lights_", "_lighting", "_lightmap", "_environment_", "_camera_", "_viewport_"],
    // Sound, video and touch.
    &["_audio", "_haptic", "MPEG_media", "MPEG_animation_timing"],
    // Data about the model.
    &[
        "_xmp",
        "_metadata",
        "_mesh_features",
        "_instance_features",
        "_bim_data",
        "_manifold",
        "_ngon_encoding",
        "_boundary_representation",
        "GODOT_single_root",
    ],
    // What an engine does with it.
    &[
        "_interactivity",
        "_node_hoverability",
        "_node_selectability",
        "_physics_",
        "_collision_",
        "_implicit_shapes",
        "_articulations",
        "_anchor",
        "_character",
        "OMI_",
        "VRM",
    ],
    // Coarser stand-ins for the meshes.
    &["_lod"],
];

/// Refuses a file that cannot be read rightly, and returns the implemented extensions it requires.
pub(super) fn required(root: &Value) -> Result<Vec<&'static str>> {
    let is_harmless = |name: &str| {
        let mut parts = NOT_GEOMETRY.into_iter().flatten();
        parts.any(|part| name.contains(part))
    };
    let listed = root["extensionsRequired"].as_array().into_iter().flatten();
    let names: Vec<&str> = listed.filter_map(Value::as_str).collect();
    match names.iter().copied().find(|name| !IMPLEMENTED.contains(name) && !is_harmless(name)) {
        Some(name) => Err(Error::UnsupportedExtension {
            name: name.into(),
            remedy: "export it without that extension",
        }),
        None => Ok(IMPLEMENTED.into_iter().filter(|name| names.contains(name)).collect()),
    }
}
