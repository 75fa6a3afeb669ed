//! A touch, as rays that find the skin and a brush along where they land.

use glam::{DMat3, DMat4, DVec3, Mat3, Mat4, Vec3, Vec4};

use super::skin::Spot;
use crate::shaders::effects::bubbles::brush::{FAR_SIDE, MAX_SKIN_SLOPE, MISS, PASSING_REACHES};
use crate::shaders::effects::bubbles::cast::OVERLAP;
use crate::spatial::TreeBox;
use crate::support::check;
use crate::{Matrix, Ray, Result, View};

/// Of one swipe, and of one pick.
pub(super) const MAX_RAYS: usize = 256;
/// Rays are about a pixel or two apart.
const RAYS_PER_RADIAN: f64 = 500.0;
/// Where the rays are parallel, this many start within a brush's radius of each other.
const RAYS_PER_RADIUS: f64 = 4.0;
/// In touch space. Its square still fits an `f32`.
const MAX_RADIUS: f64 = 1e12;

/// A brush that is drawn over a character's skin, from where one ray meets it to where another
/// does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swipe {
    /// The last sample of the touch.
    pub from: Ray,
    /// The present one.
    pub to: Ray,
    /// Of the brush on the skin, in world units.
    pub radius: f32,
}

impl Swipe {
    /// Between two rays. For a tap, give the same one twice.
    pub fn new(from: Ray, to: Ray, radius: f32) -> Self {
        Self { from, to, radius }
    }

    /// Between two points of a view, in pixels from its top left corner.
    ///
    /// # Errors
    /// As [`View::ray`].
    pub fn on_screen(
        view: &View,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        radius: f32,
    ) -> Result<Self> {
        Ok(Self::new(view.ray(from)?, view.ray(to)?, radius))
    }

    /// `overhang` is how far the foam stands off the skin, in model space.
    pub(super) fn stroke(&self, transform: DMat4, overhang: f32, lathers: bool) -> Result<Stroke> {
        check::number("swipe.radius", self.radius, check::NOT_NEGATIVE)?;
        let space = TouchSpace::new(transform);
        let from = self.from.in_model("swipe", 0, space.to_world.inverse())?;
        let to = self.to.in_model("swipe", 1, space.to_world.inverse())?;
        let radius = f64::from(self.radius) / space.unit;
        let steps = RAYS_PER_RADIAN * from.direction.angle_between(to.direction)
            + RAYS_PER_RADIUS * from.origin.distance(to.origin) / radius.max(1e-30);
        let last = (steps.ceil() as usize).min(MAX_RAYS - 1);
        let probe = |index: usize| {
            let share = index as f64 / last.max(1) as f64;
            SkinRay::new(
                from.origin.lerp(to.origin, share),
                from.direction.lerp(to.direction, share).normalize_or(to.direction),
            )
        };
        Ok(Stroke {
            rays: (0..=last).map(probe).collect(),
            radius: radius.min(MAX_RADIUS) as f32,
            overhang: overhang * space.from_model.determinant().abs().cbrt(),
            lathers,
            space,
        })
    }
}

/// Where rays meet a character. It has the world's shape, so that a brush is round however the
/// model is stretched, and the model's origin and about its size, so that floats stay precise.
pub(super) struct TouchSpace {
    pub from_model: Mat3,
    for_normals: Mat3,
    pub to_world: DMat4,
    /// In the world's.
    pub unit: f64,
}

impl TouchSpace {
    pub fn new(world_from_model: DMat4) -> Self {
        let largest = |matrix: DMat3| matrix.abs().to_cols_array().into_iter().fold(0.0, f64::max);
        let linear = DMat3::from_mat4(world_from_model);
        let (unit, for_normals) = (largest(linear), linear.inverse().transpose());
        let to_origin = DMat4::from_translation(world_from_model.w_axis.truncate());
        Self {
            from_model: (linear / unit).as_mat3(),
            for_normals: (for_normals / largest(for_normals)).as_mat3(),
            to_world: to_origin * DMat4::from_scale(DVec3::splat(unit)),
            unit,
        }
    }
}

/// Where a ray met a character's skin, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshHit {
    /// The point.
    pub position: [f32; 3],
    /// From the ray's origin.
    pub distance: f32,
}

twin! {
    pub(super) struct SkinRay {
        pub origin: Vec3,
        pub distance: f32,
        pub direction: Vec3,
        _pad: f32,
    }
}

