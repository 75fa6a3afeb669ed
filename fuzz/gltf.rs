//! Whatever loads can be posed, bent and exported, all without a panic.

#![no_main]

use ferrofx::{DeformRig, DeformSettings, Emitter, Model};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = Model::from_bytes(bytes) else { return };
    for clip in 0..model.clips().len().min(3) {
        _ = model.pose(clip, 0.4).and_then(|pose| model.mesh().posed(&pose));
    }
    let settings = DeformSettings::default().with_resolution(3).with_subdivide(100);
    let Ok(rig) = DeformRig::new(model.mesh(), &settings) else { return };
    let edit = [Emitter::new([0.5; 3], 1.0, 0.3), Emitter::twist([0.0; 3], [0.0, 1.0, 0.0], 0.5)];
    if let Ok(export) = rig.cut_for(&edit, 200).and_then(|rig| rig.to_glb(&model, &edit)) {
        _ = Model::from_bytes(&export);
    }
});
