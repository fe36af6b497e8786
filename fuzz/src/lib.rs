//! The checks that the fuzzers run. They live with the tests, which run them too.
//!
//! This crate stands in for `lissom`, with its wire format and without its sockets, which would be
//! most of the build.

extern crate self as lissom;

pub use without_features::{avatar, document, glam, parameter, room};

#[path = "../../src/session"]
pub mod net {
    mod progress;
    pub mod wire;

    pub use progress::Progress;
}

#[path = "../../tests/room/fuzzed/authority.rs"]
pub mod authority;
#[path = "../../tests/room/fuzzed/samples.rs"]
mod samples;
#[path = "../../tests/room/fuzzed/wire.rs"]
pub mod wire;

/// Writes a target's first inputs into its corpus.
pub fn write_seeds(target: &str, seeds: Vec<Vec<u8>>) {
    let corpus = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in seeds.iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}
