//! Lines that a program draws for one frame.

use super::{Line, Scene};
use crate::document::Color;
use glam::Vec3;
use std::panic::Location;

#[derive(Default)]
pub(super) struct Lines {
    pub all: Vec<Line>,
    /// How many of them were there at the last update.
    shown: usize,
}

impl Lines {
    /// Drops the last frame's. With the same time and no new line, it is still that frame.
    pub fn advance(&mut self, is_same_time: bool) {
        if !is_same_time || self.all.len() > self.shown {
            self.all.drain(..self.shown);
            self.shown = self.all.len();
        }
    }
}

impl Scene {
    /// Draws a thin, unlit line in world space, for this frame and this person only.
    #[track_caller]
    pub fn line(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, color: Color) {
        self.polyline([from.into(), to.into()], color);
    }

    /// Draws a [`line`](Self::line) from each point to the next.
    #[track_caller]
    pub fn polyline(&mut self, points: impl IntoIterator<Item = impl Into<Vec3>>, color: Color) {
        let (color, mut last) = (color.linear().extend(1.0), None);
        for point in points.into_iter().map(Into::<Vec3>::into) {
            if !point.is_finite() {
                let problem = format_args!("a line to {point} is left out, as that is not finite");
                self.mistakes.report(Location::caller(), "line", problem);
                last = None;
            } else if let Some(last) = last.replace(point) {
                self.lines.all.push(Line::new([last, point], color));
            }
        }
    }
}
