//! Teaching a lesson from the panel, and taking part in one.

use super::*;
use crate::interact::Command;
use crate::panel::{Action, Gestures};
use crate::room::Showing;

const LESSON: &str = r#"
step = [{ title = "Listen", notes = "Say hello." }, { title = "Work", view = {} }]
object = [{ name = "ball", sphere = {}, each = "person", steps = [2] }, { name = "brick", box = {} }]
"#;

fn class() -> (Seat, Seat) {
    let mut ada = Seat::hosting_scene("Ada", LESSON);
    let ben = Seat::joining("Ben", &mut ada);
    (ada, ben)
}

#[test]
fn the_teacher_steps_and_tours_and_a_student_asks_and_hands_in() {
    let (mut ada, mut ben) = class();
    assert!(ada.click("Class").shows("Say hello.") && !ben.click("Class").shows("Say hello."));
    ben.click("Raise hand").click("Type a message, and press Enter").enter("<b>Why?</b>");
    ada.click("Next");
    until([&mut ada, &mut ben], |[ada, ben]| {
        ada.shows("<b>Why?</b>") && ada.shows("HANDS UP") && ben.shows("2 of 2   Work")
    });
    assert!(ben.click("Objects").shows("ball (Ben)") && !ben.texts.iter().any(|it| it.0 == "ball"));
    ben.click("Class").click("Hand in");
    ada.click("Next copy").click("Show this to everyone").click("Students may send messages");
    until([&mut ada, &mut ben], |[ada, ben]| {
        ada.shows("1 OF 1 HANDED IN")
            && ben.shows("switched messages off")
            && ben.overview().showing == Showing::WorkOf("Ben".into())
    });
    ben.click("Handed in").click("Take it back").click("Follow");
    ada.click("Listen");
    until([&mut ada, &mut ben], |[ada, ben]| {
        ben.shows("1 of 2") && ada.document().has_handed_in("Ben", 2) == Some(false)
    });
}

#[test]
fn the_teacher_asks_a_question_on_the_spot() {
    let (mut ada, mut ben) = class();
    ada.click("Class").click("Ask a question").click("The question").write("Lunch?");
    ada.click("An answer on each line").enter("Now").write(" Later ").rest().click("Ask");
    let options =
        |seat: &Seat, step| Some(seat.document().polls_in_step(step).next()?.1.options.clone());
    until([&mut ada, &mut ben], |[_, ben]| options(ben, 1).is_some());
    assert_eq!(
        (options(&ben, 1).unwrap(), options(&ben, 2)),
        (vec!["Now".into(), "Later".into()], None)
    );
}

#[test]
fn a_clickers_keys_step_only_for_whoever_presents() {
    let (ada, ben) = class();
    for key in [Key::PageDown, Key::ArrowRight, Key::PageUp, Key::ArrowLeft] {
        for (seat, presents) in [(&ada, true), (&ben, false), (&Seat::new("Cat", SCENE), false)] {
            let mut gestures = Gestures::default();
            gestures.follow(&seat.overview());
            let action = gestures.press_key(Some(key), None, &seat.context);
            assert_eq!(matches!(action, Some(Action::Command(Command::Teach(_)))), presents);
            gestures.repeat_key(Some(key), &seat.context);
            assert_eq!(gestures.take(0.1).walk.x != 0.0, !presents && key.name().len() < 6);
        }
    }
}

#[test]
fn the_people_list_is_sorted_and_nothing_in_it_moves_under_the_pointer() {
    let (mut ada, mut ben) = class();
    let [mut ten, mut two] = ["al 10", "Al 2"].map(|name| Seat::joining(name, &mut ada));
    let rows = |ada: &Seat| ["Ada", "Al 2", "al 10", "Ben"].map(|name| ada.place(name).top());
    assert!(rows(ada.click("4 people")).is_sorted());
    let (before, buttons) = (ada.place("Ben"), ada.beside("Ben"));
    ada.point_at(buttons[0].1.center()).rest();

    let (id, value) = (ada.document().named("brick").unwrap(), glam::Vec3::X.into());
    ten.participant.command(Command::Adjust { id, param: "position".into(), value });
    two.participant.command(crate::interact::RoomCommand::Leave.into());
    let (address, code) = ada.overview().invitation.unwrap();
    let mut abe = Seat::requesting_to_join("Abe", &address, &code);
    until([&mut ada, &mut ben, &mut ten, &mut abe], |[ada, ..]| {
        ada.shows("holds brick") && ada.shows("Al 2 has left") && ada.shows("Abe")
    });
    assert_eq!((ada.place("Ben"), ada.beside("Ben")), (before, buttons));
    ada.send(Event::PointerGone).rest();
    assert!(ada.place("Abe").top() < ada.place("al 10").top() && !ada.shows("Al 2"));
}
