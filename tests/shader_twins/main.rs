//! The shipped shaders against their Rust twins.
