//! The many lights, each with a shadow map, by which the host draws its meshes.

use ferrofx::{Camera, Lamp, Lighting, ShadowMap, ShadowView, wgpu};
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::geometry::spiral;
use crate::shot::Shot;

/// The share of its split over which a cascade gives way to the next. `host.wgsl` is told.
pub const CASCADE_BLEND: f32 = 0.1;
/// Each cascade reaches this many times as far as the one before.
const CASCADE_RATIO: f32 = 3.0;

/// How much work the host puts into a picture.
#[derive(Clone, Copy, PartialEq)]
pub struct Quality {
    /// How many lights there are in all: the sun's, one for each lamp, and the rest for the sky.
    /// It must be at least the sun's and the lamps' together.
    pub lights: u32,
    /// How the sun casts its shadows.
    pub sun: Sun,
    /// Gives ambient occlusion, for a shadow pass per light of the sky.
    pub sky_casts_shadows: bool,
    /// The side of each shadow map, in texels.
    pub shadow_size: u32,
    /// Samples per pixel: 1 or 4.
    pub samples: u32,
    /// Smooths edges over several frames. It needs one sample per pixel.
    pub temporal: bool,
}

/// How the sun casts its shadows. Each direction or cascade counts as a light.
#[derive(Clone, Copy, PartialEq)]
pub enum Sun {
    /// From so many directions over its disc, which softens them. Only the meshes receive them.
    Disc(u32),
    /// In so many cascades, as in a game. The effects receive them too, and those of spot lights.
    Cascades(u32),
}

/// See `host.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Light {
    pub map_from_world: Mat4,
    toward: Vec4,
    color: Vec4,
    cone: Vec4,
    splits: Vec2,
    cone_fade: f32,
    texel_size: f32,
}

impl Light {
    pub fn casts_shadows(&self) -> bool {
        self.map_from_world != Mat4::ZERO
    }

    pub fn is_filtered(&self) -> bool {
        self.texel_size > 0.0
    }

    pub fn camera(&self) -> Camera {
        Camera::new(Mat4::IDENTITY.to_cols_array_2d(), self.map_from_world.to_cols_array_2d())
    }
}

/// The sun's lights, the point lights, the other lamps, and directions over the sky.
pub fn lights(shot: &Shot<'_>, quality: Quality, aspect_ratio: f32) -> Vec<Light> {
    let Lighting { sun_direction, sun_color, sky, .. } = shot.lighting;
    let (sun, sun_color) = (Vec3::from(sun_direction).normalize(), Vec3::from(sun_color));
    let mut lights: Vec<Light> = match quality.sun {
        Sun::Disc(count) => (0..count)
            .map(|index| {
                let (offset, (across, along)) =
                    (0.05 * spiral(index, count), sun.any_orthonormal_pair());
                let toward = (sun + offset.x * across + offset.y * along).normalize();
                let blur = (count as f32).sqrt() - 0.4;
                distant(shot, toward, blur, (sun_color / count as f32).extend(1.0))
            })
            .collect(),
        Sun::Cascades(count) => (0..count)
            .map(|index| cascade(shot, [index, count], aspect_ratio, quality.shadow_size))
            .collect(),
    };
    let lamps = shot.lighting.point_lights.iter().map(|&light| Lamp::from(light));
    let lamps = lamps.chain(shot.lighting.lamps.iter().cloned());
    lights.extend(lamps.map(|lamp| lamp_light(&lamp, shot.radius, quality.shadow_size)));

    let count = quality.lights - lights.len() as u32;
    lights.extend((0..count).map(|index| {
        let place = spiral(index, count);
        let height = 1.0 - place.length_squared();
        let level = place.normalize() * (1.0 - height * height).sqrt();
        let color = Vec3::from(sky.zenith).lerp(sky.horizon.into(), (1.0 - height).powi(2));
        let toward = Vec3::new(level.x, height, level.y);
        let sky = distant(shot, toward, 8.0, (color * 2.0 / count as f32).extend(0.0));
        Light { map_from_world: sky.map_from_world * f32::from(quality.sky_casts_shadows), ..sky }
    }));
    lights
}

