//! Whatever loads is saved as it was, and is finite up to its last face.

#![no_main]

use ferrofx::FluidState;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for state in ferrofx_fuzz::loaded(bytes, FluidState::from_bytes, FluidState::to_bytes) {
        let [width, height] = state.resolution();
        assert!(state.face_velocity([width, height]).unwrap().iter().all(|own| own.is_finite()));
        assert_eq!(state.face_velocity([width + 1, 0]), None);
        assert_eq!(state.dye().len() as u32, width * height * state.dye_scale().pow(2));
        assert!(state.dye().as_flattened().iter().all(|own| own.is_finite()));
    }
});
