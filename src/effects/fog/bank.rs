//! Where a bank of fog lies in a view. A fog has one over its flow, and may have one around that.

use glam::{DMat3, DMat4, DVec2, DVec3, Vec2, Vec3};

use super::FogSettings;
use super::billows::{Billows, Progress};
use crate::shaders::effects::fog::carried::PATCH_TILES;
use crate::shaders::effects::fog::gather::MAX_POOL;
use crate::shaders::view::media::blanket::{DEPTH_BELOW_GROUND, NOISE_TILES};
use crate::solids::{Ground, Plot};
use crate::support::check::{LARGEST_HALF_FLOAT, TINY};
use crate::support::matrix::narrow;
use crate::view::{Blanket, PackedBlanket, ViewState};
use crate::{Context, FlowArea, Matrix, wgpu};

/// A sheet has at least this many texels each way, for its rim and its patches; and this many if it
/// must also show the ground, or reaches into the distance.
const PLAIN_SIDE: u32 = 64;
const DETAILED_SIDE: u32 = 256;

twin! {
    pub(super) struct BankParams {
        box_from_local: Matrix,
        size: Vec3,
        extinction: f32,
        to_sun: Vec3,
        level: f32,
        distant_dye: [f32; 4],
        noise_corner: Vec2,
        heights: [f32; 2],
        carried_corner: Vec2,
        carried_x_side: Vec2,
        carried_y_side: Vec2,
        carried_size: [u32; 2],
        noise_frequency: f32,
        churn_phase: f32,
        detail: f32,
        softness: f32,
        edge_fade: f32,
        lift: f32,
        wall_height: f32,
        tallest: f32,
        is_distant: u32,
        has_dye: u32,
        has_ground: u32,
        _pad: u32,
        drifted: Vec2,
        seconds: f32,
        carry: f32,
    }
}

/// A rectangle of fog, in model space.
#[derive(Clone, Copy)]
pub(super) struct Bank {
    area: FlowArea,
    /// Texels of its sheet.
    pub size: [u32; 2],
    /// Where the fog is left to the bank over the flow, if this is the one around it.
    hole: Option<FlowArea>,
}

/// All of a fog that its banks are made from.
#[derive(Clone, Copy)]
pub(super) struct Makings<'a> {
    pub settings: &'a FogSettings,
    pub transform: DMat4,
    pub ground: Option<&'a Ground>,
    pub has_dye: bool,
    pub billows: &'a Billows,
    /// Where those were when the view last saw them.
    pub last_seen: Progress,
}

/// What its kernels and the march are told of a bank. The march's has no pages yet.
pub(super) struct Placed {
    pub params: BankParams,
    pub blanket: Blanket,
}

impl Bank {
    /// The bank over a flow, whose finest texture is `source`.
    pub fn over(
        context: &Context,
        settings: &FogSettings,
        area: FlowArea,
        source: &wgpu::Texture,
    ) -> Self {
        let least = if settings.ground.is_some() { DETAILED_SIDE } else { PLAIN_SIDE };
        // A whole multiple keeps the walls where they are.
        let side =
            |texels: u32| (texels * least.div_ceil(texels)).min(Blanket::max_page_side(context));
        Self { area, size: [source.width(), source.height()].map(side), hole: None }
    }

    /// The distant fog around it. That moves by whole texels, so the ground stays put in it.
    pub fn surroundings(&self, settings: &FogSettings) -> Option<Self> {
        let (sides, texels) = (self.area.sides(), f64::from(DETAILED_SIDE));
        let width =
            sides[0].length().hypot(sides[1].length()) + 2.0 * f64::from(settings.distant_range);
        let middle = Vec3::from(self.area.origin).as_dvec3() + 0.5 * (sides[0] + sides[1]);
        let axes = sides.map(DVec3::normalize);
        let back = |axis: DVec3| axis * (0.5 * width + axis.dot(middle).rem_euclid(width / texels));
        let [origin, x_side, y_side] =
            [middle - back(axes[0]) - back(axes[1]), axes[0] * width, axes[1] * width];
        let area = FlowArea::new(origin.as_vec3(), x_side.as_vec3(), y_side.as_vec3());
        let size = [DETAILED_SIDE; 2];
        (settings.distant_density > 0.0).then_some(Self { area, size, hole: Some(self.area) })
    }

    pub fn is_distant(&self) -> bool {
        self.hole.is_some()
    }

    pub fn plot(&self, settings: &FogSettings) -> Plot {
        let (area, size) = (self.area, self.size);
        let up = area.normal_toward(settings.up).as_vec3();
        Plot { area, up, size, surroundings: settings.pooling }
    }

