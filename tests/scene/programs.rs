//! A user's own program.

use crate::person::{Person, alone, until};
use lissom::document::Edit;
use lissom::geometry::{Mesh, Vertex};
use lissom::parameter::Value;
use lissom::prelude::*;

fn highest(solid: &lissom::files::Solid) -> f32 {
    solid.mesh.bounds().max.y
}

#[test]
fn objects_in_code_join_those_of_a_file() {
    let ball = Object::from(Sphere::default().radius(0.1)).name("ball").parent("wheel");
    let solids =
        App::open("wheel").with(ball.position([0.0, 2.0, 0.0])).scene_at(0.0).unwrap().solids();
    let named = |name: &str| solids.iter().find(|solid| solid.name == name).unwrap();
    let wheel = named("wheel").mesh.bounds();
    assert!((highest(named("ball")) - (wheel.min.y + wheel.max.y) / 2.0 - 2.1).abs() < 1e-3);
}

#[test]
fn a_mesh_built_in_code_is_deformed_like_a_model() {
    let corners = [Vec3::ZERO, Vec3::X * 0.01, Vec3::Y];
    let vertices = corners.map(|corner| Vertex::new(corner, Vec3::Z)).into();
    let mut mesh = Mesh { vertices, triangles: vec![[0, 1, 2]] };
    let bent = Object::default().deformed(Bend::default().angle(90.0));
    let scene = App::new().with_mesh(mesh.clone(), bent.clone()).scene_at(0.0).unwrap();
    assert!((highest(&scene.solids()[0]) - std::f32::consts::FRAC_2_PI).abs() < 1e-4);

    mesh.triangles[0][2] = 3;
    let error = App::new().with_mesh(mesh, bent).scene_at(0.0).err().unwrap();
    assert!(error.to_string().contains("vertex does not exist"), "{error}");
}

#[test]
fn systems_run_in_order_and_edit_the_room() {
    let scene = App::new()
        .with(Object::from(Sphere::default().radius(0.1)).name("ball"))
        .host_system(|tick| assert!(tick.set("ball", "position.y", tick.time as f32)))
        .system(|tick| {
            assert!(!tick.set("bell", "radius", 1.0) && !tick.set("ball", "width", 1.0));
            let height = tick.object("ball").unwrap().transform.position.y;
            assert!(tick.set("ball", "radius", height / 2.0));
        });
    assert!((highest(&scene.scene_at(2.0).unwrap().solids()[0]) - 3.0).abs() < 1e-3);
}

#[test]
fn a_mistake_in_code_is_named_as_main_prints_it() {
    let error = App::new().with(Sphere::default().radius(f32::NAN)).scene_at(0.0).err().unwrap();
    assert!(format!("{error:?}").starts_with("`object.0.sphere.radius`"), "{error:?}");
}

#[test]
fn a_system_reads_the_clock_and_edits_the_room() {
    let mut ada = Person::at_desk(alone());
    ada.participant.add_system(|tick| {
        let id = tick.room.document().named("brick").unwrap();
        let value = Value::Number(10.0 + tick.time as f32);
        tick.room.submit(Edit::Set { id, param: "position.y".into(), value });
    });
    until([&mut ada], |[ada]| ada.object("brick").transform.position.y > 10.0);
}
