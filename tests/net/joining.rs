//! Coming in, and coming back.

use crate::{door, parse, peer::TcpOnly, rig::*, room, scene_with_model};
use lissom::document::{Assets, Edit};
use lissom::net::{self, Code, Error, Event, Hold, Invitation, Link, Order, Progress};
use lissom::net::{Role, Setup, Status, Transport};
use std::net::{Shutdown, TcpStream};
use std::{io, thread};

#[test]
fn a_late_joiner_gets_the_models_with_progress() {
    let model: Vec<u8> = (0..1_000_000u32).flat_map(u32::to_le_bytes).collect();
    let (scene, assets) = scene_with_model(&model);
    let (_server, address) = room(scene.clone(), assets.clone());
    let (late, steps) = join_late(&address, [], || {});
    assert_eq!(*late.confirmed(), scene);
    assert!(*late.assets() == assets);

    assert_eq!(steps[0], Progress::Connecting);
    let fetched = steps.iter().filter_map(|step| match *step {
        Progress::Assets { done, total } => Some((done, total)),
        _ => None,
    });
    let fetched: Vec<_> = fetched.collect();
    assert!(!fetched.is_empty() && fetched.is_sorted(), "{steps:?}");
    assert!(fetched.iter().all(|&(done, total)| done < total && total == 4_000_000), "{steps:?}");
}

#[test]
fn a_late_joiner_sees_a_drag_and_its_holder_in_the_first_frame() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    let (mut ada, mut ben, lock) = (join(&address, "Ada"), join(&address, "Ben"), tip());
    until([&mut ada, &mut ben], |[ada, ben]| {
        ada.request(&lock);
        ada.drag(&lock, &lock.param, at(2.0));
        tip_of(ben.document()) == at(2.0)
    });
    let (late, _) = join_late(&address, [&mut ada, &mut ben], || {});
    assert_eq!(late.hold(&lock), Hold::Theirs(ada.me()));
    assert_eq!(tip_of(late.document()), at(2.0));
    assert_eq!(names_around(&late), ["Ada", "Ben"]);
}

#[test]
fn a_room_of_one_opens_to_others_with_its_edits() {
    let mut host = Link::alone(parse(HOSE), Assets::new(), "Host");
    move_tip(&mut host, 1.0);

    let (taken, mut in_use) = (TcpOnly::new(), door());
    in_use.listen = taken.address.parse().unwrap();
    assert!(matches!(host.start_hosting(in_use), Err(Error::PortInUse(_))));
    assert_eq!(host.status(), Status::Alone);

    host.start_hosting(door()).unwrap();
    let mut ada = join(&host.invitation().unwrap().address, "Ada");
    assert_eq!(tip_of(ada.confirmed()), at(1.0));
    assert_eq!([host.role(), ada.role()], [Role::Teacher, Role::Student]);
    drag_and_watch(&mut ada, &mut host, 2.0);
    drag_and_watch(&mut host, &mut ada, 3.0);
}

#[test]
fn a_room_opens_and_closes_in_the_background_while_its_host_works() {
    let (saves, saved) = std::sync::mpsc::channel();
    let mut setup = Setup::new(parse(HOSE), Assets::new());
    setup.save = Some(Box::new(move |scene, _| saves.send(tip_of(scene)).map_err(|_| "".into())));
    let (mut host, lock) = (Link::alone_with(setup, "Host").unwrap(), tip());
    host.request(&lock);
    let title = host.room_title().unwrap();
    let binding = thread::spawn(move || net::Sockets::bind(door(), &title));
    until([&mut host], |[host]| host.hold(&lock) == Hold::Mine && binding.is_finished());
    host.host_on(binding.join().unwrap().unwrap()).unwrap();
    assert_eq!((host.status(), host.hold(&lock)), (Status::Hosting, Hold::Mine));

    let (mut ada, _) = join_late(&host.invitation().unwrap().address, [&mut host], || {});
    assert_eq!(ada.hold(&lock), Hold::Theirs(host.me()));
    host.release(&lock);
    host.teach(Order::Freeze(true));
    let stopping = host.stop_hosting().unwrap();
    let stopped = thread::spawn(|| stopping.wait());
    host.submit(Edit::Set { id: lock.id, param: lock.param.clone(), value: at(2.0) });
    until([&mut host, &mut ada], |[_, ada]| ada.status() == Status::Reconnecting);
    host.resume_alone(stopped.join().unwrap()).unwrap();
    host.pump();
    assert_eq!((host.status(), host.others().count()), (Status::Alone, 0));
    assert!(!host.rules().frozen && !host.events().contains(&Event::ConnectionBack));
    host.close().unwrap();
    assert_eq!(saved.try_iter().last(), Some(at(2.0)));
}

