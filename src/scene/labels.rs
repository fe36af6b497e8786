//! A label as text to draw, and as a box to pick and to stack in a panel.

use super::Text;
use super::teaching::Subject;
use super::text_size::{markup_size, text_size};
use crate::document::{Color, Label};
use glam::{Quat, Vec2, Vec3, Vec4};
use std::sync::Mutex;

/// How far a plate reaches beyond a text of this height, in ems.
pub(crate) fn plate_padding(is_markup: bool, height: f32) -> Vec2 {
    // A board needs more of a margin than a caption does.
    Vec2::new(0.55, if is_markup && height > 2.0 { 0.5 } else { 0.22 })
}

/// The upright orientation whose +Z is this unit vector, which points at the viewer.
pub(super) fn billboard(back: Vec3) -> Quat {
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    Quat::from_rotation_axes(right, back.cross(right), back)
}

pub(super) fn text(label: &Label, subject: &Subject) -> Text {
    let color = subject.material.color().map_or(Vec3::ONE, Color::linear);
    let plain = Text::new(subject.surface.text.clone(), Vec3::ZERO, label.size);
    Text {
        world_from_text: subject.placed,
        width: label.width,
        color: color.extend(subject.material.base().opacity.unwrap_or(1.0)),
        plate: if label.plate { plain.plate } else { Vec4::ZERO },
        facing: label.facing,
        is_markup: label.markup,
        align: label.alignment(),
        anchor: label.anchor,
        ..plain
    }
}

/// The markup that was last measured, the width that it wrapped at, and its size, in ems.
/// Measuring typesets the maths, which is too much work for every frame.
#[derive(Default)]
pub(super) struct Measured(Mutex<(String, Option<f32>, Option<Vec2>)>);

impl Measured {
    /// An estimate of the box around a label's text, in metres.
    pub fn size(&self, label: &Label) -> Vec2 {
        let markup = label.markup.then(|| {
            let (text, wrap, size) = &mut *self.0.lock().expect("no panic");
            let wanted = label.width.map(|width| width / label.size);
            if (&*text, *wrap) != (&label.text, wanted) {
                text.clone_from(&label.text);
                (*wrap, *size) = (wanted, markup_size(text, wanted));
            }
            size.map(|ems| ems * label.size)
        });
        let size =
            markup.flatten().unwrap_or_else(|| text_size(&label.text, label.size, label.width));
        size.with_x(label.alignment().box_width(label.markup, size.x, label.width))
    }

    /// The middle of a label's plate, and half its size.
    pub fn plate(&self, label: &Label) -> (Vec2, Vec2) {
        let size = self.size(label);
        let padding = label.size * plate_padding(label.markup, size.y / label.size);
        (label.anchor.to_middle(size), size / 2.0 + padding)
    }
}
