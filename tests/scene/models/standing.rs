//! Which way up a model stands, and models that lie far from the origin.

use super::{bounds, meshes, try_open, with_creature};
use crate::assert_near;
use crate::support::{Gltf, assert_says, binary_stl, decode, prism};
use lissom::geometry::{Form, Mesh, Sphere};
use lissom::glam::{Affine3A, DVec3, Vec3};
use lissom::scene::Scene;
use serde_json::json;

/// A post 120 long, along z.
pub fn printed_post() -> Vec<u8> {
    let mut post = prism(12, 10.0, 120.0);
    post.transform(&Affine3A::from_rotation_x(90f32.to_radians()));
    binary_stl("", &post)
}

#[test]
fn up_stands_it_upright_before_it_is_fitted_and_an_old_scene_is_left_as_it_was() {
    let upright = try_open("post.stl", printed_post(), "up = 'z'\nfit = 0.6").unwrap();
    assert_near(bounds(&Scene::at(&upright, 0.0)).min, [-0.05, 0.0, -0.05], 1e-5);
    assert_near(bounds(&Scene::at(&upright, 0.0)).max, [0.05, 0.6, 0.05], 1e-5);
    assert!(upright.warnings.is_empty());

    let as_drawn = try_open("post.stl", printed_post(), "").unwrap();
    assert_near(bounds(&Scene::at(&as_drawn, 0.0)).max, [10.0, 10.0, 120.0], 1e-4);
    assert_says(&as_drawn.warnings[0], "120 m long; if it is in millimetres");
}

#[test]
fn up_turns_the_moving_and_the_still_parts_of_a_posed_model_alike() {
    let at = |keys| meshes(&Scene::at(&with_creature(keys), 0.6));
    for (turned, rotated) in
        at("play = 'all'\nup = 'z'").iter().zip(at("play = 'all'\nrotation = [-90, 0, 0]"))
    {
        for (a, b) in turned.vertices.iter().zip(rotated.vertices) {
            assert_near(a.position, b.position, 1e-5);
            assert_near(a.normal, b.normal, 1e-4);
        }
    }
}

const SURVEYED: DVec3 = DVec3::new(512_345.0, 230.0, 5_412_345.0);

/// A ball of radius 1 there, as OBJ and as two nodes of a glTF file.
fn surveyed_balls() -> [(&'static str, Vec<u8>); 2] {
    let ball: Mesh =
        Form::new((&Sphere::default().radius(1.0).around(16).along(8)).into(), &[], 0.0).mesh(None);
    let vertex = |at: DVec3| format!("v {:.4} {:.4} {:.4}\n", at.x, at.y, at.z);
    let mut obj: String =
        ball.vertices.iter().map(|it| vertex(it.position.as_dvec3() + SURVEYED)).collect();
    obj.extend(ball.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1)));

    let corners: Vec<f32> = ball.corners().flatten().flat_map(|it| it.to_array()).collect();
    let (first, second) = corners.split_at(corners.len() / 18 * 9);
    let mut file = Gltf::new(first);
    let shifted = file.floats("VEC3", &Vec::from_iter(second.iter().map(|it| it - 0.3)));
    file.json["meshes"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "primitives": [{ "attributes": { "POSITION": shifted } }] }));
    file.json["nodes"] = json!([{ "mesh": 0, "translation": SURVEYED }, { "mesh": 1, "translation": SURVEYED + 0.3 }]);
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    [("ball.obj", obj.into()), ("ball.glb", file.glb())]
}

#[test]
fn a_ball_in_map_coordinates_stays_round() {
    for (name, bytes) in surveyed_balls() {
        assert_near(decode(&bytes).bounds().center(), SURVEYED.as_vec3(), 0.6);
        let scene = Scene::at(&try_open(name, &bytes, "fit = 1").unwrap(), 0.0);
        for vertex in meshes(&scene).iter().flat_map(|mesh| &mesh.vertices) {
            assert!(
                (vertex.position.distance(Vec3::Y * 0.5) - 0.5).abs() < 1e-4,
                "{name}: {vertex:?}"
            );
        }
        let in_place = Scene::at(&try_open(name, &bytes, "").unwrap(), 0.0);
        assert_near(bounds(&in_place).center(), SURVEYED.as_vec3(), 0.6);
        let brought_back = Scene::at(
            &try_open(name, &bytes, "scale = 0.125\nposition = [-64043.125, 0, -676543.125]")
                .unwrap(),
            0.0,
        );
        assert_near(bounds(&brought_back).size(), [0.25; 3], 1e-4);
    }
}
