//! Rays, fingertips and the keyboard.

use super::*;
use crate::assert_near;
use lissom::interact::{Command, Tool};
use lissom::parameter::Parameters;
use lissom::scene::Style;

fn tool(ada: &Wearer) -> Tool {
    ada.client.overview().tool
}

fn radius(ada: &Wearer) -> f32 {
    ada.object("hose").get(&"tube.radius".into()).unwrap().value.number().unwrap()
}

fn corner(ada: &mut Wearer) -> Vec3 {
    ada.steady().in_room.unwrap().corner
}

#[test]
fn one_press_at_the_wrist_chooses_a_tool_of_the_program_or_undoes() {
    for pokes in [false, true] {
        let mut ada = Wearer { pokes, ..Wearer::hosting(BENCH) };
        ["Carve", "Smooth over", "Paint"].iter().for_each(|it| ada.client.add_tool(it, |_| {}));
        let id = ada.client.link().document().named("brick").unwrap();
        ada.client.command(Command::Edit(lissom::document::Edit::Remove { id }));
        assert_eq!(ada.panel(), None);
        assert_eq!(tool(ada.look_at_wrist().tap("Tube")), Tool::Tube);
        assert_eq!(ada.pulses, [Pulse::HOVER, Pulse::GRAB]);
        assert_eq!(ada.tap("Undo").client.link().document().len(), 2, "and nothing was drawn");
        assert_eq!(ada.tap("Paint").report()["tool"], "Paint");
        assert_eq!(ada.lower(RIGHT).lower(LEFT).panel(), None);
    }
}

