//! Turns input into edits.

mod input;

pub use input::{DeskInput, HandInput, HeadsetInput, Input, Pointer};
