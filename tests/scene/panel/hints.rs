//! What a newcomer in a headset is told.

use super::*;
use crate::person::HOSE_END;

#[test]
fn each_hint_stays_until_it_is_followed_and_suits_the_hands() {
    for (is_bare, grab, draw) in
        [(false, "Squeeze to", "the trigger"), (true, "Pinch to", "Pinch and")]
    {
        let mut ada = Wearer::hosting(BENCH);
        let shown = |ada: &Wearer| ["left wrist", grab, draw].map(|it| ada.texts().contains(it));
        assert_eq!(shown(ada.hand(|hand| hand.one_button = is_bare)), [true, true, false]);
        ada.place_hand(Pose::new(HOSE_END, Quat::IDENTITY)).hand(|hand| hand.squeeze = 1.0);
        assert_eq!(shown(ada.hand(|hand| hand.squeeze = 0.0).run(2)), [true, false, false]);
        assert_eq!(shown(ada.look_at_wrist().tap("Tube")), [false, false, true]);
        assert_eq!(shown(ada.lower(LEFT)), [false, false, true]);
        assert_eq!(shown(ada.run(800)), [false; 3]);
    }
}

#[test]
fn a_scene_hides_the_hints_and_the_panel_or_gives_its_own_advice() {
    for (interface, shown) in [
        ("{ hints = false }", [false, false, false, true, true]),
        ("{ hint = 'Whack it' }", [true, false, true, true, true]),
        ("{ panel = false }", [true, true, false, true, false]),
        ("{ panel = false, tools = false }", [false, true, false, false, false]),
    ] {
        let mut ada = Wearer::hosting(&format!("interface = {interface}\n{BENCH}"));
        let hints = ["left wrist", "white ball", "Whack it"].map(|it| ada.texts().contains(it));
        let panel = ada.look_at_wrist().panel().unwrap();
        assert_eq!([&hints[..], &["Pin", "Objects"].map(|it| panel.shows(it))].concat(), shown);
    }
}
