//! What every built-in lesson must have.

use crate::person::{Person, RIGHT, until};
use lissom::app::{LESSONS, open_scene};
use lissom::document::{Camera, Shape};
use lissom::glam::{UVec2, Vec3};
use lissom::{net::Link, render::Eye, scene::Scene};
use std::{path::Path, time::Duration};

#[test]
fn each_opens_by_name_and_explains_itself() {
    for lesson in LESSONS {
        let opened = open_scene(Some(Path::new(&lesson.name.to_uppercase()))).unwrap();
        assert_eq!(opened.warnings, [""; 0]);
        assert!(opened.document.settings().title.is_some());
        let is_sentence =
            |shape: &Shape| matches!(shape, Shape::Label(label) if label.text.ends_with('.'));
        let mut shapes = opened.document.objects().map(|(_, object)| &object.shape);
        assert!(shapes.any(is_sentence), "`{}` has no sentence", lesson.name);
    }
}

#[test]
fn each_has_handles_and_all_are_in_view_from_the_first_seat() {
    let clip_from_world = Eye::of(&Camera::default(), UVec2::new(1280, 720)).clip_from_world(0.05);
    for lesson in LESSONS {
        let scene = Scene::at(&lesson.open().unwrap(), 0.0);
        assert!(scene.grips().len() >= 3, "`{}` has little to grab", lesson.name);
        for grip in scene.grips() {
            let on_screen = clip_from_world.project_point3(grip.handle.position);
            assert!(on_screen.abs().max_element() < 1.0, "`{}`: {grip:?}", lesson.name);
        }
    }
}

#[test]
fn a_steady_frame_allocates_nothing_even_while_the_last_is_being_drawn() {
    for lesson in LESSONS {
        for seat in [Person::in_headset, Person::at_desk] {
            let opened = lesson.open().unwrap();
            let mut person = seat(Link::alone(opened.document, opened.assets, "Ada"));
            until([&mut person], |[person]| person.participant.scene().loading().is_none());
            match person.input.headset {
                Some(_) => person.reach(RIGHT, Vec3::new(0.1, 1.4, -0.4)),
                None => person.point(&[(Vec3::new(0.1, 1.4, -1.0), false)]),
            }
            // Long enough for a pose to be sent, which is done at its own rate.
            let mut run = || {
                for _ in 0..10 {
                    person.step();
                    std::thread::sleep(Duration::from_millis(10));
                }
            };
            (0..2).for_each(|_| run());
            assert_eq!(allocation_counter::measure(run).count_total, 0, "in `{}`", lesson.name);
        }
    }
}
