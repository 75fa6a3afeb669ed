//! Whatever loads is saved as it was, and is finite up to its last face and voxel.

#![no_main]

use ferrofx::GasState;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for state in ferrofx_fuzz::loaded(bytes, GasState::from_bytes, GasState::to_bytes) {
        let voxels = state.resolution().map(|cells| cells * state.voxel_scale());
        let velocity = state.face_velocity(state.resolution()).unwrap();
        let contents = state.contents(voxels.map(|count| count - 1)).unwrap();
        assert!(velocity.iter().chain(&contents).all(|own| own.is_finite()));
        assert_eq!(state.contents(voxels), None);
    }
});
