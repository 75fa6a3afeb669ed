//! A solid as the ground that a flat effect lies on.

use glam::{UVec2, Vec3};

use super::{Atlas, Fields, PackedShape, ShapeKernel};
use crate::gpu::{Bindings, Features, Image, Kernel, Once, pixel_tiles};
use crate::shaders::solids::SURVEY;
use crate::support::check;
use crate::{Context, Error, FlowArea, Frame, Result, Shape, wgpu};

twin! {
    struct SurveyParams {
        ground: PackedShape,
        origin: [f32; 3],
        lowest: f32,
        x_step: Vec3,
        highest: f32,
        y_step: Vec3,
        surroundings: f32,
        up: Vec3,
        _pad: f32,
    }
}

/// A checked shape. It holds on to its field, so its solid may be dropped.
pub(crate) struct Ground {
    shape: Shape,
    packed: PackedShape,
    fields: Fields,
    atlas: Atlas,
    survey: ShapeKernel,
    /// What was last measured into each map, and whether that has run.
    maps: Vec<Map>,
}

footprint!(Ground: atlas, survey, maps);

struct Map {
    heights: Image,
    surveyed: (SurveyParams, Once),
}

footprint!(Map: heights);

/// Where to measure the ground.
pub(crate) struct Plot {
    pub area: FlowArea,
    /// At right angles to the area, and of unit length. Heights are along it.
    pub up: Vec3,
    /// Texels of the map.
    pub size: [u32; 2],
    /// The radius within which the mean height is wanted, or 0.
    pub surroundings: f32,
}

impl Ground {
    /// Makes `current` the ground that is wanted. One that stays is not checked again, and one that
    /// is refused changes nothing.
    pub fn follow(
        context: &Context,
        current: &mut Option<Self>,
        wanted: Option<Shape>,
    ) -> Result<()> {
        if current.as_ref().map(|ground| ground.shape) != wanted {
            *current = wanted.map(|shape| Self::new(context, shape)).transpose()?;
        }
        Ok(())
    }

    pub fn new(context: &Context, shape: Shape) -> Result<Self> {
        let stale = |error| match error {
            Error::StaleSolid(_) => Error::StaleSolid("ground".into()),
            other => other,
        };
        let fields = Fields::of(context, "ground", [&shape]).map_err(stale)?;
        let packed = shape.pack("ground", 0, &fields)?;
        if packed.is_plane() {
            let expected =
                "a shape of finite size: for level ground leave it `None`, and lay the grid there";
            return Err(check::invalid("ground", format_args!("a plane"), expected));
        }
        let survey = ShapeKernel::new(context, &SURVEY, Features(0), Kernel::optional);
        Ok(Self { shape, packed, fields, atlas: Atlas::new(), survey, maps: Vec::new() })
    }

    /// The least and the greatest height that it can have over an area.
    pub fn span(&self, area: &FlowArea, up: Vec3) -> [f32; 2] {
        let (half_sides, radius) = self.packed.rounded_box().unwrap_or_default();
        let reach = half_sides.iter().map(|side| side.dot(up).abs()).sum::<f32>() + radius;
        let middle = (self.packed.center() - Vec3::from(area.origin)).dot(up);
        [middle - reach, middle + reach]
    }

    /// Brings one of its maps up to date; see `shaders/solids/survey.wesl`. They are numbered from
    /// 0, and first asked for in that order. Also returns whether it has changed.
    pub fn survey(&mut self, frame: &mut Frame<'_>, number: usize, plot: &Plot) -> (&Image, bool) {
        let Plot { area, up, size, surroundings } = *plot;
        let ([lowest, highest], texels) = (self.span(&area, up), UVec2::from(size).as_vec2());
        let params = SurveyParams {
            ground: self.packed,
            origin: area.origin,
            lowest,
            x_step: Vec3::from(area.x_side) / texels.x,
            highest,
            y_step: Vec3::from(area.y_side) / texels.y,
            surroundings,
            up,
            _pad: 0.0,
        };
        if self.maps.get(number).is_none_or(|map| map.heights.size() != size) {
            let heights = frame.context().image("ground", size, wgpu::TextureFormat::Rgba32Float);
            self.maps.truncate(number);
            self.maps.push(Map { heights, surveyed: Default::default() });
        }
        let Map { heights, surveyed } = &mut self.maps[number];
        if surveyed.0 != params {
            *surveyed = (params, Once::default());
        }
        let is_due = surveyed.1.claim_until_done(frame);
        if is_due {
            self.atlas.sync(frame, &self.fields);
            let bindings = Bindings::new().with("heights_out", heights);
            self.survey.run(frame, &params, (&bindings, &self.atlas), pixel_tiles(size));
        }
        (heights, is_due)
    }

    /// The map of this number, once it has been surveyed.
    pub fn map(&self, number: usize) -> Option<&Image> {
        self.maps.get(number).map(|map| &map.heights)
    }
}
