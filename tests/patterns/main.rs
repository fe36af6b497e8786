//! Patterns, paints and bumps on the CPU. `tests/gpu/patterns` puts the GPU through the same checks.

#[cfg(feature = "app")]
mod bake;
mod checks;
mod reference;
mod sampling;
mod surfaces;
mod writing;
