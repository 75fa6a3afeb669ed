//! Texture transforms, hidden nodes, animation pointers, and extensions that can be passed over.

use std::f32::consts::FRAC_PI_2;

use ferrofx::{BubbleSettings, Model, Pose};
use glam::Vec3;
use serde_json::{Value, json};

use super::builder::*;
use crate::support::*;

const VISIBILITY: &str = "KHR_node_visibility";

/// A triangle whose first set of coordinates is its x and y, and whose second is twice that.
fn textured(material: Value) -> Builder {
    let mut file = Builder::new(json!([{ "mesh": 0 }]));
    let sets = [1.0, 2.0].map(|size| file.floats(&TRIANGLE.map(|[x, y, _]| [size * x, size * y])));
    let attributes = json!({ "POSITION": 0, "TEXCOORD_0": sets[0], "TEXCOORD_1": sets[1] });
    file.json["meshes"][0]["primitives"][0] = json!({ "attributes": attributes, "material": 0 });
    file.push("materials", material);
    file.push("textures", json!({}));
    file
}

fn texture(set: u32, transform: Value) -> Value {
    json!({ "index": 0, "texCoord": set, "extensions": { "KHR_texture_transform": transform } })
}

#[track_caller]
fn assert_uvs(model: &Model, expected: [[f32; 2]; 3]) {
    for (&[u, v], [x, y]) in model.mesh().uvs().unwrap().iter().zip(expected) {
        assert_close([u, v, 0.0], [x, y, 0.0]);
    }
}

