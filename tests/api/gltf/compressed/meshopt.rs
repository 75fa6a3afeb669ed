use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, ExpMode, VertexEncoding};
use serde_json::json;

use super::*;

const EXT: &str = "EXT_meshopt_compression";
const KHR: &str = "KHR_meshopt_compression";

/// A file whose views lie in a fallback buffer that has no data.
struct Packer {
    file: Builder,
    extension: &'static str,
}

impl Packer {
    fn view(&mut self, stream: &[u8], count: usize, stride: usize, how: [&str; 2]) -> usize {
        let mut packing = self.file.store(stream);
        (packing["count"], packing["byteStride"]) = (count.into(), stride.into());
        (packing["mode"], packing["filter"]) = (how[0].into(), how[1].into());
        let extensions = json!({ self.extension: packing });
        let view = json!({ "buffer": 1, "byteLength": count * stride, "extensions": extensions });
        self.file.push("bufferViews", view)
    }

    fn attribute(&mut self, bytes: &[u8], mut accessor: Value, filter: &str) -> usize {
        let count = accessor["count"].as_u64().unwrap() as usize;
        let stride = bytes.len() / count;
        let encoding = VertexEncoding::new(u8::from(self.extension == KHR), 2).unwrap();
        let stream = codec::encode_vertex_buffer(bytes, count, stride, encoding, &mut work());
        let view = self.view(&stream.unwrap(), count, stride, ["ATTRIBUTES", filter]);
        self.file.json["bufferViews"][view]["byteStride"] = stride.into();
        accessor["bufferView"] = view.into();
        accessor["normalized"] = (accessor["componentType"] != 5126).into();
        self.file.push("accessors", accessor)
    }
}

fn work() -> Workspace {
    Workspace::default()
}

/// The hills, with their positions in view 1 and their indices in view 2.
fn packed_hills(extension: &'static str, mode: &str) -> Packer {
    let mut packer = Packer { file: Builder::new(json!([{ "mesh": 0 }])), extension };
    packer.file.require(extension);
    let fallback =
        json!({ "byteLength": 1 << 20, "extensions": { extension: { "fallback": true } } });
    packer.file.push("buffers", fallback);
    let (positions, corners) = hills();
    let count = positions.len();
    let rounded = codec::encode_filter_exp(
        count,
        12,
        20,
        positions.as_flattened(),
        ExpMode::Separate,
        &mut work(),
    );
    let positions = packer.attribute(&rounded.unwrap(), accessor(5126, count, 3), "EXPONENTIAL");
    let encode =
        if mode == "TRIANGLES" { codec::encode_index_buffer } else { codec::encode_index_sequence };
    let stream = encode(&corners, Default::default(), &mut work()).unwrap();
    let mut indices = accessor(5123, corners.len(), 1);
    indices["bufferView"] = packer.view(&stream, corners.len(), 2, [mode, "NONE"]).into();
    let indices = packer.file.push("accessors", indices);
    packer.file.json["meshes"][0]["primitives"][0] =
        json!({ "attributes": { "POSITION": positions }, "indices": indices });
    packer
}

