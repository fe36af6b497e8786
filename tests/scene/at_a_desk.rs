//! What someone does with a pointer.

use crate::assert_near;
use crate::person::*;
use lissom::document::Shape;
use lissom::glam::{Vec2, Vec3};
use lissom::interact::{Command, RoomCommand, Tool};
use lissom::parameter::Value;

const ELSEWHERE: Vec3 = Vec3::new(0.2, 1.8, -1.0);

fn radius(person: &Person) -> f32 {
    let Shape::Tube(tube) = &person.object("hose").shape else { panic!("the hose is a tube") };
    tube.radius
}

#[test]
fn a_whole_drag_inside_one_slow_frame_is_not_lost() {
    let mut ada = Person::at_desk(alone());
    ada.point(&[(HOSE_END, true), (ELSEWHERE, false), (Vec3::NEG_Z, false)]);
    until([&mut ada], |[ada]| ada.participant.link().is_settled());
    assert_near(ada.hose_end(), ELSEWHERE, 1e-5);
    ada.participant.command(Command::Undo);
    assert_eq!(ada.hose_end(), HOSE_END);
}

#[test]
fn a_click_selects_and_changes_nothing() {
    let mut ada = Person::at_desk(alone());
    let before = ada.document().clone();
    for (point, name) in
        [(HOSE_END + 0.01, Some("hose")), (BRICK, Some("brick")), (Vec3::NEG_Z, None)]
    {
        ada.point(&[(point, true)]);
        ada.point(&[(point, false)]);
        let overview = ada.participant.overview();
        assert_eq!(overview.selected, name.and_then(|name| before.named(name)));
        assert!(overview.document == before && !overview.can_undo);
    }
}

#[test]
fn a_slider_sets_its_number_and_stops_at_its_ends() {
    let mut ada = Person::at_desk(alone());
    let at = |value: f32| Vec3::new(value - 0.15, 2.0, -1.0);
    ada.point(&[(at(0.02), true)]);
    for (dragged_to, expected) in [(0.2, 0.2), (0.9, 0.3)] {
        ada.point(&[(at(dragged_to), true)]);
        assert!((radius(&ada) - expected).abs() < 1e-4, "{}", radius(&ada));
    }
}

#[test]
fn an_object_is_moved_by_its_surface_and_turned_with_shift() {
    let mut ada = Person::at_desk(alone());
    let face = BRICK + 0.1 * Vec3::Z;
    ada.point(&[(face, true)]);
    ada.point(&[(face + 0.2 * Vec3::Y, true)]);
    ada.input.desk.as_mut().unwrap().turning = true;
    ada.step();
    ada.point(&[(face + Vec3::new(0.1, 0.2, 0.0), false)]);
    let brick = ada.object("brick").transform;
    assert_near(brick.position, BRICK + 0.2 * Vec3::Y, 1e-4);
    assert_near(brick.rotation, [0.0, 0.5f32.to_degrees(), 0.0], 0.01);
}

#[test]
fn a_quick_flick_moves_an_object() {
    let mut ada = Person::at_desk(alone());
    let face = BRICK + 0.1 * Vec3::Z;
    ada.point(&[(face, true), (face + 0.2 * Vec3::Y, false), (Vec3::NEG_Z, false)]);
    assert_near(ada.object("brick").transform.position, BRICK + 0.2 * Vec3::Y, 1e-4);
}

#[test]
fn others_see_a_desk_users_hand_reach_for_what_they_drag() {
    let (host, guest) = pair();
    let (mut ada, mut ben) = (Person::at_desk(host), Person::at_desk(guest));
    ben.point(&[(HOSE_END, true)]);
    let hand = |ada: &Person| ada.participant.link().others().next()?.presence?.hands[RIGHT];
    until([&mut ada, &mut ben], |[ada, _]| hand(ada).is_some());
    let wrist = hand(&ada).unwrap().wrist;
    assert_near(wrist.forward(), (HOSE_END - wrist.position).normalize(), 0.02);
    assert!(
        wrist.position.distance(HOSE_END) < ben.frame.desk_eye.position.distance(HOSE_END) - 0.3
    );
}

#[test]
fn the_panel_takes_the_same_lock_as_a_handle() {
    let (host, guest) = pair();
    let (mut ada, mut ben) = (Person::at_desk(host), Person::at_desk(guest));
    let (id, param) = (ada.document().named("hose").unwrap(), "tube.bezier.3.x".into());
    ada.participant.command(Command::Adjust { id, param, value: Value::Number(0.5) });
    until([&mut ada, &mut ben], |[_, ben]| ben.hose_end().x == 0.5);
    ben.point(&[(ben.hose_end(), true), (ELSEWHERE, false)]);
    until([&mut ada, &mut ben], |[_, ben]| !ben.participant.overview().notices.is_empty());
    ada.participant.command(Command::Settle);
    until([&mut ada, &mut ben], |people| {
        people.iter().all(|p| p.holders() == 0 && p.hose_end() == HOSE_END.with_x(0.5))
    });
}

#[test]
fn orbiting_keeps_the_middle_of_the_view_and_gathering_brings_everyone_there() {
    let (host, guest) = pair();
    let (mut ada, mut ben) = (Person::at_desk(host), Person::at_desk(guest));
    ada.input.desk.as_mut().unwrap().orbit = Vec2::new(-0.5, 0.0);
    ada.step();
    ada.input.desk.as_mut().unwrap().orbit = Vec2::ZERO;
    assert_near(ada.frame.desk_eye.position, [2.0, 1.6, -2.0], 1e-4);
    assert_near(ada.frame.desk_eye.forward(), Vec3::NEG_X, 1e-4);
    ada.participant.command(Command::Gather);
    until([&mut ada, &mut ben], |[_, ben]| {
        ben.frame.desk_eye.forward().distance(Vec3::NEG_X) < 1e-3
    });
}

#[test]
fn a_copy_is_saved_before_leaving_and_opens_again() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("copy.toml");
    let mut ada = Person::at_desk(alone());
    ada.participant.command(Command::Tool(Tool::Tube));
    ada.point(&[(HOSE_END, true), (ELSEWHERE, true), (BRICK, false)]);
    ada.participant.command(Command::Room(RoomCommand::SaveCopy(copy.clone())));
    ada.participant.leave().unwrap();

    let mut ben = Person::at_desk(alone());
    ben.participant.command(Command::Room(RoomCommand::Open(copy)));
    until([&mut ben], |[ben]| ben.document().len() == 3);
    let stroke = ben.document().objects().last().unwrap().1;
    assert_eq!(stroke, ada.document().objects().last().unwrap().1);
    assert!(stroke.shape.path().is_some_and(|path| path.points().len() >= 3));
}
