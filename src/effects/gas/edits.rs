//! Changing the fields between steps: loading, emptying, scrolling and calming them.

use super::GasState;
use super::fields::{GasFields, GasStatus, kernel, optional_kernel};
use super::grid::{GasParams, tiles};
use crate::gpu::{Edit, Editor, Kernel, Once};
use crate::shaders::effects::gas as wesl;
use crate::{Context, Frame, wgpu};

/// A state on its way into the fields.
struct Replacement {
    edit: Edit,
    /// Faces, pressure and status; and the contents and the tints.
    buffers: [wgpu::Buffer; 3],
    voxels: [wgpu::Buffer; 2],
    /// Whether it is no state, but still air.
    is_air: bool,
}

pub(super) struct Edits {
    replacement: Option<Replacement>,
    editor: Editor<3>,
    unpack: Kernel,
    calm: Kernel,
    /// `None` until the grid first scrolls, or changes its unit of speed.
    shifted: Option<Once>,
    shifting: [Kernel; 5],
}

footprint!(Edits: editor, unpack, calm, shifting);

impl Edits {
    pub fn new(context: &Context) -> Self {
        let shifting = [
            &wesl::SHIFT_FACES,
            &wesl::RETURN_FACES,
            &wesl::SHIFT_VOXELS,
            &wesl::RETURN_VOXELS,
            &wesl::NOTE_SHIFT,
        ];
        Self {
            replacement: None,
            editor: Editor::new(context),
            unpack: kernel(context, &wesl::UNPACK),
            calm: Kernel::new(context, &wesl::CALM),
            shifted: None,
            shifting: shifting.map(|shader| optional_kernel(context, shader)),
        }
    }

    /// Has the fields replaced by a state that fits them, or else by still air.
    pub fn replace(&mut self, context: &Context, params: &GasParams, state: Option<&GasState>) {
        let status = GasStatus {
            is_occupied: state.is_some_and(GasState::holds_anything).into(),
            speed_unit: params.speed_unit,
            scrolled: params.scrolled.into(),
        };
        let [faces, pressure, contents, tints] =
            state.map_or([&[][..]; 4], GasState::parts).map(|words| {
                // Even an empty one must hold a voxel, to be bound.
                context.storage_with::<u32>(
                    "gas state",
                    if words.is_empty() { &[0; 2] } else { words },
                )
            });
        self.replacement = Some(Replacement {
            edit: Edit::new(context),
            buffers: [faces, pressure, context.storage_with("gas state", &[status])],
            voxels: [contents, tints],
            is_air: state.is_none(),
        });
    }

    /// Has the fields brought up to the parameters' scroll and unit of speed.
    pub fn shift(&mut self) {
        self.shifted = Some(Once::default());
    }

    /// Records what is due, or whose frame was dropped. Returns whether there was any. A gas that
    /// is asleep has nothing to shift, so that waits.
    pub fn sync(
        &mut self,
        frame: &mut Frame<'_>,
        params: &GasParams,
        (fields, pressure): (&GasFields, &wgpu::Buffer),
        is_asleep: bool,
    ) -> bool {
        if self.replacement.take_if(|it| it.edit.recorded.is_done()).is_some() {
            self.editor.forget_resources();
            self.unpack.forget_resources();
        }
        let is_replaced = self.replacement.as_mut().is_some_and(|it| it.edit.claim(frame));
        let shifted = self.shifted.as_mut().filter(|_| !is_asleep);
        let is_shifted = shifted.is_some_and(|once| once.claim_until_done(frame));
        if is_replaced || is_shifted {
            // A march that waits would otherwise show what is to come.
            frame.record_deferred();
        }
        if is_replaced {
            self.record_replacement(frame, params, fields, pressure);
        }
        if is_shifted {
            self.record_shift(frame, params, fields, pressure);
        }
        is_replaced || is_shifted
    }

    /// Gives a gas that holds nothing the wind's velocity.
    pub fn calm_if_empty(
        &mut self,
        frame: &mut Frame<'_>,
        params: &GasParams,
        fields: &GasFields,
        pressure: &wgpu::Buffer,
    ) {
        let bindings =
            fields.bindings().with("is_forbidden", &fields.status).with("pressure_out", pressure);
        self.calm.run(frame, params, &bindings, tiles(fields.extent.sites()));
    }

    fn record_replacement(
        &mut self,
        frame: &mut Frame<'_>,
        params: &GasParams,
        fields: &GasFields,
        pressure: &wgpu::Buffer,
    ) {
        let Some(Replacement { edit, buffers, voxels, is_air }) = &self.replacement else { return };
        let state = [&fields.faces, pressure, &fields.status];
        self.editor.apply_with(frame, edit, buffers.each_ref(), state, |frame, has_run| {
            let guarded = fields.bindings().with("is_forbidden", has_run);
            let groups = tiles(fields.extent.voxels());
            for (carried, packed) in fields.carried().zip(voxels) {
                let bindings = guarded.clone().with("packed_voxels", packed);
                carried.write(frame, bindings, |frame, all| {
                    self.unpack.run(frame, params, all, groups)
                });
            }
            if *is_air {
                let bindings = guarded.with("pressure_out", pressure);
                self.calm.run(frame, params, &bindings, tiles(fields.extent.sites()));
            }
        });
    }

    fn record_shift(
        &mut self,
        frame: &mut Frame<'_>,
        params: &GasParams,
        fields: &GasFields,
        pressure: &wgpu::Buffer,
    ) {
        let [shift_faces, return_faces, shift_voxels, return_voxels, note_shift] =
            &mut self.shifting;
        let (shifted, extent) = (&fields.scratch[0], fields.extent);
        let (sites, voxels) = (tiles(extent.sites()), tiles(extent.voxels()));
        let bindings = (fields.bindings())
            .with("shifted", &shifted.image)
            .with("pressure", pressure)
            .with("pressure_out", pressure);
        shifted.write(frame, bindings.clone(), |frame, all| {
            shift_faces.run(frame, params, all, sites)
        });
        return_faces.run(frame, params, &bindings, sites);
        for carried in fields.carried() {
            let from = bindings.clone().with("voxels", &carried.image);
            shifted.write(frame, from, |frame, all| shift_voxels.run(frame, params, all, voxels));
            carried.write(frame, bindings.clone(), |frame, all| {
                return_voxels.run(frame, params, all, voxels)
            });
        }
        note_shift.run(frame, params, &bindings, [1]);
    }
}
