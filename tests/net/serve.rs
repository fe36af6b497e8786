//! `lissom serve` and its flags.

use crate::folder::{Folder, teacher_code};
use crate::{ANY_PORT, peer::Peer, rig::*};
use lissom::app::hosting::Flags;
use lissom::net::{Event, Order, Rejection, Role, Status};
use std::net::{TcpListener, UdpSocket};

#[cfg(unix)]
#[test]
fn it_serves_the_gallery_prints_one_line_and_stops_on_ctrl_c() {
    let folder = Folder::new();
    let server = folder.serve("");
    let (address, code) = server.invitation();
    assert_ne!(address.parse::<std::net::SocketAddr>().unwrap().port(), 0);
    let mut ada = try_join(&address, &code, "Ada").unwrap();
    assert_eq!(*ada.confirmed(), lissom::app::open_scene(None).unwrap().document);
    server.says("Ada joined (1 here)");

    server.signal("INT");
    let closed = Event::Notice("the host has closed the room".into());
    until([&mut ada], |[ada]| ada.events().contains(&closed));
    drop(ada);
    let finished = server.finish();
    assert_eq!((finished.code, finished.stdout), (Some(0), format!("{address} {code}\n")));
}

#[cfg(unix)]
#[test]
fn under_nohup_it_outlives_its_terminal() {
    let mut command = std::process::Command::new("nohup");
    command.arg(lissom().get_program()).args(["serve", "bezier", "--listen", ANY_PORT]);
    let server = Process::start(&mut command);
    let (address, code) = server.invitation();
    server.signal("HUP");
    let _ada = try_join(&address, &code, "Ada").unwrap();
    server.says("Ada joined");
    server.signal("TERM");
    assert_eq!(server.finish().code, Some(0));
}

#[test]
fn the_code_is_any_4_to_64_characters() {
    let folder = Folder::new();
    for code in ["-x7Q", "Größe/\"'\\😀", &"z".repeat(64)] {
        let server = folder.serve(&format!("hose.toml --code {code}"));
        let (address, printed) = server.invitation();
        assert_eq!(printed, code);
        assert!(try_join(&address, code, "Ada").is_ok());
    }
    folder.serve("--code abc").finish().assert_failed_with("4 to 64 characters");
    folder.serve(&format!("--code {}", "z".repeat(65))).finish().assert_failed_with("has 65");
    folder.serve("--code same --teacher-code SAME").finish().assert_failed_with("the same as");
}

#[test]
fn a_port_in_use_gets_one_line_and_no_file_is_touched() {
    let folder = Folder::new();
    let (tcp, udp) = (TcpListener::bind(ANY_PORT).unwrap(), UdpSocket::bind(ANY_PORT).unwrap());
    for taken in [tcp.local_addr().unwrap(), udp.local_addr().unwrap()] {
        let finished = folder.serve_at(&taken.to_string(), "hose.toml --save out.toml").finish();
        finished.assert_failed_with(&format!("port {} is already in use", taken.port()));
        assert_eq!((finished.stderr.lines().count(), &*finished.stdout), (1, ""));
        assert!(!folder.path("out.toml").exists());
    }
}

#[test]
fn bad_arguments_name_their_cause() {
    let folder = Folder::new();
    folder.write("bad.toml", "[[object]]\ntube = 3\n");
    folder.write("model.stl", "");
    for (arguments, cause) in [
        ("missing.toml", "missing.toml"),
        ("bad.toml", "bad.toml:2:"),
        ("hose.toml --fresh", "--save"),
        ("hose.toml --save bad.toml", "--fresh"),
        ("hose.toml --save nowhere/out.toml", "nowhere"),
        ("hose.toml --save model.stl", "end the name in .toml"),
    ] {
        let finished = folder.serve(arguments).finish();
        finished.assert_failed_with(cause);
        assert_eq!(finished.stdout, "", "{arguments}");
    }
    folder.serve_at("127.0.1", "").finish().assert_failed_with("four numbers");
}

#[test]
fn only_the_teachers_code_can_freeze_the_room() {
    let folder = Folder::new();
    let server = folder.serve("hose.toml --code class");
    let (address, _) = server.invitation();
    let mut teacher = try_join(&address, &teacher_code(&server), "Teacher").unwrap();
    let mut ada = join(&address, "Ada");
    assert_eq!([teacher.role(), ada.role()], [Role::Teacher, Role::Student]);

    teacher.teach(Order::Freeze(true));
    until([&mut teacher, &mut ada], |[_, ada]| ada.rules().frozen);
    ada.request(&tip());
    let frozen = |event: &Event| matches!(event, Event::Refused { reason: Rejection::Frozen, .. });
    until([&mut teacher, &mut ada], |[_, ada]| ada.events().iter().any(frozen));
    drag_and_watch(&mut teacher, &mut ada, 1.0);
}

#[test]
fn a_name_cannot_steer_the_terminal_or_forge_a_line() {
    let folder = Folder::new();
    let server = folder.serve("hose.toml --code class");
    let (address, _) = server.invitation();
    let _eve = Peer::join(&address, "\x1b[2J\u{9b}0m\u{202e}\r\nEve");
    assert_eq!(server.says("Eve"), "[2J 0m   Eve joined (1 here)");
    assert_eq!(names_around(&join(&address, "Ada")), ["[2J 0m   Eve"]);
}

#[test]
fn a_person_who_does_not_host_has_no_socket() {
    let mut flags = Flags::default();
    assert_eq!(flags.link(None, false, "Ada").unwrap().0.status(), Status::Alone);
    flags.listen = Some(ANY_PORT.parse().unwrap());
    assert_eq!(flags.link(None, true, "Ada").unwrap().0.status(), Status::Hosting);
}
