//! A field that a file of settings may leave out.

use serde::{Deserialize, Deserializer};

/// Unlike an `Option`, it reads just as a `T` does, and tells a `null` from a missing field.
pub(crate) struct Given<T>(Option<T>);

impl<T> Given<T> {
    pub fn missing() -> Self {
        Self(None)
    }

    pub fn overwrite(self, default: &mut T) {
        if let Some(value) = self.0 {
            *default = value;
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Given<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::deserialize(from).map(Some).map(Self)
    }
}
