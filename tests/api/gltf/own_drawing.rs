//! Posing a model from its public data alone, as a host's own renderer would.

use ferrofx::{Mesh, Model, NodeTransform, Posture};
use glam::{DMat4, DVec3, Mat4, Quat, Vec3};

use super::samples::assert_is_walking_fox;
use crate::support::*;

fn skinned_by_host(model: &Model, posture: &Posture) -> Vec<DVec3> {
    let (mesh, nodes) = (model.mesh(), model.nodes());
    let local = |node: usize| {
        let NodeTransform { translation, rotation, scale, .. } = posture.transform(node).unwrap();
        let rotation = Quat::from_array(rotation);
        Mat4::from_scale_rotation_translation(scale.into(), rotation, translation.into()).as_dmat4()
    };
    let joints: Vec<DMat4> = (model.joints().iter())
        .map(|joint| {
            let upward = std::iter::successors(Some(joint.node), |&node| nodes[node].parent);
            let bind = Mat4::from_cols_array_2d(&joint.inverse_bind).as_dmat4();
            upward.fold(bind, |below, node| local(node) * below)
        })
        .collect();
    let mut positions: Vec<Vec3> = mesh.positions().iter().map(|&at| at.into()).collect();
    for (target, weight) in posture.pose().morph_weights.into_iter().enumerate() {
        for (position, offset) in
            positions.iter_mut().zip(mesh.morph_target(target).unwrap().positions)
        {
            *position += weight * Vec3::from(offset);
        }
    }
    let skin = mesh.skin_weights::<4>().unwrap();
    let skinned = |(vertex, position): (usize, &Vec3)| {
        let shares = skin.joints[vertex].into_iter().zip(skin.weights[vertex]);
        let moved = |joint: u16| joints[usize::from(joint)].transform_point3(position.as_dvec3());
        shares.map(|(joint, weight)| moved(joint) * f64::from(weight)).sum()
    };
    positions.iter().enumerate().map(skinned).collect()
}

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn a_host_skins_the_walking_fox_as_its_table_says() {
    for file in ["Fox.glb", "Fox_two_sets.glb"] {
        let model = Model::load(sample_path(file)).unwrap();
        let posture = model.posture(model.find_clip("Walk").unwrap(), 0.3).unwrap();
        assert!(model.mesh().joints_per_vertex() <= 4);
        assert_is_walking_fox(file, &skinned_by_host(&model, &posture));
    }
}

#[test]
fn a_host_poses_a_rigid_part_with_a_morph() {
    let model = super::blending::arm();
    let posed = skinned_by_host(&model, &model.posture(2, 0.5).unwrap());
    // The morph doubles the triangle, and the hand's scale triples it.
    assert_eq!(posed, [[2.0, 0.0, 4.0], [8.0, 0.0, 4.0], [2.0, 6.0, 4.0]].map(DVec3::from));
    assert_eq!(model.mesh().morph_target(1), None);
}

#[test]
fn fewer_joints_for_each_vertex_are_the_strongest() {
    let (joints, weights) = ([[4, 3, 2, 1, 0]; 4], [[1.0, 6.0, 0.0, 2.0, 1.0]; 4]);
    let mesh: Mesh = square().with_skin(vec![String::new(); 5], &joints, &weights).unwrap();
    assert_eq!(mesh.joints_per_vertex(), 4);
    let (two, six) = (mesh.skin_weights::<2>().unwrap(), mesh.skin_weights::<6>().unwrap());
    assert_eq!((two.joints[3], six.joints[3]), ([3, 1], [3, 1, 4, 0, 0, 0]));
    let expected = [0.75, 0.25, 0.6, 0.2, 0.1, 0.1, 0.0, 0.0];
    for (&weight, expected) in two.weights[3].iter().chain(&six.weights[3]).zip(expected) {
        assert_near(weight, expected, 1e-6);
    }
    assert_refused(mesh.skin_weights::<0>(), &["joints for each vertex"]);
}
