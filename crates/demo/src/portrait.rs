//! A picture of someone's glTF model.

use std::collections::HashSet;

use ferrofx::{Mesh, ModelMaterial, PosedVertex, Result, Selection};
use glam::{Vec2, Vec3, vec3};

use crate::geometry::Prop;
use crate::picture::Picture;
use crate::shot::Shot;

/// Stands the props on a floor, and looks at their longer side from just far enough to see it all.
pub fn portrait<'a>(mut props: Vec<Prop>, size: [u32; 2]) -> Shot<'a> {
    const FLOOR: Vec3 = vec3(0.1, 0.3, 0.36);
    const FOV_DEGREES: f32 = 25.0;
    let corners = |prop: &Prop| {
        prop.triangles
            .as_flattened()
            .iter()
            .map(|&at| prop.vertices[at as usize].position)
            .collect::<Vec<_>>()
    };
    let corners: Vec<Vec3> = props.iter().flat_map(corners).collect();
    let points = || corners.iter().copied();
    let (low, high) = (points().fold(Vec3::MAX, Vec3::min), points().fold(Vec3::MIN, Vec3::max));
    let (focus, radius) = (low.midpoint(high), (0.5 * low.distance(high)).max(1e-6));
    let back = if high.z - low.z > high.x - low.x {
        vec3(0.85, 0.35, 0.45)
    } else {
        vec3(0.45, 0.35, 0.85)
    }
    .normalize();
    let right = Vec3::Y.cross(back).normalize();
    let slope = 0.85
        * (FOV_DEGREES / 2.0).to_radians().tan()
        * Vec2::new(size[0] as f32 / size[1] as f32, 1.0);
    let needed = |point: Vec3| {
        point.dot(back)
            + (Vec2::new(point.dot(right), point.dot(back.cross(right))).abs() / slope)
                .max_element()
    };
    props.push(Prop::floor(focus.with_y(low.y - 0.002 * radius), radius, FLOOR));
    Shot {
        eye: focus + back * points().map(|point| needed(point - focus)).fold(0.0, f32::max),
        focus,
        radius: 1.4 * radius,
        vertical_fov_degrees: FOV_DEGREES,
        lighting: crate::scenes::daylight(FLOOR).with_sun_direction(back + Vec3::Y - 0.6 * right),
        backdrop: 0.55 * FLOOR,
        props,
        effects: Vec::new(),
    }
}

/// A prop for each of a mesh's materials. Props do not blend, so a material that does is cut out
/// where its texture is more than half clear.
pub fn props(materials: &[ModelMaterial], mesh: &Mesh, posed: &[PosedVertex]) -> Vec<Prop> {
    let uv = |vertex: usize| mesh.uvs().map_or(Vec2::ZERO, |uvs| uvs[vertex].into());
    let prop = |(index, material): (u32, &ModelMaterial)| {
        let own = mesh.material_ranges().filter(|&(used, _)| used == index);
        let triangles = own.flat_map(|(_, range)| &mesh.triangles()[range]).copied().collect();
        let (color, alpha) = (Vec3::from_slice(&material.base_color), material.base_color[3]);
        let texture = material.base_color_image.as_deref().and_then(Picture::decode);
        let fits = |picture: &Picture| picture.size.iter().all(|&side| side <= 8192);
        let cutoff = material.alpha_cutoff.map(|cutoff| cutoff / alpha.max(1e-6));
        Prop {
            texture: texture.filter(fits),
            alpha_cutoff: cutoff.or(material.is_blended.then_some(0.5)),
            ..Prop::posed(posed, triangles, |vertex| (color, uv(vertex)))
        }
    };
    (0..).zip(materials).map(prop).collect()
}

/// The same for a mesh as it stands at rest, and in its vertices' colours too.
pub fn painted_props(materials: &[ModelMaterial], mesh: &Mesh) -> Result<Vec<Prop>> {
    let mut props = props(materials, mesh, &mesh.posed(mesh.rest_pose())?);
    for prop in &mut props {
        let painted = prop.vertices.iter_mut().zip(mesh.paint(0).unwrap_or_default());
        painted.for_each(|(vertex, color)| vertex.color *= Vec3::from_slice(color));
    }
    Ok(props)
}

/// Takes the triangles that these selections choose in a mesh out of its props.
pub fn hide(props: &mut [Prop], mesh: &Mesh, selections: &[Selection]) {
    let chosen = selections.iter().flat_map(|own| own.triangles(mesh).unwrap_or_default());
    let hidden: HashSet<[u32; 3]> = chosen.map(|own| mesh.triangles()[own as usize]).collect();
    props.iter_mut().for_each(|prop| prop.triangles.retain(|own| !hidden.contains(own)));
}
