//! Save, Save as, and the questions that offer them.

use super::files::{drop_files, folder_with, folder_with_assets};
use super::*;
use crate::interact::Command;
use crate::panel::window_title;
use crate::room::Order;
use std::fs;
use std::path::Path;

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

fn title(seat: &Seat) -> String {
    window_title(&seat.overview()).unwrap_or_default()
}

fn set_radius(seat: &mut Seat, radius: f32) {
    let id = seat.document().named("hose").unwrap();
    let edit = crate::document::Edit::Set { id, param: "tube.radius".into(), value: radius.into() };
    seat.participant.command(Command::Edit(edit));
    seat.rest();
}

fn open(seat: &mut Seat, path: &Path) {
    drop_files(seat, [path.into()]);
    until([seat], |[seat]| seat.overview().files.path.as_deref() == Some(path));
}

/// Presses Ctrl + S, or types a path into the dialog that is open, and waits for the file.
fn save(seat: &mut Seat, typed: Option<&Path>) {
    let before = seat.overview().files.saves.done;
    match typed {
        Some(path) => seat.enter(&path.to_string_lossy()),
        None => seat.press(Modifiers::COMMAND, Key::S),
    };
    until([seat], |[seat]| seat.overview().files.saves.done > before);
}

#[test]
fn save_asks_for_a_file_once_and_replaces_another_only_when_told_to() {
    let folder = folder_with(&[("mine.toml", "# precious")]);
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let mut ada = Seat::new("Ada", SCENE);
    set_radius(&mut ada, 0.07);
    assert_eq!(title(&ada), "*Untitled");
    save(ada.press(Modifiers::COMMAND, Key::S), Some(&folder.path().join("week 1.5")));
    assert_eq!(read("week 1.5.toml"), SCENE.replace("0.03 }", "0.07 }"));
    set_radius(&mut ada, 0.08);
    assert_eq!(title(&ada), "*week 1.5.toml");
    save(&mut ada, None);
    assert_eq!(read("week 1.5.toml"), SCENE.replace("0.03 }", "0.08 }"));
    assert_eq!(title(&ada), "week 1.5.toml");
    assert_eq!(names_in(folder.path()), ["mine.toml", "week 1.5.toml"]);

    ada.press(SHIFTED, Key::S).enter("mine").click("Cancel");
    assert!(ada.overview().progress.is_none() && read("mine.toml") == "# precious");
    ada.press(SHIFTED, Key::S).click("mine.toml").click("Replace");
    until([&mut ada], |[ada]| title(ada) == "mine.toml");
    assert_eq!(read("mine.toml"), read("week 1.5.toml"));
    assert_eq!(read("mine.backup-1.toml"), "# precious");
}

#[test]
fn a_saved_file_keeps_its_comments_and_the_history_and_is_what_reloads_and_resets_start_from() {
    let text = format!("# Week 2.\n{SCENE}");
    let folder = folder_with(&[("week.toml", &text)]);
    let path = folder.path().join("week.toml");
    for mut ada in [Seat::new("Ada", ""), Seat::hosting_scene("Ada", "")] {
        fs::write(&path, &text).unwrap();
        open(&mut ada, &path);
        ada.participant.command(Command::Add(ada.object("vase").clone().into()));
        set_radius(&mut ada, 0.07);
        save(&mut ada, None);
        let saved = fs::read_to_string(&path).unwrap();
        assert!(saved.starts_with(&text.replace("0.03 }", "0.07 }")), "{saved}");

        // The added vase is now the file's, so the author's next version must not add it again.
        fs::write(&path, saved.replace("angle = 40", "angle = 50")).unwrap();
        until([&mut ada], |[ada]| ada.number("tap", "deform.0.bend.angle") == 50.0);
        assert_eq!((ada.document().len(), title(&ada).as_str()), (4, "week.toml"));
        assert_eq!(ada.click("Undo").number("hose", "tube.radius"), 0.03);
        ada.participant.command(Command::Teach(Order::Reset));
        until([&mut ada], |[ada]| ada.number("hose", "tube.radius") == 0.07);
        assert_eq!((ada.document().len(), title(&ada).as_str()), (4, "week.toml"));
        save(&mut ada, None);
        assert_eq!(names_in(folder.path()), ["week.toml"]);
    }
}