#[test]
fn uvs_address_the_base_colours_picture_before_and_after_an_export() {
    // A quarter turn from the picture's lower left corner: u then runs up it, and v to the right.
    let turned = json!({ "offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 0.25] });
    for (texture, expected) in [
        (json!({ "index": 0, "texCoord": 1 }), [[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]]),
        (json!({ "index": 0, "texCoord": 5 }), [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]),
        (texture(0, turned), [[0.0, 1.0], [0.0, 0.5], [0.25, 1.0]]),
        (
            texture(0, json!({ "texCoord": 1, "offset": [1, 0] })),
            [[1.0, 0.0], [3.0, 0.0], [1.0, 2.0]],
        ),
    ] {
        let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": texture } });
        let model = textured(material).load().unwrap();
        assert_uvs(&model, expected);
        assert_uvs(&Model::from_bytes(&exported(&model)).unwrap(), expected);
    }
}

#[test]
fn another_pictures_transform_counts_only_for_quantized_uvs() {
    let mut file = textured(json!({ "normalTexture": texture(0, json!({ "scale": [16, 8] })) }));
    assert_uvs(&file.load().unwrap(), [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    file.require("KHR_mesh_quantization");
    assert_uvs(&file.load().unwrap(), [[0.0, 0.0], [16.0, 0.0], [0.0, 8.0]]);
}

fn pointer(to: &str) -> Value {
    json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": to } } })
}

#[test]
fn a_pointer_animates_a_node_as_a_plain_channel_does() {
    let animated = |target: fn(&str) -> Value| {
        let mut file = Builder::new(json!([{ "mesh": 0 }]));
        file.require("KHR_animation_pointer");
        file.json["meshes"][0]["primitives"][0]["targets"] = json!([{}, { "POSITION": 0 }]);
        let channels = [
            (target("translation"), file.floats(&[[0.0; 3], [0.0, 0.0, 4.0]])),
            (target("rotation"), file.floats(&[[0.0, 0.0, 1.0, 0.0]; 2])),
            (target("scale"), file.floats(&[[1.0; 3], [3.0; 3]])),
            (target("weights"), file.floats(&[[0.0], [0.0], [0.0], [1.0]])),
        ];
        file.clip("All", &channels);
        let keys = file.floats(&[[0.0], [6.0]]);
        let others = ["/nodes/0/weights/2", "/nodes/7/scale", "/materials/0/alphaCutoff"];
        let channels: Vec<_> = others
            .into_iter()
            .chain(["/nodes/0/weights/1"])
            .map(|to| (pointer(to), keys))
            .collect();
        file.clip("One weight", &channels);
        file.load().unwrap()
    };
    for model in
        [animated(|path| target(0, path)), animated(|path| pointer(&format!("/nodes/0/{path}")))]
    {
        assert_close(posed(&model, &model.pose(0, 0.5).unwrap())[1], [-3.0, 0.0, 2.0]);
        assert_eq!(model.pose(1, 0.5).unwrap().morph_weights, [0.0, 3.0]);
    }
}

fn visible(is_visible: bool) -> Value {
    json!({ VISIBILITY: { "visible": is_visible } })
}

/// Adds a clip in which a node's visibility takes one value, and after a second the other.
fn add_switch(file: &mut Builder, node: usize, values: [u8; 2]) {
    let keys = file.accessor(&values, 5121, 2, 1);
    file.clip(
        "Switch",
        &[(pointer(&format!("/nodes/{node}/extensions/{VISIBILITY}/visible")), keys)],
    );
}

fn areas(model: &Model, pose: &Pose) -> Vec<f32> {
    let corners = posed(model, pose);
    let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).length() / 2.0;
    model.mesh().triangles().iter().map(|own| area(own.map(|at| corners[at as usize]))).collect()
}

#[test]
fn a_hidden_node_hides_its_children_until_a_clip_shows_it() {
    let mut file = Builder::new(json!([
        { "mesh": 0, "children": [1], "extensions": visible(false) },
        { "mesh": 0, "scale": [2, 2, 2], "extensions": visible(true) },
        { "mesh": 0, "translation": [5, 5, 5] },
    ]));
    // A reader that may ignore the extension has all three triangles, and so must this one.
    let optional = file.load().unwrap();
    assert_eq!(areas(&optional, optional.mesh().rest_pose()), [0.0, 0.0, 0.5]);
    file.require(VISIBILITY);
    let required = file.load().unwrap();
    assert_eq!(areas(&required, required.mesh().rest_pose()), [0.5]);

    add_switch(&mut file, 0, [0, 7]);
    let animated = file.load().unwrap();
    for model in [&optional, &required, &animated] {
        assert_eq!(model.mesh().bounds(), [[5.0; 3], [6.0, 6.0, 5.0]]);
    }
    for model in [Model::from_bytes(&exported(&animated)).unwrap(), animated] {
        let [hidden, shown] = [0.9, 1.0].map(|seconds| model.posture(0, seconds).unwrap());
        for (share, expected) in [(0.0, [0.0, 0.0]), (0.4, [0.0, 0.0]), (0.6, [0.5, 2.0])] {
            assert_eq!(areas(&model, &hidden.mix(&shown, share).unwrap().pose())[..2], expected);
        }
        assert_eq!(hidden.pose().joints[1][..3], [[0.0; 4]; 3]);
    }
}

#[test]
fn bubbles_wait_on_a_hidden_part_in_the_places_that_they_have_without_the_extension() {
    let gpu = gpu();
    let [[plain, _], [shown, at_rest]] = [json!({}), visible(false)].map(|extensions| {
        let nodes = json!([{ "mesh": 0, "extensions": extensions }, { "mesh": 0, "translation": [5, 0, 0] }]);
        let mut file = Builder::new(nodes);
        add_switch(&mut file, 0, [0, 1]);
        let model = file.load().unwrap();
        let settings = BubbleSettings::new(40);
        [model.pose(0, 1.0).unwrap(), model.mesh().rest_pose().clone()]
            .map(|pose| crate::bubbles::placed(&gpu, model.mesh(), &settings, &pose))
    });
    assert!(plain == shown && plain[20..] == at_rest[20..]);
    assert!(at_rest[..20].iter().all(|bubble| bubble.radius == 0.0));
}

#[test]
fn a_clip_hides_one_of_two_meshes_that_share_a_skin() {
    let mut file = Builder::new(json!([
        { "mesh": 0, "skin": 0 },
        { "mesh": 0, "skin": 0, "extensions": visible(true) },
        // Hiding a joint hides nothing that it moves.
        { "extensions": visible(false) },
        { "translation": [1, 0, 0] },
    ]));
    file.push("skins", json!({ "joints": [2, 3] }));
    let joints = file.accessor([[0; 4], [1; 4], [0; 4]].as_flattened(), 5121, 3, 4);
    let weights = file.floats(&[[1.0, 0.0, 0.0, 0.0]; 3]);
    file.json["meshes"][0]["primitives"][0]["attributes"] =
        json!({ "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights });
    add_switch(&mut file, 1, [1, 0]);
    let model = file.load().unwrap();
    assert_eq!(areas(&model, &model.pose(0, 0.0).unwrap()), [1.0, 1.0]);
    assert_eq!(areas(&model, &model.pose(0, 1.0).unwrap()), [1.0, 0.0]);
}

#[test]
fn only_an_extension_that_may_change_the_geometry_is_refused() {
    let requiring = |name: &str| {
        let mut file = Builder::new(json!([{ "mesh": 0 }]));
        file.require(name);
        file.load()
    };
    for name in [
        "AGI_articulations",
        "CESIUM_primitive_outline",
        "EXT_instance_features",
        "EXT_lights_ies",
        "EXT_mesh_features",
        "EXT_mesh_manifold",
        "EXT_structural_metadata",
        "EXT_texture_webp",
        "GODOT_single_root",
        "KHR_audio_emitter",
        "KHR_interactivity",
        "KHR_materials_variants",
        "KHR_node_selectability",
        "KHR_physics_rigid_bodies",
        "KHR_techniques_webgl",
        "KHR_xmp_json_ld",
        "MSFT_lod",
        "MSFT_packing_normalRoughnessMetallic",
        "VRMC_vrm",
    ] {
        assert_eq!(requiring(name).unwrap().mesh().positions(), TRIANGLE);
    }
    for name in [
        "CESIUM_RTC",
        "EXT_mesh_primitive_restart",
        "KHR_accessor_float64",
        "KHR_gaussian_splatting",
        "MESHOPT_compression",
        "MPEG_accessor_timed",
        "ACME_unheard_of",
    ] {
        assert_refused(requiring(name), &[name, "without that extension"]);
    }
}
