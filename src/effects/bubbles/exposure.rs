//! Finding the bubbles that nobody can see or reach: on eyeballs, teeth, and limbs that are sunk
//! into the body. Rays go out from each, and it is hidden if too few of them get clear of the mesh.

use std::collections::HashMap;
use std::f32::consts::PI;

use glam::{I64Vec3, Vec3};

use super::BubbleSettings;
use super::skin::{Anchor, Face, Posed, Spot, corner_places};
use super::swipe::SkinRay;
use crate::Mesh;
use crate::mesh::TriangleTree;
use crate::spatial::TreeBox;

const RAYS: usize = 16;
/// Rays start this share of the mesh's size above the skin, so that they miss their own triangle.
const CLEARANCE: f32 = 1e-4;
/// Bubbles on one triangle share an answer within cells, of which so many span the mesh. That
/// bounds the work for very many.
const CELLS: f32 = 100.0;

/// Hides the anchors that see less than `least_exposure` of their sky in the settings' pose. If that
/// is all of them, the mesh is meant to be seen from inside, and none is hidden.
pub(super) fn hide_unreachable(
    anchors: &mut [Anchor],
    mesh: &Mesh,
    faces: &[Face],
    settings: &BubbleSettings,
) {
    let needed = (settings.least_exposure * RAYS as f32).ceil() as usize;
    if needed == 0 || anchors.is_empty() {
        return;
    }
    let posed = Posed::new(mesh, settings.pose.as_ref().unwrap_or(mesh.rest_pose()));
    let corners = |&triangle: &[u32; 3]| corner_places(triangle, &posed.vertices);
    let size = TreeBox::around(mesh.triangles().iter().flat_map(corners)).size().length();
    let tree = TriangleTree::new((0..).zip(mesh.triangles().iter().map(corners)).collect());
    let (sky, up) = (sky(), settings.seen_from.map_or(Vec3::ZERO, Vec3::from));
    let is_exposed = |spot: &Spot| {
        let normal = spot.normal.normalize_or(Vec3::Z);
        let (origin, (across, along)) =
            (spot.lifted(CLEARANCE * size), normal.any_orthonormal_pair());
        let escapes = |way: &&Vec3| {
            let direction = way.x * across + way.y * along + way.z * normal;
            let ray = SkinRay::new(origin.as_dvec3(), direction.as_dvec3());
            direction.dot(up) >= 0.0
                && !tree.any_along(origin, direction, |corners| ray.distance_to(corners).is_some())
        };
        sky.iter().filter(escapes).nth(needed - 1).is_some()
    };

    let (mut hidden, mut known) = (Vec::new(), HashMap::<I64Vec3, bool>::new());
    for on_triangle in anchors.chunk_by(|a, b| a.triangle == b.triangle) {
        known.clear();
        hidden.extend(on_triangle.iter().map(|anchor| {
            let spot = anchor.spot(faces, &posed);
            let cell = (spot.position * CELLS / size).floor().as_i64vec3();
            // A part that this pose scales to nothing may show in another.
            spot.radius > 0.0 && !*known.entry(cell).or_insert_with(|| is_exposed(&spot))
        }));
    }
    if hidden.contains(&false) {
        anchors
            .iter_mut()
            .zip(hidden)
            .filter(|(_, is_hidden)| *is_hidden)
            .for_each(|(own, _)| own.hide());
    }
}

/// Directions about +Z, the steepest first. Each stands for an equal share of the light that a matt
/// surface would get from an even sky.
fn sky() -> [Vec3; RAYS] {
    let golden_angle = PI * (3.0 - 5_f32.sqrt());
    std::array::from_fn(|index| {
        let share = (index as f32 + 0.5) / RAYS as f32;
        let aside = glam::Vec2::from_angle(golden_angle * index as f32) * share.sqrt();
        aside.extend((1.0 - share).sqrt())
    })
}
