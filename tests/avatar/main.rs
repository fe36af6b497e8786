//! Limbs, grips and whole upper bodies.

mod grip;
mod limb;
