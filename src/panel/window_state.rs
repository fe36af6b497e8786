//! What the panel is told of the window that it is in, and what it asks of it.

use crate::plan::Statistics;

/// A shell fills it in before each pass, and reads it afterwards.
#[derive(Default)]
pub struct WindowState {
    /// Present while a headset is mirrored. The panel may change it.
    pub mirror: Option<Mirror>,
    /// A line to show for a while, given once.
    pub notification: Option<String>,
    pub rendered: Rendered,
    /// The bytes sent to rooms and received from them so far.
    pub traffic: [u64; 2],
    /// The panel may change it.
    pub full_screen: bool,
    /// Whether there is a projector window, which then has the invitation, and whether it fills
    /// its screen. The panel may change them.
    pub projector: bool,
    pub projector_full_screen: bool,
    /// Whether the person is using their fingers.
    pub touch: bool,
    /// Whether the panel is in a headset, whose wearer cannot see the system's dialogs.
    pub in_headset: bool,
    /// The panel sets these to ask for them.
    pub screenshot: bool,
    pub closes: bool,
    /// The browser's own dialog for choosing files.
    pub upload: bool,
}

/// What has been drawn for this person: the headset's eyes if one is worn, or else the window.
#[derive(Clone, Copy, Default)]
pub struct Rendered {
    pub pictures: u64,
    pub latest: Statistics,
}

impl Rendered {
    pub fn add(&mut self, picture: Statistics) {
        (self.pictures, self.latest) = (self.pictures + 1, picture);
    }
}

/// A way to show a headset's wearer to the rest of the class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mirror {
    /// The middle of the left eye, cropped to the window's shape.
    #[default]
    OneEye,
    /// All of both eyes, side by side.
    BothEyes,
    /// From the head, but level and without its small shakes.
    Steadied,
    /// From a camera that the mouse and keys steer, which sees the wearer.
    Free,
}

impl Mirror {
    pub(super) const ALL: [(Mirror, &'static str); 4] = [
        (Mirror::OneEye, "One eye"),
        (Mirror::BothEyes, "Both eyes"),
        (Mirror::Steadied, "Steadied"),
        (Mirror::Free, "Free camera"),
    ];

    #[must_use]
    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()].0
    }
}
