//! Whatever loads is saved as it was, and has no more particles than its bytes can hold.

#![no_main]

use ferrofx::FerrofluidState;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for state in ferrofx_fuzz::loaded(bytes, FerrofluidState::from_bytes, FerrofluidState::to_bytes)
    {
        assert!(state.particle_size() > 0.0 && (state.count() as usize) < bytes.len());
    }
});
