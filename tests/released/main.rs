//! One client for each release. `checksums` keeps them as they were written.

mod client;
mod second_client;