    /// Where a z of zero is, in heights over the area: near the eye, which is this high, so that
    /// half floats are fine where it matters. Then the least and the greatest z, and the highest
    /// top over the ground.
    fn heights(
        &self,
        settings: &FogSettings,
        ground: Option<&Ground>,
        eye: f32,
    ) -> (f32, [f32; 2], f32) {
        /// It moves by so many heights at a time, since each move rounds the ground anew.
        const LEVEL_STEP: f32 = 8.0;
        let top = 1.0 + settings.lift;
        ground.map_or((0.0, [0.0, top], top), |ground| {
            let span =
                ground.span(&self.area, self.plot(settings).up).map(|it| it / settings.height);
            let level = LEVEL_STEP * (eye.max(span[0]).min(span[1]) / LEVEL_STEP).round();
            let [low, high] =
                span.map(|it| (it - level).clamp(-LARGEST_HALF_FLOAT, LARGEST_HALF_FLOAT));
            (level, [low - DEPTH_BELOW_GROUND, high + top], top + MAX_POOL)
        })
    }

    pub fn place(&self, makings: Makings<'_>, view: &ViewState) -> Placed {
        let Makings { settings, transform, ground, has_dye, billows, last_seen } = makings;
        let wide = |vector: [f32; 3]| Vec3::from(vector).as_dvec3();
        let ([x_side, y_side], origin) = (self.area.sides(), wide(self.area.origin));
        let up = self.area.normal_toward(settings.up);
        let sides = [x_side, y_side, up * f64::from(settings.height)];
        let model_from_box =
            DMat4::from_mat3_translation(DMat3::from_cols(sides[0], sides[1], sides[2]), origin);
        let local_from_area = DMat4::from_translation(-wide(view.lens(DMat4::IDENTITY).pivot))
            * transform
            * model_from_box;
        let eye = local_from_area.inverse().w_axis.z as f32;
        let (level, heights, tallest) = self.heights(settings, ground, eye);
        let local_from_box = local_from_area * DMat4::from_translation(f64::from(level) * DVec3::Z);
        let corner = |index: usize| {
            let [x, y] = [1, 2].map(|bit| f64::from(index & bit != 0));
            local_from_box.transform_point3(DVec3::new(x, y, heights[index / 4].into()))
        };
        let frequency = settings.noise_frequency();
        // Anchored in model space, so that the billows stay put when the area scrolls.
        let tiles =
            DVec3::from(sides.map(|side| side.normalize().dot(origin - billows.progress.drifted)))
                * f64::from(frequency);
        let hole = self.hole.map_or([DVec2::ZERO; 2], |hole| {
            let [corner, x_side, y_side] = self.area.locate(&hole, [1, 1]);
            [corner, corner + x_side + y_side]
        });
        // Of dense billows only a skin is seen, about as deep as this.
        let skin = 2.0 / settings.extinction.max(TINY);
        let feature = settings.height.min(settings.detail_size).min(skin) / settings.height;
        let box_from_local = local_from_box.inverse();
        let packed = PackedBlanket {
            box_from_local: narrow(box_from_local),
            size: DVec3::from(sides.map(DVec3::length)).as_vec3(),
            extinction: settings.extinction,
            color: settings.color,
            anisotropy: settings.anisotropy,
            emission: settings.emission,
            bounce: settings.bounce,
            noise_corner: (tiles % f64::from(NOISE_TILES)).as_vec3(),
            noise_frequency: frequency,
            detail: settings.detail,
            softness: settings.softness,
            shadow: settings.shadow,
            second_share: billows.second_share(),
            hole: [hole[0].x, hole[0].y, hole[1].x, hole[1].y].map(|place| place as f32),
            heights,
            feature_size: feature * local_from_box.z_axis.length() as f32,
            ..Default::default()
        };
        let ([carried_corner, carried_x_side, carried_y_side], carried_size) =
            billows.locate(&self.area);
        let drifted = billows.progress.drifted - last_seen.drifted;
        let distant_dye = Vec3::from(settings.distant_color).extend(1.0) * settings.distant_density;
        let params = BankParams {
            box_from_local: packed.box_from_local,
            size: packed.size,
            extinction: settings.extinction,
            to_sun: box_from_local
                .transform_vector3(view.light.sun_direction().as_dvec3())
                .as_vec3(),
            level,
            distant_dye: distant_dye.to_array().map(|amount| amount.min(LARGEST_HALF_FLOAT)),
            noise_corner: (tiles.truncate() % f64::from(PATCH_TILES)).as_vec2(),
            heights,
            carried_corner,
            carried_x_side,
            carried_y_side,
            carried_size,
            noise_frequency: frequency,
            churn_phase: billows.churn_phase,
            detail: settings.detail,
            softness: settings.softness,
            edge_fade: settings.edge_fade,
            lift: settings.lift,
            wall_height: if self.is_distant() {
                0.0
            } else {
                settings.wall_height / settings.height
            },
            tallest,
            is_distant: self.is_distant().into(),
            has_dye: has_dye.into(),
            has_ground: ground.is_some().into(),
            _pad: 0,
            drifted: DVec2::from([x_side, y_side].map(|side| side.normalize().dot(drifted)))
                .as_vec2(),
            seconds: (billows.progress.seconds - last_seen.seconds) as f32,
            carry: settings.carry,
        };
        let reach = (0..8).map(|index| corner(index).length()).fold(0.0, f64::max) as f32;
        Placed { params, blanket: Blanket { packed, pages: Default::default(), reach } }
    }
}