impl SkinRay {
    pub fn new(origin: glam::DVec3, direction: glam::DVec3) -> Self {
        Self { origin: origin.as_vec3(), distance: MISS, direction: direction.as_vec3(), _pad: 0.0 }
    }

    pub fn point_at(&self, distance: f32) -> Vec3 {
        self.origin + distance * self.direction
    }

    /// Ends the ray at a triangle, if it meets that sooner.
    pub fn meet(&mut self, corners: [Vec3; 3]) {
        self.distance = self.distance.min(self.distance_to(corners).unwrap_or(MISS));
    }

    /// To a triangle, from either side. The test is Moeller and Trumbore's, as in
    /// `shaders/effects/bubbles/cast.wesl`.
    pub fn distance_to(&self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        let (normal, offset) = ((b - a).cross(c - a), self.origin - a);
        let (facing, swept) = (-self.direction.dot(normal), offset.cross(self.direction));
        let [u, v, distance] =
            [swept.dot(c - a), swept.dot(a - b), offset.dot(normal)].map(|scaled| scaled / facing);
        (u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance >= 0.0)
            .then_some(distance)
    }
}

twin! {
    pub(super) struct PackedStroke {
        touch_from_model: Matrix,
        for_normals: Matrix,
        radius: f32,
        ray_count: u32,
        lathers: u32,
        overhang: f32,
    }
}

/// A swipe in touch space.
pub(super) struct Stroke {
    pub rays: Vec<SkinRay>,
    pub radius: f32,
    overhang: f32,
    pub lathers: bool,
    pub space: TouchSpace,
}

impl Stroke {
    pub fn pack(&self) -> PackedStroke {
        PackedStroke {
            touch_from_model: Mat4::from_mat3(self.space.from_model).to_cols_array_2d(),
            for_normals: Mat4::from_mat3(self.space.for_normals).to_cols_array_2d(),
            radius: self.radius,
            ray_count: self.rays.len() as u32,
            lathers: self.lathers.into(),
            overhang: self.overhang,
        }
    }

    /// Whether the brush touches a sphere before it lands, once the rays are cast.
    pub fn passes_through(&self, sphere: Vec4) -> bool {
        self.rays.iter().any(|ray| {
            let along = (sphere.truncate() - ray.origin).dot(ray.direction).max(0.0);
            sphere.truncate().distance(ray.point_at(along.min(ray.distance)))
                <= sphere.w + self.radius
        })
    }

    /// How far from its path it takes bubbles.
    pub fn reach(&self) -> f32 {
        self.radius + self.overhang
    }

    /// Whether it then touches a bubble, as in `shaders/effects/bubbles/brush.wesl`. All that is
    /// within its reach of the path is `within` a box.
    pub fn touches(&self, spot: &Spot, within: &TreeBox) -> bool {
        let position = self.space.from_model * spot.position;
        let is_brushed_in_passing = |ray: &SkinRay| {
            let along = (position - ray.origin).dot(ray.direction).max(0.0);
            ray.distance > along + PASSING_REACHES * self.reach()
                && position.distance(ray.point_at(along)) <= self.reach()
        };
        self.is_on_the_path(spot, position, within)
            || self.overhang > 0.0 && self.rays.iter().any(is_brushed_in_passing)
    }

    fn is_on_the_path(&self, spot: &Spot, position: Vec3, within: &TreeBox) -> bool {
        if position.cmplt(within.low).any() || position.cmpgt(within.high).any() {
            return false;
        }
        let normal =
            (self.space.for_normals * spot.normal).normalize_or_zero() * f32::from(!spot.is_hidden);
        let nexts = self.rays[1..].iter().chain(self.rays.last());
        self.rays.iter().zip(nexts).any(|(ray, next)| {
            let start = ray.point_at(ray.distance);
            // The next ray may have gone over an edge, to another limb.
            let reach = self.reach() + MAX_SKIN_SLOPE * start.distance(next.point_at(ray.distance));
            let is_joined = (next.distance - ray.distance).abs() <= reach;
            let path = if is_joined { next.point_at(next.distance) - start } else { Vec3::ZERO };
            let along =
                ((position - start).dot(path) / path.length_squared().max(1e-30)).clamp(0.0, 1.0);
            ray.distance < MISS
                && normal.dot(ray.direction) < FAR_SIDE
                && position.distance(start + along * path) <= self.reach()
        })
    }
}
