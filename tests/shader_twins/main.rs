//! What the shipped vertex shader makes, read back from the driver under validation.

#[path = "../geometry/cases/mod.rs"]
mod cases;
mod colors;
mod forms;
mod rig;
mod vectors;
