//! Pictures from the real Vulkan driver, under validation. Each is kept in `target/tmp/gpu`.

mod added;
mod avatars;
mod budget;
mod bumps;
mod capture;
mod classroom;
mod colors;
mod commands;
mod depth;
mod eyes;
mod frames;
mod levels;
mod light;
mod limits;
mod masked_eyes;
mod materials;
mod patterns;
mod pipeline_cache;
mod refusals;
mod stage;
mod still;
mod strips;
mod styles;
mod text;
