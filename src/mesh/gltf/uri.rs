//! Following a glTF's URIs: never to the network, and never out of the folder that is allowed.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::budget::Budget;
use super::malformed;
use crate::{Error, Result};

/// The model's folder, and the one within which its files must lie.
pub(super) struct Folders {
    pub own: PathBuf,
    pub allowed: PathBuf,
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| Error::Read { path: path.into(), cause })
}

/// What a model names. Each file is read once, however often and in whatever way it is spelt.
pub(super) struct Files {
    folders: Option<Folders>,
    known: Mutex<HashMap<PathBuf, Arc<[u8]>>>,
}

impl Files {
    pub fn new(folders: Option<Folders>) -> Self {
        Self { folders, known: Mutex::default() }
    }

    pub fn fetch(&self, uri: &str, budget: &Budget) -> Result<Arc<[u8]>> {
        if let Some(data) = uri.strip_prefix("data:") {
            return decode_data(data).map(Arc::from);
        }
        let path = locate(uri, self.folders.as_ref())?;
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bytes) = known.get(&path) {
            return Ok(Arc::clone(bytes));
        }
        let bytes: Arc<[u8]> = read_file(&path)?.into();
        budget.allow_for_file(bytes.len());
        known.insert(path, Arc::clone(&bytes));
        Ok(bytes)
    }
}

fn locate(uri: &str, folder: Option<&Folders>) -> Result<PathBuf> {
    let Some(folder) = folder else {
        return Err(malformed(format_args!(
            "it needs the file `{uri}`; load it by its path, or export it as one .glb"
        )));
    };
    // Some exporters write a name with a percent sign as it is.
    let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let path = inside(folder, &decoded)?;
    let literal = inside(folder, uri).ok().filter(|literal| !path.exists() && literal.exists());
    let path = literal.unwrap_or(path);
    // A pipe or a device might never end.
    if path.exists() && !path.is_file() {
        return Err(malformed(format_args!("`{uri}` is not a plain file")));
    }
    Ok(path)
}

fn decode_data(data: &str) -> Result<Vec<u8>> {
    let (_, encoded) =
        data.split_once(";base64,").ok_or_else(|| malformed("a data URI is not in base64"))?;
    let digits: Vec<u8> = percent_encoding::percent_decode_str(encoded)
        .filter(|&byte| byte != b'=' && !byte.is_ascii_whitespace())
        .collect();
    STANDARD_NO_PAD
        .decode(digits)
        .map_err(|error| malformed(format_args!("a data URI is damaged: {error}")))
}

fn inside(folders: &Folders, name: &str) -> Result<PathBuf> {
    let refusal = || {
        malformed(format_args!(
            "`{name}` is not in the model's folder; move it there, export one .glb, or allow more with `Model::load_within`"
        ))
    };
    // A colon starts a scheme or a drive.
    if name.contains(':') {
        return Err(refusal());
    }
    let real = |folder: &Path| {
        folder.join(".").canonicalize().map_err(|cause| Error::Read { path: folder.into(), cause })
    };
    let (mut path, allowed) = (real(&folders.own)?, real(&folders.allowed)?);
    for component in Path::new(&name.replace('\\', "/")).components() {
        match component {
            Component::Normal(part) => path.push(part),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return Err(refusal()),
        }
    }
    // A link may lead out too.
    let path = path.canonicalize().unwrap_or(path);
    if path.starts_with(allowed) { Ok(path) } else { Err(refusal()) }
}
