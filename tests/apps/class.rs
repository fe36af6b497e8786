//! What each person sees and does in a lesson, at a desk and in a headset.

use crate::assert_near;
use crate::wearer::{PanelUser, at_wrist};
use lissom::app::{Actor, Simulation};
use lissom::document::View;
use lissom::interact::{ClassCommand, Command, EditCommand, Tool};
use lissom::prelude::*;
use lissom::room::{Act, Order, Showing};
use lissom::scene::Ray;

const LESSON: &str = r##"
[[step]]
title = "Ask"
notes = "Wait for them."
view = { eye = [0, 1.5, 0.5], look_at = [0, 1.5, -1] }

[[step]]
title = "Work"
view = { eye = [0.2, 1.4, 0.2], look_at = [0, 1.4, -1] }
sky = { background = "#102030" }

[[object]]
name = "poll"
poll = { question = "Why?", options = ["Yes", "No"] }
position = [0, 1.5, -1]
steps = [1]

[[object]]
name = "anchor"
sphere = { radius = 0.05 }
position = [-0.6, 1.2, -1]
movable = true
steps = [1]

[[object]]
name = "curve"
tube = { polyline = ["anchor", [0.3, 1.6, -1]] }
handles = true
each = "person"
steps = [2]

[[object]]
label = { text = "Mine" }
position = [0, 1.7, -1]
parent = "curve"
"##;
const TIP: Vec3 = vec3(0.3, 1.6, -1.0);

fn class(step: u32, students: &[&str]) -> Simulation {
    let scene = lissom::files::parse(LESSON, "lesson.toml", ".").unwrap().document;
    let app = App::new().settings(Clone::clone(&**scene.settings()));
    let mut room =
        scene.objects().fold(app, |app, (_, it)| app.with(Object::clone(it))).simulate().unwrap();
    students.iter().for_each(|name| _ = room.join(name));
    room.host().command(Order::Step(step));
    room.run(2.0);
    room
}

fn texts(person: &Actor) -> Vec<String> {
    person.frame().draw_list.texts.iter().map(|text| text.text.to_string()).collect()
}

#[track_caller]
fn place_of(person: &Actor, words: &str) -> Vec3 {
    let found = person.frame().draw_list.texts.iter().find(|text| &*text.text == words);
    found
        .unwrap_or_else(|| panic!("no `{words}` among {:?}", texts(person)))
        .world_from_text
        .translation
        .into()
}

/// The names of the objects that are in sight.
fn drawn(person: &Actor) -> Vec<String> {
    let mut names: Vec<_> = person.scene().solids().into_iter().map(|solid| solid.name).collect();
    names.sort();
    names
}

fn tip(person: &Actor) -> Vec3 {
    person.scene().grips()[0].handle.position
}

#[test]
fn a_duplicate_shows_nobodys_copy_to_the_class() {
    let table = "[[object]]\nname = 'table'\nbox = {}\n[[object]]\nname = 'vase'\nparent = 'table'\nsphere = {}\neach = 'person'";
    let scene = lissom::files::parse(table, "table.toml", ".").unwrap().document;
    let app = scene.objects().fold(App::new(), |app, (_, it)| app.with(Object::clone(it)));
    let mut room = app.simulate().unwrap();
    ["Ada", "Ben"].into_iter().for_each(|name| _ = room.join(name));
    room.run(2.0);
    for name in ["vase (Ada)", "table"] {
        let mut person = if name == "table" { room.host() } else { room.person("Ada") };
        let id = person.tick().room.document().named(name);
        person.command(Command::Select(id));
        person.command(EditCommand::Duplicate);
        room.run(1.0);
    }
    assert!(drawn(&room.person("Ada")).contains(&"vase (Ada) 2".into()));
    assert_eq!(drawn(&room.person("Ben")), ["table", "table 2", "vase (Ben)", "vase 2 (Ben)"]);
}

#[test]
fn a_step_shows_only_its_objects_and_what_is_hidden_can_still_be_followed() {
    let mut room = class(1, &[]);
    let towards_anchor = Ray { origin: vec3(-0.6, 1.22, 0.0), direction: Vec3::NEG_Z };
    let is_anchor = |it: &Object| it.movable;
    assert!(drawn(&room.host()) == ["anchor"] && room.host().scene().grips().is_empty());
    assert!(room.host().scene().pick(towards_anchor, is_anchor).is_some());
    room.host().command(Order::NextStep);
    let host = room.host();
    assert_eq!(
        (drawn(&host), texts(&host).contains(&"Why?".into())),
        (vec!["curve".into()], false)
    );
    assert!(host.scene().pick(towards_anchor, is_anchor).is_none());
    assert_near(host.scene().solids()[0].mesh.bounds().min.with_z(0.0), [-0.6, 1.2, 0.0], 0.04);
    assert_eq!(host.frame().draw_list.settings.sky.background, Some(Color::hex(0x102030)));
}

