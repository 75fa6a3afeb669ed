use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute,
};
use serde_json::json;

use super::*;

const DRACO: &str = "KHR_draco_mesh_compression";
/// The level at which Draco keeps the vertices in order.
const SEQUENTIAL: i32 = 0;
/// Positions have 14 bits over the hills' side.
const ROUNDING: f32 = 2e-3;

/// The hills, with three bytes of colour and four weights that follow from each vertex's place.
fn stream(level: i32) -> Vec<u8> {
    let (positions, corners) = hills();
    let colors = positions.iter().flat_map(|&[x, y, _]| [x as u8, y as u8, 255]);
    let weights: Vec<[f32; 4]> = positions.iter().map(|own| weights_at(own[0])).collect();
    let mut mesh = draco_core::Mesh::new();
    for (role, width, kind, bytes) in [
        (GeometryAttributeType::Position, 3, DataType::Float32, bytemuck::cast_slice(&positions)),
        (GeometryAttributeType::Color, 3, DataType::Uint8, &colors.collect::<Vec<_>>()[..]),
        (GeometryAttributeType::Generic, 4, DataType::Float32, bytemuck::cast_slice(&weights)),
    ] {
        let mut attribute = PointAttribute::new();
        attribute.init(role, width, kind, kind == DataType::Uint8, positions.len());
        attribute.buffer_mut().write(0, bytes);
        mesh.add_attribute(attribute);
    }
    mesh.set_num_faces(corners.len() / 3);
    mesh.set_faces_from_flat_indices(&corners);
    let (mut encoder, mut options, mut stream) =
        (MeshEncoder::new(), EncoderOptions::new(), EncoderBuffer::new());
    options.set_compression_level(level);
    options.set_attribute_quantization(0, 14);
    options.set_attribute_quantization(2, 8);
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut stream).unwrap();
    stream.data().to_vec()
}

fn weights_at(x: f32) -> [f32; 4] {
    [0.01 * x, 0.013 * x, 1.0 - 0.023 * x, 0.0]
}

/// The stream is in view 1. Accessors 1 to 3 are its positions, colours and indices, and their
/// counts and bounds are wrong.
fn compressed(stream: &[u8]) -> Builder {
    let mut file = Builder::new(json!([{ "mesh": 0 }]));
    file.require(DRACO);
    let (mut positions, mut colors) = (accessor(5126, 3, 3), accessor(5121, 3, 3));
    (positions["min"], positions["max"]) = (json!([0, 0, 0]), json!([1, 1, 1]));
    colors["normalized"] = true.into();
    file.json["accessors"].as_array_mut().unwrap().extend([
        positions,
        colors,
        accessor(5121, 3, 1),
    ]);
    let packing =
        json!({ "bufferView": file.view(stream), "attributes": { "POSITION": 0, "COLOR_0": 1 } });
    file.json["meshes"][0]["primitives"][0] = json!({
        "attributes": { "POSITION": 1, "COLOR_0": 2 }, "indices": 3,
        "extensions": { DRACO: packing },
    });
    file
}

fn primitive(file: &mut Builder) -> &mut Value {
    &mut file.json["meshes"][0]["primitives"][0]
}

#[track_caller]
fn assert_colors(mesh: &Mesh) {
    for (&[x, y, _], &[r, g, b, _]) in mesh.positions().iter().zip(mesh.paint(0).unwrap()) {
        assert_close([r, g, b], [x.round() / 255.0, y.round() / 255.0, 1.0]);
    }
}

#[test]
fn every_level_is_decoded_by_the_streams_own_counts_and_exported() {
    for level in 0..=10 {
        let model = compressed(&stream(level)).load().unwrap();
        assert_hills(model.mesh(), ROUNDING);
        assert_colors(model.mesh());
        assert!(plain_export(&model).0.mesh().paint(0) == model.mesh().paint(0));
    }
}

#[test]
fn a_primitive_may_call_it_a_strip_name_no_indices_or_want_another_type() {
    let mut file = compressed(&stream(7));
    primitive(&mut file)["mode"] = 5.into();
    primitive(&mut file).as_object_mut().unwrap().remove("indices");
    file.json["accessors"][2] = accessor(5126, 3, 3);
    let model = file.load().unwrap();
    assert_hills(model.mesh(), ROUNDING);
    assert_colors(model.mesh());
}

#[test]
fn primitives_may_share_a_stream_or_only_their_accessors() {
    let mut file = compressed(&stream(7));
    let (first, mut other) = (primitive(&mut file).clone(), primitive(&mut file).clone());
    other["extensions"][DRACO]["bufferView"] = file.view(&stream(SEQUENTIAL)).into();
    file.json["meshes"][0]["primitives"] = json!([first, other, first]);
    let alone = [7, SEQUENTIAL, 7].map(|level| compressed(&stream(level)).load().unwrap());
    let expected = alone.each_ref().map(|model| model.mesh().positions());
    assert!(
        expected[0] != expected[1] && file.load().unwrap().mesh().positions() == expected.concat()
    );
}

