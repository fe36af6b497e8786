//! What a newcomer is told.

use super::{SCENE, Seat};
use egui::vec2;

#[test]
fn advice_on_each_tool_leaves_the_middle_of_the_window_to_the_scene() {
    let mut seat = Seat::new("Ada", SCENE);
    seat.window.set_height(720.0);
    let middle = seat.window.shrink2(vec2(0.25 * seat.window.width(), 0.0));
    for (tool, words) in
        [("Grab", "a white ball"), ("Tube", "in the air"), ("Erase", "a stroke"), ("Go", "floor")]
    {
        seat.rest().click(tool);
        let (_, advice) = seat.texts.iter().find(|(text, _)| text.contains(words)).expect(words);
        assert!(!advice.intersects(middle), "{tool}: {advice}");
    }
}

#[test]
fn a_scene_hides_the_built_in_interface_or_gives_its_own_advice() {
    for (interface, shown) in [
        ("{}", [true, true, true, false]),
        ("{ tools = false }", [false, true, true, false]),
        ("{ panel = false, hint = 'Whack it' }", [true, false, false, true]),
        ("{ hints = false, hint = 'Whack it' }", [true, true, false, false]),
    ] {
        let mut seat = Seat::new("Ada", &format!("interface = {interface}\n{SCENE}"));
        seat.rest();
        let shows = |words| seat.texts.iter().any(|(text, _)| text.contains(words));
        assert_eq!(
            ["Ribbon", "Objects", "a white ball", "Whack it"].map(shows),
            shown,
            "{interface}"
        );
    }
}

#[test]
fn an_empty_scene_says_how_to_add_to_it() {
    let mut seat = Seat::new("Ada", "");
    seat.rest();
    let shows = |words| seat.texts.iter().any(|(text, _)| text.contains(words));
    assert!(shows("Objects, and then Add…") && !shows("a white ball"));
}

#[test]
fn the_tools_keep_to_one_row_in_any_window_from_a_phones_width() {
    let mut seat = Seat::new("Ada", SCENE);
    for width in (390..700).step_by(3) {
        seat.window.set_width(width as f32);
        seat.rest();
        let top = |words| seat.texts.iter().find(|(text, _)| text == words).unwrap().1.top();
        assert!((top("Grab") - top("Redo")).abs() < 4.0, "at {width} points");
    }
}