#[test]
fn a_stroke_stays_with_its_step_or_its_copy_and_cannot_be_erased_from_another() {
    let mut room = class(1, &["Ada"]);
    let across = |room: &mut Simulation, tool| {
        let mut ada = room.person("Ada");
        ada.command(Command::Tool(tool))
            .point_at([0.6, 1.9, -1.0])
            .press()
            .sweep_to([0.8, 1.9, -1.0], 0.3)
            .release();
    };
    across(&mut room, Tool::Tube);
    assert_eq!(drawn(&room.host()), ["anchor", "tube 5"]);
    assert_eq!(drawn(room.host().command(Order::NextStep)), ["curve"]);
    room.run(2.0);
    across(&mut room, Tool::Erase);
    across(&mut room, Tool::Tube);
    assert_eq!(
        [drawn(&room.person("Ada")).len(), drawn(&room.host()).len()],
        [2, 1],
        "it is in her copy"
    );
    assert_eq!(drawn(room.host().command(Order::PreviousStep)), ["anchor", "tube 5"]);
}

#[test]
fn a_desk_follows_the_step_and_the_teacher_leaves_and_returns_and_a_headset_is_never_moved() {
    let mut room = class(1, &["Ada", "Hana"]);
    let stood = room.person("Hana").wear_headset().frame().world_from_tracking;
    let body = |room: &mut Simulation| room.person("Ada").tick().me.head.position;
    let (eye, seat) =
        (|room: &mut Simulation| room.person("Ada").frame().desk_eye.position, body(&mut room));
    assert_near(eye(&mut room), [0.0, 1.5, 0.5], 1e-4);
    assert!(seat.distance(eye(&mut room)) > 0.5, "her body stays in her seat");

    room.host().command(Order::Lead(true)).look_at([0.0, 1.0, -1.0], [1.0, 1.6, 1.0]);
    room.run(3.0);
    assert_near(eye(&mut room), [1.0, 1.6, 1.0], 0.01);
    assert_near(
        room.person("Ada").frame().desk_eye.forward(),
        room.host().frame().desk_eye.forward(),
        0.02,
    );
    assert_eq!(body(&mut room), seat);

    for walk in [Vec3::X, Vec3::ZERO] {
        room.person("Ada").input().desk.as_mut().unwrap().walk = walk;
        room.run(0.2);
    }
    let own = eye(&mut room);
    room.host().command(Order::NextStep);
    room.run(3.0);
    assert_eq!((eye(&mut room), body(&mut room)), (own, own), "she has left");
    room.person("Ada").command(ClassCommand::Follow(true));
    room.run(3.0);
    assert_near(eye(&mut room), [0.2, 1.4, 0.2], 0.01);
    assert_eq!(room.person("Hana").frame().world_from_tracking, stood);
}

#[test]
fn teaching_views_that_the_teacher_shows_reach_everyone() {
    let mut room = class(2, &["Ada"]);
    let before = room.person("Ada").frame().draw_list.lines.len();
    room.host().command(Order::Views([View::Frames].into_iter().collect()));
    assert!(room.person("Ada").frame().draw_list.lines.len() > before + 10);
}

#[test]
fn each_works_on_their_own_copy_in_one_place_and_the_teacher_tours_and_shows_them() {
    let mut room = class(2, &["Ben", "Ada"]);
    let ends = [("Ada", vec3(0.4, 1.3, -1.0)), ("Ben", vec3(0.1, 1.1, -1.0))];
    for (name, end) in ends {
        room.person(name).wear_headset().reach(TIP).press().sweep_to(end, 0.2).release();
        assert_eq!(drawn(&room.person(name)), [format!("curve ({name})")]);
    }
    room.run(1.0);
    assert_eq!(tip(&room.host()), TIP);
    for (name, end) in [ends[0], ends[1], ends[0]] {
        assert_near(tip(room.host().command(ClassCommand::Tour(1))), end, 1e-4);
        assert_near(tip(&room.person(name)), end, 1e-4);
    }
    room.host().command(ClassCommand::Share(true));
    let mut ben = room.person("Ben");
    assert!(drawn(&ben) == ["curve (Ada)"] && texts(&ben).contains(&"Ada".into()));
    ben.reach(ends[0].1).press().sweep_to(TIP, 0.2).release();
    assert_near(tip(&room.person("Ada")), ends[0].1, 1e-4);
    room.host().command(ClassCommand::Share(false));
    assert_eq!(
        [drawn(&room.host()), drawn(&room.person("Ben"))],
        [["curve (Ada)"], ["curve (Ben)"]]
    );
}