#[test]
fn every_mode_and_filter_of_both_extensions_is_decoded_and_exported() {
    for (extension, mode) in [(EXT, "TRIANGLES"), (EXT, "INDICES"), (KHR, "TRIANGLES")] {
        let (mut packer, count) = (packed_hills(extension, mode), (SIDE * SIDE) as usize);
        let (normal, color) = ([0.6, 0.0, -0.8, 0.0], [0.9, 0.5, 0.2, 1.0]);
        let bytes = codec::encode_filter_oct(count, 8, 16, &normal.repeat(count), &mut work());
        let normals = packer.attribute(&bytes.unwrap(), accessor(5122, count, 3), "OCTAHEDRAL");
        let bytes = codec::encode_filter_color(count, 8, 16, &color.repeat(count), &mut work());
        let colors = packer.attribute(&bytes.unwrap(), accessor(5123, count, 4), "COLOR");
        let bytes = codec::encode_filter_quat(2, 8, 16, &normal.repeat(2), &mut work());
        let turns = packer.attribute(&bytes.unwrap(), accessor(5122, 2, 4), "QUATERNION");
        let places: [f32; 6] = [0.0, 0.0, 0.0, 0.0, 0.0, 4.0];
        let moves = packer.attribute(bytemuck::cast_slice(&places), accessor(5126, 2, 3), "NONE");
        let mut file = packer.file;
        file.clip("", &[(target(0, "rotation"), turns), (target(0, "translation"), moves)]);
        let attributes = &mut file.json["meshes"][0]["primitives"][0]["attributes"];
        (attributes["NORMAL"], attributes["COLOR_0"]) = (normals.into(), colors.into());

        let model = file.load().unwrap();
        // Of 20 bits, and below of 16.
        assert_hills(model.mesh(), 1e-5);
        let is_near =
            |ours: &[f32], right: &[f32]| ours.iter().zip(right).all(|(a, b)| (a - b).abs() < 1e-4);
        assert!(model.mesh().normals().iter().all(|own| is_near(own, &normal)));
        for model in [plain_export(&model).0, model] {
            assert!(model.mesh().paint(0).unwrap().iter().all(|own| is_near(own, &color)));
            let node = model.posture(0, 0.5).unwrap().transform(0).unwrap();
            assert_eq!(node.translation, [0.0, 0.0, 2.0]);
            assert!(
                is_near(&node.rotation, &normal) || is_near(&node.rotation, &normal.map(|x| -x))
            );
        }
    }
}

#[test]
fn a_sparse_accessors_values_may_be_compressed() {
    let mut file = packed_hills(KHR, "TRIANGLES").file;
    let mut offsets = accessor(5126, (SIDE * SIDE) as usize, 3);
    // The first two corners are vertices 0 and 1, so those are offset by their own positions.
    let indices = json!({ "bufferView": 2, "componentType": 5123 });
    offsets["sparse"] = json!({ "count": 2, "indices": indices, "values": { "bufferView": 1 } });
    let offsets = file.push("accessors", offsets);
    file.json["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": offsets }]);
    let target = file.load().unwrap().mesh().morph_target(0).unwrap();
    assert_close(target.positions[1], hill_at(1.0, 0.0));
    assert_eq!(target.positions[2], [0.0; 3]);
}

#[test]
fn an_optional_stream_is_decoded_only_if_its_plain_copy_is_missing() {
    let mut file = packed_hills(EXT, "TRIANGLES").file;
    file.json["extensionsRequired"] = json!([]);
    file.json["buffers"][0]["uri"] = "left.behind.bin".into();
    assert_hills(file.load().unwrap().mesh(), 1e-5);
    let backward: Vec<u16> = hills().1.into_iter().rev().map(|corner| corner as u16).collect();
    let mut plain = file.store(bytemuck::cast_slice(&backward));
    plain["extensions"] = file.json["bufferViews"][2]["extensions"].clone();
    file.json["bufferViews"][2] = plain;
    assert_eq!(file.load().unwrap().mesh().triangles()[0], [623, 624, 598]);
}

#[test]
fn damaged_or_oversized_streams_are_refused() {
    for (extension, mode, view) in
        [(EXT, "TRIANGLES", 1), (KHR, "TRIANGLES", 1), (EXT, "TRIANGLES", 2), (EXT, "INDICES", 2)]
    {
        let place = format!("/bufferViews/{view}/extensions/{extension}");
        assert_damage_is_survived(&packed_hills(extension, mode).file, &place, "meshopt");
    }
    for (key, value, word) in [
        ("count", json!(100_000_000), "unpacks"),
        ("count", json!(u64::MAX), "unpacks"),
        ("count", json!(1_000_000), "cut short"),
        ("count", json!(null), "no `count`"),
        ("byteStride", json!(6), "6 bytes"),
        ("byteLength", json!(1 << 30), "cut short"),
        ("buffer", json!(9), "does not exist"),
        ("mode", json!("ZIP"), "mode ZIP"),
        ("filter", json!("QUATERNION"), "filter QUATERNION"),
    ] {
        let mut file = packed_hills(EXT, "TRIANGLES").file;
        file.json["bufferViews"][1]["extensions"][EXT][key] = value;
        assert_refused_at_once(&file, &[word]);
    }
}