/// The shot's lighting, with the maps that the effects receive. `maps` has a layer for each light.
pub fn with_shadows(
    mut lighting: Lighting,
    lights: &[Light],
    maps: &wgpu::Texture,
    quality: Quality,
) -> Lighting {
    let Sun::Cascades(count) = quality.sun else { return lighting };
    let view = |layer: u32| ShadowView::new(lights[layer as usize].camera(), layer);
    let map = |views| ShadowMap::new(maps, wgpu::CompareFunction::Less, views);
    let split = |layer: u32| view(layer).with_split(lights[layer as usize].splits.y);
    lighting.sun_shadow =
        Some(map(Vec::from_iter((0..count).map(split))).with_cascade_blend(CASCADE_BLEND));
    let first_lamp = count + lighting.point_lights.len() as u32;
    for (layer, lamp) in (first_lamp..).zip(&mut lighting.lamps) {
        lamp.shadow = Some(map(vec![view(layer)]));
    }
    lighting
}

/// A light from far away, whose map covers the shot's sphere.
fn distant(shot: &Shot<'_>, toward: Vec3, blur: f32, color: Vec4) -> Light {
    let view = look_at_mat4(shot.focus, shot.focus - toward, toward.any_orthonormal_vector());
    let reach = shot.radius;
    Light {
        map_from_world: directx::orthographic(-reach, reach, -reach, reach, -reach, reach) * view,
        toward: toward.extend(blur),
        color,
        ..Light::default()
    }
}

/// The sun, within cascade `index` of `count`.
fn cascade(shot: &Shot<'_>, [index, count]: [u32; 2], aspect_ratio: f32, size: u32) -> Light {
    let farthest = shot.eye.distance(shot.focus) + 2.0 * shot.radius;
    let end = farthest / CASCADE_RATIO.powi((count - 1 - index) as i32);
    let start = if index == 0 { 0.0 } else { end / CASCADE_RATIO };
    // A sphere around that slice of the view keeps its size as the camera turns.
    let half_height = (0.5 * shot.vertical_fov_degrees.to_radians()).tan();
    let spread = half_height * Vec2::new(aspect_ratio, 1.0).length();
    let near = (1.0 - CASCADE_BLEND) * start;
    let middle = (0.5 * (near + end) * (1.0 + spread * spread)).min(end);
    let reach = Vec2::new(end - middle, end * spread).length();

    let toward = Vec3::from(shot.lighting.sun_direction).normalize();
    let view = look_at_mat4(Vec3::ZERO, -toward, toward.any_orthonormal_vector());
    let center = shot.eye + middle * (shot.focus - shot.eye).normalize();
    // It moves by whole texels, lest its shadows crawl.
    let texel_size = 2.0 * reach / size as f32;
    let center = (view.transform_point3(center) / texel_size).round() * texel_size;
    let toward_casters = reach + 2.0 * shot.radius;
    let projection = directx::orthographic(-reach, reach, -reach, reach, -toward_casters, reach);
    Light {
        map_from_world: projection * Mat4::from_translation(-center) * view,
        toward: toward.extend(0.0),
        color: Vec3::from(shot.lighting.sun_color).extend(1.0),
        splits: Vec2::new(start, end),
        texel_size,
        ..Light::default()
    }
}

fn lamp_light(lamp: &Lamp, scene_radius: f32, size: u32) -> Light {
    // A point light hangs below the tops of the walls, so one wide map that looks down from it will
    // do. Its shade hides what that cannot see, between these angles from straight down.
    const SHADE: [f32; 2] = [1.05, 1.37];
    let (axis, [inner, outer]) = lamp.cone.map_or((Vec3::NEG_Y, SHADE), |cone| {
        (Vec3::from(cone.direction).normalize(), [cone.inner_angle, cone.outer_angle.min(SHADE[1])])
    });
    // One that reaches past the scene, as a fire's does, also lights what its map cannot see.
    let is_bare = lamp.cone.is_none() && lamp.range > 4.0 * scene_radius;
    let (position, range) = (Vec3::from(lamp.position), lamp.range.min(4.0 * scene_radius));
    let view = look_at_mat4(position, position + axis, axis.any_orthonormal_vector());
    Light {
        map_from_world: directx::perspective(2.0 * outer, 1.0, 0.01 * range, range) * view,
        toward: position.extend(-range),
        color: Vec3::from(lamp.color).extend(1.0),
        cone: axis.extend(if is_bare { -2.0 } else { outer.cos() }),
        cone_fade: (inner.cos() - outer.cos()).max(1e-4),
        texel_size: 2.0 * outer.tan() / size as f32,
        ..Light::default()
    }
}
