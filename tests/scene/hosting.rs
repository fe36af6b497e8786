//! A participant starts and stops hosting between frames.

use crate::assert_near;
use crate::person::*;
use lissom::app::Launch;
use lissom::glam::Vec3;
use lissom::interact::{Command, RoomCommand};
use lissom::net::Status;
use lissom::parameter::Value;

const ELSEWHERE: Vec3 = Vec3::new(0.2, 1.8, -1.0);

/// Someone alone at a desk, whose room is saved as `save.toml`. It was hosted on loopback until
/// a moment ago, and would be again.
fn saving_in(folder: &std::path::Path) -> Person {
    let mut launch = Launch::parse(["--listen", "127.0.0.1:0", "--name", "Ada"]).unwrap();
    launch.room.save = Some(folder.join("save.toml"));
    let mut ada = Person::at_desk(alone());
    ada.participant = launch.enter(crate::opened(BENCH)).unwrap();
    ada.step();
    ada.participant.command(RoomCommand::Leave.into());
    ada
}

fn is(person: &Person, status: Status) -> bool {
    let overview = person.participant.overview();
    overview.status == status && overview.progress.is_none()
}

fn saved_hose_end(folder: &std::path::Path) -> Vec3 {
    let saved = lissom::files::open(folder.join("save.toml")).unwrap().document;
    saved.get(saved.named("hose").unwrap()).unwrap().shape.path().unwrap().points()[3].at
}

#[test]
fn a_drag_goes_on_while_the_room_stops_and_opens_again_and_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut ada = saving_in(folder.path());
    until([&mut ada], |[ada]| is(ada, Status::Alone));
    ada.point(&[(HOSE_END, true)]);
    for commands in [&[RoomCommand::Host][..], &[RoomCommand::Leave, RoomCommand::Host]] {
        commands.iter().for_each(|command| ada.participant.command(command.clone().into()));
        let next = ada.hose_end().midpoint(ELSEWHERE);
        ada.point(&[(next, true)]);
        assert_near(ada.hose_end(), next, 1e-5);
        until([&mut ada], |[ada]| is(ada, Status::Hosting));
    }
    ada.point(&[(ELSEWHERE, false)]);
    assert_eq!(ada.participant.overview().problem, None);
    ada.participant.leave().unwrap();
    assert_near(saved_hose_end(folder.path()), ELSEWHERE, 1e-5);
}

#[test]
fn an_edit_that_is_made_while_the_room_stops_is_saved_on_quitting() {
    for says_so in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let mut ada = saving_in(folder.path());
        let (id, param) = (ada.document().named("hose").unwrap(), "tube.bezier.3".into());
        let edit = lissom::document::Edit::Set { id, param, value: Value::Vector(ELSEWHERE) };
        ada.participant.command(Command::Edit(edit));
        if says_so {
            ada.participant.leave().unwrap();
        }
        drop(ada);
        assert_eq!(saved_hose_end(folder.path()), ELSEWHERE);
    }
}

#[test]
fn a_participant_keeps_time_even_with_a_link_that_had_no_clock() {
    let link = lissom::net::Link::alone_seeded(Default::default(), Default::default(), "Ada", 1);
    until([&mut Person::at_desk(link)], |[ada]| ada.participant.link().time() > 0.01);
}

#[test]
fn leaving_at_once_cancels_the_request_to_host() {
    let folder = tempfile::tempdir().unwrap();
    let mut ada = saving_in(folder.path());
    for _ in 0..2 {
        ada.participant.command(RoomCommand::Host.into());
        ada.participant.command(RoomCommand::Leave.into());
        until([&mut ada], |[ada]| ada.participant.overview().progress.is_none());
        assert!(is(&ada, Status::Alone));
    }
}
