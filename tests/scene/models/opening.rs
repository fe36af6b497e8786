//! A model file that is opened with no scene.

use super::creature::{clip, creature};
use super::{bounds, meshes, standing::printed_post};
use crate::support::{Folder, binary_stl, prism};
use crate::{assert_near, drawn};
use lissom::document::{Document, Object};
use lissom::files::{self, Opened};
use lissom::glam::{Affine3A, UVec2, Vec3};
use lissom::render::Eye;
use lissom::scene::Scene;
use serde_json::json;

fn open(name: &str, bytes: Vec<u8>) -> Opened {
    let folder = Folder::new();
    files::open(folder.write(name, bytes)).unwrap()
}

/// A post 1 long, off its origin, that lies along each axis in turn.
fn posts() -> [Opened; 3] {
    Vec3::AXES.map(|axis| {
        let mut post = prism(8, 0.1, 1.0);
        let turn = lissom::glam::Quat::from_rotation_arc(Vec3::Y, axis);
        post.transform(&Affine3A::from_rotation_translation(turn, Vec3::new(0.4, 0.7, -2.0)));
        open("post.stl", binary_stl("", &post))
    })
}

#[test]
fn it_is_unbent_and_whole_in_view_with_its_curve_through_its_body() {
    for opened in posts() {
        let (scene, settings) = (Scene::at(&opened, 0.0), opened.document.settings());
        let object = Object::clone(opened.document.objects().next().unwrap().1).deform([]);
        let mut bare = opened.clone();
        bare.document = Document::new((**settings).clone(), [object]).unwrap();
        let plain = Scene::at(&bare, 0.0);
        let clip_from_world = Eye::of(&settings.view, UVec2::splat(100)).clip_from_world(0.01);
        for vertex in meshes(&scene)[0].vertices.iter().step_by(5) {
            assert!(
                plain.touch(vertex.position, 1e-4, |_| true).is_some_and(|hit| hit.distance < 1e-4)
            );
            assert!(
                clip_from_world.project_point3(vertex.position).truncate().abs().max_element()
                    < 1.0
            );
        }
        assert_near(bounds(&scene).size(), bounds(&plain).size(), 1e-4);

        let [first, .., last] = scene.grips() else { panic!("it has no handles") };
        let ends = [first, last].map(|grip| grip.handle.position);
        assert!(ends[0].distance(ends[1]) > 0.55);
        assert_near(ends[0].midpoint(ends[1]), bounds(&plain).center(), 2e-3);
    }
}

#[test]
fn an_export_still_has_it_bowed() {
    let [_, upright, _] = posts();
    let size = |opened: &Opened| bounds(&Scene::at(opened, 0.0)).size();
    assert!(size(&upright).x < 0.12 && size(&upright.for_export()).x > 0.18);
}

#[test]
fn a_part_for_printing_stands_up_and_an_animation_plays() {
    let size = bounds(&Scene::at(&open("post.stl", printed_post()), 0.0)).size();
    assert!((0.55..0.6).contains(&size.y) && size.x.max(size.z) < 0.11, "{size}");

    let opened = open("creature.glb", creature().glb());
    assert_eq!(opened.document.objects().next().unwrap().1.play, "all".into());
    assert_eq!(opened.for_export().document.objects().next().unwrap().1.play, false.into());
}

#[track_caller]
fn assert_fills_the_view(opened: &Opened, around: impl IntoIterator<Item = Vec3>) {
    let view = &opened.document.settings().view;
    let clip_from_world = Eye::of(view, UVec2::splat(100)).clip_from_world(0.01);
    let out = |it| clip_from_world.project_point3(it).truncate().abs().max_element();
    let furthest = around.into_iter().map(out).fold(0.0, f32::max);
    assert!((0.3..1.0).contains(&furthest), "{furthest}");
}

#[test]
fn one_that_grows_from_nothing_or_travels_stays_in_view() {
    for (path, start, end) in
        [("scale", 0.0, 1.0), ("scale", 1e-6, 1.0), ("scale", 1.0, 9.0), ("translation", 0.0, 5.0)]
    {
        let mut file = creature();
        (file.json["nodes"], file.json["scenes"][0]["nodes"]) =
            (json!([{ "mesh": 1, path: [start, start, start] }]), json!([0]));
        let keys = [[start; 3], [end; 3]];
        let channel = (0, path, "LINEAR", &[0.0, 1.0][..], keys.as_flattened());
        (file.json["animations"], file.json["skins"]) =
            (json!([clip(&mut file, "", &[channel])]), json!([]));
        let opened = open("moving.glb", file.glb());
        let scene = Scene::at(&opened, 1.0);
        let [first, .., last] = scene.grips() else { panic!("it has no handles") };
        assert!(first.handle.position.distance(last.handle.position) > 0.3);
        let last = meshes(&scene).remove(0);
        assert_fills_the_view(&opened, last.vertices.iter().map(|it| it.position));
    }
}

#[test]
fn lines_are_in_view_but_the_faces_alone_decide_a_fit_and_an_export() {
    let mut file = crate::support::Gltf::new(&[0., 0., 0., 1., 0., 0., 0., 1., 0.2]);
    let plain = file.glb();
    let axis = file.floats("VEC3", &[0., 0., 0., -4., 0., 0.]);
    let line = json!({ "attributes": { "POSITION": axis }, "mode": 1 });
    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(line);
    let [plain, lined] = [plain, file.glb()].map(|bytes| open("part.glb", bytes));

    let list = drawn(&Scene::at(&lined, 0.0), &[]);
    let lines = &list.items[1];
    let (around, vertices) = (lines.form.bounds(), &lines.mesh.as_ref().unwrap().vertices);
    let points = vertices.iter().map(|it| lines.form.apply(it).position);
    assert!(points.clone().all(|it| it == it.clamp(around.min, around.max)));
    assert_fills_the_view(&lined, points.map(|it| lines.world_from_object.transform_point3(it)));
    let [plain, lined] = [plain, lined].map(|it| bounds(&Scene::at(&it.for_export(), 0.0)));
    assert_near(plain.min, lined.min, 1e-4);
    assert_near(plain.max, lined.max, 1e-4);
}
