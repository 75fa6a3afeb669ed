//! One small model, written in the ways that tools write it, and then damaged in every place.

use std::path::{Path, PathBuf};

use ferrofx::{Model, Result};
use serde_json::{Value, json};

use crate::support::assert_refused;

/// A triangle, two key times, and two translations.
fn data() -> Vec<u8> {
    let floats: [f32; 17] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 2., 0., 0., 0., 0., 0., 4.];
    bytemuck::cast_slice(&floats).to_vec()
}

fn document(uri: Option<&str>) -> Value {
    let accessor = |offset: u32, count: u32, kind: &str| {
        json!({
            "bufferView": 0,
            "byteOffset": offset,
            "componentType": 5126,
            "count": count,
            "type": kind,
        })
    };
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}, {}],
        "nodes": [{"name": "Bär", "children": [1]}, {"mesh": 0, "scale": [2, 2, 2]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "missing.png"}],
        "animations": [{
            "samplers": [{"input": 1, "output": 2}],
            "channels": [
                {"sampler": 0, "target": {"node": 0, "path": "translation"}},
                {"sampler": 0, "target": {"path": "pointer"}},
            ],
        }],
        "accessors": [accessor(0, 3, "VEC3"), accessor(36, 2, "SCALAR"), accessor(44, 2, "VEC3")],
        "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "buffers": [{"byteLength": 68, "uri": uri}],
    })
}

fn glb(document: &Value) -> Vec<u8> {
    super::builder::glb(document, &data())
}

fn folder(name: &str) -> PathBuf {
    let folder = std::env::temp_dir().join(format!("ferrofx-{}-{name}", std::process::id()));
    std::fs::create_dir_all(folder.join("model/parts")).unwrap();
    folder
}

fn load_text(folder: &Path, text: &[u8]) -> Result<Model> {
    let path = folder.join("model/scene.gltf");
    std::fs::write(&path, text).unwrap();
    Model::load(path)
}

#[track_caller]
fn assert_whole(model: Result<Model>) {
    let model = model.unwrap();
    let posed = model.mesh().posed(&model.pose(0, 0.5).unwrap()).unwrap();
    let positions: Vec<_> = posed.iter().map(|vertex| vertex.position).collect();
    assert_eq!(positions, [[0.0, 0.0, 1.0], [2.0, 0.0, 1.0], [0.0, 2.0, 1.0]]);
    assert_eq!((posed[0].normal, model.clips()[0].duration()), ([0.0, 0.0, 1.0], 2.0));
}

#[test]
fn a_model_loads_however_it_was_saved() {
    assert_whole(Model::from_bytes(&glb(&document(None))));
    let folder = folder("saved");
    for (uri, file) in [
        ("a b.bin", "a b.bin"),
        ("c%20d.bin", "c d.bin"),
        ("50%25.bin", "50%25.bin"),
        ("./parts\\ü.bin", "parts/ü.bin"),
    ] {
        std::fs::write(folder.join("model").join(file), data()).unwrap();
        assert_whole(load_text(&folder, document(Some(uri)).to_string().as_bytes()));
    }
    let marked = format!("\u{feff}{:#}\n", document(Some("a b.bin"))).replace('\n', "\r\n");
    assert_whole(load_text(&folder, marked.as_bytes()));
    assert_whole(load_text(
        &folder,
        &marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    ));
    let shouted = folder.join("model/Häuschen 家.GLB");
    std::fs::write(&shouted, glb(&document(None))).unwrap();
    assert_whole(Model::load(shouted));
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn a_file_is_read_once_however_it_is_spelt() {
    let (folder, mut model) = (folder("spelt"), document(Some("a.bin")));
    std::fs::write(folder.join("model/a.bin"), data()).unwrap();
    model["images"] = json!([{ "uri": "a.bin" }, { "uri": "./parts/../%61.bin" }]);
    model["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
    let material =
        |index| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } });
    model["materials"] = json!([material(0), material(1)]);
    let model = load_text(&folder, model.to_string().as_bytes()).unwrap();
    let [first, second] = [0, 1].map(|at| model.materials()[at].base_color_image.clone().unwrap());
    assert!(std::sync::Arc::ptr_eq(&first, &second) && *first == data());
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn a_uri_stays_inside_the_models_folder() {
    let folder = folder("confined");
    let outside = folder.join("outside.bin");
    std::fs::write(&outside, data()).unwrap();
    let load = |uri: &str| load_text(&folder, document(Some(uri)).to_string().as_bytes());
    for uri in [
        "../outside.bin",
        "parts/../../outside.bin",
        "%2e%2e/outside.bin",
        "..\\outside.bin",
        outside.to_str().unwrap(),
        "file:outside.bin",
    ] {
        assert_refused(load(uri), &["not in the model's folder"]);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.join("model/link.bin")).unwrap();
        assert_refused(load("link.bin"), &["not in the model's folder"]);
    }
    std::fs::write(folder.join("model/up.gltf"), document(Some("../outside.bin")).to_string())
        .unwrap();
    assert_whole(Model::load_within(folder.join("model/up.gltf"), &folder));
    assert_refused(load("absent.bin"), &["cannot read", "absent.bin"]);
    assert_refused(
        Model::from_bytes(document(Some("a.bin")).to_string().as_bytes()),
        &["a.bin", "by its path"],
    );
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn instances_become_copies() {
    let mut instanced = document(None);
    instanced["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing", "KHR_texture_basisu"]);
    instanced["nodes"][1]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}});
    let model = Model::from_bytes(&glb(&instanced)).unwrap();
    let posed = model.mesh().posed(model.mesh().rest_pose()).unwrap();
    assert_eq!(
        posed.iter().map(|vertex| vertex.position[2]).collect::<Vec<_>>(),
        [0.0, 0.0, 0.0, 8.0, 8.0, 8.0]
    );
}

