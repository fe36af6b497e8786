//! Pictures from the real Vulkan driver, under validation. Each is kept in `target/tmp/gpu`.

mod avatars;
mod bumps;
mod eyes;
mod frames;
mod light;
mod materials;
mod patterns;
mod stage;
mod styles;
mod text;
