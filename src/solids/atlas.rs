//! How a simulation gets at the fields that its shapes name.
//!
//! A kernel can bind only a few buffers, so each simulation copies the fields that it uses into
//! one. A rigid solid is copied once, however many instances it has, and a character once for each
//! pose.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::field::{Field, Snapshot};
use crate::gpu::{Bindings, Features, Kernel, Once, Shader, Stage};
use crate::support::check;
use crate::{Context, Error, Frame, Result, Shape, shaders, wgpu};

#[derive(Clone)]
pub(super) struct HeldField {
    field: Arc<Field>,
    /// The pose that the simulation is working with, which may not be the latest.
    pub snapshot: Snapshot,
    /// Where it starts in the atlas.
    pub first_word: u32,
}

/// The fields of some shapes, which are kept alive, each with its place in an atlas.
#[derive(Clone, Default)]
pub(crate) struct Fields(BTreeMap<u64, HeldField>);

impl Fields {
    /// Finds the fields of shapes that errors call `list`.
    pub fn of<'a>(
        context: &Context,
        list: &'static str,
        shapes: impl IntoIterator<Item = &'a Shape>,
    ) -> Result<Self> {
        Self::default().or_of(context, list, shapes)
    }

    /// As [`Self::of`], but a solid that these hold is found even if it has been dropped.
    pub(super) fn or_of<'a>(
        &self,
        context: &Context,
        list: &'static str,
        shapes: impl IntoIterator<Item = &'a Shape>,
    ) -> Result<Self> {
        let mut fields = Self::default();
        for (index, shape) in shapes.into_iter().enumerate() {
            if let Some(id) = shape.solid().filter(|id| !fields.0.contains_key(id)) {
                let stale = || Error::StaleSolid(format!("{list}[{index}]"));
                let held = self.get(id).map(|held| Arc::clone(&held.field));
                let field: Arc<Field> =
                    held.or_else(|| context.registered(id)).ok_or_else(stale)?;
                fields.0.insert(id, HeldField { snapshot: field.snapshot(), field, first_word: 0 });
            }
        }
        fields.laid_out(context)
    }

    /// Those of both, for a kernel that reads two lists of shapes.
    pub fn joined(&self, other: &Self, context: &Context) -> Result<Self> {
        Self(self.0.clone().into_iter().chain(other.0.clone()).collect()).laid_out(context)
    }

    fn laid_out(mut self, context: &Context) -> Result<Self> {
        let mut end = 0;
        for held in self.0.values_mut() {
            held.first_word = (end / 4) as u32;
            end += held.field.words.size();
        }
        let remedy = "bake fewer or coarser solids and share them as instances, or raise the \
                      device's `max_storage_buffer_binding_size`";
        let limit = context.max_binding_bytes().min(u32::MAX.into());
        check::at_most("bytes in the fields of one list's solids", end, limit, remedy)
            .map(|()| self)
    }

    pub(super) fn get(&self, id: u64) -> Option<&HeldField> {
        self.0.get(&id)
    }

    /// Whether any has a later pose than the one that is held.
    pub fn are_behind(&self) -> bool {
        self.0.values().any(|held| held.field.snapshot().serial != held.snapshot.serial)
    }
}

/// The poses that a simulation's last step met.
#[derive(Default)]
pub(crate) struct MetPoses(Fields);

impl MetPoses {
    /// Moves fields on to their latest poses, for a call that `takes_steps` or not. A character
    /// that has had none since the last step stands still. Returns whether anything changed, so
    /// that shapes must be packed anew.
    pub fn catch_up(&mut self, fields: &mut Fields, takes_steps: bool) -> bool {
        let mut has_changed = false;
        for (&id, held) in &mut fields.0 {
            let mut latest = held.field.snapshot();
            if self.0.get(id).is_some_and(|met| met.snapshot.serial == latest.serial) {
                latest.pose_seconds = 0.0;
            }
            has_changed |= std::mem::replace(&mut held.snapshot, latest) != latest;
        }
        if takes_steps {
            self.0.clone_from(fields);
        }
        has_changed
    }
}

/// One field's copy in an atlas.
struct Entry {
    /// The field's id, its pose's serial, and its place.
    key: (u64, u64, u32),
    copied: Once,
}

/// The buffer that kernels read fields from.
pub(crate) struct Atlas {
    words: Option<wgpu::Buffer>,
    entries: Vec<Entry>,
}

footprint!(Atlas: words);

impl Atlas {
    pub fn new() -> Self {
        Self { words: None, entries: Vec::new() }
    }

    /// Bakes and copies whatever is new or was lost. Returns whether it copied any.
    pub fn sync(&mut self, frame: &mut Frame<'_>, fields: &Fields) -> bool {
        let mut known = std::mem::take(&mut self.entries);
        let Some(last) = fields.0.values().next_back() else { return false };
        let count = last.first_word as usize + last.field.words.size() as usize / 4;
        let words =
            self.words.get_or_insert_with(|| frame.context().storage::<u32>("fields", count));
        if words.size() < 4 * count as u64 {
            frame.context().grow_ahead::<u32>(words, "fields", count);
            known.clear();
        }
        let mut has_copied = false;
        for (&id, HeldField { field, snapshot, first_word }) in &fields.0 {
            let key = (id, snapshot.serial, *first_word);
            let found = known.binary_search_by_key(&key, |entry| entry.key).ok();
            let mut copied =
                found.map(|index| std::mem::take(&mut known[index].copied)).unwrap_or_default();
            // Once there is a later pose, the field no longer holds this one.
            let is_latest = field.snapshot().serial == snapshot.serial;
            let claim = if is_latest { Once::claim_until_done } else { Once::claim };
            if claim(&mut copied, frame) {
                field.bake(frame);
                let (source, start) = (&field.words, 4 * u64::from(*first_word));
                frame.commands().copy_buffer_to_buffer(source, 0, words, start, source.size());
                has_copied = true;
            }
            field.tidy();
            self.entries.push(Entry { key, copied });
        }
        has_copied
    }
}

/// A kernel that reads shapes, with a second variant for when any of them is a field.
pub(crate) struct ShapeKernel([Kernel; 2]);

impl crate::gpu::Footprint for ShapeKernel {
    fn list(&self, resources: &mut crate::gpu::Resources) {
        self.0.list(resources);
    }
}

impl ShapeKernel {
    /// `plain` makes the variant without fields. The other is left to `precompile` or its first
    /// use.
    pub fn new(
        context: &Context,
        shader: &'static Shader,
        features: Features,
        plain: fn(&Context, &'static Shader) -> Kernel,
    ) -> Self {
        let with_fields = shader.variant(features.and(shaders::FIELDS));
        Self([
            plain(context, shader.variant(features)),
            Kernel::at(Stage::Solids, context, with_fields),
        ])
    }

    /// Runs it as [`Kernel::run`] does, with an atlas that has been synced.
    pub fn run<P: bytemuck::Pod, const AXES: usize>(
        &mut self,
        frame: &mut Frame<'_>,
        params: &P,
        (bindings, atlas): (&Bindings<'_>, &Atlas),
        workgroups: [u32; AXES],
    ) {
        match atlas.words.as_ref().filter(|_| !atlas.entries.is_empty()) {
            Some(words) => {
                self.0[1].run(frame, params, &bindings.clone().with("fields", words), workgroups);
            }
            None => self.0[0].run(frame, params, bindings, workgroups),
        }
    }
}
