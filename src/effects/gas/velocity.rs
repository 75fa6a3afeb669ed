//! The passes of a step that move the velocity on.

use glam::Vec3;

use super::fields::{GasFields, kernel};
use super::grid::{Extent, GasParams, tiles};
use super::sources::Sources;
use super::{GasSettings, GasSide};
use crate::gpu::{Kernel, Mirror, Voxels};
use crate::pressure::VolumePressure;
use crate::shaders::effects::gas as wesl;
use crate::solids::ShapeKernel;
use crate::support::check;
use crate::{Context, Frame, wgpu};

pub(super) struct Velocity {
    accounts: wgpu::Buffer,
    repaid: wgpu::Buffer,
    sides: Mirror<[f32; 4]>,
    confining: [Kernel; 2],
    push: ShapeKernel,
    carrying: [Kernel; 3],
    projecting: [Kernel; 2],
    center: Kernel,
}

footprint!(Velocity: accounts, repaid, sides, confining, push, carrying, projecting, center);

impl Velocity {
    pub fn new(context: &Context, extent: Extent) -> Self {
        let groups = tiles(extent.cells).iter().product::<u32>() as usize;
        let new = |shader| kernel(context, shader);
        Self {
            accounts: context.storage::<[f32; 2]>("gas energy accounts", groups),
            repaid: context.storage::<f32>("gas energy repaid", 1),
            sides: Mirror::new(context, "gas sides", wgpu::BufferUsages::STORAGE),
            confining: [&wesl::SWIRL, &wesl::REPAY].map(new),
            push: ShapeKernel::new(context, &wesl::PUSH, Voxels::features(context), Kernel::new),
            carrying: [&wesl::DEPART, &wesl::PREDICT_FACES, &wesl::CORRECT_FACES].map(new),
            projecting: [&wesl::INFLOW, &wesl::PROJECT].map(new),
            center: new(&wesl::CENTER),
        }
    }

    /// Leaves what pushes each cell in the second scratch texture.
    pub fn push(
        &mut self,
        frame: &mut Frame<'_>,
        (settings, params): (&GasSettings, GasParams),
        fields: &GasFields,
        sources: &Sources,
    ) {
        let ([swirls, pushes], cells) = (&fields.scratch, tiles(fields.extent.cells));
        if params.vorticity > 0.0 {
            let [swirl, repay] = &mut self.confining;
            let bindings = fields.bindings().with("accounts_out", &self.accounts);
            swirls.write(frame, bindings, |frame, all| swirl.run(frame, &params, all, cells));
            let bindings =
                fields.bindings().with("accounts", &self.accounts).with("repaid_out", &self.repaid);
            repay.run(frame, &(), &bindings, [1]);
        }
        let (params, atlas) = (sources.shapes.params(params, settings), &sources.shapes.atlas);
        let bindings = sources.add_to(fields.bindings()).with("swirls", &swirls.image);
        pushes.write(frame, bindings, |frame, all| {
            self.push.run(frame, &params, (all, atlas), cells)
        });
    }

    /// Adds those pushes, and carries the velocity along itself. It leaves each cell's expansion in
    /// the first scratch texture.
    pub fn carry(
        &mut self,
        frame: &mut Frame<'_>,
        (settings, params): (&GasSettings, GasParams),
        fields: &GasFields,
        pressure: &wgpu::Buffer,
    ) {
        let sides = settings.sides.map(|side| match side {
            GasSide::Sliding(velocity) => {
                let velocity = Vec3::from(velocity) / params.speed_unit;
                velocity.clamp_length_max(check::HUGE).extend(1.0).into()
            }
            _ => [0.0; 4],
        });
        if sides != self.sides.items() {
            self.sides.set(sides);
        }
        self.sides.sync_until_done(frame);
        let ([departed, second], sites) = (&fields.scratch, tiles(fields.extent.sites()));
        let bindings = (fields.bindings())
            .with("pushes", &second.image)
            .with("departed", &departed.image)
            .with("predicted", &second.image)
            .with("repaid", &self.repaid)
            .with("sides", self.sides.buffer())
            .with("pressure", pressure);
        let [depart, predict, correct] = &mut self.carrying;
        departed
            .write(frame, bindings.clone(), |frame, all| depart.run(frame, &params, all, sites));
        second.write(frame, bindings.clone(), |frame, all| predict.run(frame, &params, all, sites));
        correct.run(frame, &params, &bindings, sites);
    }

    /// Leaves the flow no divergence but that expansion.
    pub fn project(
        &mut self,
        frame: &mut Frame<'_>,
        (settings, params): (&GasSettings, GasParams),
        fields: &GasFields,
        solver: &mut VolumePressure,
    ) {
        let [inflow, project] = &mut self.projecting;
        let bindings = (fields.bindings())
            .with("departed", &fields.scratch[0].image)
            .with("stencils", &solver.stencils)
            .with("residual_out", &solver.residual);
        inflow.run(frame, &params, &bindings, tiles(fields.extent.cells));
        if params.may_be_sealed() {
            solver.balance_pockets(frame);
        }
        solver.solve(frame, settings.iterations);
        let bindings = fields.bindings().with("pressure", &solver.solution);
        project.run(frame, &params, &bindings, tiles(fields.extent.sites()));
    }

    /// Writes the flow texture from the faces.
    pub fn center(&mut self, frame: &mut Frame<'_>, params: &GasParams, fields: &GasFields) {
        let cells = tiles(fields.extent.cells);
        (fields.flow).write(frame, fields.bindings(), |frame, all| {
            self.center.run(frame, params, all, cells)
        });
    }
}
