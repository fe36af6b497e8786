//! Short ways to describe an object in Rust.

use super::{Asset, Label, Object, Shape, Slider};
use crate::geometry::{Deformer, PerAxis};
use crate::parameter::{Data, Given};
use glam::Vec3;

/// The model with this path, or that a scene's `add_mesh` gave.
impl From<Asset> for Shape {
    fn from(model: Asset) -> Self {
        Shape::Model(model)
    }
}

/// ```
/// use lissom::prelude::*;
///
/// let pipe = Object::model("pipe.glb").position([0.0, 1.0, -1.0]).deformed(Bend::default().angle(60.0));
/// assert_eq!(pipe.deform.len(), 1);
/// ```
impl Object {
    /// A glTF, OBJ, STL, PLY or 3MF file.
    pub fn model(path: &str) -> Self {
        Shape::Model(Asset::from(path)).into()
    }

    /// Text in the world.
    pub fn label(text: &str) -> Self {
        Label::default().text(text).into()
    }

    /// A shared value with this name: what serde can write, in up to 16 KiB of JSON. Anyone may
    /// write it, unless it has an `owner` or an `edit`.
    pub fn value(name: &str, value: impl serde::Serialize) -> Self {
        Self::from(Shape::Value(Data::new(value))).name(name)
    }

    /// The same object at this position in its parent's space, in metres.
    #[must_use]
    pub fn position(mut self, position: impl Given<Vec3>) -> Self {
        self.transform.position = position.into_setting();
        self
    }

    /// The same object with this rotation: degrees about x, y and z, composed as Y·X·Z.
    #[must_use]
    pub fn rotation(mut self, degrees: impl Given<Vec3>) -> Self {
        self.transform.rotation = degrees.into_setting();
        self
    }

    /// The same object at this scale: one factor, or one for each axis.
    #[must_use]
    pub fn scale(mut self, scale: impl Given<PerAxis>) -> Self {
        self.transform.scale = scale.into_setting();
        self
    }

    /// The same object with one more deformer at the end of its stack.
    #[must_use]
    pub fn deformed(mut self, deformer: impl Into<Deformer>) -> Self {
        self.deform.push(deformer.into());
        self
    }

    /// The same object with a control for one more parameter, such as `"angle"`: a slider for a
    /// number, a toggle for a flag, or a choice.
    #[must_use]
    pub fn slider(mut self, slider: impl Into<Slider>) -> Self {
        self.sliders.0.push(slider.into());
        self
    }
}
