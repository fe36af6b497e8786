//! What someone does with their hands.

use crate::assert_near;
use crate::person::*;
use lissom::avatar::Pose;
use lissom::glam::{Quat, Vec2, Vec3};
use lissom::interact::{Command, Pulse, Tool};
use std::f32::consts::FRAC_PI_2;

const ELSEWHERE: Vec3 = Vec3::new(0.4, 1.8, -0.7);

fn holding_the_hose(link: lissom::net::Link) -> Person {
    let mut person = Person::in_headset(link);
    person.reach(RIGHT, HOSE_END);
    person.squeeze(RIGHT, 1.0);
    person
}

#[test]
fn a_squeeze_takes_a_handle_within_eight_centimetres_and_it_slides_into_the_hand() {
    for (gap, end) in [(0.079, ELSEWHERE), (0.081, HOSE_END)] {
        let mut ada = Person::in_headset(alone());
        ada.reach(RIGHT, HOSE_END + gap * Vec3::X);
        ada.squeeze(RIGHT, 1.0);
        assert_eq!(ada.hose_end(), HOSE_END, "grabbing alone moves nothing");
        ada.reach(RIGHT, ELSEWHERE);
        ada.squeeze(RIGHT, 0.0);
        ada.reach(RIGHT, Vec3::ZERO);
        assert_near(ada.hose_end(), end, 1e-5);
        assert_eq!(ada.holders(), 0);
    }
}

#[test]
fn the_trigger_grabs_from_afar() {
    let mut ada = Person::in_headset(alone());
    ada.reach(RIGHT, HOSE_END + Vec3::new(0.02, 0.0, 1.0));
    ada.trigger(RIGHT, 1.0);
    ada.reach(RIGHT, HOSE_END + Vec3::new(0.02, 0.3, 1.2));
    assert_near(ada.hose_end(), HOSE_END + Vec3::new(0.0, 0.3, 0.2), 1e-5);
}

#[test]
fn a_squeeze_grabs_what_it_points_at_with_any_tool_until_it_ends() {
    let by = Vec3::new(0.0, 0.3, 0.2);
    for tool in [Tool::Grab, Tool::Ribbon, Tool::Tube, Tool::Erase, Tool::Teleport] {
        let mut ada = Person::in_headset(alone());
        ada.participant.command(Command::Tool(tool));
        for target in [HOSE_END, BRICK] {
            ada.reach(RIGHT, target + Vec3::Z);
            ada.squeeze(RIGHT, 1.0);
            ada.reach(RIGHT, target + Vec3::Z + by);
            ada.squeeze(RIGHT, 0.0);
            ada.reach(RIGHT, Vec3::ZERO);
        }
        assert_near(ada.hose_end(), HOSE_END + by, 1e-5);
        assert_near(ada.object("brick").transform.position, BRICK + by, 1e-5);
        assert_eq!((ada.holders(), ada.document().len()), (0, 2));
    }
}

#[test]
fn a_brush_draws_in_front_of_a_handle_by_trigger_or_by_pinch() {
    for pinches in [false, true] {
        let mut ada = Person::in_headset(alone());
        ada.participant.command(Command::Tool(Tool::Tube));
        ada.hand(RIGHT, |hand| hand.one_button = pinches);
        let press = if pinches { Person::squeeze } else { Person::trigger };
        ada.reach(RIGHT, HOSE_END + Vec3::Z);
        press(&mut ada, RIGHT, 1.0);
        ada.reach(RIGHT, HOSE_END + Vec3::new(0.0, 0.3, 1.0));
        press(&mut ada, RIGHT, 0.0);
        assert_eq!((ada.hose_end(), ada.document().len()), (HOSE_END, 3));
    }
}

#[test]
fn a_lost_hand_leaves_its_handle_where_it_was() {
    let mut ada = holding_the_hose(alone());
    ada.reach(RIGHT, ELSEWHERE);
    let hand = ada.headset().hands[RIGHT].take();
    until([&mut ada], |[ada]| ada.holders() == 0);
    ada.headset().hands[RIGHT] = hand;
    ada.step();
    ada.reach(RIGHT, Vec3::ONE);
    assert_near(ada.hose_end(), ELSEWHERE, 1e-5);
}

#[test]
fn a_recentre_does_not_move_what_is_held() {
    let mut ada = holding_the_hose(alone());
    ada.headset().recentred = true;
    ada.reach(RIGHT, ELSEWHERE);
    ada.headset().recentred = false;
    ada.step();
    assert_near(ada.hose_end(), HOSE_END, 1e-5);
}

