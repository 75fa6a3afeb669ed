//! Meshes whose surfaces have a closed form, and a lumpy one.

use std::f32::consts::{PI, TAU};

use ferrofx::Mesh;
use glam::{Vec2, Vec3, vec2};

/// An outline of radii and heights, turned about Y. Its outside is to its right.
pub fn lathe(outline: &[Vec2], segments: u32) -> Mesh {
    ferrofx_demo::geometry::lathe(outline, segments).expect("a finite outline")
}

fn arc(center: Vec2, radius: f32, [from, to]: [f32; 2], cuts: u32) -> Vec<Vec2> {
    let angle = |cut: u32| from + (to - from) * cut as f32 / cuts as f32;
    (0..=cuts).map(|cut| center + radius * Vec2::from_angle(angle(cut))).collect()
}

/// A ball about the origin, of `4 * cuts * cuts` triangles.
pub fn sphere(radius: f32, cuts: u32) -> Mesh {
    lathe(&arc(Vec2::ZERO, radius, [-0.5 * PI, 0.5 * PI], cuts), 2 * cuts)
}

/// A ring about Y, of `4 * cuts * cuts` triangles.
pub fn torus(ring: f32, tube: f32, cuts: u32) -> Mesh {
    lathe(&arc(ring * Vec2::X, tube, [0.0, TAU], cuts), 2 * cuts)
}

/// A cup that stands on the origin. `size` is the radius and height of the middle of its wall,
/// which is a single surface if it has no thickness.
pub fn cup(size: Vec2, thickness: f32) -> Mesh {
    let (half, corner) = (0.5 * thickness, size.with_y(0.0));
    if thickness == 0.0 {
        return lathe(&[Vec2::ZERO, corner, size], 64);
    }
    let outline = [
        vec![vec2(0.0, -half)],
        arc(corner, half, [-0.5 * PI, 0.0], 4),
        arc(size, half, [0.0, PI], 8),
        vec![vec2(size.x - half, half), vec2(0.0, half)],
    ];
    lathe(&outline.concat(), 64)
}

/// The signed distance to that cup, but for the hidden part of its inner corner.
pub fn cup_distance(size: Vec2, thickness: f32, point: Vec3) -> f32 {
    let point = vec2(point.with_y(0.0).length(), point.y);
    let to_bottom = point.distance(vec2(point.x.min(size.x), 0.0));
    let to_wall = point.distance(vec2(size.x, point.y.clamp(0.0, size.y)));
    to_bottom.min(to_wall) - 0.5 * thickness
}

/// A ball with deep dents, from about 0.6 to 1.4 times this radius.
pub fn rock(radius: f32) -> Mesh {
    let ball = sphere(1.0, 16);
    let dented = |&position: &[f32; 3]| {
        let direction = Vec3::from(position);
        let waves = (4.0 * direction + Vec3::new(0.3, 1.1, 2.0)).map(f32::sin);
        (radius * (1.0 + 0.4 * waves.element_product()) * direction).into()
    };
    Mesh::new(ball.positions().iter().map(dented).collect(), ball.triangles().to_vec())
        .expect("a finite radius")
}

/// One mesh of several, each moved by its offset.
pub fn joined(parts: impl IntoIterator<Item = (Mesh, Vec3)>) -> Mesh {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (part, offset) in parts {
        let first = positions.len() as u32;
        triangles.extend(part.triangles().iter().map(|corners| corners.map(|it| first + it)));
        positions.extend(part.positions().iter().map(|&it| (Vec3::from(it) + offset).to_array()));
    }
    Mesh::new(positions, triangles).expect("finite offsets")
}
