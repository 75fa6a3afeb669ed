//! Handing the gas to a view's march, as a cloud.

use glam::{DMat4, DVec3, Mat4, Vec3, Vec4};

use super::{Gas, GasSide};
use crate::gpu::Stage;
use crate::shaders::CLOUDS;
use crate::spatial::TreeBox;
use crate::support::check;
use crate::support::matrix::narrow;
use crate::support::random::{hash, unit_float};
use crate::view::{Cloud, FireLook, Medium, PackedCloud, Seat, ViewState};
use crate::{Frame, Matrix, Result, View, wgpu};

/// The march's noise repeats after so many of its largest features.
const FEATURES_PER_TILE: f32 = 4.0;
/// About the radius of a fire, as a share of its grid's diagonal.
const BULB_SHARE: f32 = 0.15;

pub(super) struct InView {
    seat: Seat,
    /// The time of its last picture, in steps.
    last_seen: f64,
}

footprint!(InView: seat);

/// Drawing it.
impl Gas {
    /// Places the gas's space in the world, from the next `prepare` on. All of the gas moves with
    /// it: to leave a trail, move the emitters, and [`follow`](Self::follow) them.
    ///
    /// # Errors
    /// If the matrix is not affine and invertible.
    pub fn set_transform(&mut self, world_from_model: impl Into<Matrix>) -> Result<()> {
        self.transform = check::transform(world_from_model.into())?;
        Ok(())
    }

    /// Builds now every pipeline that any call may need at the present settings, and those for a
    /// view as it was last updated. Call it while loading, on any thread.
    ///
    /// # Errors
    /// If the view is of another context, or the platform's compiler refuses its light hook.
    pub fn precompile(&self, view: &View) -> Result<()> {
        let marches = Seat::precompile(&self.context, view, CLOUDS)?;
        self.context.compile(&(marches, self), self.context.last_stage());
        Ok(())
    }

