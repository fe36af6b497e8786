//! Finding, reading and setting an object's parameters by name.

use crate::{document, refusal};
use lissom::document::{Color, Id, Object};
use lissom::geometry::{BoxMask, Deformer, Shader, Wave};
use lissom::glam::Vec3;
use lissom::parameter::{Kind, Param, Parameters, Quantity, Value};

fn pipe() -> Object {
    let text =
        "[[object]]\ntube = { radius = 0.03 }\ndeform = [{ bend = {} }, { bend = { top = 2 } }]";
    Object::clone(document(text).get(Id::in_scene(0)).unwrap())
}

#[test]
fn every_listed_parameter_can_be_read_and_set_by_its_name() {
    let mut object = pipe();
    let entries = object.entries();
    assert!(entries.iter().any(|entry| entry.param.as_str() == "deform.1.bend.top"));
    for entry in entries {
        assert_eq!(object.get(&entry.param).as_ref(), Some(&entry));
        object.set(&entry.param, entry.value).unwrap();
    }
    assert_eq!(object, pipe());
}

#[test]
fn a_bad_value_changes_nothing() {
    let mut object = pipe();
    let attempts = [
        ("tube.radius", Value::Number(-1.0)),
        ("tube.radius", Value::Number(f32::NAN)),
        ("tube.radius", Value::Flag(true)),
        ("tube.bezier.2", Value::Vector(Vec3::INFINITY)),
        ("tube.bezier.02", Value::Vector(Vec3::ONE)),
        ("tube.bezier.4", Value::Vector(Vec3::ONE)),
        ("tube.radius.", Value::Number(1.0)),
        ("tube.frame", Value::Choice(9)),
        ("scale.x", Value::Number(0.0)),
        ("", Value::Number(1.0)),
    ];
    for (name, value) in attempts {
        assert!(object.set(&name.into(), value).is_err(), "{name} took {value:?}");
        assert_eq!(object, pipe());
    }
}

#[test]
fn a_short_name_must_be_unique() {
    assert_eq!(pipe().find("radius").unwrap().param.as_str(), "tube.radius");
    assert_eq!(pipe().find("position.y").unwrap().param.as_str(), "position.y");
    assert!(
        pipe()
            .find("angle")
            .unwrap_err()
            .contains("`deform.0.bend.angle` or `deform.1.bend.angle`")
    );
    assert!(pipe().find("raduis").unwrap_err().contains("did you mean `radius`?"));
}

#[test]
fn parameters_overlap_by_whole_keys() {
    let overlap = |a: &str, b: &str| Param::from(a).overlaps(&b.into());
    assert!(overlap("", "tube.bezier.1") && overlap("position.x", "position"));
    assert!(!overlap("tube.bezier.1", "tube.bezier.10") && !overlap("position", "scale"));
}

#[test]
fn mistakes_are_named_where_they_stand() {
    let cases = [
        ("tube = { radus = 1 }", "2:10", "did you mean `radius`?"),
        ("tube = { radius = nan }", "2:19", "is nan"),
        ("position = [1, 2, 3, 4]", "2:12", "expected 3 numbers here, but found 4"),
        ("tube = {}\nsphere = {}", "1:1", "cannot share a table"),
        ("tube = {}\nsliders = [\"bezier.1\"]", "3:12", "`tube.bezier.1.x`"),
        ("tube = {}\nanimate = [{ parameter = \"angle\" }]", "3:26", "names no parameter"),
        ("tube = {}\nfit = 1", "3:7", "only to a `model`"),
        ("name = \"tap\"\n[[object]]\nname = \"tap\"", "4:8", "like another object's"),
        ("name = \"tap\"\n[[object]]\nparent = \"tapp\"", "4:10", "did you mean `tap`?"),
        ("tube = { through = [[0, 0, 0], \"tap\"] }", "2:32", "no object has that name"),
    ];
    for (lines, place, cause) in cases {
        let message = refusal(&format!("[[object]]\n{lines}"));
        assert!(
            message.starts_with(&format!("test.toml:{place}:")) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_kind_comes_from_the_declaration_and_not_from_the_name() {
    let shader = Shader::new("spin.glsl").with("angle", 1.5).with("rotation", Vec3::ONE);
    let mut object = pipe();
    object.material.color = Some(Color::hex(0x336699));
    object
        .deform
        .extend([Deformer::from(Wave::default()).masked(BoxMask::default()), shader.into()]);
    let kinds = [
        ("rotation", Quantity::Rotation),
        ("rotation.y", Quantity::Angle),
        ("position", Quantity::Other),
        ("deform.0.bend.angle", Quantity::Angle),
        ("deform.0.bend.top", Quantity::Other),
        ("deform.1.rotation", Quantity::Rotation),
        ("deform.2.wave.phase", Quantity::Angle),
        ("deform.2.mask.box.rotation.x", Quantity::Angle),
        ("deform.3.shader.parameters.angle", Quantity::Other),
        ("deform.3.shader.parameters.rotation", Quantity::Other),
    ];
    for (name, quantity) in kinds {
        let entry = object.get(&name.into()).unwrap();
        assert_eq!((entry.kind, entry.quantity), (Kind::Plain, quantity), "{name}");
    }
    assert_eq!(object.get(&"color".into()).unwrap().kind, Kind::Color);
}
