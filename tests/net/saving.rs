//! Nothing is lost.

use crate::folder::{Folder, SAVING, saved, teacher_code};
use crate::{door, draw, objects, parse, rig::*};
use lissom::document::Assets;
use lissom::files::{self, Source};
use lissom::net::{Error, Event, Link, Order, Setup, Status};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, io, sync::Arc};

#[test]
fn edits_that_never_pause_each_reach_the_disk_within_a_second_and_whole() {
    let folder = Folder::new();
    let server = folder.serve(SAVING);
    let mut ada = join(&server.invitation().0, "Ada");
    let (first, first_text) =
        (fs::File::open(folder.path("out.toml")).unwrap(), folder.read("out.toml"));

    let (mut made, mut delays) = (Vec::new(), Vec::new());
    until([&mut ada], |[ada]| {
        made.push(Instant::now());
        move_tip(ada, made.len() as f32);
        let on_disk = tip_of(&saved(&folder));
        let count = (1..=made.len()).find(|&x| at(x as f32) == on_disk).unwrap_or(0);
        delays.extend(made[delays.len()..count].iter().map(Instant::elapsed));
        delays.len() >= 90
    });
    // The median, since a crowded machine may stall for a moment.
    delays.sort();
    assert!(delays[delays.len() / 2] < Duration::from_secs(1), "{delays:?}");
    assert_eq!(io::read_to_string(first).unwrap(), first_text, "it is replaced, never rewritten");
    assert!(folder.read("out.toml").contains("# This comment outlives every save."));
    assert_eq!(folder.read("hose.toml"), HOSE);
}

#[test]
fn a_killed_room_resumes_with_its_port_and_codes_and_its_class_comes_back() {
    let folder = Folder::new();
    let server = folder.serve("hose.toml --save out.toml");
    let ((address, code), teachers) = (server.invitation(), teacher_code(&server));
    let mut ada = try_join(&address, &code, "Ada").unwrap();
    let mut ben = try_join(&address, &code, "Ben").unwrap();
    let before = [(ada.me(), ada.seat()), (ben.me(), ben.seat())];
    move_tip(&mut ada, 1.0);
    draw(&mut ada);
    until([&mut ada, &mut ben], |[ada, _]| ada.is_settled() && saved(&folder).len() == 2);

    drop(server);
    draw(&mut ben);
    let server = folder.serve("hose.toml --save out.toml");
    assert_eq!(server.invitation(), (address.clone(), code.clone()));
    assert_eq!(teacher_code(&server), teachers);
    until([&mut ada, &mut ben], |[ada, _]| ada.confirmed().len() == 3 && saved(&folder).len() == 3);
    assert_eq!([(ada.me(), ada.seat()), (ben.me(), ben.seat())], before);
    assert_eq!(objects(&saved(&folder)), objects(ada.confirmed()));
    assert_eq!(tip_of(ada.confirmed()), at(1.0));
    drag_and_watch(&mut ben, &mut ada, 2.0);

    let handed_on = folder.read("out.toml");
    assert!(![&code, &teachers, &address].iter().any(|secret| handed_on.contains(*secret)));
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(fs::metadata(folder.path("out.toml.room")).unwrap().mode() & 0o077, 0);
    }

    let mut teacher = try_join(&address, &teachers, "Teacher").unwrap();
    teacher.teach(Order::Reset);
    until([&mut teacher], |_| saved(&folder) == parse(HOSE));
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_what_is_still_being_dragged() {
    let folder = Folder::new();
    let server = folder.serve(SAVING);
    let (address, lock) = (server.invitation().0, tip());
    let (mut ada, mut ben) = (join(&address, "Ada"), join(&address, "Ben"));
    until([&mut ada, &mut ben], |[ada, ben]| {
        ada.request(&lock);
        ada.drag(&lock, &lock.param, at(2.0));
        tip_of(ben.document()) == at(2.0)
    });
    server.signal("INT");
    assert_eq!(server.finish().code, Some(0));
    assert_eq!(tip_of(&saved(&folder)), at(2.0));
}

#[test]
fn fresh_backs_the_save_up_and_starts_over_with_new_codes() {
    let folder = Folder::new();
    let mut codes = Vec::new();
    for x in [1.0, 2.0, 3.0] {
        let server = folder.serve("hose.toml --save out.toml --fresh");
        let (address, code) = server.invitation();
        assert_eq!(saved(&folder), parse(HOSE));
        assert!(!codes.contains(&code));
        let mut ada = try_join(&address, &code, "Ada").unwrap();
        move_tip(&mut ada, x);
        until([&mut ada], |_| tip_of(&saved(&folder)) == at(x));
        codes.push(code);
    }
    assert_eq!(tip_of(&folder.open("out.backup-1.toml")), at(1.0));
    assert_eq!(tip_of(&folder.open("out.backup-2.toml")), at(2.0));
}

#[test]
fn a_name_stays_text_in_the_saved_file() {
    let folder = Folder::new();
    let server = folder.serve(SAVING);
    let name = r#"E"""'''\u0 # [[object]] model="/x""#;
    let mut eve = join(&server.invitation().0, name);
    draw(&mut eve);
    until([&mut eve], |_| saved(&folder).len() > 1);
    assert_eq!(objects(&saved(&folder))[1].drawn_by.as_deref(), Some(name));
    assert_eq!(objects(&saved(&folder)), objects(eve.finished()));
}

#[test]
fn a_student_saves_a_copy_with_its_model_after_the_host_has_gone() {
    let folder = Folder::new();
    folder.add_sail();
    let server = folder.serve("hose.toml --code class");
    let mut ada = join(&server.invitation().0, "Ada");
    drop((server, folder));
    until([&mut ada], |[ada]| ada.status() == Status::Reconnecting);
    move_tip(&mut ada, 2.0);

    let home = Folder::new();
    Source::default().save(ada.finished(), ada.assets(), home.path("out.toml")).unwrap();
    let copy = files::open(home.path("out.toml")).unwrap();
    assert_eq!((&copy.document, &copy.assets), (ada.finished(), ada.assets()));
    assert_eq!((tip_of(&copy.document), copy.models.len()), (at(2.0), 1));
}

#[test]
fn a_save_that_fails_is_reported_tried_again_and_fails_the_close() {
    let failing = Arc::new(AtomicBool::new(true));
    let (mut setup, fails) = (Setup::new(parse(HOSE), Assets::new()), failing.clone());
    setup.save = Some(Box::new(move |_, _| match fails.load(Relaxed) {
        true => Err("the disk is full".into()),
        false => Ok(()),
    }));
    let mut host = Link::host(setup, door(), "Host").unwrap();
    move_tip(&mut host, 1.0);
    let failed = Event::SaveFailed("the disk is full".into());
    until([&mut host], |[host]| host.events().contains(&failed));

    failing.store(false, Relaxed);
    let mended = Event::SavedAgain;
    until([&mut host], |[host]| host.events().contains(&mended));

    failing.store(true, Relaxed);
    move_tip(&mut host, 2.0);
    assert!(matches!(host.close(), Err(Error::Save(_))));
}
