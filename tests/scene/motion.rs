//! Animations, followers and limbs.

use crate::{assert_near, opened, scene_at};
use lissom::document::{Edit, Id};
use lissom::geometry::Bounds;
use lissom::glam::Vec3;
use lissom::parameter::Value;
use lissom::scene::{Ray, Scene};

const HOSE: &str = r#"
[[object]]
name = "hose"
position = [0, 0, 1]
rotation = [0, 30, 0]
tube = { through = [[0, 0, 0], { follow = "tap", offset = [0, 0.1, 0] }], end_direction = { follow = "tap", offset = [0, -1, 0] }, radius = 0.01 }

[[object]]
name = "tap"
parent = "arm"
position = [1, 0, 0]
rotation = [0, 0, 90]

[[object]]
name = "arm"
position = [0, 1, 0]
animate = [{ parameter = "rotation.y", wave = "saw", amplitude = 360, period = 8 }]
"#;

fn bounds(scene: &Scene) -> Bounds {
    scene.solids()[0].mesh.bounds()
}

/// The middle and the normal of the cap at the end of the first object.
fn end_cap(scene: &Scene, near: Vec3) -> (Vec3, Vec3) {
    let mesh = &scene.solids()[0].mesh;
    let nearest = mesh
        .vertices
        .iter()
        .min_by(|a, b| a.position.distance(near).total_cmp(&b.position.distance(near)));
    nearest.map(|vertex| (vertex.position, vertex.normal)).unwrap()
}

#[test]
fn a_hose_stays_joined_to_a_moving_tap() {
    let opened = opened(HOSE);
    let mut scene = Scene::at(&opened, 0.0);
    let moments = [(0.0, Vec3::X), (2.0, Vec3::NEG_Z), (4.0, Vec3::NEG_X), (86_402.0, Vec3::NEG_Z)];
    for (time, outward) in moments {
        scene.update(time);
        let spout = Vec3::Y + 0.9 * outward;
        let (middle, normal) = end_cap(&scene, spout);
        assert_near(middle, spout, 1e-4);
        assert_near(normal, outward, 1e-3);
    }
}

#[test]
fn a_curve_deformer_follows_from_its_own_axis_space() {
    let text = r#"
        [[object]]
        cylinder = { radius = 0.01 }
        deform = [{ curve = { through = [[0, 0, 0], "peg"] }, position = [0, 0.2, 0], rotation = [0, 90, 0] }]
        [[object]]
        name = "peg"
        position = [2, 3, 1]
    "#;
    assert_near(bounds(&scene_at(text, 0.0)).max, [2.0, 3.0, 1.0], 0.02);
}

#[test]
fn animations_add_up_on_a_base_that_handles_still_edit() {
    let text = r#"
        [[object]]
        sphere = { radius = 0.5 }
        handles = true
        animate = [{ parameter = "radius", amplitude = 0.25 }, { parameter = "radius", amplitude = 0.5, wave = "triangle" }]
    "#;
    let mut opened = opened(text);
    let mut scene = Scene::at(&opened, 1.0);
    assert_near(bounds(&scene).max, [1.25; 3], 0.01);
    assert_near(scene.grips()[0].handle.position, [0.5, 0.0, 0.0], 1e-6);
    let edit =
        Edit::Set { id: Id::in_scene(0), param: "sphere.radius".into(), value: Value::Number(1.0) };
    opened.document.apply(&edit).unwrap();
    scene.sync(&opened.document, &opened.assets);
    for (time, radius) in [(1.0, 1.75), (2.0, 1.0), (3.0, 0.25)] {
        scene.update(time);
        assert_near(bounds(&scene).max, [radius; 3], 0.01);
    }
}

#[test]
fn an_animation_stops_at_a_limit_and_never_flattens_an_object() {
    let text = r#"
        [[object]]
        sphere = { radius = 0.5 }
        roughness = 0.5
        animate = [{ parameter = "roughness", amplitude = 9 }, { parameter = "scale.x", amplitude = -1 }]
    "#;
    let solid = &scene_at(text, 1.0).solids()[0];
    assert_eq!(solid.appearance.roughness, 1.0);
    assert!(solid.mesh.vertices.iter().all(|vertex| vertex.normal.is_normalized()));
}

#[test]
fn a_ray_hits_the_shape_as_it_is_deformed_and_placed() {
    let text = r#"
        [[object]]
        tube = { radius = 0.05 }
        deform = [{ bend = { angle = 90 } }]
        position = [0, 0, -3]
        scale = 2
    "#;
    let scene = scene_at(text, 0.0);
    let towards =
        |x, y| scene.pick(Ray { origin: Vec3::new(x, y, 0.0), direction: Vec3::NEG_Z }, |_| true);
    assert_eq!(towards(0.0, 1.9), None, "this is where it would be unbent");
    let bend_radius = 4.0 / std::f32::consts::PI;
    let on_arc = Vec3::new(1.0 - 0.5f32.sqrt(), 0.5f32.sqrt(), 0.0) * bend_radius;
    assert!((towards(on_arc.x, on_arc.y).unwrap().distance - 2.9).abs() < 0.005);
    assert!(scene.touch(on_arc.with_z(-2.87), 0.06, |_| true).is_some());
    assert!(scene.touch(on_arc.with_z(-2.8), 0.06, |_| true).is_none());
}

#[test]
fn a_limb_keeps_its_bones_while_it_reaches() {
    let text =
        "[[object]]\nlimb = { target = [0.4, 0, 0], pole = [0, 1, 0], upper = 0.5, lower = 0.3 }";
    let centers: Vec<_> =
        scene_at(text, 0.0).solids().iter().map(|solid| solid.mesh.bounds().center()).collect();
    assert_near(centers[1], [0.4, 0.3, 0.0], 2e-3);
    assert_near(centers[2], [0.4, 0.0, 0.0], 2e-3);
}

#[test]
fn a_limb_is_as_thick_as_its_radius() {
    let limb = "[[object]]\nlimb = { target = [0, -2, 0], radius = 0.04 }";
    let scene = scene_at(limb, 0.0);
    let radii: Vec<_> = scene.solids().iter().map(|solid| solid.mesh.bounds().max.x).collect();
    assert!(radii.len() == 5 && radii.iter().all(|it| (0.025..0.051).contains(it)), "{radii:?}");
}
