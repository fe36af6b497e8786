//! Short ways to describe an object in Rust.

use super::{Asset, Color, Label, Object, Shape, Slider};
use crate::geometry::pattern::{Bump, Paint};
use crate::geometry::{Deformer, PerAxis};
use glam::Vec3;

/// ```
/// use lissom::prelude::*;
///
/// let pipe = Object::model("pipe.glb").at([0.0, 1.0, -1.0]).deformed(Bend::default().angle(60.0));
/// assert_eq!(pipe.deform.len(), 1);
/// ```
impl Object {
    /// A glTF, OBJ or STL file.
    pub fn model(path: &str) -> Self {
        Shape::Model(Asset::from(path)).into()
    }

    /// Text in the world.
    pub fn label(text: &str) -> Self {
        Label::default().text(text.into()).into()
    }

    /// The same object with a name, by which others refer to it.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        self.name(Some(name.into()))
    }

    /// The same object in the space of the one with this name.
    #[must_use]
    pub fn child_of(self, parent: &str) -> Self {
        self.parent(Some(parent.into()))
    }

    /// The same object at this position, in metres.
    #[must_use]
    pub fn at(mut self, position: impl Into<Vec3>) -> Self {
        self.transform.position = position.into();
        self
    }

    /// The same object with this rotation: degrees about x, y and z, composed as Y·X·Z.
    #[must_use]
    pub fn turned(mut self, degrees: impl Into<Vec3>) -> Self {
        self.transform.rotation = degrees.into();
        self
    }

    /// The same object at this scale: one factor, or one for each axis.
    #[must_use]
    pub fn scaled(mut self, scale: impl Into<PerAxis>) -> Self {
        self.transform.scale = scale.into();
        self
    }

    /// The same object with one more deformer at the end of its stack.
    #[must_use]
    pub fn deformed(mut self, deformer: impl Into<Deformer>) -> Self {
        self.deform.push(deformer.into());
        self
    }

    /// The same object in this colour.
    #[must_use]
    pub fn colored(mut self, color: Color) -> Self {
        self.material.color = Some(color);
        self
    }

    /// The same object as bare metal.
    #[must_use]
    pub fn metallic(mut self) -> Self {
        self.material.metallic = Some(1.0);
        self
    }

    /// The same object with this roughness, from 0 for a mirror to 1 for chalk.
    #[must_use]
    pub fn roughened(mut self, roughness: f32) -> Self {
        self.material.roughness = Some(roughness);
        self
    }

    /// The same object, coloured by a pattern.
    #[must_use]
    pub fn painted(mut self, paint: Paint) -> Self {
        self.material.paint = Some(paint);
        self
    }

    /// The same object, with its normals tilted by a pattern.
    #[must_use]
    pub fn bumped(mut self, bump: Bump) -> Self {
        self.material.bump = Some(bump);
        self
    }

    /// The same object with a slider for one more number, such as `"angle"`.
    #[must_use]
    pub fn slider(mut self, slider: impl Into<Slider>) -> Self {
        self.sliders.0.push(slider.into());
        self
    }
}
