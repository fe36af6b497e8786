//! A picture on the board.

use super::{Asset, Object, Shape};
use crate::parameter::Invalid;
use glam::Vec3;

/// The middle of the board.
const PLACE: Vec3 = Vec3::new(0.0, 1.4, -1.5);

impl Object {
    /// A PNG, JPEG or WebP picture on the board, where a scene file's `slide` goes by default.
    pub fn slide(path: &str) -> Self {
        Self::from(Shape::Slide(Asset::from(path))).position(PLACE)
    }

    /// Puts a slide on the board, unless the keys that it was written with place it.
    pub(super) fn place_slide(&mut self, given: &[&str]) {
        if matches!(self.shape, Shape::Slide(_))
            && !given.iter().any(|key| matches!(*key, "position" | "parent"))
        {
            self.transform.position = PLACE;
        }
    }

    pub(super) fn check_slide(&self) -> Result<(), Invalid> {
        let key = match self.shape {
            Shape::Slide(_) if self.material.texture.is_some() => "texture",
            Shape::Slide(_) if !self.deform.is_empty() => "deform",
            _ => return Ok(()),
        };
        Err(Invalid::new(key, "does not apply to a `slide`; use a `plane` with a `texture`"))
    }
}
