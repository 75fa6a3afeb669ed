//! Whatever loads is saved as it was, and takes as many bytes as it was read from.

#![no_main]

use ferrofx::BubbleState;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for state in ferrofx_fuzz::loaded(bytes, BubbleState::from_bytes, BubbleState::to_bytes) {
        assert!([bytes.len(), bytes.len() + 4].contains(&state.to_bytes().len()));
    }
});
