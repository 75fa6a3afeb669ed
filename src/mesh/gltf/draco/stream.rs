//! Decoding one Draco stream within the reader's budget.

use draco_core::{
    DecodeLimits, DecoderBuffer, DracoError, ErrorKind, GeometryMetadata, Mesh, MeshDecoder,
};
use gltf::json::{Index, buffer};

use crate::Result;
use crate::mesh::gltf::budget::Budget;
use crate::mesh::gltf::document::Document;
use crate::mesh::gltf::malformed;

// What the decoder holds while it works, rounded up from its peak on meshes of millions of faces.
const BYTES_PER_FACE: u64 = 32;
const BYTES_PER_FACE_AND_TABLE: u64 = 32;
const BYTES_PER_POINT: u64 = 16;
/// Each attribute passes through symbols and 32-bit integers on its way to its own type.
const COPIES_OF_ATTRIBUTES: u64 = 6;

/// What a stream's header asks for. Its accessors may say otherwise, and the decoder believes this.
struct Claim {
    faces: u64,
    /// Where the faces do not bound them.
    points: u64,
    /// Tables of adjacent corners: one for the positions, and one for each attribute with seams.
    tables: u64,
}

impl Claim {
    fn read(stream: &[u8]) -> Result<Self, DracoError> {
        const HAS_METADATA: u16 = 0x8000;
        const SEQUENTIAL: u8 = 0;
        const EDGEBREAKER: u8 = 1;
        let header = &mut DecoderBuffer::new(stream);
        let [magic @ .., major, minor, geometry, method] = header.decode::<[u8; 9]>()?;
        if (&magic, major, minor, geometry) != (b"DRACO", 2, 2, 1) {
            return Err(DracoError::general("it is not a mesh of Draco's bitstream 2.2"));
        }
        header.set_version(major, minor);
        if header.decode_u16()? & HAS_METADATA != 0 {
            GeometryMetadata::decode(header)?;
        }
        match method {
            SEQUENTIAL => {
                let (faces, points) = (header.decode_varint()?, header.decode_varint()?);
                Ok(Self { faces, points, tables: 1 })
            }
            EDGEBREAKER => {
                let (_traversal, _vertices) = (header.decode_u8()?, header.decode_varint()?);
                let (faces, seamed) = (header.decode_varint()?, header.decode_u8()?);
                Ok(Self { faces, points: 0, tables: 1 + u64::from(seamed) })
            }
            _ => Err(DracoError::general("its method is unknown")),
        }
    }

    /// Returns the room that is left for the attributes.
    fn pay(&self, budget: &Budget) -> Result<u64> {
        let per_face = BYTES_PER_FACE + self.tables * BYTES_PER_FACE_AND_TABLE;
        let working = (self.faces.saturating_mul(per_face))
            .saturating_add(self.points.saturating_mul(BYTES_PER_POINT));
        let room = budget.room_beside(working)?;
        // That memory is freed again. A part of it stays on the bill, which bounds the time that a
        // file of many streams can take.
        budget.spend_bytes(working / 8)?;
        Ok(room)
    }
}

pub(super) fn decode(document: &Document, view: Index<buffer::View>) -> Result<Mesh> {
    let damaged = |error: DracoError| {
        malformed(format_args!(
            "the Draco data of buffer view {view} is damaged or cut short ({})",
            error.message()
        ))
    };
    let (stream, budget) = (document.view(view)?, &document.budget);
    // Views may overlap, so that a small file holds many long streams.
    budget.spend(stream.len(), 1)?;
    let room = Claim::read(stream).map_err(damaged)?.pay(budget)?;
    let limits = DecodeLimits::permissive().with_max_decoded_bytes(room / COPIES_OF_ATTRIBUTES);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(stream).with_limits(limits), &mut mesh)
        .map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => budget.exceeded(),
            _ => damaged(error),
        })?;
    for id in 0..mesh.num_attributes() {
        budget.spend(mesh.attribute(id).buffer().data_size(), 1)?;
    }
    Ok(mesh)
}
