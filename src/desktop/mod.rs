//! Turns a window into input, and shows a scene or a headset's mirror in it.
//!
//! [`Window`] stays on the main thread, and its [`Desk`] goes to the frame loop. A third thread
//! draws, so that a window which is dragged, covered or slow holds up neither. A projector window
//! has a thread of its own.

mod clipboard;
mod desk;
mod error;
mod events;
mod file_dialog;
mod mailbox;
mod main_window;
mod mirror;
mod painter;
mod pane;
mod platform;
mod probe;
mod projector;
mod screen;
mod smoothed_camera;
mod system_fonts;
mod window;

pub use desk::Desk;
pub use error::Error;
pub use mirror::EyeImage;
pub(crate) use platform::NativePlatform;
pub use window::Window;
