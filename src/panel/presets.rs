//! What new objects start as.

use crate::avatar::Pose;
use crate::document::widget::{Button, Choice, Panel, Poll, SliderWidget, Toggle};
use crate::document::{Color, Label, Limb, Object, Shape};
use crate::geometry::pattern::Pattern;
use crate::geometry::{Cuboid, Cylinder, Path, Plane, Revolve, Ribbon, Sphere, Sweep, Torus, Tube};
use crate::parameter::Data;
use glam::{Vec2, Vec3};

/// Metres from the eyes to a new object.
const DISTANCE: f32 = 1.0;

/// Each shape that needs no file, at a size for the hands.
pub(super) fn shapes() -> impl Iterator<Item = (&'static str, Shape)> {
    let points = [[-0.1, -0.2, 0.0], [-0.11, 0.0, 0.0], [0.01, 0.16, 0.0], [0.2, 0.2, 0.0]];
    let path = || Path::through(points);
    let angle_iron = [
        [-0.04, -0.04],
        [0.06, -0.04],
        [0.06, -0.01],
        [-0.01, -0.01],
        [-0.01, 0.06],
        [-0.04, 0.06],
    ];
    let shapes: [Shape; _] = [
        Tube::along(path()).radius(0.025).into(),
        Ribbon::along(path()).width(0.07).into(),
        Sweep::new(angle_iron, path()).into(),
        Revolve::new(&[0.05, 0.11, 0.04, 0.07], &[-0.17, -0.06, 0.08, 0.17]).into(),
        Cuboid::default().size(Vec3::new(0.12, 0.36, 0.12)).into(),
        Sphere::default().radius(0.12).into(),
        Cylinder::default().radius(0.05).height(0.4).into(),
        Torus::default().radius(0.13).tube_radius(0.04).into(),
        Plane::default().size(Vec2::splat(0.4)).into(),
        Pattern::default().frequency(6.0).into(),
        Label::default().text("Text").into(),
        Limb::default().into(),
        Shape::Empty,
        Panel::default().into(),
        Button::default().into(),
        Toggle::default().into(),
        Choice::default().options(["One".into(), "Two".into()]).into(),
        SliderWidget::default().into(),
        Shape::Value(Data::new(0)),
        Poll::default().question("Is it clear?").options(["Yes".into(), "No".into()]).into(),
    ];
    shapes
        .into_iter()
        .map(|shape| (if shape == Shape::Empty { "empty" } else { shape.key() }, shape))
}

/// A shape in front of the eyes and facing them, ready to be grabbed.
pub(super) fn object(shape: Shape, eye: Pose, ink: Color) -> Object {
    let (ahead, mut object) = (eye.forward(), Object::from(shape).handles(true).movable(true));
    let position = (eye.point(Vec3::new(0.0, -0.1, -DISTANCE)) * 100.0).round() / 100.0;
    object.transform.position = position.with_y(position.y.max(0.2));
    object.transform.rotation.y = (-ahead.x).atan2(-ahead.z).to_degrees().round() + 0.0;
    let shape = &object.shape;
    let takes_ink = shape.generated().is_some() || matches!(shape, Shape::Limb(_));
    // A widget is captioned with its name, and a pattern or a value is used by it.
    let needs_name = shape.is_interface() || shape.pattern().is_some();
    object.name = needs_name.then(|| shape.key().into());
    object.material.color = takes_ink.then_some(ink);
    object
}
