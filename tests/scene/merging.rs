//! Saving a scene's file while it runs.

use crate::person::{BENCH, HOSE_END, Person, RIGHT, until};
use crate::{assert_near, document};
use lissom::document::{Document, Id, PersonId};
use lissom::glam::Vec3;
use lissom::interact::RoomCommand;
use lissom::{files, net::Link};
use std::fs;

/// The scene `shown` after its file has changed from `before` to `after`.
fn merged(shown: &str, before: &str, after: &str) -> Document {
    let (mut shown, mut serials) = (document(shown), 0..);
    let new_id = || Id { creator: PersonId(1), serial: serials.next().unwrap() };
    for edit in shown.merging(&document(before), &document(after), new_id) {
        shown.apply(&edit).unwrap();
    }
    shown
}

#[track_caller]
fn assert_means(found: &Document, text: &str) {
    assert_eq!(files::canonical_json(found), files::canonical_json(&document(text)));
}

fn ball(radius: f32, position: [f32; 3]) -> String {
    format!("[[object]]\nsphere = {{ radius = {radius} }}\nposition = {position:?}\n")
}

#[test]
fn a_dragged_value_stays_when_another_is_written() {
    let found = merged(&ball(1.0, [5.0; 3]), &ball(1.0, [0.0; 3]), &ball(2.0, [0.0; 3]));
    assert_means(&found, &ball(2.0, [5.0; 3]));
}

#[test]
fn a_point_that_is_written_replaces_all_of_the_dragged_one() {
    let found = merged(&ball(1.0, [5.0; 3]), &ball(1.0, [0.0; 3]), &ball(1.0, [1.0, 0.0, 0.0]));
    assert_means(&found, &ball(1.0, [1.0, 0.0, 0.0]));
}

#[test]
fn an_object_written_above_an_unnamed_one_does_not_take_its_drag() {
    let (old, dragged, new) = (ball(1.0, [0.0; 3]), ball(1.0, [5.0; 3]), ball(3.0, [0.0; 3]));
    assert_means(&merged(&dragged, &old, &format!("{new}{old}")), &format!("{dragged}{new}"));
}

#[test]
fn strokes_stay_and_what_the_file_drops_goes() {
    let tube = "[[object]]\ntube = { through = [[0, 0, 0], [0, 1, 0]] }\n";
    let stroke = format!("{tube}drawn_by = 'Ada'\n");
    assert_means(&merged(&format!("{stroke}{tube}"), tube, ""), &stroke);
}

#[test]
fn a_child_may_be_written_before_its_new_parent() {
    let (child, parent) = ("[[object]]\nbox = {}\nparent = 'a'\n", "[[object]]\nname = 'a'\n");
    assert_means(&merged("", "", &format!("{child}{parent}")), &format!("{parent}{child}"));
}

#[test]
fn renaming_a_parent_keeps_its_child() {
    let scene = |name| {
        format!(
            "[[object]]\nbox = {{}}\nparent = '{name}'\n[[object]]\nname = '{name}'\nscale = 2\n"
        )
    };
    assert_means(&merged(&scene("a"), &scene("a"), &scene("b")), &scene("b"));
}

#[test]
fn saves_reach_the_room_and_a_broken_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bench.toml");
    fs::write(&path, BENCH).unwrap();
    let opened = files::open(&path).unwrap();
    let mut ada =
        Person::in_headset(Link::alone(opened.document.clone(), opened.assets.clone(), "Ada"));
    ada.participant.watch(&opened);
    let brick_is = |ada: &Person, x: f32| ada.object("brick").transform.position.x == x;
    let complains =
        |ada: &Person| ada.frame.draw_list.texts.iter().any(|it| it.text.contains("bench.toml:"));

    fs::write(&path, BENCH.replace("handles", "handels")).unwrap();
    until([&mut ada], |[ada]| complains(ada));
    assert!(ada.object("hose").handles);

    // The hand that holds the hose goes on dragging it.
    let moved = HOSE_END + Vec3::Y;
    ada.reach(RIGHT, HOSE_END);
    ada.squeeze(RIGHT, 1.0);
    ada.reach(RIGHT, moved);
    let edited =
        BENCH.replace("handles = true", "handles = true\nroughness = 1").replace("-0.6", "-2");
    fs::write(&path, edited).unwrap();
    ada.squeeze(RIGHT, 0.0);
    until([&mut ada], |[ada]| brick_is(ada, -2.0));
    assert_eq!(ada.object("hose").material.roughness, Some(1.0));
    assert_near(ada.hose_end(), moved, 1e-5);
}

