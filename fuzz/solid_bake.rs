//! Whatever loads is saved as it was, and gives finite distances.

#![no_main]

use ferrofx::SolidBake;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for bake in ferrofx_fuzz::loaded(bytes, SolidBake::from_bytes, SolidBake::to_bytes) {
        let [low, high] = bake.bounds();
        for share in [-0.5, 0.0, 0.37, 1.0, 1.5] {
            let point = [0, 1, 2].map(|axis| low[axis] + share * (high[axis] - low[axis]));
            assert!(point.iter().all(|own| own.is_finite()));
            assert!(bake.distance(point).is_none_or(f32::is_finite));
        }
    }
});
