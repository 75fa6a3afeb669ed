//! What an export does with skins, morphs, instances, empty nodes and unknown extensions.

use serde_json::{Value, json};

use super::*;

/// A quad, its corners' joints and weights, offsets that are not zero, and three places.
fn data() -> Vec<u8> {
    let quad: [f32; 18] = [0., 0., 0., 2., 0., 0., 2., 2., 0., 0., 0., 0., 2., 2., 0., 0., 2., 0.];
    let (weights, places) = ([[1_f32, 0.0, 0.0, 0.0]; 6], [0_f32, 0., 0., 0., 0., 1., 0., 0., 2.]);
    [
        bytemuck::cast_slice(&quad),
        &[0; 24],
        bytemuck::cast_slice(&weights),
        bytemuck::cast_slice(&places),
        b"metadata",
    ]
    .concat()
}

/// Mesh 0 is plain, 1 is skinned, 2 is morphed, and 3 has a morph target that moves nothing.
fn town(nodes: Value, more: Value) -> Model {
    let accessor = |view: u32, kind: u32, count: u32, shape: &str| {
        json!({
            "bufferView": view, "componentType": kind, "count": count, "type": shape,
        })
    };
    let view =
        |start: u32, length: u32| json!({ "buffer": 0, "byteOffset": start, "byteLength": length });
    let mesh = |attributes: Value| json!({ "primitives": [{ "attributes": attributes }] });
    let morphed = |target: u32| {
        let primitive =
            json!({ "attributes": { "POSITION": 0 }, "targets": [{ "POSITION": target }] });
        json!({ "primitives": [primitive], "weights": [0.5] })
    };
    let skinned = mesh(json!({ "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 }));
    // Tests run side by side, so each has files of its own.
    let name = std::thread::current().name().unwrap().replace(':', "_");
    let buffer = scratch_file(&format!("{name}.bin"), data());
    let mut document = json!({
        "asset": { "version": "2.0" },
        "nodes": nodes,
        "meshes": [mesh(json!({ "POSITION": 0 })), skinned, morphed(0), morphed(4)],
        "accessors": [
            accessor(0, 5126, 6, "VEC3"),
            accessor(1, 5121, 6, "VEC4"),
            accessor(2, 5126, 6, "VEC4"),
            accessor(3, 5126, 3, "VEC3"),
            { "componentType": 5126, "count": 6, "type": "VEC3" },
        ],
        "bufferViews": [view(0, 72), view(72, 24), view(96, 96), view(192, 36), view(228, 8)],
        "buffers": [{ "byteLength": 236, "uri": buffer.file_name().unwrap().to_str() }],
    });
    document.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    Model::load(scratch_file(&format!("{name}.gltf"), document.to_string())).unwrap()
}

struct Export {
    json: Value,
    binary: Vec<u8>,
    /// As it stands at rest.
    mesh: Mesh,
    rig: DeformRig,
}

fn export(model: &Model, edit: &[Emitter], budget: u32) -> Export {
    let rig =
        DeformRig::new(model.mesh(), &Default::default()).unwrap().cut_for(edit, budget).unwrap();
    let bytes = rig.to_glb(model, edit).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let loaded = Model::from_bytes(&bytes).unwrap();
    Export {
        json: serde_json::from_slice(&bytes[20..20 + length]).unwrap(),
        binary: bytes[28 + length..].to_vec(),
        mesh: DeformRig::new(loaded.mesh(), &Default::default()).unwrap().mesh().clone(),
        rig,
    }
}

fn twist() -> [Emitter; 1] {
    [Emitter::twist([1.0, -1.0, 0.0], [1.0, 3.0, 0.0], 0.8)]
}

#[test]
fn skinned_and_morphed_nodes_stay_as_they_are_and_the_rest_is_bent() {
    let nodes = json!([
        { "mesh": 0 },
        { "mesh": 1, "skin": 0, "name": "Guard" },
        { "mesh": 2, "translation": [0, 0, 2] },
        { "name": "Hip", "translation": [0, 0, 1], "children": [4] },
        { "name": "Sword", "translation": [1, 1, 0] },
    ]);
    let model = town(nodes.clone(), json!({ "skins": [{ "joints": [3] }] }));
    assert_eq!(model.unbent_nodes(), ["Guard", "2"]);
    let Export { json, mesh, rig, .. } = export(&model, &twist(), 0);
    assert_eq!((&json["nodes"], &json["meshes"][2]["weights"]), (&nodes, &json!([0.5])));
    assert!(mesh.positions()[6..] == rig.mesh().positions()[6..]);
    assert!(mesh.positions()[..6] == rig.bake(&twist()).unwrap().mesh.positions()[..6]);
    assert!(mesh.positions()[..6] != rig.mesh().positions()[..6]);
}

#[test]
fn a_morph_target_that_moves_nothing_is_cut_along_with_its_weights_kept() {
    let Export { json, mesh, .. } =
        export(&town(json!([{ "mesh": 3, "weights": [1] }]), json!({})), &twist(), 30);
    let primitive = &json["meshes"][3]["primitives"][0];
    let count = |index: &Value| &json["accessors"][index.as_u64().unwrap() as usize]["count"];
    assert!(mesh.triangles().len() > 20);
    assert_eq!(
        count(&primitive["targets"][0]["POSITION"]),
        count(&primitive["attributes"]["POSITION"])
    );
    assert_eq!(
        (&json["meshes"][3]["weights"], &json["nodes"][0]["weights"]),
        (&json!([0.5]), &json!([1]))
    );
}

#[test]
fn what_an_unknown_extension_points_to_keeps_its_number_and_its_bytes() {
    let extension = json!({ "extensions": { "KHR_future_table": { "values": 4, "places": 3 } } });
    let Export { json, binary, .. } =
        export(&town(json!([{ "mesh": 0 }]), extension), &twist(), 30);
    let bytes = |view: &Value| {
        let view = &json["bufferViews"][view.as_u64().unwrap() as usize];
        let [start, length] =
            ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
        &binary[start..start + length]
    };
    let table = &json["extensions"]["KHR_future_table"];
    assert_eq!(bytes(&table["values"]), b"metadata");
    assert_eq!(bytes(&json["accessors"][3]["bufferView"]), &data()[192..228]);
}

#[test]
fn instances_are_each_bent() {
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 3 } } });
    let model =
        town(json!([{ "mesh": 0, "scale": [1, 1, 0.5], "extensions": instancing }]), json!({}));
    let Export { json, mesh, rig, .. } = export(&model, &twist(), 0);
    assert_eq!(json["nodes"][0], json!({ "scale": [1, 1, 0.5], "children": [1, 2, 3] }));
    let bent = rig.bake(&twist()).unwrap().mesh;
    assert_eq!(mesh.positions().len(), 18);
    for (&ours, &theirs) in bent.positions().iter().zip(mesh.positions()) {
        assert!(Vec3::from(ours).distance(theirs.into()) < 1e-5);
    }
}

