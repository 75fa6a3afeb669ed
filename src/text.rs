//! Text files as editors really save them.

use std::path::Path;

use crate::{Error, Result};

pub(crate) fn read(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|cause| Error::Read { path: path.into(), cause })?;
    Ok(decode(&bytes))
}

/// UTF-8, or UTF-16 with a byte-order mark. Bytes of other encodings, as in an old comment, are
/// replaced.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    }
}

/// Without byte-order marks or an end-of-file mark, and with every line ending in `\n`.
pub(crate) fn tidy(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    text.replace("\r\n", "\n").replace('\r', "\n")
}
