//! Pictures from the real Vulkan driver, under validation. Each is kept in `target/tmp/gpu`.

mod added;
mod avatars;
mod budget;
mod bumps;
mod capture;
mod classroom;
mod colors;
mod commands;
#[path = "../scene/models/creature.rs"]
mod creature;
mod depth;
mod environment;
mod eyes;
mod frames;
mod layers;
mod levels;
mod light;
mod limits;
mod masked_eyes;
mod materials;
mod patterns;
mod pipeline_cache;
mod posed;
mod refusals;
mod scenes;
mod stage;
mod steady;
mod still;
mod strips;
mod styles;
#[path = "../files/support.rs"]
#[allow(dead_code, reason = "the files suite uses the rest")]
mod support;
mod text;
mod transparency;
