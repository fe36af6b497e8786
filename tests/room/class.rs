//! Steps, presenting, raised hands, text messages, polls and attendance.

use crate::direct::Direct;
use crate::scene::{POLL, drag, handle_of, lesson, x_of};
use crate::sim::{Conditions, Room};
use lissom::document::{Edit, Shape, View};
use lissom::parameter::Value;
use lissom::room::{Act, Event, Notification, Order, Output, Rejection, Role, Showing};
use lissom::room::{Request, ToAuthority};
use std::time::Duration;

fn votes(room: &Direct) -> Vec<u32> {
    match &room.authority.document().get(POLL).unwrap().shape {
        Shape::Poll(poll) => poll.votes.clone(),
        other => panic!("{other:?}"),
    }
}

/// A teacher and two students.
fn class() -> Room {
    let mut room = Room::empty(1, lesson(), Conditions::CLEAN);
    for role in [Role::Teacher, Role::Student, Role::Student] {
        room.admit(role);
    }
    room.converge();
    room
}

fn notices(room: &mut Room, guest: usize) -> Vec<String> {
    room.events(guest).iter().filter_map(Event::message).collect()
}

#[test]
fn only_a_teacher_presents() {
    let (mut room, _, [ada]) = Direct::class(2);
    let orders = [
        Order::Step(1),
        Order::NextStep,
        Order::PreviousStep,
        Order::Lead(true),
        Order::Show(Showing::All),
        Order::Views([View::Uv].into_iter().collect()),
        Order::Messages(false),
        Order::LowerHand(ada),
        Order::Group("2".into(), 2),
        Order::Rename(ada, "Eve".into()),
    ];
    for order in orders {
        assert_eq!(room.order(ada, order), [Notification::Notice(Rejection::NotTeacher)]);
    }
}

#[test]
fn quick_presses_of_a_clicker_all_count_and_stop_at_the_ends() {
    let mut room = class();
    for (order, presses, step) in
        [(Order::NextStep, 2, 3), (Order::NextStep, 1, 3), (Order::PreviousStep, 5, 1)]
    {
        (0..presses).for_each(|_| room[0].teach(order.clone()));
        room.run(1.0);
        assert!(room.replicas().all(|it| it.class().class.step == step));
    }
}

#[test]
fn leaving_a_step_ends_its_drags_and_the_showing_of_its_work() {
    let mut room = class();
    room[0].teach(Order::Step(2));
    room[0].teach(Order::Show(Showing::All));
    room.wait_until(|room| room[1].class().class.showing == Showing::All);
    let lock = handle_of(room[1].document(), "guest 1");
    drag(&mut room[1], &lock, 3.0);
    room.run(1.0);
    room[0].teach(Order::NextStep);
    room.run(1.0);
    assert!(room.events(1).contains(&Event::Lost(lock.clone())));
    assert_eq!(
        (x_of(room[2].document(), &lock), &room[2].class().class.showing),
        (3.0, &Showing::Own)
    );
}

#[test]
fn a_drag_in_a_copy_keeps_what_it_had_done_when_the_room_restarts() {
    let mut room = class();
    room[0].teach(Order::Step(2));
    room.run(1.0);
    let lock = handle_of(room[1].document(), "guest 1");
    drag(&mut room[1], &lock, 3.0);
    room.run(1.0);
    room.restart(&room.authority.document().clone(), room.authority.register());
    room.converge();
    let scene = room.authority.document();
    assert_eq!(x_of(scene, &handle_of(scene, "guest 1")), 3.0);
}

#[test]
fn an_answer_and_a_hand_in_to_a_room_that_is_down_are_made_when_it_is_back() {
    let mut room = class();
    for (step, act) in
        [(1, Act::Answer { poll: POLL, option: 1 }), (2, Act::HandIn { step: 2, done: true })]
    {
        room[0].teach(Order::Step(step));
        room.run(1.0);
        room.restart(&room.authority.document().clone(), room.authority.register());
        room[1].act(act);
        room.converge();
        room.run(1.0);
    }
    let student = &room.authority.register().students[0];
    assert_eq!((&*student.answers["Why?"], student.handed_in.len()), ("No", 1));
}

#[test]
fn whoever_has_a_handle_taken_back_is_told() {
    let mut room = class();
    room[0].teach(Order::Step(2));
    room.run(1.0);
    let lock = handle_of(room[1].document(), "guest 1");
    room[1].request(&lock);
    room.run(1.0);
    room[0].teach(Order::TakeBack(lock));
    room.run(1.0);
    let told = [1, 2].map(|guest| notices(&mut room, guest));
    assert_eq!(told, [vec!["the teacher has taken back what you were holding"], vec![]]);
}