#[test]
fn a_teacher_switches_everyone_to_a_scene_with_a_model() {
    let mut host = Link::host(Setup::new(parse(HOSE), Assets::new()), door(), "Host").unwrap();
    let address = host.invitation().unwrap().address;
    let mut ada = join(&address, "Ada");
    let mut teacher = try_join(&address, TEACHER, "Teacher").unwrap();
    let (scene, assets) = scene_with_model(&[7; 100_000]);
    teacher.switch(scene.clone(), &assets);
    until([&mut host, &mut teacher, &mut ada], |everyone| {
        everyone.iter().all(|link| *link.confirmed() == scene && *link.assets() == assets)
    });
}

#[test]
fn a_code_is_read_as_people_type_it() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    assert!(try_join(&format!(" {address} "), " CLASS ", "Ada").is_ok());
    assert!(matches!(try_join(&address, "clasp", "Ada"), Err(Error::WrongCode)));
    for (length, fits) in [(3, false), (4, true), (64, true), (65, false)] {
        assert_eq!("é".repeat(length).parse::<Code>().is_ok(), fits, "{length}");
    }
}

#[test]
fn addresses_are_read_as_people_type_them() {
    for (typed, meant) in [
        ("127.0.0.1", "127.0.0.1:7457"),
        (" 127.0.0.1:9 ", "127.0.0.1:9"),
        ("::1", "[::1]:7457"),
        ("[::1]:9", "[::1]:9"),
        ("localhost:9", "127.0.0.1:9"),
        ("lissom://127.0.0.1:9/class", "127.0.0.1:9"),
    ] {
        assert_eq!(net::resolve(typed).unwrap()[0].to_string(), meant);
    }
    for (typed, cause) in [
        ("", "four numbers"),
        ("127.0.1", "four numbers"),
        ("127.0.0.256", "four numbers"),
        ("127.0.0.1:70000", "port"),
    ] {
        let message = net::resolve(typed).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let invitation = Invitation::parse("127.0.0.1:9 two words/more").unwrap();
    assert_eq!(Invitation::parse(&invitation.url()), Some(invitation));
}

#[test]
fn the_teacher_closes_the_door_and_removes_someone() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    let mut teacher = try_join(&address, TEACHER, "Teacher").unwrap();
    let mut ada = join(&address, "Ada");
    teacher.teach(Order::CloseDoor(true));
    teacher.teach(Order::Remove(ada.me()));
    until([&mut teacher, &mut ada], |[_, ada]| matches!(ada.status(), Status::Ended(_)));
    assert!(matches!(ada.status(), Status::Ended(reason) if reason.contains("removed you")));
    let refusal = try_join(&address, CLASS, "Ada").err().unwrap().to_string();
    assert!(refusal.contains("closed the door"), "{refusal}");
    assert!(try_join(&address, TEACHER, "Assistant").is_ok());
}

#[test]
fn a_student_becomes_a_teacher_with_the_teachers_code_and_no_other() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    let mut ada = join(&address, "Ada");
    let (before, is_in) = (ada.me(), |ada: &Link| matches!(ada.status(), Status::Joined(_)));
    for code in ["wrong", CLASS] {
        ada.present_code(code.parse().unwrap());
        until([&mut ada], |[ada]| is_in(ada));
        assert!(ada.events().contains(&Event::Notice("that is not the teacher's code".into())));
        assert_eq!(ada.role(), Role::Student);
    }
    ada.present_code(TEACHER.parse().unwrap());
    until([&mut ada], |[ada]| is_in(ada));
    assert_eq!((ada.me(), ada.role()), (before, Role::Teacher));
}

#[test]
fn someone_whose_connection_is_cut_comes_back_as_the_same_person() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    let relay = TcpOnly::new();
    let pass_one_on = || {
        let (near, far) =
            (relay.listener.accept().unwrap().0, TcpStream::connect(&address).unwrap());
        for ends in [[&near, &far], [&far, &near]] {
            let [mut from, mut to] = ends.map(|end| end.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut to));
        }
        near
    };
    let (mut ada, cable) = thread::scope(|scope| {
        let cable = scope.spawn(pass_one_on);
        (join(&relay.address, "Ada"), cable.join().unwrap())
    });
    let mut ben = join(&address, "Ben");
    assert_eq!(ada.status(), Status::Joined(Transport::Tcp));
    drag_and_watch(&mut ada, &mut ben, 1.0);
    let before = (ada.me(), ada.seat());

    // The room is not told, so it still has her old connection when the new one comes.
    cable.shutdown(Shutdown::Both).unwrap();
    until([&mut ada, &mut ben], |[ada, _]| ada.status() == Status::Reconnecting);
    move_tip(&mut ada, 2.0);
    pass_one_on();
    until([&mut ada, &mut ben], |[_, ben]| tip_of(ben.confirmed()) == at(2.0));
    assert_eq!((ada.me(), ada.seat()), before);
    assert_eq!(names_around(&ben), ["Ada"]);
    assert!(ada.events().contains(&Event::ConnectionBack));
    drag_and_watch(&mut ada, &mut ben, 3.0);
}
