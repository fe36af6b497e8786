//! Hashes of an object's description, by which two descriptions are compared quickly.

use crate::document::{Object, Shape};
use crate::parameter::{Data, Key, Parameters, Value};
use std::hash::{DefaultHasher, Hash, Hasher};

pub(super) struct Fingerprint {
    /// Its kind of shape, and whether it is a stroke.
    pub kind: u64,
    /// One for each value of its shape and transform that is not a default, sorted.
    pub features: Vec<u64>,
    /// Its kind and features together.
    pub geometry: u64,
    /// Its kind and its material together.
    pub material: u64,
    /// Everything, its name too.
    pub whole: u64,
}

impl Fingerprint {
    pub fn of(object: &Object) -> Self {
        let kind = hash((object.shape.key(), object.drawn_by.is_some()));
        let defaults = features(&defaults_for(object));
        let mut features = features(object);
        features.retain(|feature| defaults.binary_search(feature).is_err());
        let geometry = hash((kind, &features));
        let names = (Vec::from_iter(object.links()), Vec::from_iter(object.rig_names()));
        let texts = (&object.name, &object.drawn_by, &object.owner, object.play.0.is_some(), names);
        let formulas = Vec::from_iter(object.formulas.texts().chain(object.fields.texts()));
        let whole =
            hash((geometry, digest(object), texts, formulas, Vec::from_iter(object.assets())));
        let material = hash((kind, digest(&object.material)));
        Self { kind, features, geometry, material, whole }
    }

    /// How many features the two share, and how many it takes to turn one into the other.
    pub fn compare(&self, other: &Self) -> (usize, usize) {
        let in_other = |feature: &&u64| other.features.binary_search(feature).is_ok();
        let shared = self.features.iter().filter(in_other).count();
        (shared, self.features.len().max(other.features.len()) - shared)
    }
}

/// An object with the same kind of shape, of which nothing else is written.
pub(super) fn defaults_for(object: &Object) -> Object {
    Object::from(match object.shape {
        Shape::Tube(_) => Shape::Tube(Default::default()),
        Shape::Ribbon(_) => Shape::Ribbon(Default::default()),
        Shape::Sweep(_) => Shape::Sweep(Default::default()),
        Shape::Revolve(_) => Shape::Revolve(Default::default()),
        Shape::Cuboid(_) => Shape::Cuboid(Default::default()),
        Shape::Sphere(_) => Shape::Sphere(Default::default()),
        Shape::Cylinder(_) => Shape::Cylinder(Default::default()),
        Shape::Torus(_) => Shape::Torus(Default::default()),
        Shape::Plane(_) => Shape::Plane(Default::default()),
        Shape::Label(_) => Shape::Label(Default::default()),
        Shape::Limb(_) => Shape::Limb(Default::default()),
        Shape::Button(_) => Shape::Button(Default::default()),
        Shape::Toggle(_) => Shape::Toggle(Default::default()),
        Shape::Choice(_) => Shape::Choice(Default::default()),
        Shape::Slider(_) => Shape::Slider(Default::default()),
        Shape::Panel(_) => Shape::Panel(Default::default()),
        Shape::Poll(_) => Shape::Poll(Default::default()),
        Shape::Pattern(_) => Shape::Pattern(Default::default()),
        Shape::Model(_)
        | Shape::Slide(_)
        | Shape::Environment(_)
        | Shape::Value(_)
        | Shape::Empty => Shape::Empty,
    })
}

/// Of all the values under a node, with their names, in order.
pub(super) fn digest(node: &dyn Parameters) -> u64 {
    let mut digest = DefaultHasher::new();
    each_value(node, 0, &mut |feature| digest.write_u64(feature));
    digest.finish()
}

fn features(object: &Object) -> Vec<u64> {
    let mut features = match &object.shape {
        Shape::Model(file) | Shape::Slide(file) | Shape::Environment(file) => vec![hash(file)],
        Shape::Label(label) => vec![hash(&label.text)],
        shape if shape.is_interface() => vec![hash(Data::new(shape).json())],
        _ => Vec::new(),
    };
    for node in [&object.shape as &dyn Parameters, &object.transform] {
        each_value(node, 0, &mut |feature| features.push(feature));
    }
    features.sort_unstable();
    features.dedup();
    features
}

/// Places in lists are left out of the names, so that inserting a point changes one feature.
fn each_value(node: &dyn Parameters, name: u64, visit: &mut dyn FnMut(u64)) {
    let Some(value) = node.value() else {
        return node.parts(&mut |key, part, _| match key {
            Key::Name(key) => each_value(part, hash((name, key)), visit),
            Key::Index(_) => each_value(part, name, visit),
        });
    };
    let bits = match value {
        Value::Number(number) => [number.to_bits(), 0, 0],
        Value::Vector(vector) => vector.to_array().map(f32::to_bits),
        Value::Whole(whole) => [whole, 0, 0],
        Value::Flag(flag) => [flag.into(), 0, 0],
        Value::Choice(choice) => [choice.into(), 0, 0],
    };
    visit(hash((name, bits)));
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
