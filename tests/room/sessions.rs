//! Whole links in virtual time: fetching, backing off, coming back and giving up.

use crate::scene::{add, ball, handle, scene, set, x_of};
use lissom::document::{Asset, AssetHash, Assets, Document, Edit, Id, Object, Settings, Shape};
use lissom::net::{Error, Event, Farewell, Hold, Link, Lock, Order, Progress, Role, Status};
use lissom::session::MemoryRoom;
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(10);
const MODEL_BYTES: usize = 100_000;

fn run<const N: usize>(room: &MemoryRoom, mut links: [&mut Link; N], seconds: f32) {
    for _ in 0..(seconds / FRAME.as_secs_f32()).round() as u32 {
        room.advance(FRAME);
        links.iter_mut().for_each(|link| link.pump_at(room.now()));
    }
}

fn model(fill: u8) -> (Object, Assets) {
    let bytes = vec![fill; MODEL_BYTES];
    let hash = AssetHash(*blake3::hash(&bytes).as_bytes());
    (Shape::Model(Asset::Hash(hash)).into(), [(hash, bytes.into())].into())
}

fn scene_of(object: Object) -> Document {
    Document::new(Settings::default(), [object]).unwrap()
}

fn is_in(link: &Link) -> bool {
    matches!(link.status(), Status::Joined(_))
}

#[test]
fn joining_ends_when_the_models_have_come_and_they_come_once() {
    let (object, assets) = model(1);
    let room = MemoryRoom::new(scene_of(object), assets.clone());
    room.set_latency(5 * FRAME);
    let mut ada = room.begin_join("Ada", MemoryRoom::code(Role::Student));
    run(&room, [&mut ada], 0.15);
    assert_eq!((ada.document().len(), ada.assets().len(), ada.has_joined()), (1, 0, false));
    run(&room, [&mut ada], 0.15);
    assert!(ada.has_joined() && *ada.assets() == assets);
    assert_eq!((ada.progress(), ada.events()), (None::<Progress>, vec![]));

    room.cut();
    run(&room, [&mut ada], 1.0);
    assert_eq!(ada.events(), [Event::ConnectionLost, Event::ConnectionBack]);
    assert!(*ada.assets() == assets);
    assert_eq!(room.bytes_sent() / MODEL_BYTES, 1);
}

#[test]
fn models_that_come_during_a_fetch_or_a_break_are_fetched_too() {
    let room = MemoryRoom::new(scene(), Assets::new());
    let (mut teacher, mut ada) = (room.join("T", Role::Teacher), room.join("Ada", Role::Student));
    room.set_latency(5 * FRAME);
    let mut all = Assets::new();
    for fill in 0..6 {
        let ((object, assets), id) = (model(fill), teacher.new_id());
        teacher.share(&assets);
        teacher.submit(add(id, object));
        all.extend(assets);
        run(&room, [&mut teacher, &mut ada], 0.03);
    }
    run(&room, [&mut teacher, &mut ada], 0.08);
    assert!(teacher.is_settled() && (1..6).contains(&ada.assets().len()), "{}", ada.assets().len());
    room.cut();
    run(&room, [&mut teacher, &mut ada], 1.0);
    assert!(*ada.assets() == all);
}

#[test]
fn a_switch_lets_the_old_models_go() {
    let ((old, old_assets), (new, new_assets)) = (model(1), model(2));
    let room = MemoryRoom::new(scene_of(old), old_assets);
    let (mut teacher, mut ada) = (room.join("T", Role::Teacher), room.join("Ada", Role::Student));
    teacher.switch(scene_of(new), &new_assets);
    run(&room, [&mut teacher, &mut ada], 0.2);
    assert!(*teacher.assets() == new_assets && *ada.assets() == new_assets);
}

#[test]
fn attempts_slow_down_but_never_stop_and_edits_wait_for_them() {
    let room = MemoryRoom::new(scene(), Assets::new());
    let mut ada = room.join("Ada", Role::Student);
    let (me, id) = (ada.me(), ada.new_id());
    room.set_reachable(false);
    room.cut();
    ada.submit(add(id, ball(0.5)));
    ada.submit(set(&handle(1), 2.0));

    run(&room, [&mut ada], 1.1);
    assert!((3..=4).contains(&(room.attempts() - 1)), "{}", room.attempts());
    let before = room.attempts();
    run(&room, [&mut ada], 160.0);
    // Each pause is now between 0.8 and 2.4 s.
    assert!((80..120).contains(&(room.attempts() - before)), "{}", room.attempts());
    assert_eq!((ada.status(), room.document()), (Status::Reconnecting, scene()));

    room.set_reachable(true);
    run(&room, [&mut ada], 2.5);
    assert!(is_in(&ada) && ada.is_settled() && ada.me() == me);
    assert_eq!((room.document().len(), x_of(&room.document(), &handle(1))), (5, 2.0));
}

#[test]
fn a_class_does_not_come_back_in_one_instant() {
    let room = MemoryRoom::new(scene(), Assets::new());
    let mut class: [Link; 20] = std::array::from_fn(|_| room.join("Ada", Role::Student));
    room.cut();
    run(&room, class.each_mut(), 0.11);
    assert!((3..18).contains(&class.iter().filter(|link| is_in(link)).count()));
    run(&room, class.each_mut(), 0.1);
    assert!(class.iter().all(is_in));
}

