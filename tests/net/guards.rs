//! A room, against joiners who break the rules.

use crate::peer::{Peer, Verdict, bytes_of};
use crate::{parse, rig::*, room, scene_with_model};
use lissom::document::{Assets, Document, Id, Object};
use lissom::net::wire::{Message, STUDENT_FRAME};
use lissom::net::{Event, Hold, Link, Lock, Order, PROTOCOL};
use lissom::room::{Notification, Request, ToAuthority, ToReplica};
use std::{io::Read, net::TcpStream, thread, time::Instant};

fn ask(ask: Request) -> Message {
    Message::ToAuthority(ToAuthority::Request(ask))
}

pub fn assert_undisturbed(people: [&mut Link; 2]) {
    let [ada, ben] = people;
    drag_and_watch(ada, ben, -1.0);
    assert!(!ada.events().contains(&Event::ConnectionLost));
    assert!(!ben.events().contains(&Event::ConnectionLost));
}

/// `slow` is called "Slow", and asks again and again for a large asset that it never reads.
pub fn assert_dropped_for_not_reading(mut slow: Peer, want: Message, people: [&mut Link; 2]) {
    let ([ada, ben], want) = (people, bytes_of(want));
    slow.write_bytes(&want.repeat(16));
    until([ada], |[ada]| names_around(ada) == ["Ben", "Slow"]);
    drag_and_watch(ada, ben, 1.0);

    slow.write_bytes(&want.repeat(32));
    until([ada, ben], |[ada, _]| {
        slow.send_if_open(Message::Alive);
        names_around(ada) == ["Ben"]
    });
    assert_undisturbed([ada, ben]);
}

#[test]
fn guessing_is_slowed_and_the_class_at_that_address_still_gets_in() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    let start = Instant::now();
    for guess in 0..41 {
        let mut guesser = Peer::connect(&address);
        guesser.guess(&format!("guess {guess}"));
        assert_eq!(guesser.read::<Verdict>(), None);
    }
    assert!(start.elapsed().as_secs_f64() > 4.9, "20 at once, and then 4 a second");

    let class: Vec<Link> = thread::scope(|scope| {
        let joining = [(); 30].map(|()| scope.spawn(|| join(&address, "Student")));
        joining.map(|student| student.join().unwrap()).into()
    });
    let seats: std::collections::HashSet<_> = class.iter().map(Link::seat).collect();
    assert_eq!(seats.len(), 30);
}

#[test]
fn guessing_side_by_side_is_no_quicker_and_a_right_guess_waits_like_the_rest() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    let mut guessers: Vec<_> = (0..41).map(|_| Peer::connect(&address)).collect();
    let start = Instant::now();
    guessers.iter_mut().for_each(|guesser| guesser.guess("wrong"));
    let mut lucky = Peer::connect(&address);
    lucky.guess(CLASS);
    assert!(lucky.read::<Verdict>().is_some());
    assert!(start.elapsed().as_secs_f64() > 4.9);
}

#[test]
fn connections_that_say_nothing_keep_nobody_out() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    let mut silent: Vec<_> = (0..270).map(|_| TcpStream::connect(&address).unwrap()).collect();
    // It is behind them all in the queue for the same port.
    let mut peer = Peer::join(&address, "Ada");
    while !matches!(peer.receive(), Message::ToReplica(ToReplica::Welcome(..))) {}
    assert_eq!(silent[0].read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_stranger_hears_nothing_of_the_room() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    let mut stranger = Peer::connect(&address);
    stranger.guess("wrong");
    assert_eq!(stranger.read::<Verdict>(), None);
    assert!(stranger.read_frame().is_err());

    let mut newer = Peer::connect(&address);
    newer.write(&(PROTOCOL + 1, "9.0.0"));
    assert_eq!(newer.read::<(u32, String)>(), (PROTOCOL, env!("CARGO_PKG_VERSION").into()));
    assert!(newer.read_frame().is_err());
}

#[test]
fn oversize_and_malformed_messages_end_only_their_own_connection() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    let (mut ada, mut ben) = (join(&address, "Ada"), join(&address, "Ben"));
    let mut stranger = Peer::connect(&address);
    stranger.write_bytes(&u32::MAX.to_le_bytes());
    stranger.assert_dropped();

    for bytes in [
        (STUDENT_FRAME as u32 + 1).to_le_bytes().to_vec(),
        vec![3, 0, 0, 0, 0xff, 0xff, 0xff],
        bytes_of(Message::ToAuthority(ToAuthority::Switch(Document::default()))),
        bytes_of(Message::Assets(scene_with_model(b"model").1.into_iter().collect())),
    ] {
        let mut student = Peer::join(&address, "Eve");
        student.write_bytes(&bytes);
        student.assert_dropped();
        ada.pump();
        ben.pump();
    }
    assert_undisturbed([&mut ada, &mut ben]);
}

