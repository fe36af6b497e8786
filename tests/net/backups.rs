//! Work is never discarded without a backup and a message that names it.

use crate::folder::{Folder, SAVING, dragged, saved};
use crate::{draw, parse, rig::*};
use lissom::app::open_scene;
use lissom::net::{Event, Link, Order};
use std::fs;

/// Waits for a message with these words, and gives the backup that it names.
fn backup_after(server: &Process, teacher: &mut Link, words: &str) -> String {
    let mut named = None;
    until([teacher], |[teacher]| {
        let mut messages = teacher.events().into_iter().filter_map(|event| event.message());
        named = messages.find(|line| line.contains(words)).and_then(|line| kept_as(&line));
        named.is_some()
    });
    server.says(&format!("kept as `{}`", named.as_ref().unwrap()));
    named.unwrap()
}

#[test]
fn a_reset_a_switch_and_clearing_strokes_each_keep_the_classs_work() {
    let folder = Folder::new();
    let (server, mut teacher) = dragged(&folder, SAVING);
    draw(&mut teacher);
    teacher.teach(Order::ClearStrokes("Teacher".into()));
    let backup = folder.open(&backup_after(&server, &mut teacher, "strokes of Teacher"));
    assert_eq!(backup.len(), 2);

    teacher.teach(Order::Reset);
    assert_eq!(tip_of(&folder.open(&backup_after(&server, &mut teacher, "reset"))), at(2.0));
    until([&mut teacher], |_| saved(&folder) == parse(HOSE));

    move_tip(&mut teacher, 3.0);
    let wheel = open_scene(Some("wheel".as_ref())).unwrap();
    teacher.switch(wheel.document.clone(), &wheel.assets);
    let backup = backup_after(&server, &mut teacher, "switched");
    assert_eq!((&*backup, tip_of(&folder.open(&backup))), ("out.backup-3.toml", at(3.0)));
    assert!(folder.read(&backup).contains("# This comment outlives every save."));
    until([&mut teacher], |_| saved(&folder) == wheel.document);
}

#[test]
fn only_the_latest_twenty_backups_are_kept_and_one_is_gone_back_to_as_the_manual_says() {
    let folder = Folder::new();
    let (server, mut teacher) = dragged(&folder, SAVING);
    for x in 1..=22 {
        move_tip(&mut teacher, x as f32);
        teacher.teach(Order::Reset);
        backup_after(&server, &mut teacher, &format!("backup-{x}."));
    }
    let present = (1..=30).filter(|x| folder.path(&format!("out.backup-{x}.toml")).exists());
    assert_eq!(Vec::from_iter(present), Vec::from_iter(3..=22));

    drop(server);
    fs::copy(folder.path("out.backup-7.toml"), folder.path("out.toml")).unwrap();
    let server = folder.serve(SAVING);
    assert_eq!(tip_of(join(&server.invitation().0, "Ada").confirmed()), at(7.0));
}

#[test]
fn a_reset_of_an_untouched_room_pushes_no_backup_out() {
    let folder = Folder::new();
    let (server, mut teacher) = dragged(&folder, SAVING);
    for _ in 0..3 {
        teacher.teach(Order::Reset);
        until([&mut teacher], |[teacher]| teacher.events().contains(&Event::SceneReplaced));
    }
    draw(&mut teacher);
    teacher.teach(Order::Reset);
    backup_after(&server, &mut teacher, "backup-2.");
    assert_eq!(folder.open("out.backup-2.toml").len(), 2);
}

#[test]
fn a_save_that_someone_else_has_changed_is_backed_up_before_it_is_replaced() {
    let folder = Folder::new();
    let (server, mut teacher) = dragged(&folder, SAVING);
    until([&mut teacher], |_| tip_of(&saved(&folder)) == at(2.0));
    let theirs = folder.read("out.toml") + "\n[[object]]\nbox = {}\n";
    folder.write("out.toml", &theirs);
    move_tip(&mut teacher, 3.0);
    assert_eq!(folder.read(&backup_after(&server, &mut teacher, "someone else")), theirs);
    until([&mut teacher], |_| tip_of(&saved(&folder)) == at(3.0));
}