#[test]
fn an_edit_whose_answer_was_lost_is_made_once() {
    let room = MemoryRoom::new(scene(), Assets::new());
    let mut ada = room.join("Ada", Role::Student);
    room.set_latency(5 * FRAME);
    let id = ada.new_id();
    ada.submit(add(id, ball(0.5)));
    run(&room, [&mut ada], 0.06);
    assert_eq!((room.document().len(), ada.is_settled()), (5, false));
    room.cut();
    run(&room, [&mut ada], 1.0);
    assert_eq!(ada.events(), [Event::ConnectionLost, Event::ConnectionBack]);
    assert_eq!(*ada.document(), room.document());
}

#[test]
fn closing_sends_an_edit_though_no_pump_has_noticed_the_break() {
    let (room, id) = (MemoryRoom::new(scene(), Assets::new()), Id::in_scene(0));
    let mut ada = room.join("Ada", Role::Student);
    room.cut();
    ada.submit(Edit::Remove { id });
    ada.close().unwrap();
    room.advance(FRAME);
    assert_eq!(room.document().get(id), None);
}

#[test]
fn a_room_that_closes_is_waited_for() {
    let room = MemoryRoom::new(scene(), Assets::new());
    let mut ada = room.join("Ada", Role::Student);
    let (object, assets) = model(1);
    room.restart(scene_of(object), assets.clone());
    run(&room, [&mut ada], 0.5);
    assert_eq!(ada.events()[0], Event::Notice(Farewell::HostLeft.to_string()));
    assert!(is_in(&ada) && *ada.assets() == assets);
}

#[test]
fn a_first_join_gives_up() {
    let room = MemoryRoom::new(scene(), Assets::new());
    let mut guesser = room.begin_join("Eve", "guess".parse().unwrap());
    run(&room, [&mut guesser], 5.0);
    assert!(matches!(guesser.close(), Err(Error::WrongCode)));

    room.set_latency(5 * FRAME);
    let mut unlucky = room.begin_join("Ada", MemoryRoom::code(Role::Student));
    for _ in 0..500 {
        run(&room, [&mut unlucky], 0.02);
        room.cut();
    }
    assert!(matches!(unlucky.close(), Err(Error::Broken(..))));

    room.set_reachable(false);
    assert!(matches!(room.join("Ben", Role::Student).close(), Err(Error::NoAnswer(_))));
    assert_eq!(room.attempts(), 1 + 4 + 1);
}

#[test]
fn someone_who_is_removed_does_not_try_again() {
    let room = MemoryRoom::new(scene(), Assets::new());
    let (mut teacher, mut ada) = (room.join("T", Role::Teacher), room.join("Ada", Role::Student));
    teacher.teach(Order::Remove(ada.me()));
    run(&room, [&mut teacher, &mut ada], 5.0);
    let reason = Farewell::Removed.to_string();
    assert_eq!((ada.status(), room.attempts()), (Status::Ended(reason.clone()), 2));
    assert_eq!(ada.events(), [Event::Ended(reason)]);
}

#[test]
fn the_teachers_code_is_kept_for_later_connections_and_no_other_is() {
    let room = MemoryRoom::new(scene(), Assets::new());
    let mut ada = room.join("Ada", Role::Student);
    for (code, role) in
        [("guess", Role::Student), ("class", Role::Student), ("teacher", Role::Teacher)]
    {
        ada.present_code(code.parse().unwrap());
        run(&room, [&mut ada], 1.0);
        let was_told =
            ada.events().contains(&Event::Notice("that is not the teacher's code".into()));
        room.cut();
        run(&room, [&mut ada], 1.0);
        assert_eq!((is_in(&ada), ada.role(), was_told), (true, role, role == Role::Student));
    }
}

#[test]
fn a_room_of_one_keeps_the_time_that_it_is_given() {
    let (mut ada, turn) =
        (Link::alone_seeded(scene(), Assets::new(), "Ada", 7), Lock::named("turn"));
    ada.request(&turn);
    for seconds in [60, 61, 3600] {
        ada.pump_at(Duration::from_secs(seconds));
        assert_eq!((ada.time(), ada.hold(&turn)), (seconds as f64, Hold::Mine));
    }
}

#[test]
fn thousands_of_edits_in_every_frame_are_all_made() {
    const BALLS: u32 = 4000;
    let radius = |frame: u32, number: u32| (frame * BALLS + number + 1) as f32 / 1024.0;
    let balls = |frame| (0..BALLS).map(move |number| ball(radius(frame, number)));
    let scene = |frame| Document::new(Settings::default(), balls(frame)).unwrap();
    let room = MemoryRoom::new(scene(0), Assets::new());
    let alone = Link::alone_seeded(scene(0), Assets::new(), "Ada", 1);
    for mut link in [alone, room.join("Ada", Role::Teacher)] {
        for frame in 1..=3 {
            for (number, object) in (0..).zip(balls(frame)) {
                link.submit(Edit::Replace { id: Id::in_scene(number), object: object.into() });
            }
            run(&room, [&mut link], 0.01);
            assert_eq!((link.events(), link.is_settled()), (vec![], true));
            assert!(*link.confirmed() == scene(frame) && link.document() == link.confirmed());
        }
    }
    assert!(room.document() == scene(3));
}
