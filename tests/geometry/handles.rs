//! Dragging the handles of each shape, deformer and mask.

use crate::cases::degrees;
use crate::cases::random::{Random, SHAPES, plain};
use crate::measure::{assert_near, form, moved, on_cube};
use lissom::document::{Object, Shape};
use lissom::geometry::*;
use lissom::glam::Vec3;
use lissom::parameter::{Param, Parameters};

fn form_of(object: &Object) -> Form {
    form(object.shape.generated().unwrap(), &object.deform)
}

fn handles(object: &Object) -> Vec<Handle> {
    object.grabbable(form_of(object).rest_bounds())
}

fn handle(object: &Object, param: &Param) -> Handle {
    handles(object).into_iter().find(|handle| handle.param == *param).unwrap()
}

/// The object after a hand has moved a handle, unless that takes it past a limit.
fn dragged(object: &Object, handle: &Handle, by: Vec3) -> Option<Object> {
    let mut object = object.clone();
    object.set(&handle.param, handle.track.value_at(handle.position + by)?).ok()?;
    Some(object)
}

/// A short move that a handle can make.
fn nudge(handle: &Handle) -> Vec3 {
    let direction = match handle.track {
        Track::Line { step, .. } => step,
        Track::Plane(map) => map.transform_vector3(Vec3::new(1.0, 1.0, 0.0)),
        _ => Vec3::new(1.0, 2.0, 3.0),
    };
    direction.normalize() * 0.002
}

fn column(deformer: Deformer) -> Object {
    Object::from(Tube::default().radius(0.2)).deform(vec![deformer]).handles(true)
}

#[test]
fn every_handle_stays_in_the_hand_and_changes_the_form() {
    let mut random = Random::ordinary(7);
    let mut objects = Vec::from(SHAPES.map(|key| Object::from(random.shape(key)).handles(true)));
    for (key, region) in DeformerKind::built_in_keys().iter().zip(Region::KEYS.iter().cycle()) {
        let deformer = random.deformer(key);
        assert!(!deformer.handles(Bounds::EMPTY).is_empty(), "{key} has no handle");
        objects.push(column(deformer.clone()));
        objects.push(column(deformer.placed(random.space()).masked(random.mask(region))));
    }
    for object in objects {
        assert!(!handles(&object).is_empty());
        for held in handles(&object) {
            let tries = [nudge(&held), -nudge(&held)].into_iter();
            let mut drags = tries.filter_map(|by| Some((dragged(&object, &held, by)?, by)));
            let (after, by) = drags.next().unwrap_or_else(|| panic!("{} is stuck", held.param));
            assert_near(handle(&after, &held.param).position, held.position + by, 1e-5);
            assert_ne!(
                form_of(&after).parameter_rows(),
                form_of(&object).parameter_rows(),
                "{}",
                held.param
            );
        }
    }
}

#[test]
fn no_two_handles_start_in_one_place() {
    let vase = Shape::from(Revolve::default());
    let shapes = SHAPES.map(|key| if key == "revolve" { vase.clone() } else { plain(key) });
    let of_shapes = shapes.iter().map(|shape| shape.generated().unwrap().handles());
    let cube = Bounds::of([Vec3::splat(-0.5), Vec3::splat(0.5)]);
    let [rod, sheet] = [form(&Tube::default(), &[]), form(&Plane::default(), &[])];
    let of_deformers =
        [cube, rod.rest_bounds(), sheet.rest_bounds()].into_iter().flat_map(|rest| {
            DeformerKind::built_in_keys()
                .iter()
                .map(move |key| plain::<Deformer>(key).handles(rest))
        });
    for handles in of_shapes.chain(of_deformers) {
        for (index, a) in handles.iter().enumerate() {
            for b in &handles[..index] {
                assert!(a.position.distance(b.position) > 0.04, "{} and {}", a.param, b.param);
            }
        }
    }
}

