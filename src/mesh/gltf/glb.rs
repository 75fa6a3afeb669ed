//! Writing a `.glb` from a document that has been read, and new data.

use std::collections::HashMap;

use gltf::json::Index;
use serde_json::{Value, json};

use super::document::Document;
use super::extensions::{INSTANCING, POINTER, QUANTIZATION, VISIBILITY};
use super::malformed;
use crate::Result;
use crate::support::check;

pub(super) const FOR_VERTICES: u32 = 34_962;
pub(super) const FOR_INDICES: u32 = 34_963;

pub(super) struct Glb<'a> {
    pub json: Value,
    document: &'a Document,
    /// The data of the buffer views that follow the document's own.
    added: Vec<Vec<u8>>,
}

/// The items of a list in the JSON, which may be missing.
pub(super) fn items<'a>(
    object: &'a mut Value,
    key: &str,
) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Adds to one of the file's lists, which may be missing, and returns the item's index.
pub(super) fn push(root: &mut Value, list: &str, item: Value) -> usize {
    let mut all = root[list].as_array_mut().map(std::mem::take).unwrap_or_default();
    all.push(item);
    let index = all.len() - 1;
    // Not `into`, which would go through every item.
    root[list] = Value::Array(all);
    index
}

fn members(object: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    object.and_then(Value::as_object_mut).into_iter().flat_map(|object| object.values_mut())
}

