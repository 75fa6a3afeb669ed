//! Turning primitives that Draco compressed into plain ones, so that the rest of the reader, and
//! the export, need not know of it.

mod stream;

use std::collections::{BTreeMap, HashMap};

use draco_core::{DataType, Mesh, PointAttribute};
use gltf::json::accessor::ComponentType;
use gltf::json::{Accessor, Index};
use serde_json::{Value, json};

use super::accessor::{encode, full_scale};
use super::attributes::{SHAPES, index_data};
use super::document::{Document, known};
use super::extensions::DRACO;
use super::glb::{FOR_INDICES, FOR_VERTICES, push};
use super::malformed;
use crate::Result;

/// Decodes each compressed primitive, unless the extension is optional and it has plain data too.
pub(super) fn unpack(document: &mut Document) -> Result<()> {
    let streams = streams(document)?;
    for (&view, places) in &streams {
        let mesh = stream::decode(document, Index::new(view))?;
        let mut unpacker = Unpacker { document, mesh, view, written: HashMap::new() };
        places.iter().try_for_each(|place| unpacker.primitive(place))?;
    }
    if streams.is_empty() { Ok(()) } else { document.reread_json() }
}

/// For each buffer view that holds a stream, the JSON pointers of the primitives that use it.
fn streams(document: &Document) -> Result<BTreeMap<u32, Vec<String>>> {
    let (json, mut streams) = (&document.json, BTreeMap::<_, Vec<_>>::new());
    let is_optional = !document.requires(DRACO);
    for (index, mesh) in document.root.meshes.iter().enumerate() {
        for number in 0..mesh.primitives.len() {
            let primitive = &json["meshes"][index]["primitives"][number];
            let positions = as_index(&primitive["attributes"]["POSITION"]);
            let positions =
                positions.and_then(|index| document.get::<Accessor>(Index::new(index)).ok());
            let has_plain_copy = is_optional && positions.is_some_and(has_data);
            let packing = &primitive["extensions"][DRACO];
            if !packing.is_null() && !has_plain_copy {
                let view = as_index(&packing["bufferView"])
                    .ok_or_else(|| malformed(format_args!("mesh {index} names no Draco data")))?;
                streams
                    .entry(view)
                    .or_default()
                    .push(format!("/meshes/{index}/primitives/{number}"));
            }
        }
    }
    Ok(streams)
}

fn as_index(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

fn has_data(accessor: &Accessor) -> bool {
    accessor.buffer_view.is_some() || accessor.sparse.is_some()
}

/// Gives one decoded stream's data to the accessors of its primitives.
struct Unpacker<'a> {
    document: &'a mut Document,
    mesh: Mesh,
    view: u32,
    /// The accessor that was written for each of the file's own and each attribute of the stream.
    /// `None` in place of the attribute stands for the indices.
    written: HashMap<(Option<u32>, Option<u32>), usize>,
}