#[test]
fn side_by_side_every_copy_is_in_view_in_a_place_of_its_own() {
    let names: Vec<_> = (1..=7).map(|number| format!("S{number}")).collect();
    let mut room = class(2, &Vec::from_iter(names.iter().map(String::as_str)));
    let mut host = room.host();
    host.command(ClassCommand::Look(Showing::All));
    let labels = host.frame().draw_list.texts.iter().filter(|text| &*text.text == "Mine");
    let places: Vec<Vec3> = labels.map(|text| text.world_from_text.translation.into()).collect();
    assert_eq!((places.len(), drawn(&host).len(), host.scene().grips().len()), (7, 7, 0));
    for (index, place) in places.iter().enumerate() {
        let seen =
            lissom::interact::desk_projection(host.frame().desk_eye, 16.0 / 9.0, *place).unwrap();
        assert!(
            seen.abs().max_element() < 1.0
                && places[..index].iter().all(|it| it.distance(*place) > 0.3)
        );
    }
    // The exercise is left of the line of sight, and the grid is not.
    let across = |words| {
        let eye = host.frame().desk_eye;
        lissom::interact::desk_projection(eye, 16.0 / 9.0, place_of(&host, words)).unwrap().x
    };
    let sides = Vec::from_iter(names.iter().map(|name| across(name.as_str())));
    let (left, right) = sides.iter().fold((1f32, -1f32), |(a, b), x| (a.min(*x), b.max(*x)));
    assert!((left + right).abs() < 0.15, "{sides:?}");
    host.command(ClassCommand::Look(Showing::WorkOf("S3".into())));
    assert_eq!((tip(&host), place_of(&host, "Mine")), (TIP, vec3(0.0, 1.7, -1.0)));
}

#[test]
fn a_click_on_a_poll_answers_it_and_everyone_sees_the_chart() {
    let mut room = class(1, &["Ada", "Ben"]);
    room.person("Ben").wear_headset();
    for name in ["Ada", "Ben"] {
        let no = place_of(&room.person(name), "No");
        room.person(name).click(no);
    }
    let host = room.host();
    assert!(texts(&host).contains(&"2 answers".into()));
    assert_eq!(place_of(&host, "2").y, place_of(&host, "No").y);
}

#[test]
fn the_wrist_teaches_raises_a_hand_and_hands_in() {
    let mut room = class(1, &["Ada"]);
    at_wrist(&mut room.person("Ada")).tap("Raise hand").tap("Class").tap("I am stuck");
    let has_teacher = |ada: &Actor| texts(ada).contains(&"Host".into());
    room.run(1.0);
    assert!(has_teacher(&room.person("Ada")));
    room.person("Ada").tap("View").tap("Hide people");
    room.run(1.0);
    assert!(!has_teacher(&room.person("Ada")));
    let mut host = room.host();
    let panel = at_wrist(&mut host).tap("Class").steady();
    assert!(["1 of 2   Ask", "Wait for them.", "HANDS UP"].iter().all(|it| panel.shows(it)));
    assert!(texts(host.tap("Open: Why?")).contains(&"0 answers · closed".into()));
    assert_eq!(host.tick().room.class().texts, [("Ada".into(), "I am stuck".into())]);
    host.tap("Next");
    room.person("Ada").tap("Hand in");
    room.host().tap("Next copy");
    assert!(texts(&room.host()).contains(&"Ada · handed in".into()));
}

#[test]
fn at_a_desk_a_raised_hand_is_a_hand_above_the_head() {
    let mut room = class(1, &["Ada"]);
    let me = room.person("Ada").command(Act::Hand(true)).tick().me;
    assert!(me.hands[0].unwrap().wrist.position.y > me.head.position.y + 0.2);
}