#[test]
fn faults_are_named() {
    for (place, value, words) in [
        ("/asset/version", json!("1.0"), "version is 1.0"),
        ("/nodes/0/children", json!([0]), "own ancestor"),
        ("/nodes/1/mesh", json!(7), "mesh 7 does not exist"),
        ("/accessors/0/count", json!(9), "accessor 0 does not fit"),
        ("/accessors/0/type", json!("VEC2"), "2 components where 3"),
        ("/accessors/2/count", json!(1), "one value for each key"),
        ("/bufferViews/0/byteLength", json!(99), "cut short"),
    ] {
        let mut damaged = document(None);
        *damaged.pointer_mut(place).unwrap() = value;
        assert_refused(Model::from_bytes(&glb(&damaged)), &[words]);
    }
    assert_refused(Model::from_bytes(b""), &["neither"]);
    assert_refused(
        Model::from_bytes(b"version https://git-lfs.github.com/spec/v1"),
        &["git lfs pull"],
    );
}

#[test]
fn no_cut_or_wrong_value_causes_a_panic() {
    fn places(value: &Value, path: String, found: &mut Vec<String>) {
        let items = value
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
            .map(|(index, item)| (index.to_string(), item));
        let fields = value.as_object().into_iter().flatten().map(|(key, item)| (key.clone(), item));
        items.chain(fields).for_each(|(key, item)| places(item, format!("{path}/{key}"), found));
        found.push(path);
    }
    let whole = glb(&document(None));
    assert!((0..whole.len()).all(|length| Model::from_bytes(&whole[..length]).is_err()));
    let mut all = Vec::new();
    places(&document(None), String::new(), &mut all);
    let wrong = [
        json!(null),
        json!(0),
        json!(1),
        json!(-1),
        json!(u32::MAX),
        json!(u64::MAX),
        json!(1e39),
        json!("x"),
        json!([]),
        json!({}),
    ];
    let mut refused = 0;
    for (place, value) in all.iter().flat_map(|place| wrong.iter().map(move |value| (place, value)))
    {
        let mut damaged = document(None);
        *damaged.pointer_mut(place).unwrap() = value.clone();
        let posed = Model::from_bytes(&glb(&damaged))
            .and_then(|model| model.mesh().posed(&model.pose(0, 1.0)?));
        refused += usize::from(posed.is_err());
        assert!(
            posed.iter().flatten().all(|vertex| vertex.position.iter().all(|x| x.is_finite())),
            "{place} = {value}"
        );
    }
    assert!(refused > 500);
}

/// Run alone, this also passes under `ulimit -v 1000000`.
#[test]
fn a_tiny_file_that_asks_for_much_is_refused_at_once() {
    let accessor =
        |count: u64, kind: &str| json!({ "componentType": 5126, "count": count, "type": kind });
    let model = |count: u64, primitives: usize, nodes: Vec<Value>| {
        let primitives = vec![json!({ "attributes": { "POSITION": 0, "NORMAL": 0 } }); primitives];
        json!({
            "asset": { "version": "2.0" },
            "accessors": [
                accessor(count, "VEC3"),
                accessor(1 << 24, "MAT4"),
                accessor(200_000, "VEC3"),
            ],
            "meshes": [{ "primitives": primitives }],
            "nodes": nodes,
        })
    };
    let plain = || vec![json!({ "mesh": 0 })];
    let instanced = json!({
        "mesh": 0,
        "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": 2 } } },
    });
    let mut skinned = model(3, 1, vec![json!({ "mesh": 0, "skin": 0 })]);
    skinned["skins"] = json!([{ "joints": [0], "inverseBindMatrices": 1 }]);
    let mut morphed = model(100_000, 1, plain());
    morphed["meshes"][0]["primitives"][0]["targets"] = json!(vec![json!({}); 5000]);
    for (document, word) in [
        (model(4_000_000_000, 1, plain()), "4000000000"),
        (model(1 << 24, 1, plain()), "unpacks"),
        (model(100_000, 1000, plain()), "unpacks"),
        (model(60, 1, vec![instanced]), "unpacks"),
        (model(0, 3000, vec![json!({ "mesh": 0 }); 3000]), "unpacks"),
        (skinned, "unpacks"),
        (morphed, "unpacks"),
        (model(3, 1, vec![json!({ "children": [1] }), json!({ "children": [0] })]), "own ancestor"),
    ] {
        let (text, start) = (document.to_string(), std::time::Instant::now());
        assert_refused(Model::from_bytes(text.as_bytes()), &[word]);
        println!("{} bytes: {:?}", text.len(), start.elapsed());
    }
}