#[test]
fn an_optional_stream_gives_way_to_its_plain_copy() {
    let mut file = compressed(&stream(7));
    file.json["extensionsRequired"] = json!([]);
    assert_hills(file.load().unwrap().mesh(), ROUNDING);
    primitive(&mut file)["attributes"] = json!({ "POSITION": 0 });
    primitive(&mut file)["indices"] = file.accessor(&[0, 1, 2], 5121, 3, 1).into();
    assert_eq!(file.load().unwrap().mesh().positions(), TRIANGLE);
}

#[test]
fn plain_morph_targets_must_fit_the_decoded_vertices() {
    let mut file = compressed(&stream(SEQUENTIAL));
    let flattening: Vec<_> = hills().0.iter().map(|own| [0.0, 0.0, -own[2]]).collect();
    primitive(&mut file)["targets"] = json!([{ "POSITION": file.floats(&flattening) }]);
    file.json["meshes"][0]["weights"] = json!([1]);
    let [low, high] = file.load().unwrap().mesh().bounds();
    assert!(high[2] - low[2] < ROUNDING);
    primitive(&mut file)["targets"] = json!([{ "POSITION": 0 }]);
    assert_refused(file.load(), &["625 vertices", "morph targets have 3"]);
}

#[test]
fn an_exported_skin_has_true_bounds_and_weights_that_sum_to_one() {
    let mut file = compressed(&stream(7));
    let count = (SIDE * SIDE) as usize;
    let joints = file.accessor(&[0, 1, 2, 0].repeat(count), 5121, count, 4);
    let weights = file.push("accessors", accessor(5126, count, 4));
    let own = primitive(&mut file);
    (own["attributes"]["JOINTS_0"], own["attributes"]["WEIGHTS_0"]) =
        (joints.into(), weights.into());
    own["extensions"][DRACO]["attributes"]["WEIGHTS_0"] = 2.into();
    file.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": 0 } }] }));
    file.push("skins", json!({ "joints": [2, 3, 4] }));
    file.json["nodes"] = json!([{ "mesh": 0, "skin": 0 }, { "mesh": 1 }, {}, {}, {}]);
    let model = file.load().unwrap();
    let (again, json) = plain_export(&model);

    let attribute = |name: &str| {
        let index = json["meshes"][0]["primitives"][0]["attributes"][name].as_u64().unwrap();
        &json["accessors"][index as usize]
    };
    let hills = again.mesh().positions()[..count].iter().map(|&own| Vec3::from(own));
    assert_eq!(
        attribute("POSITION")["max"],
        json!(hills.clone().reduce(Vec3::max).unwrap().to_array())
    );
    let view =
        &json["bufferViews"][attribute("WEIGHTS_0")["bufferView"].as_u64().unwrap() as usize];
    let bytes = exported(&model);
    let binary = &bytes[bytes.len()
        - json["buffers"][0]["byteLength"].as_u64().unwrap().next_multiple_of(4) as usize..];
    let stored = binary[view["byteOffset"].as_u64().unwrap() as usize..].chunks(16);
    for (position, weights) in hills.zip(stored.map(bytemuck::pod_read_unaligned::<[f32; 4]>)) {
        assert_near(weights.iter().sum::<f32>(), 1.0, 5e-7);
        // Within the rounding to 8 bits.
        assert_near(weights[2], weights_at(position.x)[2], 4e-3);
    }
}

#[test]
fn a_damaged_stream_is_refused() {
    for level in [SEQUENTIAL, 3, 10] {
        assert_damage_is_survived(&compressed(&stream(level)), "/bufferViews/1", "Draco");
    }
    let mut file = compressed(&stream(7));
    primitive(&mut file)["extensions"][DRACO]["attributes"]["POSITION"] = 9.into();
    assert_refused(file.load(), &["no attribute 9"]);
}

#[test]
fn a_header_that_asks_for_much_is_refused_at_once() {
    let varint = |number: u32| {
        [0, 7, 14, 21, 28].map(|shift| (number >> shift) as u8 & 0x7f | u8::from(shift < 28) << 7)
    };
    let sequential = |faces, points, rest: &[u8]| {
        [b"DRACO\x02\x02\x01\0\0\0", &varint(faces)[..], &varint(points), rest].concat()
    };
    let edgebreaker = |faces, seamed_attributes: u8| {
        let counts = [&varint(faces)[..], &varint(faces), &[seamed_attributes], &varint(faces)];
        [&b"DRACO\x02\x02\x01\x01\0\0\x02"[..], &counts.concat(), &[0; 64]].concat()
    };
    // One triangle with its indices stored plainly, and one generic attribute of 255 floats.
    let wide_attribute = [&[1, 0, 1, 2][..], &[1, 1, 4, 9, 255, 0, 0], &[0; 64]].concat();
    for stream in [
        sequential(1_000_000_000, 3, &[]),
        sequential(1, 4_000_000_000, &[]),
        sequential(1, 1_000_000, &wide_attribute),
        edgebreaker(1_000_000_000, 0),
        edgebreaker(100_000, 255),
    ] {
        assert_refused_at_once(&compressed(&stream), &["unpacks"]);
    }
}
