//! A photographer's studio as a cubemap: soft boxes in a dim room, which glossy things need to show
//! their shape.

use ferrofx::wgpu::util::DeviceExt;
use ferrofx::{Lighting, Sky, wgpu};
use glam::{Vec2, Vec3, vec2, vec3};
use half::f16;

use crate::geometry::spiral;
use crate::gpu::{Gpu, texture};

const SIZE: u32 = 128;
const LEVELS: u32 = 6;
const KEY: Vec3 = vec3(-0.55, 0.75, 0.45);
/// Each one's direction, half size at a distance of 1, and light.
const SOFT_BOXES: [(Vec3, Vec2, Vec3); 4] = [
    (KEY, vec2(0.42, 0.3), vec3(5.5, 5.1, 4.4)),
    (vec3(1.0, 0.35, 0.15), vec2(0.11, 0.55), vec3(2.6, 3.8, 5.5)),
    (vec3(0.15, 0.6, -1.0), vec2(0.8, 0.09), vec3(3.6, 3.4, 3.4)),
    (vec3(-1.0, 0.2, -0.35), vec2(0.09, 0.4), vec3(5.0, 2.6, 1.1)),
];

/// The studio's light, over a floor whose squares have these colours. The host's meshes ignore the
/// cubemap, so a sun and a sky stand in for it on them.
pub fn studio(gpu: &Gpu, floor: [Vec3; 2]) -> Lighting {
    let mut bytes = Vec::new();
    for (face, level) in (0..6).flat_map(|face| (0..LEVELS).map(move |level| (face, level))) {
        let side = SIZE >> level;
        for index in 0..side * side {
            let place = 2.0 * (vec2((index % side) as f32, (index / side) as f32) + 0.5)
                / side as f32
                - 1.0;
            let light = blurred(direction(face, place), level, floor).extend(1.0);
            bytes.extend(
                light.to_array().map(|value| f16::from_f32(value).to_le_bytes()).as_flattened(),
            );
        }
    }
    let mut descriptor = texture(
        [SIZE, SIZE, 6],
        wgpu::TextureFormat::Rgba16Float,
        wgpu::TextureUsages::TEXTURE_BINDING,
    );
    descriptor.mip_level_count = LEVELS;
    let cubemap =
        gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &bytes);
    Lighting::default()
        .with_sun_direction(KEY)
        .with_sun_color([0.72, 0.66, 0.56])
        .with_sky(Sky::new([0.26, 0.28, 0.33], [0.3, 0.33, 0.4], 0.25 * (floor[0] + floor[1])))
        .with_cubemap(&cubemap)
}

fn direction(face: usize, Vec2 { x, y }: Vec2) -> Vec3 {
    let faces =
        [[1.0, -y, -x], [-1.0, -y, x], [x, 1.0, y], [x, -1.0, -y], [x, -y, 1.0], [-x, -y, -1.0]];
    Vec3::from(faces[face]).normalize()
}

/// The last level is what a matt surface gathers.
fn blurred(axis: Vec3, level: u32, floor: [Vec3; 2]) -> Vec3 {
    let (width, count) = ((level as f32 / (LEVELS - 1) as f32).powi(2), 4_u32.pow(level));
    let (across, along) = axis.any_orthonormal_pair();
    let sample = |index| {
        let offset = width * spiral(index, count);
        light(
            offset.x * across + offset.y * along + (1.0 - offset.length_squared()).sqrt() * axis,
            floor,
        )
    };
    (0..count).map(sample).sum::<Vec3>() / count as f32
}

fn light(direction: Vec3, floor: [Vec3; 2]) -> Vec3 {
    let walls =
        vec3(0.02, 0.025, 0.04).lerp(vec3(0.42, 0.46, 0.55), direction.y.max(0.0).powf(0.8));
    let below =
        2.5 * vec2(direction.x + direction.z, direction.x - direction.z) / direction.y.min(-0.05);
    let square = (0.5 + 4.0 * direction.y * below.map(f32::sin).element_product()).clamp(0.0, 1.0);
    let ground = floor[0].lerp(floor[1], square) * (0.6 - 0.4 * direction.y);
    let soft_box = |(axis, half_size, color): (Vec3, Vec2, Vec3)| {
        let (axis, right) = (axis.normalize(), Vec3::Y.cross(axis).normalize());
        let place = vec2(direction.dot(right), direction.dot(axis.cross(right)))
            / direction.dot(axis).max(1e-3);
        let inside = ((half_size - place.abs()).min_element() / 0.04).clamp(0.0, 1.0);
        color * inside * (1.0 - 0.25 * (place / half_size).length_squared().min(2.0))
    };
    ground.lerp(walls, (0.5 + 12.0 * direction.y).clamp(0.0, 1.0))
        + SOFT_BOXES.map(soft_box).iter().sum::<Vec3>()
}