impl Unpacker<'_> {
    fn primitive(&mut self, place: &str) -> Result<()> {
        let mut primitive = self.document.json.pointer(place).cloned().unwrap_or_default();
        self.check_targets(&primitive)?;
        let ids = primitive["extensions"][DRACO]["attributes"].as_object().cloned();
        let ids = ids.ok_or_else(|| self.fault("comes with no list of its attributes"))?;
        for (name, id) in ids {
            let Some(accessor) = primitive["attributes"].get_mut(&name) else { continue };
            let (Some(declared), Some(id)) = (as_index(accessor), as_index(&id)) else {
                return Err(self.fault(format_args!("has no number for its {name}")));
            };
            *accessor = self.accessor(Some(declared), Some(id))?.into();
        }
        primitive["indices"] = self.accessor(as_index(&primitive["indices"]), None)?.into();
        // The decoder gives a list of triangles, even for a strip.
        primitive.as_object_mut().and_then(|fields| fields.remove("mode"));
        self.document.json.pointer_mut(place).into_iter().for_each(|own| *own = primitive.take());
        Ok(())
    }

    /// Morph targets are not compressed, so they fit only if the encoder kept every vertex.
    fn check_targets(&self, primitive: &Value) -> Result<()> {
        let targets = primitive["targets"].as_array().into_iter().flatten();
        let mut counts = targets
            .filter_map(|target| as_index(&target["POSITION"]))
            .filter_map(|index| self.document.json["accessors"][index as usize]["count"].as_u64());
        let vertices = self.mesh.num_points();
        match counts.find(|&count| count != vertices as u64) {
            None => Ok(()),
            Some(count) => Err(self.fault(format_args!(
                "has {vertices} vertices, but its morph targets have {count}; compress the \
                 original with meshopt, or with a tool that does not merge vertices"
            ))),
        }
    }

    /// The accessor that holds an attribute, or else the indices.
    fn accessor(&mut self, declared: Option<u32>, id: Option<u32>) -> Result<usize> {
        if let Some(&index) = self.written.get(&(declared, id)) {
            return Ok(index);
        }
        let (mut accessor, mut view, bytes) = match declared.zip(id) {
            Some((declared, id)) => self.attribute(Index::new(declared), id)?,
            None => self.indices()?,
        };
        // Room for the JSON of the view and the accessor.
        self.document.budget.spend(1, 2048)?;
        let json = &mut self.document.json;
        (view["buffer"], view["byteLength"]) = (0.into(), bytes.len().into());
        let view = push(json, "bufferViews", view);
        self.document.unpacked.insert(view, bytes);
        accessor["bufferView"] = view.into();
        // An accessor that has data already may be another primitive's too.
        let vacant = declared.map(|index| index as usize).filter(|&index| {
            json["accessors"][index].as_object().is_some_and(|own| !own.contains_key("bufferView"))
        });
        let index = vacant.unwrap_or_else(|| push(json, "accessors", Value::Null));
        json["accessors"][index] = accessor;
        self.written.insert((declared, id), index);
        Ok(index)
    }

    /// An accessor, its view and its data.
    fn indices(&self) -> Result<(Value, Value, Vec<u8>)> {
        self.document.budget.spend(self.mesh.num_faces(), 12)?;
        let corners: Vec<u32> = self.mesh.faces().iter().flatten().map(|point| point.0).collect();
        let (accessor, bytes) = index_data(&corners);
        Ok((accessor, json!({ "target": FOR_INDICES }), bytes))
    }

    /// The same for an attribute. The stream decides how many values there are, and the file's
    /// accessor which type they have.
    fn attribute(&self, declared: Index<Accessor>, id: u32) -> Result<(Value, Value, Vec<u8>)> {
        let stored = self.mesh.attribute_by_unique_id(id);
        let stored = stored.ok_or_else(|| self.fault(format_args!("has no attribute {id}")))?;
        let (count, width) = (self.mesh.num_points(), usize::from(stored.num_components()));
        let shape = SHAPES.get(width.wrapping_sub(1));
        let shape = shape.ok_or_else(|| self.fault(format_args!("has vectors of {width}")))?;
        let declared = self.document.get(declared)?;
        let kind = known(declared.component_type, "a component type")?.0;
        // glTF starts each vertex at a multiple of four bytes.
        let stride = (width * kind.size()).next_multiple_of(4);
        self.document.budget.spend(count, stride)?;
        let scale = rescaling(stored, kind, declared.normalized);
        let (values, mut bytes) = (stored.read_f32s(count, width), vec![0; count * stride]);
        for (item, place) in values.chunks(width).zip(bytes.chunks_mut(stride)) {
            for (&value, place) in item.iter().zip(place.chunks_mut(kind.size())) {
                encode(kind, f64::from(value) * scale, place);
            }
        }
        let mut accessor =
            json!({ "componentType": kind.as_gl_enum(), "count": count, "type": shape });
        if declared.normalized {
            accessor["normalized"] = true.into();
        }
        for (key, bound) in [("min", &declared.min), ("max", &declared.max)] {
            if let Some(Value::Array(bound)) = bound {
                accessor[key] = bound.iter().filter_map(Value::as_f64).take(width).collect();
            }
        }
        Ok((accessor, json!({ "target": FOR_VERTICES, "byteStride": stride }), bytes))
    }

    fn fault(&self, what: impl std::fmt::Display) -> crate::Error {
        malformed(format_args!("the Draco data of buffer view {} {what}", self.view))
    }
}

/// The factor from a stream's numbers to an accessor's, where one side has fractions as integers.
fn rescaling(stored: &PointAttribute, kind: ComponentType, is_normalized: bool) -> f64 {
    let stored_kind = match stored.data_type() {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        _ => ComponentType::F32,
    };
    // Encoders often leave their own flag unset when the accessor has it.
    let are_fractions = is_normalized || stored.normalized() && kind == ComponentType::F32;
    if are_fractions { full_scale(kind) / full_scale(stored_kind) } else { 1.0 }
}