#[test]
fn the_second_to_grab_is_buzzed_and_moves_nothing() {
    let (host, guest) = pair();
    let mut ada = Person::in_headset(host);
    ada.reach(RIGHT, HOSE_END);
    assert_eq!(ada.frame.haptics, [None, Some(Pulse::HOVER)]);
    ada.squeeze(RIGHT, 1.0);
    assert_eq!(ada.frame.haptics, [None, Some(Pulse::GRAB)]);
    until([&mut ada], |[ada]| ada.holders() == 1);
    let mut ben = holding_the_hose(guest);
    until([&mut ada, &mut ben], |[_, ben]| ben.frame.haptics[RIGHT] == Some(Pulse::REFUSAL));
    ben.reach(RIGHT, Vec3::ONE);
    ada.reach(RIGHT, ELSEWHERE);
    ada.squeeze(RIGHT, 0.0);
    until([&mut ada, &mut ben], |people| {
        people.iter().all(|p| p.hose_end().distance(ELSEWHERE) < 1e-5)
    });
}

#[test]
fn a_hand_that_stays_closed_through_a_stall_longer_than_the_lease_keeps_its_handle() {
    let (host, guest) = pair();
    let (mut ada, mut ben) = (Person::at_desk(host), holding_the_hose(guest));
    until([&mut ada, &mut ben], |people| people.iter().all(|person| person.holders() == 1));
    until([&mut ada], |[ada]| ada.holders() == 0);
    ben.reach(RIGHT, ELSEWHERE);
    until([&mut ada, &mut ben], |[ada, ben]| {
        assert_ne!(ben.frame.haptics[RIGHT], Some(Pulse::REFUSAL));
        ada.holders() == 1 && ada.hose_end().distance(ELSEWHERE) < 1e-5
    });
}

#[test]
fn two_hands_turn_and_scale_an_object_and_one_undo_takes_it_all_back() {
    let mut ada = Person::in_headset(alone());
    let before = ada.document().clone();
    for (side, x) in [(LEFT, -0.12), (RIGHT, 0.12)] {
        ada.reach(side, BRICK + x * Vec3::X);
        ada.squeeze(side, 1.0);
    }
    ada.reach(RIGHT, BRICK + Vec3::new(0.0, 0.5, -0.24));
    ada.reach(LEFT, BRICK + Vec3::new(0.0, 0.5, 0.24));
    ada.squeeze(RIGHT, 0.0);
    ada.reach(LEFT, BRICK + Vec3::new(0.1, 0.5, 0.24));
    ada.squeeze(LEFT, 0.0);
    let brick = ada.object("brick").transform;
    assert_near(brick.position, BRICK + Vec3::new(0.1, 0.5, 0.0), 1e-4);
    assert_near(brick.rotation, [0.0, 90.0, 0.0], 0.01);
    assert_near(brick.scale.0, [2.0; 3], 1e-4);
    ada.hand(LEFT, |hand| hand.undo = true);
    assert_eq!(*ada.document(), before);
    ada.hand(LEFT, |hand| hand.redo = true);
    assert_eq!(ada.object("brick").transform, brick);
}

#[test]
fn a_stroke_is_drawn_erased_and_brought_back() {
    let mut ada = Person::in_headset(alone());
    let points: Vec<_> = (0..20).map(|n| Vec3::new(0.02 * n as f32, 0.5, -0.5)).collect();
    let stroke = |ada: &Person| ada.document().objects().nth(2).map(|(_, object)| object.clone());
    ada.participant.command(Command::Tool(Tool::Ribbon));
    ada.reach(RIGHT, points[0]);
    ada.trigger(RIGHT, 1.0);
    points.iter().for_each(|point| ada.reach(RIGHT, *point));
    ada.trigger(RIGHT, 0.0);
    let drawn = stroke(&ada).unwrap();
    assert_eq!((drawn.drawn_by.as_deref(), drawn.shape.key()), (Some("Ada"), "ribbon"));
    let path = drawn.shape.path().unwrap().points();
    assert_eq!(path, [points[0], points[19]].map(Into::into), "a straight stroke is its two ends");

    ada.participant.command(Command::Tool(Tool::Erase));
    ada.reach(RIGHT, BRICK + Vec3::Z);
    ada.trigger(RIGHT, 1.0);
    assert_eq!(ada.document().len(), 3, "only strokes can be erased");
    ada.reach(RIGHT, points[7] + Vec3::Z);
    ada.trigger(RIGHT, 0.0);
    assert_eq!(stroke(&ada), None);
    let steps = [
        (Command::Undo, true),
        (Command::Undo, false),
        (Command::Redo, true),
        (Command::Redo, false),
    ];
    for (command, is_there) in steps {
        ada.participant.command(command);
        ada.step();
        assert_eq!(stroke(&ada), is_there.then(|| drawn.clone()));
    }
}