#[test]
fn the_surface_goes_the_way_of_the_hand() {
    let (x, y) = (Vec3::X, Vec3::Y);
    // A handle, the way that it is pulled, and a point that must then move that way.
    let cases = [
        ("curve.bezier.3", x, [0.0, 0.5, 0.0]),
        ("curve.bezier.1", x, [0.0, -0.2, 0.0]),
        ("displace.amount", x, [0.0; 3]),
        ("bend.angle", x, [0.0, 0.3, 0.0]),
        ("twist.angle", x, [0.0, 0.2, 0.5]),
        ("taper.factor", x, [0.5, 0.5, 0.0]),
        ("bulge.amount", x, [0.5, 0.5, 0.0]),
        ("squash.factor", y, [0.0, 0.5, 0.0]),
        ("skew.amount", x, [0.0, 0.5, 0.0]),
        ("wave.amplitude", y, [0.125, 0.5, 0.0]),
        ("ripple.amplitude", y, [-0.25, 0.5, 0.0]),
        ("spherify.radius", x, [0.5, 0.0, 0.0]),
        ("magnet.center", x, [0.0, 0.1, 0.0]),
        ("magnet.strength", -y, [0.0, 0.3, 0.0]),
        ("lattice.offsets.7", y, [0.5; 3]),
        ("inflate.radius", x, [0.5, 0.0, 0.0]),
        ("melt.amount", -y, [0.0, 0.9, 0.0]),
        ("melt.spread", x, [0.5, 0.0, 0.0]),
        ("twirl.angle", x, [-0.2, 0.0, 0.1]),
        ("flare.factor", x, [0.5, 0.5, 0.0]),
        ("cubify.size.y", y, [0.0, 0.3, 0.0]),
        ("cylindrify.radius", x, [0.3, 0.0, 0.0]),
    ];
    for (name, way, point) in cases {
        let deformer = plain(name.split('.').next().unwrap());
        let object = Object::from(Cuboid::default()).deform(vec![deformer]).handles(true);
        let held = handle(&object, &format!("deform.0.{name}").into());
        // The points here face +X, and a displacement's handle is on the top of the shape.
        let pull = if name == "displace.amount" { y } else { way };
        let after = dragged(&object, &held, pull * 0.02).unwrap();
        let [from, to] = [object, after].map(|object| moved(&on_cube(&object.deform, 0.0), point));
        assert!(degrees(to - from, way) < 30.0, "{name} moves it by {}", to - from);
    }
}

#[test]
fn a_size_handle_is_on_the_surface_that_it_moves() {
    for key in ["revolve", "box", "sphere", "cylinder", "torus", "plane"] {
        let object = Object::from(Random::ordinary(8).shape(key)).handles(true);
        let object = match object.shape.clone() {
            Shape::Revolve(shape) => Object::from(shape.along(None)).handles(true),
            Shape::Cylinder(shape) => Object::from(shape.caps(true)).handles(true),
            _ => object,
        };
        for held in handles(&object) {
            let by = nudge(&held) * 25.0;
            let after = form_of(&dragged(&object, &held, by).unwrap());
            assert!(after.nearest(None, held.position + by, 0.01).is_some(), "{}", held.param);
        }
    }
}

#[test]
fn a_profile_point_stops_at_the_axis() {
    let vase = Object::from(Revolve::default()).handles(true);
    let held = &handles(&vase)[0];
    let after = dragged(&vase, held, Vec3::new(-2.0, 0.25, 0.0)).unwrap();
    assert_near(handle(&after, &held.param).position, [0.0, -0.75, 0.0], 1e-6);
}

#[test]
fn a_point_that_follows_an_object_has_no_handle() {
    let path = Path::bezier([Point::from("tap"), Vec3::X.into(), Vec3::Y.into(), Vec3::Z.into()]);
    let found: Vec<_> = path.handles().into_iter().map(|h| (h.position, h.tether)).collect();
    assert_eq!(found, [(Vec3::X, None), (Vec3::Y, Some(Vec3::Z)), (Vec3::Z, None)]);
}
