//! Writing a file whole or not at all.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::{Error, Result};

/// Writes beside the file, and then takes its place. Makes its folder if need be.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    let write = || {
        // Through a link, not over it.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        path.parent().map(std::fs::create_dir_all).transpose()?;
        // A browser has no process, and no file either.
        let process = if cfg!(target_family = "wasm") { 0 } else { std::process::id() };
        let draft = path.with_file_name(format!(
            ".ferrofx-{process}-{}.part",
            SERIAL.fetch_add(1, Ordering::Relaxed)
        ));
        let mut file = std::fs::File::create(&draft)?;
        let written = file.write_all(bytes).and_then(|()| file.sync_all());
        drop(file);
        written
            .and_then(|()| std::fs::rename(&draft, path))
            .inspect_err(|_| _ = std::fs::remove_file(&draft))
    };
    write().map_err(|cause| Error::Write { path: path.into(), cause })
}
