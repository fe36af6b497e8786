//! The words that a pass shows, with their places, for `--report`.

use egui::epaint::ClippedShape;
use egui::{Rect, Shape};
use serde::Serialize;

/// Places are in points, from the top left.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Captions {
    size: [f32; 2],
    /// From back to front.
    pub(crate) texts: Vec<Caption>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Caption {
    pub text: String,
    pub min: [f32; 2],
    pub max: [f32; 2],
}

impl Captions {
    /// Leaves out those whose middles are scrolled out of sight.
    pub fn new(shapes: &[ClippedShape], window: Rect) -> Self {
        let mut texts = Vec::new();
        each_shape(shapes, |shape, clip| {
            let Shape::Text(text) = shape else { return };
            let place = text.galley.rect.translate(text.pos.to_vec2());
            if clip.contains(place.center()) {
                let (min, max) = (place.min.into(), place.max.into());
                texts.push(Caption { text: text.galley.text().into(), min, max });
            }
        });
        Self { size: window.size().into(), texts }
    }
}

/// Visits each with the rectangle that clips it, and looks into groups.
pub(super) fn each_shape(shapes: &[ClippedShape], mut visit: impl FnMut(&Shape, Rect)) {
    fn enter(shape: &Shape, visit: &mut dyn FnMut(&Shape)) {
        match shape {
            Shape::Vec(group) => group.iter().for_each(|shape| enter(shape, visit)),
            _ => visit(shape),
        }
    }
    for clipped in shapes {
        enter(&clipped.shape, &mut |shape| visit(shape, clipped.clip_rect));
    }
}
