//! The light that a gas gives off.

use std::f64::consts::PI;

use glam::{DMat4, DVec3};

use super::fields::GasFields;
use super::grid::count;
use crate::gpu::{Kernel, Once};
use crate::shaders::effects::gas::SURVEY;
use crate::shaders::view::media::fire::FIRE_REGIONS;
use crate::support::check;
use crate::support::matrix::mean_scale;
use crate::view::{FireLook, FireRegion};
use crate::{Context, Frame, Lamp, Readback, Result, wgpu};

const REGIONS: usize = FIRE_REGIONS.pow(3) as usize;

/// All the light that leaves a fire, as a point light in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FireLight {
    /// The middle of the light, or of the grid while nothing glows.
    pub position: [f32; 3],
    /// As a [`Lamp`]'s: how bright it makes a matt white surface one unit away.
    pub color: [f32; 3],
}

impl From<FireLight> for Lamp {
    fn from(light: FireLight) -> Self {
        Self::point(light.position, light.color)
    }
}

twin! {
    struct FireSurveyParams {
        look: FireLook,
        stride: u32,
        _pad: [f32; 3],
    }
}

pub(super) struct FireSurvey {
    pub regions: wgpu::Buffer,
    surveyed: Once,
    kernel: Kernel,
}

footprint!(FireSurvey: regions, kernel);

impl FireSurvey {
    pub fn new(context: &Context) -> Self {
        Self {
            regions: context.storage::<FireRegion>("fire regions", REGIONS),
            surveyed: Once::default(),
            kernel: Kernel::new(context, &SURVEY),
        }
    }

    pub fn invalidate(&mut self) {
        self.surveyed = Once::default();
    }

    /// Fills the regions, unless that has been done since the gas last changed.
    pub fn sync(&mut self, frame: &mut Frame<'_>, fields: &GasFields, look: FireLook) {
        /// From so many voxels on, one in eight is sample enough.
        const MANY_VOXELS: usize = 1 << 19;
        if self.surveyed.claim(frame) {
            let stride = if count(fields.extent.voxels()) < MANY_VOXELS { 1 } else { 2 };
            let params = FireSurveyParams { look, stride, _pad: [0.0; 3] };
            let bindings = fields.bindings().with("regions_out", &self.regions);
            self.kernel.run(frame, &params, &bindings, [FIRE_REGIONS; 3]);
        }
    }

    /// Adds up regions that have been synced. `middle` is that of the grid, in voxels.
    pub fn read(
        &self,
        frame: &mut Frame<'_>,
        world_from_voxels: DMat4,
        middle: DVec3,
    ) -> Result<Readback<FireLight>> {
        Ok(frame.read_items(&self.regions, REGIONS)?.map(move |regions: Vec<FireRegion>| {
            let luminance: f64 = regions.iter().map(|it| f64::from(it.luminance)).sum();
            let power: DVec3 = regions.iter().map(|it| it.power.as_dvec3()).sum();
            let moment: DVec3 = regions.iter().map(|it| it.place.as_dvec3()).sum();
            let place = Some(moment / luminance).filter(|it| it.is_finite()).unwrap_or(middle);
            // A matt surface spreads what falls on it over pi steradians.
            let color = power * mean_scale(world_from_voxels).powi(2) / PI;
            FireLight {
                position: world_from_voxels.transform_point3(place).as_vec3().into(),
                color: color.as_vec3().to_array().map(|channel| channel.min(check::HUGE)),
            }
        }))
    }
}
