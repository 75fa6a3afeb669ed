//! A few bytes of glTF can ask for any amount of memory: by an accessor without data, or by using
//! one thing many times. So all that a load makes is paid for, beforehand, from one budget.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Result};

const BASE_BYTES: u64 = 256 << 20;
const BYTES_PER_FILE_BYTE: u64 = 64;

pub(super) struct Budget {
    limit: AtomicU64,
    spent: AtomicU64,
}

impl Budget {
    pub fn new() -> Self {
        Self { limit: AtomicU64::new(BASE_BYTES), spent: AtomicU64::new(0) }
    }

    pub fn allow_for_file(&self, bytes: usize) {
        self.limit.fetch_add(BYTES_PER_FILE_BYTE * bytes as u64, Ordering::Relaxed);
    }

    pub fn spend(&self, count: usize, bytes_each: usize) -> Result<()> {
        self.spend_bytes((count as u64).saturating_mul(bytes_each as u64))
    }

    pub fn spend_bytes(&self, bytes: u64) -> Result<()> {
        // Capped, so that the total cannot overflow.
        self.spent.fetch_add(bytes.min(1 << 50), Ordering::Relaxed);
        self.room_beside(0).map(drop)
    }

    /// What is left while this much more is in use for a time.
    pub fn room_beside(&self, bytes: u64) -> Result<u64> {
        let needed = self.spent.load(Ordering::Relaxed).saturating_add(bytes);
        self.limit.load(Ordering::Relaxed).checked_sub(needed).ok_or_else(|| self.refusal(needed))
    }

    /// The error for a need that is only known to be more than what is left.
    pub fn exceeded(&self) -> Error {
        self.refusal(self.limit.load(Ordering::Relaxed) + 1)
    }

    fn refusal(&self, requested: u64) -> Error {
        Error::TooLarge {
            what: "bytes that a model of this size unpacks to, at the least",
            requested,
            limit: self.limit.load(Ordering::Relaxed),
            remedy: "simplify it, save it uncompressed, or place repeated parts yourself",
        }
    }

    /// Restores the whole budget, for an export, which reads it all again.
    pub fn renew(&self) {
        self.spent.store(0, Ordering::Relaxed);
    }
}