#[test]
fn a_scene_that_is_its_own_save_takes_hand_edits_and_keeps_their_wording() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bench.toml");
    fs::write(&path, BENCH).unwrap();
    let mut launch = lissom::app::Launch::default();
    launch.room.save = Some(path.clone());
    let mut ada = Person::in_headset(crate::person::alone());
    ada.participant = launch.open(Some(&path)).unwrap();
    let saved = || fs::read_to_string(&path).unwrap();
    let drag = |ada: &mut Person, to: Vec3| {
        let before = saved();
        ada.reach(RIGHT, ada.hose_end());
        ada.squeeze(RIGHT, 1.0);
        ada.reach(RIGHT, to);
        ada.squeeze(RIGHT, 0.0);
        until([ada], |_| saved() != before);
    };
    until([&mut ada], |[ada]| !ada.participant.scene().grips().is_empty());

    drag(&mut ada, HOSE_END + Vec3::Y);
    fs::write(&path, format!("# By Ada\n{}", saved().replace("-0.6", "-2"))).unwrap();
    until([&mut ada], |[ada]| ada.object("brick").transform.position.x == -2.0);
    assert_near(ada.hose_end(), HOSE_END + Vec3::Y, 1e-5);
    drag(&mut ada, HOSE_END + Vec3::X);
    assert!(saved().starts_with("# By Ada\n"), "{}", saved());
}

#[test]
fn after_a_switch_the_hosts_own_picture_is_saved_by_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("bench.toml"), BENCH).unwrap();
    fs::write(path("talk.toml"), "[[object]]\nplane = {}\ntexture = 'slide.png'\n").unwrap();
    image::RgbImage::new(2, 2).save(path("slide.png")).unwrap();
    let mut launch = lissom::app::Launch::default();
    launch.room.save = Some(path("out.toml"));
    let mut ada = Person::in_headset(crate::person::alone());
    ada.participant = launch.open(Some(&path("bench.toml"))).unwrap();

    ada.participant.command(RoomCommand::Open(path("talk.toml")).into());
    let saved = || fs::read_to_string(path("out.toml")).unwrap();
    until([&mut ada], |_| saved().contains("plane"));
    assert_eq!(saved(), fs::read_to_string(path("talk.toml")).unwrap());
    ada.participant.leave().unwrap();
    let names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.count(), 4, "no copy of the picture is made");
}

#[test]
fn a_chosen_option_stays_until_the_file_drops_it_or_chooses_another() {
    let choice = |keys: &str| format!("[[object]]\nname = 'size'\nchoice = {{ {keys} }}\n");
    let before = choice("options = ['S', 'M', 'L']");
    let shown = choice("options = ['S', 'M', 'L'], value = 'M'");
    for (after, result) in [
        (
            "options = ['S', 'M', 'L'], label = 'A'",
            "options = ['S', 'M', 'L'], label = 'A', value = 'M'",
        ),
        ("options = ['XS', 'S', 'M']", "options = ['XS', 'S', 'M'], value = 'M'"),
        ("options = ['S', 'L']", "options = ['S', 'L']"),
        ("options = ['S', 'M', 'L'], value = 'L'", "options = ['S', 'M', 'L'], value = 'L'"),
    ] {
        assert_means(&merged(&shown, &before, &choice(after)), &choice(result));
    }
}

#[test]
fn a_named_pattern_keeps_a_dragged_value_when_another_is_written() {
    let scene = |keys: &str| {
        let user = "[[object]]\nsphere = {}\nbump = { pattern = 'grain' }\n";
        format!("[[object]]\nname = 'grain'\npattern = {{ {keys} }}\n{user}")
    };
    let found =
        merged(&scene("frequency = 7"), &scene("frequency = 2"), &scene("frequency = 2, seed = 3"));
    assert_means(&found, &scene("frequency = 7, seed = 3"));
}
