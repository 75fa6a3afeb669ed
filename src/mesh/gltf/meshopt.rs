//! Decoding buffer views that meshoptimizer compressed.

use gltf::json::Index;
use meshoptimizer_rs::{Error as CodecError, Limits, Workspace, codec};
use serde_json::Value;

use super::document::{Document, slice};
use super::extensions::MESHOPT;
use super::malformed;
use crate::Result;

/// Whether the file's buffer of this number only repeats what is compressed, and so may be missing.
pub(super) fn is_fallback(root: &Value, buffer: usize) -> bool {
    MESHOPT.iter().any(|&name| root["buffers"][buffer]["extensions"][name]["fallback"] == true)
}

/// Decodes each compressed view, unless the extension is optional and the plain copy is at hand.
pub(super) fn unpack(document: &mut Document) -> Result<()> {
    for name in MESHOPT {
        let is_optional = !document.requires(name);
        for index in 0..document.root.buffer_views.len() {
            let packing = &document.json["bufferViews"][index]["extensions"][name];
            let has_plain_copy = || is_optional && document.view(Index::new(index as u32)).is_ok();
            if !packing.is_null() && !has_plain_copy() {
                let bytes = unpack_view(document, index, packing)?;
                document.unpacked.insert(index, bytes);
            }
        }
    }
    Ok(())
}

fn unpack_view(document: &Document, index: usize, packing: &Value) -> Result<Vec<u8>> {
    let fault =
        |what: &str| malformed(format_args!("the meshopt data of buffer view {index} {what}"));
    let number = |key: &str| {
        let number = packing[key].as_u64().ok_or_else(|| fault(&format!("has no `{key}`")));
        number.map(|number| usize::try_from(number).unwrap_or(usize::MAX))
    };
    let (count, stride) = (number("count")?, number("byteStride")?);
    document.budget.spend(count, stride)?;
    let buffer = document.buffers.get(number("buffer")?);
    let buffer = buffer.ok_or_else(|| fault("is in a buffer that does not exist"))?;
    let start = packing["byteOffset"].as_u64().unwrap_or(0);
    let source = slice(buffer, start, number("byteLength")? as u64)
        .ok_or_else(|| fault("ends past its buffer; is a file cut short?"))?;
    let [mode, filter] = ["mode", "filter"].map(|key| packing[key].as_str().unwrap_or("NONE"));
    decode(source, count, stride, mode, filter).map_err(|error| match error {
        CodecError::InvalidParameter | CodecError::InvalidLayout | CodecError::InvalidTopology => {
            fault(&format!(
                "cannot be {count} items of {stride} bytes with mode {mode} and filter {filter}"
            ))
        }
        error => fault(&format!("is damaged or cut short ({error})")),
    })
}

fn decode(
    source: &[u8],
    count: usize,
    stride: usize,
    mode: &str,
    filter: &str,
) -> Result<Vec<u8>, CodecError> {
    // The reader's own budget has been paid.
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let decode = match (mode, filter) {
        ("ATTRIBUTES", _) => codec::decode_vertex_buffer,
        ("TRIANGLES", "NONE") => codec::decode_index_buffer,
        ("INDICES", "NONE") => codec::decode_index_sequence,
        _ => return Err(CodecError::InvalidParameter),
    };
    let mut bytes = decode(count, stride, source, workspace)?;
    let unfilter = match filter {
        "NONE" => return Ok(bytes),
        "OCTAHEDRAL" => codec::decode_filter_oct,
        "QUATERNION" => codec::decode_filter_quat,
        "EXPONENTIAL" => codec::decode_filter_exp,
        "COLOR" => codec::decode_filter_color,
        _ => return Err(CodecError::InvalidParameter),
    };
    unfilter(&mut bytes, count, stride, workspace)?;
    Ok(bytes)
}
