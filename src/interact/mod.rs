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

pub use input::{DeskInput, HandInput, HeadsetInput, Input, Keys, Pointer};
// These serve the program and its tests, and change with the panel.
#[doc(hidden)]
pub use {
    camera::{DESK_FOV_DEGREES, desk_projection, look_at},
    command::{Change, Command, RoomCommand, Tool},
    controls::{Controls, Pulse},
    overview::{Overview, PersonOverview, Stages, Touch},
    seats::seat_pose,
};