#[test]
fn empty_nodes_go_where_their_transforms_are_sent() {
    let nodes = json!([
        { "mesh": 0, "scale": [2, 2, 2], "children": [1] },
        { "name": "Bracket", "translation": [2, 1, 0], "scale": [-1, 1, 1], "children": [2] },
        { "name": "Flame", "matrix": Mat4::from_translation(vec3(0.2, 0.3, 0.0)).to_cols_array() },
        { "camera": 0, "translation": [0, 1, 5] },
    ]);
    let camera =
        json!({ "cameras": [{ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }] });
    let Export { json, rig, .. } = export(&town(nodes.clone(), camera), &twist(), 200);
    let local = |node: &Value| {
        let read = |key: &str, usual: &[f32]| {
            serde_json::from_value(node[key].clone()).unwrap_or(usual.to_vec())
        };
        let rotation = glam::Quat::from_slice(&read("rotation", &[0.0, 0.0, 0.0, 1.0]));
        let [scale, place] = [read("scale", &[1.0; 3]), read("translation", &[0.0; 3])]
            .map(|own| Vec3::from_slice(&own));
        Mat4::from_cols_slice(&read(
            "matrix",
            &Mat4::from_scale_rotation_translation(scale, rotation, place).to_cols_array(),
        ))
    };
    for depth in [2, 3] {
        let [rest, bent] = [&nodes, &json["nodes"]]
            .map(|all| (0..depth).map(|node| local(&all[node])).product::<Mat4>());
        let sent = rig.bend_transforms(&twist(), &[rest.to_cols_array_2d()]).unwrap()[0];
        assert!(
            bent.abs_diff_eq(Mat4::from_cols_array_2d(&sent), 1e-4) && !bent.abs_diff_eq(rest, 0.5)
        );
    }
    assert_eq!((&json["nodes"][0], &json["nodes"][3]), (&nodes[0], &nodes[3]));
}

#[test]
fn a_preview_can_tell_cut_outs_from_blended_and_opaque_materials() {
    let materials = json!([
        { "alphaMode": "MASK", "alphaCutoff": 0.25 },
        { "alphaMode": "MASK" },
        { "alphaMode": "BLEND" },
        { "alphaCutoff": 0.25 },
    ]);
    let model = town(json!([{ "mesh": 0, "name": "Fence" }]), json!({ "materials": materials }));
    let read: Vec<_> =
        model.materials().iter().map(|own| (own.alpha_cutoff, own.is_blended)).collect();
    assert_eq!(read[..4], [(Some(0.25), false), (Some(0.5), false), (None, true), (None, false)]);
}