#[test]
fn the_stick_teleports_and_turns_about_the_head() {
    let mut ada = Person::in_headset(alone());
    let head = Vec3::new(0.5, 1.6, 0.3);
    ada.headset().head = Some(Pose::new(head, Quat::IDENTITY));
    let down = Pose::new(Vec3::new(2.0, 1.0, -3.0), Quat::from_rotation_x(-FRAC_PI_2));
    ada.hand(LEFT, |hand| (hand.aim, hand.stick) = (down, Vec2::Y));
    assert_eq!(
        ada.frame.world_from_tracking.point(head),
        head,
        "nothing moves until the stick is let go"
    );
    for stick in [Vec2::ZERO, Vec2::X, Vec2::X, Vec2::ZERO] {
        ada.hand(LEFT, |hand| hand.stick = stick);
        assert_near(ada.frame.world_from_tracking.point(head), [2.0, 1.6, -3.0], 1e-4);
    }
    assert_near(ada.frame.world_from_tracking.forward(), [0.5, 0.0, -0.75f32.sqrt()], 1e-4);
}

#[test]
fn a_hop_leaves_a_handle_behind_and_brings_a_carried_object_along() {
    let hop = |ada: &mut Person| {
        let down = Pose::new(Vec3::new(0.0, 1.0, 3.0), Quat::from_rotation_x(-FRAC_PI_2));
        for stick in [Vec2::Y, Vec2::ZERO, Vec2::ZERO] {
            ada.hand(LEFT, |hand| (hand.aim, hand.stick) = (down, stick));
        }
    };
    let mut ada = holding_the_hose(alone());
    ada.reach(RIGHT, ELSEWHERE);
    hop(&mut ada);
    until([&mut ada], |[ada]| ada.holders() == 0);
    assert_near(ada.hose_end(), ELSEWHERE, 1e-5);

    let mut ada = Person::in_headset(alone());
    ada.reach(RIGHT, BRICK + 0.12 * Vec3::X);
    ada.squeeze(RIGHT, 1.0);
    hop(&mut ada);
    assert_near(ada.object("brick").transform.position, BRICK + 3.0 * Vec3::Z, 1e-4);
}

#[test]
fn being_gathered_in_mid_drag_leaves_the_handle_where_it_was() {
    let (host, guest) = pair();
    let (mut ada, mut ben) = (Person::at_desk(host), holding_the_hose(guest));
    ben.reach(RIGHT, ELSEWHERE);
    let seat = ben.frame.world_from_tracking;
    ada.input.desk.as_mut().unwrap().walk = Vec3::Z;
    until([&mut ada, &mut ben], |[ada, _]| ada.frame.desk_eye.position.z > 0.2);
    ada.participant.command(Command::Gather);
    until([&mut ada, &mut ben], |[ada, ben]| {
        ben.frame.world_from_tracking != seat && ada.holders() + ben.holders() == 0
    });
    assert_near(ada.hose_end(), ELSEWHERE, 1e-5);
}

#[test]
fn the_trigger_on_nothing_to_grab_is_a_pointer_that_others_see() {
    let (host, guest) = pair();
    let (mut ada, mut ben) = (Person::in_headset(host), Person::at_desk(guest));
    let spot =
        |ben: &Person| ben.participant.link().others().next()?.presence?.hands[RIGHT]?.pointing_at;
    let down = Pose::new(Vec3::new(0.3, 1.0, -0.2), Quat::from_rotation_x(-FRAC_PI_2));
    ada.hand(RIGHT, |hand| {
        (hand.grip, hand.aim, hand.wrist, hand.trigger) = (down, down, down, 1.0)
    });
    let floor = down.position.with_y(0.0);
    until([&mut ada, &mut ben], |[_, ben]| spot(ben).is_some_and(|at| at.distance(floor) < 0.01));
    ada.trigger(RIGHT, 0.0);
    until([&mut ada, &mut ben], |[_, ben]| spot(ben).is_none());
}
