//! What the targets for saved states share.

use std::fmt::Debug;

use ferrofx::{Error, Result};

/// Ends the bytes with their checksum, which a fuzzer would never guess.
pub fn sealed(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// Loads the input both as it is and sealed, and gives what loaded. That must save and load again
/// to the same, and a refusal must be the documented error.
pub fn loaded<T: Debug + PartialEq>(
    input: &[u8],
    load: fn(&[u8]) -> Result<T>,
    save: fn(&T) -> Vec<u8>,
) -> impl Iterator<Item = T> {
    let round_trip = |bytes: &[u8]| match load(bytes) {
        Ok(state) => {
            let saved = save(&state);
            let again = load(&saved).expect("what was saved loads");
            assert_eq!(again, state);
            assert_eq!(save(&again), saved);
            Some(state)
        }
        Err(Error::InvalidState(_)) => None,
        Err(other) => panic!("refused with another kind of error: {other}"),
    };
    [round_trip(input), round_trip(&sealed(input))].into_iter().flatten()
}
