//! Pictures from the real Vulkan driver, under validation. Each is kept in `target/tmp/gpu`.

mod added;
mod avatars;
mod budget;
mod bumps;
mod capture;
mod colors;
mod commands;
mod eyes;
mod frames;
mod light;
mod limits;
mod masked_eyes;
mod materials;
mod patterns;
mod pipeline_cache;
mod refusals;
mod stage;
mod styles;
mod text;
