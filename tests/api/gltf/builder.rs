//! Writes small `.glb` files for the tests.

use ferrofx::{DeformRig, DeformSettings, Emitter, Model, Pose, Result};
use glam::Vec3;
use serde_json::{Value, json};

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[derive(Clone)]
pub struct Builder {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Builder {
    /// A file with these nodes, whose mesh 0 is [`TRIANGLE`] in accessor 0.
    pub fn new(nodes: Value) -> Self {
        let meshes = json!([{ "primitives": [{ "attributes": { "POSITION": 0 } }] }]);
        let json = json!({ "asset": { "version": "2.0" }, "nodes": nodes, "meshes": meshes });
        let mut file = Self { json, binary: Vec::new() };
        file.floats(&TRIANGLE);
        file
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut all = self.json[list].as_array().cloned().unwrap_or_default();
        all.push(item);
        let index = all.len() - 1;
        self.json[list] = all.into();
        index
    }

    /// Stores the bytes, and returns where they are.
    pub fn store(&mut self, bytes: &[u8]) -> Value {
        let start = self.binary.len();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        json!({ "buffer": 0, "byteOffset": start, "byteLength": bytes.len() })
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = self.store(bytes);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], kind: u32, count: usize, width: usize) -> usize {
        let mut accessor = accessor(kind, count, width);
        accessor["bufferView"] = self.view(bytes).into();
        self.push("accessors", accessor)
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        self.accessor(bytemuck::cast_slice(items.as_flattened()), 5126, items.len(), N)
    }

    /// Adds a clip of one second. Each channel is a target, and an accessor of its two keys.
    pub fn clip(&mut self, name: &str, channels: &[(Value, usize)]) {
        let times = self.floats(&[[0.0], [1.0]]);
        let (samplers, channels): (Vec<_>, Vec<_>) = (channels.iter().enumerate())
            .map(|(at, (target, keys))| {
                (
                    json!({ "input": times, "output": keys }),
                    json!({ "sampler": at, "target": target }),
                )
            })
            .unzip();
        self.push(
            "animations",
            json!({ "name": name, "samplers": samplers, "channels": channels }),
        );
    }

    pub fn require(&mut self, extension: &str) {
        self.push("extensionsUsed", extension.into());
        self.push("extensionsRequired", extension.into());
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        let mut buffers = vec![json!({ "byteLength": self.binary.len() })];
        buffers.extend(json["buffers"].as_array().into_iter().flatten().cloned());
        json["buffers"] = buffers.into();
        glb(&json, &self.binary)
    }

    pub fn load(&self) -> Result<Model> {
        Model::from_bytes(&self.bytes())
    }
}

/// An accessor without data.
pub fn accessor(kind: u32, count: usize, width: usize) -> Value {
    let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
    json!({ "componentType": kind, "count": count, "type": shape })
}

pub fn glb(json: &Value, binary: &[u8]) -> Vec<u8> {
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + binary.len())].concat();
    [&header[..], &word(text.len()), b"JSON", &text, &word(binary.len()), b"BIN\0", binary].concat()
}

pub fn target(node: usize, path: &str) -> Value {
    json!({ "node": node, "path": path })
}

/// The model with a twist about its box's diagonal, as a `.glb`.
pub fn exported(model: &Model) -> Vec<u8> {
    let ([low, high], settings) = (model.mesh().bounds(), DeformSettings::default());
    let rig = DeformRig::new(model.mesh(), &settings.with_resolution(4).with_subdivide(0)).unwrap();
    rig.to_glb(model, &[Emitter::twist(low, high, 0.3)]).unwrap()
}

pub fn posed(model: &Model, pose: &Pose) -> Vec<Vec3> {
    model.mesh().posed(pose).unwrap().iter().map(|vertex| vertex.position.into()).collect()
}

#[track_caller]
pub fn assert_close(actual: impl Into<Vec3>, expected: impl Into<Vec3>) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!(actual.distance(expected) < 1e-5, "{actual} is not {expected}");
}
