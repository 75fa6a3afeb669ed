//! Where the fog's box lies in a view.

use glam::{DMat3, DMat4, DVec3, Vec3};

use super::FogSettings;
use crate::support::matrix::narrow;
use crate::view::ViewState;
use crate::{FlowArea, Matrix};

/// The noise repeats after this many of its largest billows.
const BILLOWS_PER_TILE: f64 = 4.0;

twin! {
    pub(super) struct FogUniform {
        box_from_local: Matrix,
        local_from_box: Matrix,
        size: Vec3,
        extinction: f32,
        color: [f32; 3],
        anisotropy: f32,
        noise_corner: Vec3,
        noise_frequency: f32,
        detail: f32,
        softness: f32,
        shadow: f32,
        wall_height: f32,
        steps: f32,
        jitter: f32,
        frame_index: u32,
        downscale: u32,
        pub reach: f32,
        _pad: [f32; 3],
    }
}

impl FogUniform {
    /// `drifted` is how far the billows have come.
    pub fn new(
        settings: &FogSettings,
        area: &FlowArea,
        drifted: DVec3,
        transform: DMat4,
        view: &ViewState,
    ) -> Self {
        let wide = |vector: [f32; 3]| Vec3::from(vector).as_dvec3();
        let (origin, x_side, y_side) = (wide(area.origin), wide(area.x_side), wide(area.y_side));
        let normal = x_side.cross(y_side).normalize();
        let sides = [
            x_side,
            y_side,
            normal * f64::from(settings.height).copysign(normal.dot(wide(settings.up))),
        ];
        let model_from_box =
            DMat4::from_mat3_translation(DMat3::from_cols(sides[0], sides[1], sides[2]), origin);
        let local_from_box = DMat4::from_translation(-wide(view.lens(DMat4::IDENTITY).pivot))
            * transform
            * model_from_box;
        let corners =
            (0..8).map(|corner| DVec3::from([1, 2, 4].map(|bit| f64::from(corner & bit != 0))));
        let frequency = (BILLOWS_PER_TILE * f64::from(settings.detail_size)).recip();
        // Anchored in model space, so that the billows stay put when the area scrolls.
        let noise_corner =
            DVec3::from(sides.map(|side| side.normalize().dot(origin - drifted))) * frequency;
        Self {
            box_from_local: narrow(local_from_box.inverse()),
            local_from_box: narrow(local_from_box),
            size: DVec3::from(sides.map(DVec3::length)).as_vec3(),
            extinction: settings.extinction,
            color: settings.color,
            anisotropy: settings.anisotropy,
            noise_corner: noise_corner.fract().as_vec3(),
            noise_frequency: frequency as f32,
            detail: settings.detail,
            softness: settings.softness,
            shadow: settings.shadow,
            wall_height: settings.wall_height / settings.height,
            steps: settings.steps as f32,
            jitter: settings.jitter,
            frame_index: view.frame_index,
            downscale: settings.downscale,
            reach: corners
                .map(|corner| local_from_box.transform_point3(corner).length())
                .fold(0.0, f64::max) as f32,
            _pad: [0.0; 3],
        }
    }
}
