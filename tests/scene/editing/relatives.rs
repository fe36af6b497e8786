//! Parents, followers and duplicates.

use super::editor;
use crate::{assert_near, person::Person};
use lissom::document::Object;
use lissom::geometry::Sphere;
use lissom::glam::Vec3;
use lissom::interact::{Command, EditCommand, desk_projection};

const LAMP: &str = r#"
[[object]]
cylinder = { radius = 0.1, height = 0.05 }
position = [0.2, 1, -1]
rotation = [0, 30, 10]
scale = 2

[[object]]
name = "shade"
sphere = { radius = 0.1 }
position = [0.3, 1.6, -1.1]
rotation = [0, 0, 35]

[[object]]
name = "bulb"
parent = "shade"
sphere = { radius = 0.02 }
position = [0, -0.2, 0]

[[object]]
name = "cord"
parent = "shade"
tube = { through = [[0, 0, 0], [0.1, 0, 0], "bulb"] }
"#;

#[test]
fn a_new_parent_needs_no_name_and_leaves_the_object_where_it_is() {
    let mut ada = editor(LAMP);
    let (before, shade) = (ada.document().clone(), ada.id("shade"));
    let (base, _) = before.objects().next().unwrap();
    ada.ask(Command::Reparent(shade, Some(base)));
    assert_eq!(ada.object("shade").parent.as_deref(), Some("cylinder"));
    assert!(ada.document().world_from(shade).abs_diff_eq(before.world_from(shade), 1e-5));
    ada.assert_one_step_from(&before);
    ada.ask(Command::Reparent(shade, None));
    let [now, was] = [ada.document(), &before].map(|it| it.get(shade).unwrap().transform);
    assert_eq!(now, was);
}

#[test]
fn a_circle_of_parents_is_refused_whole() {
    let mut ada = editor(&format!("{LAMP}\n[[object]]\nparent = 'bulb'"));
    let before = ada.document().clone();
    ada.ask(Command::Reparent(ada.id("shade"), Some(before.objects().last().unwrap().0)));
    let overview = ada.participant.overview();
    assert!(overview.notices[0].contains("cycle"), "{:?}", overview.notices);
    assert!(overview.document == before && !overview.can_undo);
}

#[test]
fn a_point_follows_an_unnamed_object_and_is_left_where_it_was() {
    let mut ada = editor(LAMP);
    let (before, cord) = (ada.document().clone(), ada.id("cord"));
    let (base, _) = before.objects().next().unwrap();
    ada.ask(Command::Follow(cord, "tube.through.0".into(), Some(base)));
    assert_eq!(ada.object("cord").followed().collect::<Vec<_>>(), ["cylinder", "bulb"]);
    ada.assert_one_step_from(&before);
    ada.ask(Command::Follow(cord, "tube.through.0".into(), None));
    assert_eq!(ada.object("cord").followed().collect::<Vec<_>>(), ["bulb"]);
    let in_world = ada.document().world_from(cord).transform_point3(ada.points("cord")[0]);
    assert_near(in_world, [0.2, 1.0, -1.0], 1e-5);
}

#[test]
fn a_duplicate_takes_its_children_along_and_they_link_to_each_other() {
    let mut ada = editor(LAMP);
    let before = ada.document().clone();
    ada.select(&["bulb", "shade"]);
    ada.ask(EditCommand::Duplicate);
    assert_eq!(ada.document().len(), 7);
    assert_eq!(ada.participant.overview().selected, Some(ada.id("shade 2")));
    assert_eq!(ada.object("bulb 2").parent.as_deref(), Some("shade 2"));
    assert_eq!(ada.object("cord 2").followed().collect::<Vec<_>>(), ["bulb 2"]);
    let aside = ada.place("bulb 2") - ada.place("bulb");
    assert!(aside.x > 0.2 && aside.with_x(0.0).length() < 1e-5, "{aside}");
    ada.assert_one_step_from(&before);
}

#[test]
fn deleting_several_is_one_step_that_brings_their_links_back() {
    let mut ada = editor(LAMP);
    let before = ada.document().clone();
    ada.select(&["shade", "bulb"]);
    ada.ask(EditCommand::Delete);
    assert_eq!((ada.document().len(), &ada.object("cord").parent), (2, &None));
    ada.assert_one_step_from(&before);
}

#[test]
fn new_objects_appear_in_view_and_clear_of_each_other() {
    let mut ada = editor("[[object]]\nbox = { size = 0.3 }\nposition = [0, 1.5, -1.1]");
    for index in 0..6 {
        let ball = Object::from(Sphere::default().radius(0.1)).name("ball");
        ada.participant.command(Command::AddInView(ball.into()));
        // Some come in one frame, as dropped files do.
        (index % 3 == 2).then(|| ada.step());
    }
    let places = ada.document().objects().map(|(_, it)| it.transform.position);
    let places: Vec<Vec3> = places.collect();
    assert_eq!((places.len(), ada.participant.overview().selected), (7, Some(ada.id("ball 6"))));
    for (index, place) in places.iter().enumerate().skip(1) {
        let seen = desk_projection(ada.frame.desk_eye, 1.5, *place).unwrap();
        assert!(seen.abs().max_element() < 0.7, "{place}");
        assert!(places[1..index].iter().all(|other| other.distance(*place) > 0.19), "{places:?}");
        assert!((*place - places[0]).abs().max_element() > 0.2, "{place}");
    }
}

#[test]
fn on_an_upright_phone_what_is_added_or_gone_to_is_below_the_objects_page() {
    let mut ada =
        editor("[[object]]\nname = 'lamp'\nsphere = { radius = 0.1 }\nposition = [2, 3, -4]");
    ada.input.desk.as_mut().unwrap().aspect = 0.46;
    ada.ask(Command::MarkSelection(true));
    let is_below = |ada: &Person, name| {
        let height = |by: f32| ada.place(name) + Vec3::Y * by;
        let seen = [0.1, -0.1].map(|by| desk_projection(ada.frame.desk_eye, 0.46, height(by)));
        seen.iter().all(|at| (-0.6..0.0).contains(&at.unwrap().y))
    };
    ada.ask(Command::AddInView(Object::from(Sphere::default().radius(0.1)).name("ball").into()));
    assert!(is_below(&ada, "ball"));
    ada.select(&["lamp"]);
    ada.ask(EditCommand::Frame);
    assert!(is_below(&ada, "lamp"));
}