#[test]
fn what_an_author_adds_to_a_scene_that_is_its_own_save_survives_the_next_drag() {
    let folder = Folder::new();
    let (_server, mut teacher) = dragged(&folder, "hose.toml --save hose.toml");
    until([&mut teacher], |_| tip_of(&folder.open("hose.toml")) == at(2.0));
    // Their editor still has the file as it was before the drag.
    folder.write("hose.toml", &format!("{HOSE}\n[[object]]\nname = 'brick'\nbox = {{}}\n"));
    move_tip(&mut teacher, 3.0);
    until([&mut teacher], |[teacher]| {
        let file = folder.open("hose.toml");
        file.named("brick").is_some() && tip_of(&file) == at(3.0) && teacher.confirmed().len() == 2
    });
}

#[test]
fn a_mistake_in_a_scene_that_is_its_own_save_is_backed_up_before_it_is_replaced() {
    let folder = Folder::new();
    let (server, mut teacher) = dragged(&folder, "hose.toml --save hose.toml");
    until([&mut teacher], |_| tip_of(&folder.open("hose.toml")) == at(2.0));
    let theirs = format!("{HOSE}\n[[object]]\nbocks = {{}}\n");
    folder.write("hose.toml", &theirs);
    move_tip(&mut teacher, 3.0);
    assert_eq!(folder.read(&backup_after(&server, &mut teacher, "someone else")), theirs);
}

#[cfg(target_os = "linux")]
#[test]
fn work_with_no_save_goes_to_a_recovery_file_that_the_next_start_offers_once() {
    let folder = Folder::new();
    let (server, _teacher) = dragged(&folder, "hose.toml");
    server.signal("INT");
    let closed = server.finish();
    let recovery = kept_as(&closed.stderr).expect(&closed.stderr);
    assert_eq!((closed.code, tip_of(&folder.open(&recovery))), (Some(0), at(2.0)));
    assert_eq!(folder.read("hose.toml"), HOSE);

    for is_offered in [true, false] {
        let server = folder.serve("hose.toml");
        server.invitation();
        server.signal("INT");
        let said = server.finish().stderr;
        assert_eq!(said.contains(&recovery), is_offered, "{said}");
        assert_eq!(kept_as(&said), None, "nothing was done, so nothing is kept");
    }
}

#[cfg(unix)]
#[test]
fn saved_means_that_the_file_is_there_even_if_it_was_deleted_after_the_last_edit() {
    let folder = Folder::new();
    folder.add_sail();
    let (server, mut teacher) = dragged(&folder, SAVING);
    until([&mut teacher], |_| tip_of(&saved(&folder)) == at(2.0));
    for name in ["out.toml", "sail.obj"] {
        fs::remove_file(folder.path(name)).unwrap();
    }
    server.signal("INT");
    assert!(server.finish().stderr.contains("saved `out.toml`"));
    let resumed = lissom::files::open(folder.path("out.toml")).unwrap();
    assert_eq!((&resumed.document, &resumed.assets), (teacher.confirmed(), teacher.assets()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_last_save_that_fails_is_not_called_saved_and_goes_to_a_recovery_file() {
    let folder = Folder::new();
    fs::create_dir(folder.path("stick")).unwrap();
    let (server, mut teacher) = dragged(&folder, "hose.toml --save stick/out.toml");
    until([&mut teacher], |_| tip_of(&folder.open("stick/out.toml")) == at(2.0));
    fs::remove_dir_all(folder.path("stick")).unwrap();
    server.signal("INT");
    let closed = server.finish();
    closed.assert_failed_with("stick/out.toml");
    assert!(!closed.stderr.contains("saved `"), "{}", closed.stderr);
    assert_eq!(tip_of(&folder.open(&kept_as(&closed.stderr).unwrap())), at(2.0));
}