    /// Has the gas lit and marched for one view, up to the view's scene depth if it has one, and to
    /// the metaballs that were prepared since the view's update. A gas that is asleep or out of
    /// sight records nothing.
    ///
    /// # Errors
    /// If the view has not been updated, it or the frame is of another context, or the platform's
    /// compiler refuses its light hook.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        let state = view.state_for(&self.context, frame)?;
        self.catch_up(frame)?;
        let now = self.steps_so_far();
        let is_shown = view.target().has_color() && !self.rest.is_asleep();
        let cloud = is_shown.then(|| self.cloud(state)).flatten();
        let program =
            cloud.as_ref().map(|_| Seat::program(&self.context, state, CLOUDS)).transpose()?;
        let look = self.look();
        let create = || InView { seat: Seat::new(), last_seen: now };
        let InView { seat, last_seen } = self.views.prepare(view, |_| true, create);
        let frame_time = (now - std::mem::replace(last_seen, now)).max(0.0) as f32;
        let Some((mut cloud, program)) = cloud.zip(program) else {
            seat.leave();
            return Ok(());
        };
        if seat.is_new() {
            // Side by side, rather than each as it first runs.
            let kernels = Seat::kernels(&self.context, [&program], CLOUDS);
            self.context.compile(&kernels, Stage::Creation);
        }
        cloud.packed.frame_time = frame_time;
        self.survey.sync(frame, &self.simulation.fields, look);
        let quality = self.settings.style.quality();
        seat.join(
            frame,
            view,
            Medium { blankets: Vec::new(), cloud: Some(cloud), quality, program },
        );
        Ok(())
    }

    /// Blends what was last prepared for this view, if anything, over the whole viewport. Of fogs
    /// and gases that were marched together, the first to be drawn draws all, and the others nothing.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(in_view) = self.views.get(view) {
            in_view.seat.draw(pass);
        }
    }

    pub(super) fn look(&self) -> FireLook {
        self.settings.style.look(self.voxel_size())
    }

    pub(super) fn world_from_voxels(&self) -> DMat4 {
        let scale = DMat4::from_scale(DVec3::splat(self.voxel_size().into()));
        self.transform * DMat4::from_translation(self.corner()) * scale
    }

    fn voxel_size(&self) -> f32 {
        self.settings.cell_size / self.settings.voxel_scale as f32
    }

    /// How far the picture is ahead of the last step, in steps.
    fn lag(&self) -> f32 {
        // Frames that match the steps leave only rounding.
        const NEGLIGIBLE: f32 = 1e-3;
        let lag = (self.clock.lag() / self.settings.time_step).min(1.0);
        if lag < NEGLIGIBLE { 0.0 } else { lag }
    }

    fn steps_so_far(&self) -> f64 {
        f64::from(self.simulation.progress.steps) + f64::from(self.lag())
    }

    /// `None` if it is out of sight.
    fn cloud(&self, state: &ViewState) -> Option<Cloud> {
        let (style, fields) = (&self.settings.style, &self.simulation.fields);
        let (size, lens) = (fields.extent.voxels().as_vec3(), state.lens(DMat4::IDENTITY));
        let to_local = DMat4::from_translation(-Vec3::from(lens.pivot).as_dvec3());
        let local_from_voxels = to_local * self.world_from_voxels();
        let in_local =
            |corner: Vec3| local_from_voxels.transform_point3(corner.as_dvec3()).as_vec3();
        let corners = TreeBox::new(Vec3::ZERO, size).corners().map(in_local);
        let clip_from_local = Mat4::from_cols_array_2d(&lens.clip_from_local);
        if is_out_of_sight(corners.map(|corner| clip_from_local * corner.extend(1.0))) {
            return None;
        }
        let voxels_from_local = local_from_voxels.inverse();
        let own = |direction: Vec3| {
            voxels_from_local
                .transform_vector3(direction.as_dvec3())
                .normalize_or(DVec3::Y)
                .as_vec3()
        };
        let fades = |high: usize| {
            let is_open = [0, 2, 4].map(|low| self.settings.sides[low + high] == GasSide::Open);
            let widths = Vec3::select(is_open.into(), style.edge_fade_share * size, Vec3::ZERO);
            widths.map(|width| if width > check::TINY { width.recip() } else { 0.0 })
        };
        let noise_frequency = (FEATURES_PER_TILE * style.detail_voxels).recip();
        let ([first_layer, second_layer], second_share) = self.detail_layers(noise_frequency);
        Some(Cloud {
            packed: PackedCloud {
                voxels_from_local: narrow(voxels_from_local),
                look: self.look(),
                size,
                step: style.step_voxels,
                first_layer,
                second_layer,
                second_share,
                noise_frequency,
                detail: style.detail,
                lag: self.lag(),
                anisotropy: style.anisotropy,
                bounce: style.bounce,
                shadow: style.shadow,
                glow_color: style.glow_color(),
                bulb: BULB_SHARE * corners[0].distance(corners[7]),
                fastest_ride: 2.0 * style.detail_voxels * self.settings.time_step
                    / style.detail_life,
                ..PackedCloud::default()
            },
            contents: fields.contents.image.clone(),
            tints: fields.tints.as_ref().map(|tints| tints.image.clone()),
            flow: fields.flow.image.clone(),
            regions: self.survey.regions.clone(),
            fades: [0, 1].map(fades),
            toward_sun: own(state.light.sun_direction()),
            up: own(state.light.up()),
            reach: corners.iter().map(|corner| corner.length()).fold(0.0, f32::max),
        })
    }

    /// The two layers of detail, and the second one's share. Each lives for a while, in which it
    /// fades in and out, and is least distorted when it shows most.
    fn detail_layers(&self, frequency: f32) -> ([[f32; 4]; 2], f32) {
        let life = f64::from(self.settings.style.detail_life / self.settings.time_step);
        let scrolled =
            self.simulation.progress.scrolled.as_dvec3() * f64::from(self.settings.voxel_scale);
        let lives = self.steps_so_far() / life;
        let layer = |number: u32| {
            let lives = lives + 0.5 * f64::from(number);
            let seed = hash((lives as u64 as u32).wrapping_mul(2) | number);
            let start = DVec3::from([0, 1, 2].map(|axis| f64::from(unit_float(hash(seed ^ axis)))));
            let corner = (start + scrolled * f64::from(frequency)).fract_gl();
            corner.extend((lives.fract() - 0.5) * life).as_vec4().into()
        };
        ([0, 1].map(layer), (2.0 * lives.fract() - 1.0).abs() as f32)
    }
}

/// Whether all these corners in clip space lie beyond one side of the view, or behind the eye.
fn is_out_of_sight(corners: [Vec4; 8]) -> bool {
    let planes = [Vec4::X, Vec4::NEG_X, Vec4::Y, Vec4::NEG_Y, Vec4::ZERO].map(|it| it + Vec4::W);
    planes.iter().any(|plane| corners.iter().all(|corner| plane.dot(*corner) < 0.0))
}
