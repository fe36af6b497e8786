//! Turns input into edits.
//!
//! A headset's hands and a desk's pointer both become a `Reach`, and from there on share one
//! path: grabbing, carrying, drawing, erasing, pointing and undo.

mod actor;
mod camera;
mod carry;
mod command;
mod controls;
mod desk;
mod drag;
mod editor;
mod headset;
mod history;
mod input;
mod locomotion;
mod menu;
mod overview;
mod reach;
mod seats;
mod stroke;

pub use camera::{DESK_FOV_DEGREES, desk_projection, look_at};
pub use command::{Change, Command, RoomCommand, Tool};
pub use controls::{Controls, Pulse};
pub use input::{DeskInput, HandInput, HeadsetInput, Input, Pointer};
pub use overview::{Overview, PersonOverview, Stages, Touch};
pub use seats::seat_pose;
