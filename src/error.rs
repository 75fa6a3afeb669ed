use std::path::PathBuf;

use crate::wgpu;

/// The result of every fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A refused call changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument or setting is outside its documented range.
    #[error("{name} is {value}, but must be {expected}")]
    #[non_exhaustive]
    InvalidValue {
        /// The argument or setting, such as `balls[3].radius`.
        name: String,
        /// What it was.
        value: String,
        /// What it may be.
        expected: String,
    },

    /// A count or size is more than the device or this library holds.
    #[error("{what}: {requested} is over the limit of {limit}; {remedy}")]
    #[non_exhaustive]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many were asked for.
        requested: u64,
        /// How many fit.
        limit: u64,
        /// What to do instead.
        remedy: &'static str,
    },

    /// The device was created with lower limits than an effect needs.
    #[error(
        "{effect} needs a device whose `{limit}` is at least {required}, and this one has \
         {available}; request `wgpu::Limits::default()` on an adapter with compute shaders"
    )]
    #[non_exhaustive]
    WeakDevice {
        /// What was being created.
        effect: &'static str,
        /// The field of [`wgpu::Limits`].
        limit: &'static str,
        /// The least that works.
        required: u64,
        /// What the device has.
        available: u64,
    },

    /// The device was created without a feature that this call needs.
    #[error("this needs a device with `wgpu::Features::{0}`")]
    MissingFeature(&'static str),

    /// A texture format cannot be used in this role on this device.
    #[error("{format:?} {reason}")]
    #[non_exhaustive]
    UnsupportedFormat {
        /// The format.
        format: wgpu::TextureFormat,
        /// What it cannot do, and what can.
        reason: String,
    },

    /// Objects made from different [`Context`](crate::Context)s met in one call.
    #[error("the {0} belongs to another `Context`; make one per device and clone it")]
    ForeignContext(&'static str),

    /// A shape was passed whose [`Solid`](crate::Solid) is gone, or is of another context.
    #[error(
        "{0} has a stale shape: its `Solid` has been dropped, or belongs to another \
         `Context`; keep the solid for as long as you use its shapes"
    )]
    StaleSolid(String),

    /// A view was used that has no camera yet.
    #[error("the view has no camera yet; call `View::update` first")]
    ViewNotUpdated,

    /// A [`Readback`](crate::Readback) will never deliver. [`Error::readback_failure`] tells why.
    #[error("the readback has no result: {0}")]
    Readback(&'static str),

    /// A name was asked for that the model does not have.
    #[error("the model has no {kind} `{name}`; it has {available:?}")]
    #[non_exhaustive]
    NotInModel {
        /// What was looked for, such as `clip`.
        kind: &'static str,
        /// The name or index given.
        name: String,
        /// Those that exist.
        available: Vec<String>,
    },

    /// A short name fits several things in the model.
    #[error("the {kind} `{name}` could be any of {candidates:?}; give the full name")]
    #[non_exhaustive]
    AmbiguousName {
        /// What was looked for, such as `clip`.
        kind: &'static str,
        /// The name given.
        name: String,
        /// The full names that it fits.
        candidates: Vec<String>,
    },

    /// There is no surface to put bubbles on.
    #[error("there is nowhere to put bubbles: {0}")]
    EmptyRegion(String),

    /// A model file breaks its format's rules.
    #[error("invalid glTF: {0}")]
    InvalidModel(String),

    /// A model file needs an extension that is not implemented.
    #[error("the glTF requires {name}, which is not supported; {remedy}")]
    #[non_exhaustive]
    UnsupportedExtension {
        /// The extension.
        name: String,
        /// How to convert the file.
        remedy: &'static str,
    },

    /// A [`ShaderHook`](crate::ShaderHook) has a mistake.
    #[error("{name}{}: {message}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
    #[non_exhaustive]
    InvalidHook {
        /// The hook's file, or else its role.
        name: String,
        /// Counted from 1 in the hook's own source, if the mistake is in one place.
        line: Option<u32>,
        /// What is wrong.
        message: String,
    },

    /// Saved bytes are not what this release, or an earlier one, wrote.
    #[error("cannot load the saved state: {0}")]
    InvalidState(String),

    /// A file could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },

    /// A file could not be written. Any that was there is as it was.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },

    /// A recipe's text is not what this release, or an earlier one, wrote.
    #[error("invalid recipe: {0}")]
    InvalidRecipe(String),

    /// A model cannot be written back with a deformation.
    #[error("cannot export the model: {0}")]
    CannotExport(String),

    /// The headless helper found no adapter.
    #[error(
        "no GPU adapter was found ({0}); install a graphics driver, or the software one: \
         `sudo apt-get install mesa-vulkan-drivers` on Debian and Ubuntu"
    )]
    NoAdapter(String),

    /// The headless helper's device could not be created or waited for.
    #[error("the GPU device failed: {0}")]
    Device(String),
}