#[test]
fn a_student_cannot_give_orders() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    let mut student = Peer::join(&address, "Eve");
    student.send(ask(Request::Order(Order::CloseDoor(true))));
    while !matches!(
        student.receive(),
        Message::ToReplica(ToReplica::Notification(Notification::Notice(_)))
    ) {}
    assert!(!join(&address, "Ada").rules().door_closed);
}

#[test]
fn a_program_that_stalls_loses_its_lock_and_keeps_its_connection() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    let (mut ada, mut ben) = (join(&address, "Ada"), join(&address, "Ben"));
    ada.request(&tip());
    until([&mut ada, &mut ben], |[ada, ben]| ben.hold(&tip()) == Hold::Theirs(ada.me()));

    let stalled = Instant::now();
    until([&mut ben], |[ben]| ben.hold(&tip()) == Hold::Free);
    // Past QUIC's idle timeout.
    until([&mut ben], |[ben]| {
        assert_eq!(names_around(ben), ["Ada"]);
        stalled.elapsed().as_secs() >= 11
    });
    assert_undisturbed([&mut ada, &mut ben]);
}

#[test]
fn a_flood_piles_up_at_its_sender() {
    let (_server, address) = room(parse(HOSE), Assets::new());
    let (mut ada, mut ben) = (join(&address, "Ada"), join(&address, "Ben"));
    let (start, mut flooder) = (Instant::now(), Peer::join(&address, "Eve"));
    let request = ask(Request::Lock(Lock::whole(Id::in_scene(99))));
    flooder.write_bytes(&bytes_of(request).repeat(4500));
    assert_undisturbed([&mut ada, &mut ben]);

    for _ in 0..4500 {
        while !matches!(
            flooder.receive(),
            Message::ToReplica(ToReplica::Notification(Notification::Refused(..)))
        ) {}
        flooder.send(Message::Alive);
    }
    assert!(start.elapsed().as_secs_f64() > 4.9, "3,000 at once, and then 300 a second");
}

#[cfg(target_os = "linux")]
#[test]
fn small_changes_to_a_huge_object_cannot_keep_the_room_busy() {
    use crate::{cpu::cpu_seconds, folder::Folder};
    use lissom::document::Edit;

    let folder = Folder::new();
    let points: Vec<_> = (0..10_000).map(|x| format!("[{x}, 0, 0]")).collect();
    let scene = format!("[[object]]\ntube = {{ polyline = [{}] }}", points.join(","));
    folder.write("long.toml", &scene);
    let server = folder.serve("long.toml --code class");
    let mut flooder = Peer::join(&server.invitation().0, "Eve");
    while !matches!(flooder.receive(), Message::ToReplica(ToReplica::Welcome(..))) {}

    let change = |serial| {
        let edit =
            Edit::Set { id: Id::in_scene(0), param: "tube.polyline.0".into(), value: at(-1.0) };
        bytes_of(Message::ToAuthority(ToAuthority::Edit { serial, under: None, edit: edit.into() }))
    };
    let (start, before, mut made) = (Instant::now(), cpu_seconds(server.child.id()), 0);
    flooder.write_bytes(&(1..3000).flat_map(change).collect::<Vec<_>>());
    while made == 0 || start.elapsed().as_secs() < 3 {
        made +=
            u32::from(matches!(flooder.receive(), Message::ToReplica(ToReplica::Edited { .. })));
        flooder.send(Message::Alive);
    }
    let share = (cpu_seconds(server.child.id()) - before) / start.elapsed().as_secs_f64();
    assert!(share < 0.4, "{made} edits took {share} of a core");
}

#[test]
fn someone_who_never_reads_holds_nobody_up_and_is_dropped() {
    let ((model, assets), hose) = (scene_with_model(&vec![0; 2 << 20]), parse(HOSE));
    let objects = hose.objects().chain(model.objects()).map(|(_, object)| Object::clone(object));
    let scene = Document::new(Default::default(), objects).unwrap();
    let want = Message::Want(assets.keys().copied().collect());
    let (_server, address) = room(scene, assets);
    let (mut ada, mut ben) = (join(&address, "Ada"), join(&address, "Ben"));

    assert_dropped_for_not_reading(Peer::join(&address, "Slow"), want, [&mut ada, &mut ben]);
}
