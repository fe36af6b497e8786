//! What an object can be.

use super::widget::{Button, Choice, Panel, Poll, SliderWidget, Toggle};
use super::{Asset, Label};
use crate::geometry::pattern::Pattern;
use crate::geometry::{Cuboid, Cylinder, Generated, Path, Plane, Point, Revolve, Ribbon};
use crate::geometry::{Sphere, Sweep, Torus, Tube};
use crate::parameter::{Data, parameters, variants};
use glam::Vec3;

variants! {
    /// What an object is, before it is deformed.
    #[derive(Default)]
    pub enum Shape {
        /// A tube along a path.
        Tube(Tube) = "tube",
        /// A flat strip along a path.
        Ribbon(Ribbon) = "ribbon",
        /// A surface of revolution.
        Revolve(Revolve) = "revolve",
        /// A box.
        Cuboid(Cuboid) = "box",
        /// A sphere.
        Sphere(Sphere) = "sphere",
        /// A cylinder.
        Cylinder(Cylinder) = "cylinder",
        /// A torus.
        Torus(Torus) = "torus",
        /// A rectangle.
        Plane(Plane) = "plane",
        /// A glTF, OBJ, STL, PLY or 3MF file.
        Model(Asset) = "model",
        /// Text.
        Label(Label) = "label",
        /// Two bones that reach for a target.
        Limb(Limb) = "limb",
        /// A button.
        Button(Button) = "button",
        /// A switch that is on or off.
        Toggle(Toggle) = "toggle",
        /// A few options, of which one is chosen.
        Choice(Choice) = "choice",
        /// A slider with a number of its own.
        Slider(SliderWidget) = "slider",
        /// A board that lays out its children.
        Panel(Panel) = "panel",
        /// A shared value: a flag, a number, text, a list or a table. It is seen only in a panel.
        Value(Data) = "value",
        /// A pattern that paints, bumps and displacements use by its object's name. It draws nothing.
        Pattern(Pattern) = "pattern",
        /// A question to the class, with a live chart of the answers.
        Poll(Poll) = "poll",
        /// A PNG, JPEG or WebP picture, upright and unlit, as large as fits 1.6 m by 1 m.
        Slide(Asset) = "slide",
        /// A closed profile along a path.
        Sweep(Sweep) = "sweep",
        /// A panorama of 360° by 180°, which replaces the sky as the backdrop and as the light.
        Environment(Asset) = "environment",
    } or
    /// Nothing to see: a parent for other objects, or a place for a path to follow.
    Empty
}

macro_rules! shapes {
    ($($variant:ident),*) => {$(
        impl From<$variant> for Shape {
            fn from(shape: $variant) -> Self {
                Shape::$variant(shape)
            }
        }
    )*};
}

shapes!(Tube, Ribbon, Revolve, Cuboid, Sphere, Cylinder, Torus, Plane, Label, Limb);
shapes!(Button, Toggle, Choice, Panel, Pattern, Poll, Sweep);

impl From<SliderWidget> for Shape {
    fn from(slider: SliderWidget) -> Self {
        Shape::Slider(slider)
    }
}

impl Shape {
    /// The shape, if the vertex shader generates it.
    pub fn generated(&self) -> Option<&dyn Generated> {
        Some(match self {
            Shape::Tube(shape) => shape,
            Shape::Ribbon(shape) => shape,
            Shape::Revolve(shape) => shape,
            Shape::Cuboid(shape) => shape,
            Shape::Sphere(shape) => shape,
            Shape::Cylinder(shape) => shape,
            Shape::Torus(shape) => shape,
            Shape::Plane(shape) => shape,
            Shape::Sweep(shape) => shape,
            _ => return None,
        })
    }

    pub(crate) fn is_deformable(&self) -> bool {
        self.generated().is_some() || matches!(self, Shape::Model(_))
    }

    /// Hashes all that [`generated`](Self::generated) gives.
    #[cfg(feature = "scene")]
    #[inline(always)]
    pub(crate) fn hash_generated(&self, state: &mut impl std::hash::Hasher) {
        use crate::parameter::ContentHash;
        std::hash::Hash::hash(&std::mem::discriminant(self), state);
        match self {
            Shape::Tube(shape) => shape.hash_content(state),
            Shape::Ribbon(shape) => shape.hash_content(state),
            Shape::Revolve(shape) => shape.hash_content(state),
            Shape::Cuboid(shape) => shape.hash_content(state),
            Shape::Sphere(shape) => shape.hash_content(state),
            Shape::Cylinder(shape) => shape.hash_content(state),
            Shape::Torus(shape) => shape.hash_content(state),
            Shape::Plane(shape) => shape.hash_content(state),
            Shape::Sweep(shape) => shape.hash_content(state),
            _ => debug_assert!(self.generated().is_none(), "a generated shape must be hashed"),
        }
    }

    /// The path of a tube, ribbon or sweep.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Shape::Tube(Tube { path, .. })
            | Shape::Ribbon(Ribbon { path, .. })
            | Shape::Sweep(Sweep { path, .. }) => Some(path),
            _ => None,
        }
    }

    /// The path of a tube, ribbon or sweep, to change it.
    pub fn path_mut(&mut self) -> Option<&mut Path> {
        match self {
            Shape::Tube(Tube { path, .. })
            | Shape::Ribbon(Ribbon { path, .. })
            | Shape::Sweep(Sweep { path, .. }) => Some(path),
            _ => None,
        }
    }
}

parameters! {
    /// An arm or a leg: two bones from its object's origin, posed by inverse kinematics.
    pub struct Limb {
        /// What its end reaches for.
        target: Point = Vec3::new(0.3, -0.3, 0.0).into();
        /// The point that its middle joint bends towards.
        pole: Point = Vec3::new(0.0, -0.3, 0.0).into();
        /// The length of the first bone, in metres.
        upper: f32 = 0.3, within 0.001..=1000.0;
        /// The length of the second bone, in metres.
        lower: f32 = 0.25, within 0.001..=1000.0;
        /// The radius at its root, in metres.
        radius: f32 = 0.035, within 0.0001..=100.0;
    }
}
