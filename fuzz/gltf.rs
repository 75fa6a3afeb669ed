//! Whatever loads can be posed, blended, read, bent and exported, all without a panic.

#![no_main]

use ferrofx::{ClipPlayer, DeformRig, DeformSettings, Emitter, Model, Result};

fn animate(model: &Model) -> Result<()> {
    let last = model.clips().len().saturating_sub(1);
    let mut player = ClipPlayer::new(model, last)?;
    player.play_once(0, 0.5)?;
    player.advance(0.2)?;
    let blend = model.blend(&[(0, 0.1, 1.0), (last / 2, 0.7, 2.0), (last, 9.0, 0.5)])?;
    let mut posture = player.posture().mix(&blend, 0.3)?;
    posture.turn(0, [0.0, 1.0, 0.0, 1.0])?;
    assert_eq!(posture.node_matrices().len(), model.nodes().len());
    model.mesh().posed(&posture.pose())?;
    model.find_clip("Walk").map(drop)
}

fn read_rig(model: &Model) {
    let (mesh, nodes, joints) = (model.mesh(), model.nodes(), model.joints());
    assert!(joints.iter().all(|joint| joint.node < nodes.len()));
    if let Ok(skin) = mesh.skin_weights::<4>() {
        assert!(skin.joints.as_flattened().iter().all(|&joint| usize::from(joint) < joints.len()));
        assert!(skin.weights.iter().all(|own| (own.iter().sum::<f32>() - 1.0).abs() < 1e-4));
    }
    _ = (mesh.joints_per_vertex(), mesh.morph_target(0), model.find_node("Head"));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = Model::from_bytes(bytes) else { return };
    for clip in 0..model.clips().len().min(3) {
        _ = model.pose(clip, 0.4).and_then(|pose| model.mesh().posed(&pose));
    }
    _ = animate(&model);
    read_rig(&model);
    let settings = DeformSettings::default().with_resolution(3).with_subdivide(100);
    let Ok(rig) = DeformRig::new(model.mesh(), &settings) else { return };
    let edit = [Emitter::new([0.5; 3], 1.0, 0.3), Emitter::twist([0.0; 3], [0.0, 1.0, 0.0], 0.5)];
    if let Ok(export) = rig.cut_for(&edit, 200).and_then(|rig| rig.to_glb(&model, &edit)) {
        _ = Model::from_bytes(&export);
    }
});