#[test]
fn new_and_closing_go_on_after_save_first_but_not_if_it_is_cancelled_or_fails() {
    let folder = folder_with(&[("gone/week.toml", SCENE)]);
    let mut ada = Seat::new("Ada", SCENE);
    set_radius(&mut ada, 0.07);
    ada.press(Modifiers::COMMAND, Key::N).click("Save first").click("Cancel");
    save(ada.press(Modifiers::COMMAND, Key::S), Some(&folder.path().join("gone/first")));
    assert_eq!(ada.document().len(), 3);

    set_radius(&mut ada, 0.08);
    fs::remove_dir_all(folder.path().join("gone")).unwrap();
    ada.press(Modifiers::COMMAND, Key::N).click("Save first");
    until([&mut ada], |[ada]| ada.overview().files.saves.failed == 1);
    fs::create_dir(folder.path().join("gone")).unwrap();
    save(&mut ada, None);
    assert_eq!(ada.document().len(), 3);

    set_radius(&mut ada, 0.09);
    ada.press(Modifiers::COMMAND, Key::N).click("Save first");
    until([&mut ada], |[ada]| ada.document().is_empty());
    assert!(fs::read_to_string(folder.path().join("gone/first.toml")).unwrap().contains("0.09 }"));
    assert_eq!(title(&ada), "");

    open(&mut ada, &folder.path().join("gone/first.toml"));
    set_radius(&mut ada, 0.05);
    ada.panel.ask_to_close(&ada.overview());
    ada.rest().click("Save first");
    until([&mut ada], |[ada]| ada.view.closes);
    assert!(fs::read_to_string(folder.path().join("gone/first.toml")).unwrap().contains("0.05 }"));
}

#[test]
fn a_students_file_is_forgotten_when_the_teacher_switches_the_scene() {
    let folder = tempfile::tempdir().unwrap();
    let mut ada = Seat::hosting("Ada");
    let mut ben = Seat::joining("Ben", &mut ada);
    save(ben.press(Modifiers::COMMAND, Key::S), Some(&folder.path().join("notes")));
    assert_eq!(title(&ben), "notes.toml");
    ada.press(Modifiers::COMMAND, Key::N).click("Go ahead");
    until([&mut ada, &mut ben], |[_, ben]| ben.document().is_empty());
    assert!(ben.press(Modifiers::COMMAND, Key::S).shows("Save as"));
}

#[test]
fn added_files_are_copied_beside_the_scene_unless_they_are_in_its_folder() {
    let (downloads, home) = (folder_with_assets(), folder_with_assets());
    let mut ada = Seat::new("Ada", "");
    let files = [downloads.path().join("My cat.png"), home.path().join("sky.png")];
    drop_files(&mut ada, files.into_iter().chain([downloads.path().join("tile.obj")]));
    until([&mut ada], |[ada]| ada.document().len() == 3);
    save(ada.press(Modifiers::COMMAND, Key::S), Some(&home.path().join("gallery")));
    drop(downloads);
    let opened = crate::files::open(home.path().join("gallery.toml")).unwrap();
    let text = opened.source.text().unwrap();
    assert!(["\"sky.png\"", "\"My-cat-", "\"tile-"].iter().all(|it| text.contains(it)), "{text}");
    assert_eq!((opened.warnings.len(), opened.assets.len()), (0, 3));
}

#[test]
fn a_lesson_is_backed_up_once_before_its_class_is_saved_into_it() {
    let folder = folder_with(&[("week.toml", SCENE)]);
    let mut ada = Seat::hosting_scene("Ada", "");
    open(&mut ada, &folder.path().join("week.toml"));
    let mut ben = Seat::joining("Ben", &mut ada);
    for radius in [0.07, 0.08] {
        set_radius(&mut ben, radius);
        until([&mut ada, &mut ben], |[ada, _]| ada.number("hose", "tube.radius") == radius);
        save(&mut ada, None);
    }
    assert_eq!(names_in(folder.path()), ["week.backup-1.toml", "week.toml"]);
    assert_eq!(fs::read_to_string(folder.path().join("week.backup-1.toml")).unwrap(), SCENE);
}

#[test]
fn saving_in_the_middle_of_a_name_saves_that_name() {
    let folder = folder_with(&[("week.toml", SCENE)]);
    let mut ada = Seat::new("Ada", "");
    open(&mut ada, &folder.path().join("week.toml"));
    ada.click("Objects").click("vase");
    ada.click_at(ada.beside("name")[0].1.center()).press(Modifiers::COMMAND, Key::A).write("urn");
    save(&mut ada, None);
    let saved = fs::read_to_string(folder.path().join("week.toml")).unwrap();
    assert_eq!(saved, SCENE.replace("vase", "urn"));
}
