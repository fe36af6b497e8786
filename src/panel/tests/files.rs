//! Lessons, and opening and saving files.

use super::*;
use std::path::{Path, PathBuf};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn drop_file(seat: &mut Seat, path: PathBuf) {
    seat.pass(RawInput {
        dropped_files: vec![std::sync::Arc::new(Dropped(path))],
        ..RawInput::default()
    });
    seat.rest();
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn a_lesson_opens_at_once_unless_there_is_work_to_lose() {
    let mut ada = Seat::new("Ada", "");
    ada.click("Scene").click("Limited bend");
    until([&mut ada], |[ada]| ada.document().named("pencil").is_some());
    assert!(!ada.overview().changed);

    ada.click("Objects").click("pencil").click("Duplicate").click("Scene").click("Curled noise");
    assert!(ada.shows("unless you save a copy"));
    assert!(
        ada.context
            .layer_id_at(egui::pos2(1200.0, 50.0))
            .is_some_and(|it| it.order != egui::Order::Background)
    );
    assert!(
        ada.click("Cancel").overview().progress.is_none()
            && ada.document().named("pencil 2").is_some()
    );
    ada.click("Curled noise").click("Go ahead");
    until([&mut ada], |[ada]| ada.document().settings().title.as_deref() == Some("Curled noise"));
}

#[test]
fn a_file_is_found_by_typing_and_by_clicking() {
    let folder =
        folder_with(&[("week 2/Pipes.TOML", SCENE), ("week 2/notes.txt", ""), ("empty.toml", "")]);
    let mut ada = Seat::new("Ada", "");
    ada.press(Modifiers::COMMAND, Key::O)
        .enter(&format!(" \"{}\" ", folder.path().display()))
        .click("week 2");
    assert!(!ada.shows("notes.txt"));
    ada.click("Pipes.TOML");
    until([&mut ada], |[ada]| ada.document().len() == 3);

    ada.press(Modifiers::COMMAND, Key::O).enter("../emty.toml");
    assert!(ada.shows("There is no file called"));
    ada.press(Modifiers::COMMAND, Key::A).enter("../empty.toml");
    until([&mut ada], |[ada]| ada.document().is_empty());
}

#[test]
fn a_dropped_file_opens_and_a_bad_one_says_why_until_that_is_closed() {
    let folder =
        folder_with(&[("good.toml", SCENE), ("bad.toml", "[[object]]\ntube = { radus = 1 }")]);
    let mut ada = Seat::new("Ada", "");
    drop_file(&mut ada, folder.path().join("good.toml"));
    until([&mut ada], |[ada]| ada.document().len() == 3);
    drop_file(&mut ada, folder.path().join("bad.toml"));
    until([&mut ada], |[ada]| ada.shows("bad.toml:2:10") && ada.shows("did you mean `radius`"));
    assert!(!ada.click("Close").shows("bad.toml") && ada.document().len() == 3);
}

#[test]
fn a_copy_gets_its_ending_and_replaces_a_file_only_when_told_to() {
    let folder = folder_with(&[("mine.toml", "# precious")]);
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let mut ada = Seat::new("Ada", SCENE);
    ada.click("Objects").click("hose").type_beside("radius", "0.07");
    assert!(ada.overview().changed);
    ada.press(Modifiers::COMMAND, Key::S).enter(&folder.path().join("week 1.5").to_string_lossy());
    until([&mut ada], |[ada]| ada.shows("saved"));
    assert_eq!(read("week 1.5.toml"), SCENE.replace("0.03 }", "0.07 }"));
    assert!(!ada.overview().changed);

    ada.press(Modifiers::COMMAND, Key::S).enter("mine").click("Cancel");
    assert!(ada.overview().progress.is_none() && read("mine.toml") == "# precious");
    ada.press(Modifiers::COMMAND, Key::S).click("mine.toml").click("Replace");
    until([&mut ada], |_| read("mine.toml") == read("week 1.5.toml"));
}