impl<'a> Glb<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { json: document.json.clone(), document, added: Vec::new() }
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json, list, item)
    }

    fn take(&mut self, list: &str) -> Vec<Value> {
        match self.json.as_object_mut().and_then(|root| root.remove(list)) {
            Some(Value::Array(all)) => all,
            _ => Vec::new(),
        }
    }

    pub fn add_view(&mut self, bytes: Vec<u8>, target: Option<u32>) -> usize {
        let view = target.map_or(json!({}), |target| json!({ "target": target }));
        self.added.push(bytes);
        self.push("bufferViews", view)
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.drop_compression();
        self.embed_images();
        // An extension that is not known may refer to any accessor or view, by its number.
        let keeps_all = self.has_unknown_extension();
        if !keeps_all {
            self.drop_unused_accessors();
        }
        let mut binary = self.gather_views(keeps_all)?;
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        binary.resize(binary.len().next_multiple_of(4), 0);
        let chunks = [(b"JSON", text), (b"BIN\0", binary)];
        let chunks = chunks.iter().filter(|(_, data)| !data.is_empty());
        let length = 12 + chunks.clone().map(|(_, data)| 8 + data.len() as u64).sum::<u64>();
        check::at_most("bytes in a .glb", length, u32::MAX.into(), "subdivide less")?;
        let mut file = [*b"glTF", 2_u32.to_le_bytes(), (length as u32).to_le_bytes()].concat();
        for (kind, data) in chunks {
            file.extend([&(data.len() as u32).to_le_bytes()[..], &kind[..], data].concat());
        }
        Ok(file)
    }

    /// All data is written decoded, and a compressed copy of the geometry would be out of date.
    fn drop_compression(&mut self) {
        let is_stale = |name: &str| name.ends_with("_compression");
        visit(&mut self.json, "extensions", &mut |extensions| {
            extensions
                .as_object_mut()
                .into_iter()
                .for_each(|all| all.retain(|name, _| !is_stale(name)));
        });
        self.undeclare(is_stale);
    }

    /// Takes extensions that are no longer used off the file's lists.
    pub fn undeclare(&mut self, is_gone: impl Fn(&str) -> bool) {
        for list in ["extensionsUsed", "extensionsRequired"] {
            for name in
                self.take(list).into_iter().filter(|name| !name.as_str().is_some_and(&is_gone))
            {
                self.push(list, name);
            }
        }
    }

    /// One that cannot be found, or is past the budget, keeps its URI.
    fn embed_images(&mut self) {
        for (index, mut image) in (0..).zip(self.take("images")) {
            let bytes = image.get("uri").and_then(|_| self.document.image(Index::new(index)).ok());
            let bytes = bytes.filter(|bytes| self.document.budget.spend(bytes.len(), 1).is_ok());
            let kind = match bytes.as_deref() {
                Some([0x89, b'P', ..]) => Some("image/png"),
                Some([0xff, 0xd8, ..]) => Some("image/jpeg"),
                Some([b'R', b'I', b'F', b'F', ..]) => Some("image/webp"),
                Some([0xab, b'K', b'T', b'X', ..]) => Some("image/ktx2"),
                _ => None,
            };
            if let (Some(bytes), Some(kind), Some(fields)) = (bytes, kind, image.as_object_mut()) {
                fields.remove("uri");
                fields.extend([
                    ("bufferView".into(), self.add_view(bytes.to_vec(), None).into()),
                    ("mimeType".into(), kind.into()),
                ]);
            }
            self.push("images", image);
        }
    }

    fn has_unknown_extension(&mut self) -> bool {
        const KNOWN: [&str; 8] = [
            INSTANCING,
            POINTER,
            QUANTIZATION,
            VISIBILITY,
            "KHR_lights_punctual",
            "KHR_materials_",
            "KHR_texture_",
            "EXT_texture_",
        ];
        let is_unknown = |name: &str| !KNOWN.iter().any(|start| name.starts_with(start));
        let mut found = items(&mut self.json, "extensionsUsed")
            .any(|name| name.as_str().is_some_and(is_unknown));
        // Not every file lists those that it uses.
        visit(&mut self.json, "extensions", &mut |all| {
            found |= all.as_object().is_some_and(|all| all.keys().any(|name| is_unknown(name)));
        });
        found
    }

    fn drop_unused_accessors(&mut self) {
        let mut kept = Renumbering::default();
        for primitive in items(&mut self.json, "meshes").flat_map(|mesh| items(mesh, "primitives"))
        {
            members(primitive.get_mut("attributes")).for_each(|index| kept.keep(index));
            items(primitive, "targets")
                .flat_map(|target| members(Some(target)))
                .for_each(|index| kept.keep(index));
            primitive.get_mut("indices").into_iter().for_each(|index| kept.keep(index));
        }
        for node in items(&mut self.json, "nodes") {
            members(node.pointer_mut("/extensions/EXT_mesh_gpu_instancing/attributes"))
                .for_each(|index| kept.keep(index));
        }
        for (list, key) in
            [("skins", "inverseBindMatrices"), ("animations", "input"), ("animations", "output")]
        {
            items(&mut self.json, list)
                .for_each(|item| visit(item, key, &mut |index| kept.keep(index)));
        }
        let all = self.take("accessors");
        kept.old
            .iter()
            .filter_map(|&index| all.get(index))
            .for_each(|accessor| _ = self.push("accessors", accessor.clone()));
    }

    /// Joins the views into one buffer: all of them, or those that are used.
    fn gather_views(&mut self, keeps_all: bool) -> Result<Vec<u8>> {
        let (mut kept, mut binary) = (Renumbering::default(), Vec::new());
        let (all, own_count) = (self.take("bufferViews"), self.document.root.buffer_views.len());
        if keeps_all {
            kept.old.extend(0..all.len());
        } else {
            visit(&mut self.json, "bufferView", &mut |index| kept.keep(index));
        }
        for index in kept.old {
            let missing = || malformed(format_args!("buffer view {index} does not exist"));
            let mut view = all.get(index).and_then(Value::as_object).ok_or_else(missing)?.clone();
            binary.resize(binary.len().next_multiple_of(4), 0);
            let start = binary.len();
            let bytes = match index.checked_sub(own_count) {
                Some(added) => &self.added[added],
                None => self.document.view(Index::new(index as u32))?,
            };
            // Views may overlap, and then take far more room apart than in the file.
            self.document.budget.spend(if index < own_count { bytes.len() } else { 0 }, 1)?;
            binary.extend_from_slice(bytes);
            view.extend(
                [("buffer", 0), ("byteOffset", start), ("byteLength", binary.len() - start)]
                    .map(|(key, value)| (key.into(), value.into())),
            );
            self.push("bufferViews", view.into());
        }
        self.take("buffers");
        if !binary.is_empty() {
            self.push("buffers", json!({ "byteLength": binary.len() }));
        }
        Ok(binary)
    }
}

/// Numbers things in the order they are first met.
#[derive(Default)]
struct Renumbering {
    old: Vec<usize>,
    new: HashMap<usize, usize>,
}

impl Renumbering {
    fn keep(&mut self, index: &mut Value) {
        if let Some(old) = index.as_u64().map(|old| old as usize) {
            *index = (*self.new.entry(old).or_insert_with(|| {
                self.old.push(old);
                self.old.len() - 1
            }))
            .into();
        }
    }
}

/// Every member with this key, outside the user's own `extras`.
fn visit(value: &mut Value, key: &str, action: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Array(all) => all.iter_mut().for_each(|item| visit(item, key, action)),
        Value::Object(all) => {
            for (name, member) in all.iter_mut().filter(|(name, _)| *name != "extras") {
                if name == key { action(member) } else { visit(member, key, action) }
            }
        }
        _ => {}
    }
}