#[test]
fn hands_queue_and_a_hand_and_a_lead_outlast_a_restart() {
    let mut room = class();
    room[0].teach(Order::Lead(true));
    for guest in [2, 1, 2] {
        room[guest].act(Act::Hand(true));
        room.run(0.5);
    }
    assert_eq!(room[0].class().class.hands, [room.id(2), room.id(1)]);
    assert_eq!(notices(&mut room, 0), ["guest 2 has raised a hand", "guest 1 has raised a hand"]);
    let lowered = Order::LowerHand(room.id(2));
    room[0].teach(lowered);
    room.run(0.5);
    room.restart(&room.authority.document().clone(), room.authority.register());
    room.converge();
    room.run(1.0);
    let class = &room[2].class().class;
    assert_eq!((&class.hands, class.leader), (&vec![room.id(1)], Some(room.id(0))));
    room[0].leave();
    room.wait_until(|room| room[2].class().class.leader.is_none());
}

#[test]
fn messages_are_one_short_line_come_slowly_and_can_be_switched_off() {
    let (mut room, teacher, [ada]) = Direct::class(1);
    let say = |text: &str| Act::Say(text.into());
    let said = room.ask(ada, Request::Act(say(" <b>hi</b>\n\u{202e}\x1b[2J ")));
    assert_eq!(said, [Notification::Said(ada, "<b>hi</b>   [2J".into())]);
    assert!(room.act(ada, say(&"é".repeat(201))).unwrap().contains("at most 200"));
    let passed = (0..20).filter(|_| room.act(ada, say("spam")).is_none()).count();
    assert_eq!((passed, room.act(ada, Act::Hand(true))), (3, None));

    room.now += Duration::from_secs(60);
    room.order(teacher, Order::Messages(false));
    room.restart();
    let [teacher, ada] = [(1, Role::Teacher), (2, Role::Student)]
        .map(|(key, role)| room.join_request(key, "", role).unwrap());
    assert!(room.act(ada, say("hi")).unwrap().contains("switched messages off"));
    assert_eq!(room.act(teacher, say("hi")), None);
}

#[test]
fn a_poll_counts_each_student_once_and_tells_nobody_who_chose_what() {
    let (mut room, teacher, [ada, ben]) = Direct::class(1);
    let answer = |option| Act::Answer { poll: POLL, option };
    for (who, option) in [(ada, 0), (ben, 0), (ada, 1), (ada, 1)] {
        room.authority.handle(room.now, who, ToAuthority::Request(Request::Act(answer(option))));
        let is_private = |output: &Output| {
            !format!("{output:?}").contains("Answers")
                || matches!(output, Output::One(to, _) if *to == who)
        };
        assert!(room.outputs().iter().all(is_private));
    }
    assert_eq!(votes(&room), [1, 1]);
    assert!(room.act(ada, answer(2)).is_some() && room.act(teacher, answer(0)).is_some());
    let set = |param: &str, value| Edit::Set { id: POLL, param: param.into(), value };
    assert!(room.edit(ben, None, set("poll.votes.0", Value::Whole(9))).is_err());
    assert!(room.edit(ben, None, Edit::Remove { id: POLL }).is_err());

    room.restart();
    let [teacher, ben] = [(1, Role::Teacher), (3, Role::Student)]
        .map(|(key, role)| room.join_request(key, "", role).unwrap());
    assert_eq!((room.act(ben, answer(1)), votes(&room)), (None, vec![0, 2]));
    room.edit(teacher, None, set("poll.closed", Value::Flag(true))).unwrap();
    assert_eq!(
        (room.act(ben, answer(0)).unwrap(), votes(&room)),
        ("this poll is closed".into(), vec![0, 2])
    );
    room.order(teacher, Order::Reset);
    assert!(
        votes(&room).is_empty()
            && room.authority.register().students.iter().all(|it| it.answers.is_empty())
    );
}

#[test]
fn the_register_counts_only_the_time_for_which_a_student_is_here() {
    let mut room = Direct::new();
    room.authority.resume_class(Default::default(), 1_000_000);
    let pass = |room: &mut Direct, seconds| {
        (0..seconds).for_each(|_| {
            room.now += Duration::from_secs(1);
            room.authority.tick(room.now);
        })
    };
    pass(&mut room, 5);
    let [_, ada, _] = [Role::Teacher, Role::Student, Role::Student].map(|role| room.join(role));
    // The third was a lecturer, who had followed the class's link.
    room.join_request(3, "3", Role::Teacher).unwrap();
    pass(&mut room, 10);
    room.authority.disconnect(room.now, ada);
    pass(&mut room, 300);
    room.join_request(2, "2", Role::Student).unwrap();
    pass(&mut room, 20);
    let [student] = &room.authority.register().students[..] else { panic!("one student came") };
    assert_eq!(
        (&*student.name, student.arrived, student.last_seen, student.seconds),
        ("2", 1_000_005, 1_000_335, 30)
    );
}
