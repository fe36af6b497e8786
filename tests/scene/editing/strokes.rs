//! A drawn stroke becomes a curve with handles.

use super::editor;
use crate::assert_near;
use lissom::glam::Vec3;
use lissom::interact::{Command, Tool};

#[test]
fn a_stroke_becomes_a_curve_whose_few_handles_can_be_dragged_and_it_can_be_erased() {
    let mut ada = editor("");
    let before = ada.document().clone();
    ada.ask(Command::Tool(Tool::Tube));
    let wave = |share: f32| Vec3::new(share - 0.5, 1.6 + 0.2 * (6.0 * share).sin(), -1.5);
    (0..=100).for_each(|step| ada.point(&[(wave(step as f32 / 100.0), step < 100)]));
    let handles = ada.participant.scene().grips().to_vec();
    assert!((4..=8).contains(&handles.len()), "{}", handles.len());
    for step in 0..=20 {
        let scene = ada.participant.scene();
        assert!(scene.touch(wave(step as f32 / 20.0), 0.008, |_| true).is_some(), "{step}");
    }
    ada.assert_one_step_from(&before);

    ada.ask(Command::Tool(Tool::Grab));
    ada.click(wave(0.0));
    let end = handles[0].handle.position;
    ada.drag(end, end - 0.1 * Vec3::Y);
    assert_near(ada.participant.scene().grips()[0].handle.position, end - 0.1 * Vec3::Y, 1e-4);

    ada.ask(Command::Tool(Tool::Erase));
    ada.click(wave(0.7));
    assert!(ada.document().is_empty());
}
