//! Limbs, grips and whole upper bodies.

mod body;
mod clips;
#[cfg(feature = "render")]
mod figure;
mod grip;
mod limb;
#[path = "../../examples/mocap_clips/mod.rs"]
mod mocap_clips;
