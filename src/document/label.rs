//! Text in the world.

use super::checks::check_length;
use crate::parameter::{Invalid, choices, parameters};

choices! {
    /// Which way text faces.
    pub enum Facing {
        /// Along its object's +Z.
        #[default]
        Fixed = "fixed",
        /// Towards each viewer, upright.
        Viewer = "viewer",
    }
}

choices! {
    /// How the lines of a text stand to each other.
    pub enum Align {
        /// They start at the same place.
        Left = "left",
        /// Their middles are in line.
        #[default]
        Center = "center",
        /// They end at the same place.
        Right = "right",
    }
}

choices! {
    /// A point of the box around a text.
    pub enum Anchor {
        /// Its middle.
        #[default]
        Center = "center",
        /// The middle of its left edge.
        Left = "left",
        /// The middle of its right edge.
        Right = "right",
        /// The middle of its top edge.
        Top = "top",
        /// The middle of its bottom edge.
        Bottom = "bottom",
        /// Its top left corner.
        TopLeft = "top_left",
        /// Its top right corner.
        TopRight = "top_right",
        /// Its bottom left corner.
        BottomLeft = "bottom_left",
        /// Its bottom right corner.
        BottomRight = "bottom_right",
    }
}

#[cfg(feature = "scene")]
impl Align {
    /// How much of a line's spare room lies to its left.
    pub(crate) fn share(self) -> f32 {
        match self {
            Self::Left => 0.0,
            Self::Center => 0.5,
            Self::Right => 1.0,
        }
    }

    /// The width of the box around a text. Only plain, centred text leaves out its spare room.
    pub(crate) fn box_width(self, is_markup: bool, widest: f32, wrap: Option<f32>) -> f32 {
        wrap.filter(|_| is_markup || self != Self::Center).unwrap_or(widest)
    }
}

#[cfg(feature = "scene")]
impl Anchor {
    /// From this point to the middle of a box, with y up.
    pub(crate) fn to_middle(self, size: glam::Vec2) -> glam::Vec2 {
        let x = match self {
            Self::Left | Self::TopLeft | Self::BottomLeft => 0.5,
            Self::Right | Self::TopRight | Self::BottomRight => -0.5,
            Self::Center | Self::Top | Self::Bottom => 0.0,
        };
        let y = match self {
            Self::Top | Self::TopLeft | Self::TopRight => -0.5,
            Self::Bottom | Self::BottomLeft | Self::BottomRight => 0.5,
            Self::Center | Self::Left | Self::Right => 0.0,
        };
        size * glam::Vec2::new(x, y)
    }
}

parameters! {
    /// Text in the world, at its object's origin and drawn in its `color`.
    pub struct Label {
        /// What it says.
        text: String = String::new();
        /// The height of the font, in metres.
        size: f32 = 0.05, within 0.001..=100.0;
        /// Lines longer than this many metres are wrapped.
        width: Option<f32> = None, within 0.001..=1000.0, start |_| 1.0;
        /// Which way it faces.
        facing: Facing = Facing::Fixed;
        /// Whether a dark plate lies behind it.
        plate: bool = true;
        /// Whether its text has headings, lists, code and TeX maths, written as in Markdown.
        markup: bool = false;
        /// How its lines stand. By default markup is set to the left, and other text is centred.
        align: Option<Align> = None, start |_| Align::Left;
        /// The point of it that lies at the origin.
        anchor: Anchor = Anchor::Center;
    }
    checked by Label::check_text;
}

impl Label {
    /// The most characters in a label.
    pub const MOST_CHARACTERS: usize = 2000;

    #[cfg(feature = "files")]
    pub(crate) fn alignment(&self) -> Align {
        self.align.unwrap_or(if self.markup { Align::Left } else { Align::Center })
    }

    fn check_text(&self) -> Result<(), Invalid> {
        check_length("text", &self.text, Self::MOST_CHARACTERS)?;
        // A build that can neither save nor send a label does without the TeX crates.
        #[cfg(any(feature = "files", feature = "net"))]
        if self.markup {
            super::markup::check(&self.text).map_err(|problem| Invalid::new("text", problem))?;
        }
        Ok(())
    }
}
