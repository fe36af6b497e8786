//! What new objects, deformers and optional settings start as.

use crate::avatar::Pose;
use crate::document::{Color, Label, Limb, Object, Shape};
use crate::geometry::{Bounds, Cuboid, Cylinder, Deformer, Path, Plane, Revolve, Ribbon};
use crate::geometry::{Sphere, Torus, Tube};
use crate::parameter::{Parameters, Value};
use glam::{Vec2, Vec3};
use serde_json::{Value as Json, json};

/// Metres from the eyes to a new object.
const DISTANCE: f32 = 1.0;

/// Each shape that needs no file, at a size for the hands.
pub(super) fn shapes() -> impl Iterator<Item = (&'static str, Shape)> {
    let path =
        || Path::bezier([[-0.1, -0.2, 0.0], [-0.1, 0.0, 0.0], [0.0, 0.2, 0.0], [0.2, 0.2, 0.0]]);
    let shapes: [Shape; _] = [
        Tube::along(path()).radius(0.025).into(),
        Ribbon::along(path()).width(0.07).into(),
        Revolve::new(&[0.05, 0.11, 0.04, 0.07], &[-0.17, -0.06, 0.08, 0.17]).into(),
        Cuboid::default().size(Vec3::new(0.12, 0.36, 0.12)).into(),
        Sphere::default().radius(0.12).into(),
        Cylinder::default().radius(0.05).height(0.4).into(),
        Torus::default().radius(0.13).tube_radius(0.04).into(),
        Plane::default().size(Vec2::splat(0.4)).into(),
        Label::default().text("Text").into(),
        Limb::default().into(),
    ];
    shapes.into_iter().map(|shape| (shape.key(), shape))
}

/// A shape in front of the eyes and facing them, ready to be grabbed.
pub(super) fn object(shape: Shape, eye: Pose, ink: Color) -> Object {
    let (ahead, mut object) = (eye.forward(), Object::from(shape).handles(true).movable(true));
    let position = (eye.point(Vec3::new(0.0, -0.1, -DISTANCE)) * 100.0).round() / 100.0;
    object.transform.position = position.with_y(position.y.max(0.2));
    object.transform.rotation.y = (-ahead.x).atan2(-ahead.z).to_degrees().round() + 0.0;
    object.material.color = Some(ink).filter(|_| !matches!(object.shape, Shape::Label(_)));
    object
}

/// A deformer, by its key, that stands at the foot of a shape and suits its size.
pub(super) fn deformer(key: &str, rest: Bounds) -> Deformer {
    let mut deformer: Deformer =
        serde_json::from_value(json!({ key: {} })).expect("each kind has defaults");
    let (height, size) = (tidy(rest.size().y).max(0.01), rest.size().max_element().max(0.01));
    deformer.space.position = rest.center().with_y(rest.min.y).map(tidy);
    if let Some(path) = deformer.path_mut() {
        let points = [[0.0, 0.0], [0.0, 0.35], [0.05, 0.7], [0.3, 0.95]];
        *path = Path::bezier(points.map(|[x, y]| (Vec3::new(x, y, 0.0) * height).map(tidy)));
    }
    for entry in deformer.kind.entries() {
        let value = match (entry.param.keys().collect::<Vec<_>>().as_slice(), entry.value) {
            ([_, "top"], _) => Value::Number(height),
            ([_, "center"], _) => Value::Vector(Vec3::Y * height / 2.0),
            ([_, "amplitude" | "wavelength" | "radius"], Value::Number(usual)) => {
                Value::Number(tidy(usual * size))
            }
            (["displace", "amount"], _) => Value::Number(tidy(0.05 * size)),
            (["displace", "pattern", "frequency"], _) => Value::Number(4.0),
            _ => continue,
        };
        // One that would break a rule keeps its default.
        _ = deformer.kind.set(&entry.param, entry.limits.clamp(value));
    }
    deformer
}

/// The ways to fill in an absent setting, each with its caption, given the settings beside it.
pub(super) fn offers<'a>(key: &'a str, beside: &[&str], rest: Bounds) -> Vec<(&'a str, Json)> {
    let [min, max, center] = [rest.min, rest.max, rest.center()].map(|point| point.map(tidy));
    let (size, top) = (tidy(rest.size().max_element() / 2.0).max(0.01), center.with_y(max.y));
    let softness = tidy(size / 2.0);
    let start = match key {
        "color" => json!("#d9822b"),
        "emission" => json!("#804000"),
        "shading" => json!("simple"),
        "unlit" | "two_sided" => json!(true),
        "roughness" | "opacity" | "cutout" => json!(0.5),
        "metallic" | "emission_strength" | "normal_strength" | "width" => json!(1),
        "paint" => json!({ "ramp": ["#1c6ea4", "#f3f0e6"], "pattern": { "frequency": 6 } }),
        "bump" => json!({ "amount": 0.003, "pattern": { "frequency": 16 } }),
        "curl" => json!({ "strength": 0.3, "frequency": 4 }),
        "sides" | "segments" | "around" | "along" => json!(16),
        "start_direction" | "end_direction" if beside.contains(&"through") => json!([0, 1, 0]),
        "fit" => json!(0.5),
        "range" => json!([0, tidy(rest.size().y).max(0.01)]),
        "min" => json!((min - center).with_y(0.0)),
        "max" => json!((max - center).with_y(max.y - min.y)),
        "mask" => {
            return vec![
                (
                    "sphere mask",
                    json!({ "sphere": { "center": top, "radius": size, "softness": softness } }),
                ),
                (
                    "box mask",
                    json!({ "box": { "center": top, "size": 2.0 * size, "softness": softness } }),
                ),
                (
                    "gradient mask",
                    json!({ "gradient": { "from": top - Vec3::Y * 2.0 * size, "to": top } }),
                ),
            ];
        }
        _ => return Vec::new(),
    };
    vec![(key, start)]
}

/// To the nearest millimetre, which reads well in the panel and in a file.
fn tidy(metres: f32) -> f32 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}
