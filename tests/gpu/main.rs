//! Pictures from the real Vulkan driver, under validation. Each is kept in `target/tmp/gpu`.

mod added;
mod avatars;
mod budget;
mod bumps;
mod colors;
mod eyes;
mod frames;
mod light;
mod limits;
mod materials;
mod patterns;
mod refusals;
mod stage;
mod styles;
mod text;
