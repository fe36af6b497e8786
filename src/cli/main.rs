//! The `lissom` program.

fn main() {}
