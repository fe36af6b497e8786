//! A model file that is opened with no scene.

use super::{bounds, creature::creature, meshes, standing::printed_post};
use crate::assert_near;
use crate::support::{Folder, binary_stl, prism};
use lissom::document::{Document, Object};
use lissom::files::{self, Opened};
use lissom::glam::{Affine3A, UVec2, Vec3};
use lissom::render::Eye;
use lissom::scene::Scene;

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
