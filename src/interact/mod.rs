//! Turns input into edits.
//!
//! A shell describes its devices as an [`Input`] in each frame, and passes on what its keys and
//! buttons ask for as a [`command::Command`]. A headset's hands and a desk's pointer both become a
//! 3D cursor, and from there on share one path: grabbing, carrying, drawing, erasing, pointing and
//! undo.

mod attachment;
mod camera;
mod carry;
pub mod command;
mod controls;
mod cursor;
mod desk;
mod drag;
mod editing;
mod editor;
mod gesture;
mod group;
mod guide;
#[cfg(any(feature = "app", all(feature = "web", target_arch = "wasm32")))]
pub(crate) mod hand;
mod headset;
mod history;
pub(crate) mod import;
mod input;
mod interactor;
#[cfg(any(feature = "app", all(feature = "web", target_arch = "wasm32")))]
pub(crate) mod joints;
mod keys;
mod locomotion;
mod operation;
mod overview;
mod panel_surface;
mod pointer;
mod pulse;
pub(crate) mod room_command;
mod seats;
mod stroke;
mod tool_state;
mod toolbar;

pub use crate::room::GestureKind;
pub use gesture::Gesture;
pub use input::{DeskInput, HandInput, HeadsetInput, Input, Pointer};
pub use keys::{ButtonState, KeyCode, Keys};
pub use overview::{Overview, PersonOverview};
#[cfg(test)]
pub(crate) use panel_surface::METRES_PER_POINT;
pub(crate) use panel_surface::{PanelEvent, PanelSurface, in_metres};
pub use pointer::Pointer3d;
pub use pulse::Pulse;
pub(crate) use {controls::Controls, gesture::OthersGestures, keys::Keyboard};
// These serve the program and its tests, and change with the panel.
#[doc(hidden)]
pub use {
    camera::{DESK_FOV_DEGREES, desk_eye, desk_projection, look_at},
    command::{Change, ClassCommand, Command, RoomCommand, Tool},
    editing::{EditCommand, EditOptions, GizmoMode},
    overview::{Activity, Stages, Touch, fetching},
    seats::{place_of, seat_pose},
};