#[test]
fn a_number_is_dragged_a_menu_opens_and_the_page_scrolls_by_ray_or_by_finger() {
    for pokes in [false, true] {
        let mut ada = Wearer { pokes, ..Wearer::at_bench() };
        let (panel, caption) = ada.tap("Objects").tap("hose").reveal("radius");
        let (before, from) = (radius(&ada), panel.beside(&caption)[0].middle());
        ada.stroke(&panel, &[0.0, 40.0, 80.0].map(|by| from + Vec2::X * by));
        assert!(radius(&ada) > before && ada.client.link().holders().count() == 0);
        assert_eq!(radius(ada.tap("Undo")), before, "a drag is one step");
        ada.tap_beside("path", 0).tap("polyline");
        assert!(serde_json::to_string(ada.object("hose")).unwrap().contains(r#""polyline":"#));
        assert!(!ada.steady().shows("movable") && ada.reveal("movable").0.find("radius").is_none());
    }
}

#[test]
fn a_stick_scrolls_the_page_that_it_points_at_and_does_not_teleport() {
    let mut ada = Wearer::at_bench();
    let (panel, caption) = ada.tap("Objects").tap("hose").reveal("radius");
    let stood = ada.frame.world_from_tracking;
    for (stick, is_shown) in [(Vec2::NEG_Y, false), (Vec2::Y, true)] {
        ada.point_at(&panel, caption.middle()).hand(|hand| hand.stick = stick).run(20);
        let after = ada.hand(|hand| hand.stick = Vec2::ZERO).steady();
        assert_eq!(
            (after.find("radius").is_some(), ada.frame.world_from_tracking),
            (is_shown, stood)
        );
    }
}

#[test]
fn a_press_that_shakes_is_a_click_and_one_that_is_lost_is_not() {
    let mut ada = Wearer::at_bench();
    let panel = ada.steady();
    let [tube, erase] = ["Tube", "Erase"].map(|it| panel.find(it).unwrap().middle());
    ada.stroke(&panel, &[tube, tube + Vec2::splat(9.0)]);
    assert_eq!(tool(&ada), Tool::Tube);

    ada.point_at(&panel, erase).trigger(1.0).run(2).headset().hands[RIGHT] = None;
    assert_eq!(tool(ada.run(5)), Tool::Tube);

    // A finger goes well through, and comes back with no second press.
    let sent = ada.commands.len();
    for height in [0.05, 0.0, -0.04, -0.02, -0.025, 0.0, 0.05] {
        ada.finger_at(&panel, erase, height).run(1);
    }
    assert_eq!((tool(&ada), ada.commands.len()), (Tool::Erase, sent + 1));
}

#[test]
fn a_hand_on_the_panel_grabs_nothing_behind_it_but_one_at_a_handle_still_does() {
    let mut ada = Wearer::at_bench();
    let (panel, id) = (ada.steady(), ada.client.link().document().named("brick").unwrap());
    let at = panel.find("Grab").unwrap().middle();
    for (height, holders) in [(-0.5, 0), (0.3, 1)] {
        let value = panel.in_front(at, height).into();
        let edit = lissom::document::Edit::Set { id, param: "position".into(), value };
        ada.client.command(Command::Edit(edit));
        ada.run(3).place_hand(look_at(panel.in_front(at, 0.44), panel.in_front(at, 0.0)));
        ada.hand(|hand| (hand.squeeze, hand.one_button) = (1.0, true)).run(3);
        assert_eq!(ada.client.link().holders().count(), holders);
        ada.hand(|hand| hand.squeeze = 0.0).run(3);
    }
}

#[test]
fn the_keyboard_types_names_and_numbers_with_either_hand_and_pins_the_panel() {
    let mut ada = Wearer { pokes: true, ..Wearer::hosting(BENCH) };
    assert!(ada.look_at_wrist().tap("Objects").tap("hose").steady().key("q").is_none());
    assert_eq!(radius(ada.fill("radius", 0, "0.125")), 0.125);
    ada.tap_beside("name", 0).lower(LEFT).lower(RIGHT).side = LEFT;
    ada.write("Señor (2)x");
    ["Left", "Del", "Right", "Del", "Done"].iter().for_each(|key| ada.tap_key(key));
    let panel = ada.steady();
    assert!(panel.key("q").is_none() && panel.in_room.unwrap().pinned);
    ada.object("Señor (2");
}

#[test]
fn a_pinned_panel_is_carried_comes_along_and_comes_to_the_wrist_from_out_of_sight() {
    let mut ada = Wearer::at_bench();
    for (words, squeezes) in [("Drag here to move", false), ("Undo", true)] {
        let (panel, caption) = ada.reveal(words);
        let hand =
            look_at(panel.in_front(caption.middle(), 0.3), panel.in_front(caption.middle(), 0.0));
        let press = |amount| {
            move |it: &mut HandInput| {
                *(if squeezes { &mut it.squeeze } else { &mut it.trigger }) = amount
            }
        };
        ada.place_hand(hand).hand(press(1.0));
        ada.place_hand(Pose::new(hand.position + Vec3::X * 0.2, hand.orientation)).hand(press(0.0));
        let moved = ada.lower(RIGHT).steady().in_front(caption.middle(), 0.0);
        assert_near(moved, panel.in_front(caption.middle(), 0.0) + Vec3::X * 0.2, 1e-3);
    }
    let before = corner(&mut ada);
    [Vec2::Y, Vec2::ZERO].into_iter().for_each(|stick| _ = ada.hand(|hand| hand.stick = stick));
    let hop = ada.frame.world_from_tracking.position;
    assert!(hop.length() > 0.05);
    assert_near(corner(&mut ada), before + hop, 1e-4);

    assert!(ada.look_at_wrist().steady().in_room.unwrap().pinned, "it is in view already");
    ada.headset().head = Some(Pose::new(EYES, Quat::from_rotation_y(3.0)));
    assert!(!ada.look_at_wrist().steady().in_room.unwrap().pinned);
    assert_near(corner(ada.lower(LEFT)), before + hop, 1e-4);
    assert_eq!(ada.tap("Unpin").panel(), None);
}

#[test]
fn nobody_else_sees_it() {
    let mut ada = Wearer::at_bench();
    let mut ben = Wearer::new(ada.room.join("Ben", lissom::net::Role::Student), ada.room.clone());
    let sees = |it: &Wearer| it.frame.draw_list.items.iter().any(|it| it.style == Style::Layered);
    assert!(sees(ada.tap("Objects")) && !sees(ben.run(5)));
}

#[test]
fn what_is_added_or_returned_to_stands_beside_the_panel_that_asked_for_it() {
    let mut ada = Wearer::hosting("");
    ada.pin();
    let panel = ada.steady();
    ada.headset().head = Some(look_at(EYES, panel.in_front(panel.size / 2.0, 0.0)));
    let bearing = |at: Vec3| (at.x - EYES.x).atan2(EYES.z - at.z).to_degrees();
    let edge = |ada: &mut Wearer| bearing(ada.steady().in_front(panel.size, 0.0));
    ada.tap("Objects");
    for name in ["a", "b", "c"] {
        ada.tap("Add…").tap("Sphere").fill("name", 0, name);
        let middle = ada.object(name).transform.position;
        let radius = (0.12 / middle.distance(EYES)).asin().to_degrees();
        assert!(bearing(middle) - radius > edge(&mut ada), "{name} is at {middle}");
    }
    ada.tap("View").tap("Return to your seat");
    assert!(edge(&mut ada) < -10.0, "the panel hides what is ahead of the seat");
}

#[test]
fn the_gizmo_stands_out_of_an_object_that_would_hide_it() {
    let mut ada = Wearer::hosting(
        "[[object]]\nname = 'ball'\nsphere = { radius = 0.3 }\nposition = [0, 1.6, -1]",
    );
    ada.pin().tap("Objects").tap("ball");
    let tips: Vec<Vec3> = (ada.report()["marks"].as_array().unwrap().iter())
        .map(|mark| serde_json::from_value(mark["position"].clone()).unwrap())
        .collect();
    assert!(tips.len() == 2 && tips.iter().all(|tip| tip.distance(EYES + Vec3::NEG_Z) > 0.3));
}
