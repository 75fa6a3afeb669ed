//! The metaball field summed over every ball, and what it says of a traced picture.

use ferrofx::{Ball, Camera};
use glam::{DMat4, DVec3, Mat4, Vec3};

use super::Random;

/// `count` balls, uniform in a box of 3 by 2 by 2.
pub fn spray(count: usize) -> Vec<Ball> {
    let mut random = Random(1);
    let mut ball = || {
        Ball::new(
            [1.5, 1.0, 1.0].map(|reach| random.between(-reach, reach)),
            0.5 / (count as f32).cbrt(),
        )
    };
    (0..count).map(|_| ball()).collect()
}

/// How far apart the balls of a [`blob`] are.
pub fn blob_spacing(count: usize) -> f32 {
    const VOLUME: f32 = 7.26;
    (VOLUME / count as f32).cbrt()
}

/// About `count` balls packed as a liquid, in a bumpy sphere of radius 1.2.
pub fn blob(count: usize) -> Vec<Ball> {
    let (mut random, spacing) = (Random(2), blob_spacing(count));
    let side = (2.8 / spacing) as usize + 2;
    let center = |index: usize| {
        let place = [index % side, index / side % side, index / side / side];
        Vec3::from(place.map(|at| (at as f32 + random.between(-0.15, 0.15)) * spacing - 1.4))
    };
    let is_inside = |p: &Vec3| p.length() < 1.2 + 0.2 * (6.0 * p).map(f32::sin).element_product();
    let ball = |center| Ball::new(center, 0.45 * spacing).with_blend(1.5 * spacing);
    (0..side.pow(3)).map(center).filter(is_inside).map(ball).collect()
}

fn clip_from_world(camera: &Camera) -> DMat4 {
    let wide = |matrix| Mat4::from_cols_array_2d(matrix).as_dmat4();
    wide(&camera.projection) * wide(&camera.view)
}

/// The pixel that shows a point, if any does.
pub fn project(camera: &Camera, [width, height]: [u32; 2], point: Vec3) -> Option<usize> {
    let clip = clip_from_world(camera) * point.as_dvec3().extend(1.0);
    let x = (0.5 + 0.5 * clip.x / clip.w) * f64::from(width);
    let y = (0.5 - 0.5 * clip.y / clip.w) * f64::from(height);
    (clip.x.abs().max(clip.y.abs()) < clip.w).then(|| x as usize + y as usize * width as usize)
}

/// The point of a pixel's centre at a depth.
pub fn unproject(camera: &Camera, size: [u32; 2], pixel: usize, depth: f32) -> DVec3 {
    let world_from_clip = clip_from_world(camera).inverse();
    let [x, y] = [pixel % size[0] as usize, pixel / size[0] as usize].map(|at| at as f64 + 0.5);
    world_from_clip.project_point3(DVec3::new(
        2.0 * x / f64::from(size[0]) - 1.0,
        1.0 - 2.0 * y / f64::from(size[1]),
        depth.into(),
    ))
}

/// The field at a point.
pub struct Sample {
    /// The cube root of the field: 1 on the surface.
    pub level: f64,
    /// The direction in which the field falls fastest.
    pub normal: DVec3,
    /// A step that changes the level by little.
    stride: f64,
}

/// Sums the field of every ball at `point`.
pub fn sample(balls: &[Ball], point: DVec3) -> Sample {
    let (mut sum, mut outward, mut gap, mut blend) = (0.0, DVec3::ZERO, f64::MAX, f64::MAX);
    for ball in balls {
        let offset = point - Vec3::from(ball.center).as_dvec3();
        let (k, distance) = (f64::from(ball.blend), offset.length());
        let u = 1.0 - (distance - f64::from(ball.radius)) / k;
        if u > 0.0 {
            sum += u * u * u;
            outward += offset * (u * u / (k * distance));
            blend = blend.min(k);
        } else {
            gap = gap.min((0.3 - u) * k);
        }
    }
    let level = f64::cbrt(sum);
    Sample {
        level,
        normal: outward.normalize_or_zero(),
        stride: gap.min(blend * (0.03 + 0.3 * (1.0 - level))),
    }
}

/// Holds a ray from `start` against the field: it must end on the surface, if it `hit`, and not
/// pass through the inside before. A ray that grazes the surface may go either way.
pub fn check_ray(balls: &[Ball], start: DVec3, end: DVec3, hit: bool) -> Result<(), String> {
    const LEVEL_TOLERANCE: f64 = 0.003;
    let (direction, length) = (end - start).normalize_and_length();
    if hit && length == 0.0 {
        let level = sample(balls, start).level;
        return if level > 1.0 - LEVEL_TOLERANCE {
            Ok(())
        } else {
            Err(format!("it hit at once, at level {level}"))
        };
    }
    let balls = &near_ray(balls, start, direction, 0.0);
    let mut along = 0.0;
    while along < length {
        let here = sample(balls, start + along * direction);
        if here.level > 1.0 + LEVEL_TOLERANCE {
            return Err(format!("it passed level {} at {along} of {length}", here.level));
        }
        along += here.stride;
    }
    let level = sample(balls, end).level;
    if hit && (level - 1.0).abs() > LEVEL_TOLERANCE {
        return Err(format!("it ended at level {level}"));
    }
    Ok(())
}

/// As [`check_ray`], for an approximate surface: the ray must end within `slack` of the exact one,
/// if it `hit`, and be no deeper than that inside before.
pub fn check_rough_ray(
    balls: &[Ball],
    start: DVec3,
    end: DVec3,
    hit: bool,
    slack: f64,
) -> Result<(), String> {
    let (direction, length) = (end - start).normalize_and_length();
    let balls = &near_ray(balls, start, direction, slack);
    // The surface passes between two points that are on different sides of it.
    let is_near_surface = |point: DVec3| {
        let here = sample(balls, point);
        let ways = [here.normal, DVec3::X, DVec3::Y, DVec3::Z];
        let mut around =
            ways.into_iter().flat_map(|way| [point + slack * way, point - slack * way]);
        around.any(|other| (sample(balls, other).level > 1.0) != (here.level > 1.0))
    };
    let mut along = 0.0;
    while along < length {
        let point = start + along * direction;
        let here = sample(balls, point);
        if here.level > 1.0 && !is_near_surface(point) {
            return Err(format!("it was more than {slack} inside at {along} of {length}"));
        }
        along += here.stride.max(0.25 * slack);
    }
    if hit && !is_near_surface(end) {
        return Err(format!("it ended more than {slack} from the surface"));
    }
    Ok(())
}

/// The balls that add anything to the field within `margin` of a ray.
fn near_ray(balls: &[Ball], start: DVec3, direction: DVec3, margin: f64) -> Vec<Ball> {
    let is_near = |ball: &&Ball| {
        let offset = Vec3::from(ball.center).as_dvec3() - start;
        offset.reject_from_normalized(direction).length()
            < 1.01 * f64::from(ball.radius + ball.blend) + margin
    };
    balls.iter().filter(is_near).copied().collect()
}
