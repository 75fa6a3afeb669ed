//! A glTF's JSON and binary data.

use std::collections::HashMap;
use std::sync::Arc;

use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root, Value};

use super::budget::Budget;
use super::uri::{Files, Folders};
use super::{draco, extensions, malformed, meshopt};
use crate::support::text;
use crate::{Error, Result};

pub(super) struct Document {
    pub root: Root,
    /// As the file has it, with all that `root` leaves out; but Draco's accessors have their data.
    pub json: Value,
    pub budget: Budget,
    pub buffers: Vec<Arc<[u8]>>,
    /// The data of the buffer views that had to be decoded, by their numbers.
    pub unpacked: HashMap<usize, Vec<u8>>,
    files: Files,
    required: Vec<&'static str>,
}

opaque_debug!(Document);

impl Document {
    pub fn parse(bytes: &[u8], folder: Option<Folders>) -> Result<Self> {
        let (text, mut binary) =
            if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
        let json = parse_json(text)?;
        check_version(&json)?;
        let required = extensions::required(&json)?;
        let root = typed(&json)?;
        let (files, budget) = (Files::new(folder), Budget::new());
        budget.allow_for_file(bytes.len());
        // A buffer with neither is the placeholder of an optional extension, and stays empty.
        let read = |(index, buffer): (usize, &json::Buffer)| match &buffer.uri {
            None => Ok(binary.take().unwrap_or_default().into()),
            Some(uri) if meshopt::is_fallback(&json, index) => {
                Ok(files.fetch(uri, &budget).unwrap_or_default())
            }
            Some(uri) => files.fetch(uri, &budget),
        };
        let buffers = root.buffers.iter().enumerate().map(read).collect::<Result<_>>()?;
        let mut document =
            Self { buffers, unpacked: HashMap::new(), budget, root, json, files, required };
        meshopt::unpack(&mut document)?;
        draco::unpack(&mut document)?;
        Ok(document)
    }

    pub fn requires(&self, extension: &str) -> bool {
        self.required.contains(&extension)
    }

    /// Brings `root` up to date with a change to `json`.
    pub fn reread_json(&mut self) -> Result<()> {
        self.root = typed(&self.json)?;
        Ok(())
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        (self.root.get(index)).ok_or_else(|| {
            malformed(format_args!("{} {index} does not exist", kind.to_lowercase()))
        })
    }

    pub fn view(&self, index: Index<json::buffer::View>) -> Result<&[u8]> {
        let view = self.get(index)?;
        if let Some(bytes) = self.unpacked.get(&index.value()) {
            return Ok(bytes);
        }
        self.get(view.buffer)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        slice(&self.buffers[view.buffer.value()], start, view.byte_length.0).ok_or_else(|| {
            malformed(format_args!("buffer view {index} ends past its data; is a file cut short?"))
        })
    }

    pub fn image(&self, index: Index<json::Image>) -> Result<Arc<[u8]>> {
        match self.get(index)? {
            json::Image { buffer_view: Some(view), .. } => {
                let bytes = self.view(*view)?;
                self.budget.spend(bytes.len(), 1).map(|()| bytes.into())
            }
            json::Image { uri: Some(uri), .. } => self.files.fetch(uri, &self.budget),
            _ => Err(malformed(format_args!("image {index} has no data"))),
        }
    }
}

pub(super) fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

pub(super) fn known<T: Copy>(value: Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(malformed(format_args!("{what} is not one that glTF 2.0 defines"))),
    }
}

/// The JSON and binary chunks. The `gltf` crate's reader panics on a short declared length.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: u64| Some(u64::from(u32::from_le_bytes(slice(bytes, at, 4)?.try_into().ok()?)));
    let chunk = |at: u64| slice(bytes, at + 8, word(at)?);
    let cut_short = || malformed("the .glb is cut short; copy or export it again");
    match word(4).ok_or_else(cut_short)? {
        2 => {}
        version => return Err(wrong_version(version)),
    }
    let text = chunk(12).ok_or_else(cut_short)?;
    let next = 20 + text.len() as u64;
    let has_binary = slice(bytes, next + 4, 4) == Some(b"BIN\0");
    Ok((text, has_binary.then(|| chunk(next).ok_or_else(cut_short)).transpose()?))
}

fn parse_json(bytes: &[u8]) -> Result<Value> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(malformed("this is a Git LFS pointer; run `git lfs pull`"));
    }
    // Editors add byte-order marks and change encodings; some exporters pad with zeros.
    json::deserialize::from_str(&text::tidy(&text::decode(bytes)))
        .map_err(|error| malformed(format_args!("it is neither a .glb nor JSON: {error}")))
}

fn wrong_version(version: impl std::fmt::Display) -> Error {
    malformed(format_args!("its version is {version}; export it as glTF 2.0"))
}

fn check_version(root: &Value) -> Result<()> {
    match root["asset"]["version"].as_str() {
        Some(version) if version.starts_with("2.") => Ok(()),
        version => Err(wrong_version(version.unwrap_or("missing"))),
    }
}

fn typed(root: &Value) -> Result<Root> {
    let mut root = root.clone();
    drop_what_the_parser_refuses(&mut root);
    json::deserialize::from_value(root).map_err(malformed)
}

/// The `gltf` crate requires two fields that the format leaves optional.
fn drop_what_the_parser_refuses(root: &mut Value) {
    fn list<'a>(object: &'a mut Value, key: &str) -> Option<&'a mut Vec<Value>> {
        object.get_mut(key)?.as_array_mut()
    }
    for scene in list(root, "scenes").into_iter().flatten().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for animation in list(root, "animations").into_iter().flatten() {
        if let Some(channels) = list(animation, "channels") {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
    }
}
