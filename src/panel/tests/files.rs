//! Lessons, and opening files and adding them to a scene.

use super::*;
use crate::document::{AssetKind, Image, Shape};
use crate::interact::{Change, Command};
use crate::panel::requests::Addition;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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

pub(super) fn drop_files(seat: &mut Seat, paths: impl IntoIterator<Item = PathBuf>) {
    let dropped_files = paths.into_iter().map(|it| Arc::new(Dropped(it)) as _).collect();
    seat.pass(RawInput { dropped_files, ..RawInput::default() });
    seat.rest();
}

pub(super) fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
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
    assert!(ada.shows("unless you save them first"));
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
    ada.enter("../empty.toml");
    until([&mut ada], |[ada]| ada.document().is_empty());
}

#[test]
fn a_dropped_file_opens_and_a_bad_one_says_why_until_that_is_closed() {
    let folder =
        folder_with(&[("good.toml", SCENE), ("bad.toml", "[[object]]\ntube = { radus = 1 }")]);
    let mut ada = Seat::new("Ada", "");
    drop_files(&mut ada, [folder.path().join("good.toml")]);
    until([&mut ada], |[ada]| ada.document().len() == 3);
    drop_files(&mut ada, [folder.path().join("bad.toml")]);
    until([&mut ada], |[ada]| ada.shows("bad.toml:2:10") && ada.shows("did you mean `radius`"));
    assert!(!ada.click("Close").shows("bad.toml") && ada.document().len() == 3);
}

const TRIANGLE: &str =
    "mtllib tile.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1";

/// A model with a material library and a texture, and two pictures that are no part of it.
pub(super) fn folder_with_assets() -> tempfile::TempDir {
    let folder = folder_with(&[("tile.obj", TRIANGLE), ("tile.mtl", "newmtl a\nmap_Kd glaze.png")]);
    for (name, shade) in [("glaze.png", 10), ("My cat.png", 100), ("sky.png", 200)] {
        let image = Image { width: 2, height: 1, rgba: vec![shade; 8] };
        crate::files::write_png(&image, folder.path().join(name)).unwrap();
    }
    folder
}

#[test]
fn dropped_files_are_added_for_everyone_without_a_models_own_and_can_be_undone() {
    let folder = folder_with_assets();
    let mut ada = Seat::hosting("Ada");
    let mut ben = Seat::joining("Ben", &mut ada);
    let names = ["glaze.png", "My cat.png", "tile.mtl", "tile.obj"];
    drop_files(&mut ada, names.map(|name| folder.path().join(name)));
    until([&mut ada, &mut ben], |[_, ben]| {
        ben.document().len() == 5 && ben.participant.link().assets().len() == 2
    });
    assert!(matches!(ben.object("tile").shape, Shape::Model(_)));
    let Shape::Slide(picture) = &ada.object("My cat").shape else { panic!("it is no slide") };
    assert_eq!(ada.overview().files.name_of(picture), Some("My cat.png"));

    ada.click("Undo");
    until([&mut ada, &mut ben], |[_, ben]| ben.document().len() == 4);
    ben.panel.requests.add_from_file(Addition::Picture);
    assert!(ben.rest().shows("Only a teacher can add files"));
}

#[test]
fn one_bad_file_among_several_adds_none() {
    let folder = folder_with_assets();
    std::fs::write(folder.path().join("torn.png"), "no picture").unwrap();
    let mut ada = Seat::new("Ada", "");
    drop_files(&mut ada, ["sky.png", "torn.png"].map(|name| folder.path().join(name)));
    until([&mut ada], |[ada]| ada.shows("torn.png"));
    drop_files(&mut ada, [folder.path().join("tile.mtl")]);
    until([&mut ada], |[ada]| ada.shows("`tile.mtl` is neither a scene, a model nor a picture"));
    assert!(ada.document().is_empty());
}

#[test]
fn a_second_panorama_replaces_the_first_and_a_key_takes_a_file() {
    let folder = folder_with_assets();
    let mut ada = Seat::new("Ada", SCENE);
    ada.panel.requests.add_from_file(Addition::Environment);
    ada.rest().enter(&folder.path().join("sky.png").to_string_lossy());
    until([&mut ada], |[ada]| ada.document().len() == 4);
    let first = ada.object("sky").shape.clone();
    ada.panel.requests.add_from_file(Addition::Environment);
    ada.rest().click("glaze.png");
    until([&mut ada], |[ada]| ada.object("sky").shape != first);
    assert_eq!(ada.document().len(), 4);

    let vase = ada.document().named("vase").unwrap();
    ada.panel.requests.choose_asset_for(vase, AssetKind::Image, |asset| {
        Change::new(move |object| object.material.texture = Some(asset.clone()))
    });
    ada.rest().click("My cat.png");
    until([&mut ada], |[ada]| ada.object("vase").material.texture.is_some());
    ada.participant.command(Command::Undo);
    assert!(ada.rest().object("vase").material.texture.is_none());
}

#[test]
fn a_student_leaves_the_room_for_a_new_scene_but_not_for_a_file_that_will_not_open() {
    let folder = folder_with(&[("bad.toml", "[[object")]);
    let mut ada = Seat::hosting("Ada");
    let mut ben = Seat::joining("Ben", &mut ada);
    drop_files(&mut ben, [folder.path().join("bad.toml")]);
    ben.press(Modifiers::NONE, Key::Escape).press(Modifiers::COMMAND, Key::O);
    ben.enter(&folder.path().join("bad.toml").to_string_lossy()).click("Leave and open it");
    until([&mut ada, &mut ben], |[_, ben]| ben.shows("bad.toml:1"));
    assert!(matches!(ben.overview().status, Status::Joined(_)));

    ben.press(Modifiers::COMMAND, Key::N).click("Leave and open it");
    until([&mut ada, &mut ben], |[ada, ben]| {
        ben.overview().status == Status::Alone && ada.overview().people.len() == 1
    });
    assert_eq!((ada.document().len(), ben.document().len()), (3, 0));
}

#[test]
fn the_selection_is_exported_ready_to_print_and_an_open_surface_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let mut ada = Seat::new("Ada", SCENE);
    ada.participant.command(Command::Select(ada.document().named("vase")));
    ada.rest().press(Modifiers::COMMAND, Key::E).click("Only “vase”").click("Ready to print");
    ada.click("its true size").write("tall").rest();
    assert!(ada.click("Choose a file…").shows("Give a number from 0.1 to 10000"));
    ada.click("tall").press(Modifiers::COMMAND, Key::A).write("120 mm").click("Choose a file…");
    assert!(ada.shows("vase.stl"));
    ada.enter(&folder.path().join("mine").to_string_lossy());
    until([&mut ada], |[ada]| ada.shows("120.0 mm tall, but") && ada.shows("`vase`"));
    let print = crate::files::open(folder.path().join("mine.stl")).unwrap();
    let bounds = print.models.values().next().unwrap().bounds();
    assert!(bounds.min.z.abs() < 1e-3 && (bounds.max.z - 120.0).abs() < 1e-3, "{bounds:?}");
    assert!((bounds.size().x - 120.0 * 0.46 / 0.37).abs() < 0.5, "{bounds:?}");
}
