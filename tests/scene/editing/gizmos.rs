//! Selecting, and moving, turning and scaling by the gizmo.

use super::{editor, link};
use crate::assert_near;
use crate::person::*;
use lissom::glam::{Quat, Vec3};
use lissom::interact::{Command, EditCommand, GizmoMode, Tool};

const BLOCKS: &str = r#"
[[object]]
name = "left"
box = { size = 0.2 }
position = [-0.6, 1.3, -1.2]

[[object]]
name = "right"
box = { size = 0.2 }
position = [0.6, 1.3, -1.2]
rotation = [0, 0, 90]

[[object]]
name = "sign"
label = { text = "Blocks", size = 0.1 }
position = [0, 2, -1.2]
"#;
const LEFT_BLOCK: Vec3 = Vec3::new(-0.6, 1.3, -1.2);
const RIGHT_BLOCK: Vec3 = Vec3::new(0.6, 1.3, -1.2);

#[test]
fn a_click_selects_anything_and_moves_nothing() {
    let mut ada = editor(BLOCKS);
    let before = ada.document().clone();
    for name in ["left", "left", "sign", "right"] {
        let at = ada.place(name) + Vec3::new(-0.06, -0.02, 0.0);
        ada.drag(at, at + 0.001 * Vec3::X);
        assert_eq!(ada.participant.overview().selected, Some(ada.id(name)));
    }
    assert_eq!(ada.marks("y").len(), 1);
    ada.click(Vec3::new(0.0, 1.6, -5.0));
    assert!(ada.marks("y").is_empty() && ada.participant.overview().selected.is_none());
    assert!(*ada.document() == before && !ada.participant.overview().can_undo);
}

#[test]
fn an_arrow_moves_along_its_axis_alone_and_snaps_to_the_grid() {
    let mut ada = editor(BLOCKS);
    ada.select(&["left"]);
    for (name, axis) in [("x", Vec3::X), ("y", Vec3::Y), ("z", Vec3::Z)] {
        let (before, from, arrow) = (ada.document().clone(), ada.place("left"), ada.marks(name)[0]);
        ada.drag(arrow, arrow + 0.123 * axis);
        assert_near(ada.place("left"), from + 0.123 * axis, 2e-4);
        ada.assert_one_step_from(&before);
    }
    ada.set_options(|it| (it.snaps, it.grid) = (true, 0.1));
    let (from, arrow) = (ada.place("left"), ada.marks("y")[0]);
    ada.drag(arrow, arrow + Vec3::new(0.01, 0.16, 0.0));
    assert_eq!(ada.place("left"), from.with_y(1.6));
}

#[test]
fn a_ring_turns_by_the_angle_dragged_round_it_past_half_a_turn() {
    let mut ada = editor(BLOCKS);
    ada.select(&["left"]);
    ada.set_options(|it| (it.mode, it.snaps) = (GizmoMode::Turn, true));
    let arm = ada.marks("z")[0] - LEFT_BLOCK;
    let on_ring = |degrees: f32| LEFT_BLOCK + Quat::from_rotation_z(degrees.to_radians()) * arm;
    [0.0, 70.0, 140.0, 212.0].into_iter().for_each(|it| ada.point(&[(on_ring(it), true)]));
    assert!(ada.frame.draw_list.texts.iter().any(|it| &*it.text == "z +210.0°"));
    ada.point(&[(on_ring(212.0), false)]);
    let turned = ada.object("left").transform;
    assert_eq!((turned.position, turned.rotation), (LEFT_BLOCK, Vec3::new(0.0, 0.0, -150.0)));
}

#[test]
fn a_ring_that_is_seen_edge_on_turns_with_a_drag_across_it() {
    let mut ada = editor("[[object]]\nname = 'box'\nbox = { size = 0.1 }\nposition = [0, 1.6, -1]");
    ada.select(&["box"]);
    ada.set_options(|it| it.mode = GizmoMode::Turn);
    let from = Vec3::new(0.08, 1.6, -1.0);
    ada.drag(from, from + 0.05 * Vec3::X);
    let rotation = ada.object("box").transform.rotation;
    assert!(
        rotation.x == 0.0 && (10.0..25.0).contains(&rotation.y) && rotation.z == 0.0,
        "{rotation}"
    );
}

#[test]
fn a_box_scales_along_the_objects_own_axis_and_the_ring_all_ways() {
    let mut ada = editor(BLOCKS);
    ada.select(&["right"]);
    ada.set_options(|it| it.mode = GizmoMode::Scale);
    let arm = ada.marks("x")[0] - RIGHT_BLOCK;
    assert_near(arm.normalize(), Vec3::Y, 1e-5);
    ada.drag(RIGHT_BLOCK + arm, RIGHT_BLOCK + 2.0 * arm);
    assert_near(ada.object("right").transform.scale.0, [2.0, 1.0, 1.0], 2e-3);
    let arm = ada.marks("all")[0] - RIGHT_BLOCK;
    ada.drag(RIGHT_BLOCK + arm, RIGHT_BLOCK + 0.5 * arm);
    let scale = ada.object("right").transform.scale.0;
    assert!(
        scale.x == 2.0 * scale.y && scale.y == scale.z && (0.45..0.55).contains(&scale.y),
        "{scale}"
    );
    assert_eq!(ada.place("right"), RIGHT_BLOCK);
}

#[test]
fn several_objects_move_and_turn_about_their_middle() {
    let mut ada = editor(BLOCKS);
    ada.click(LEFT_BLOCK);
    ada.input.desk.as_mut().unwrap().turning = true;
    ada.click(RIGHT_BLOCK);
    ada.input.desk.as_mut().unwrap().turning = false;
    let before = ada.document().clone();
    let face = LEFT_BLOCK + 0.1 * Vec3::Z;
    ada.drag(face, face + 0.2 * Vec3::Y);
    assert_near(ada.place("right"), RIGHT_BLOCK + 0.2 * Vec3::Y, 1e-4);
    ada.assert_one_step_from(&before);
    let before = ada.document().clone();
    ada.ask(EditCommand::Transform(GizmoMode::Turn, 90.0 * Vec3::Z));
    assert_near(ada.place("left"), [0.0, 0.9, -1.2], 1e-4);
    assert_near(ada.place("right"), [0.0, 2.1, -1.2], 1e-4);
    assert_eq!(ada.object("left").transform.rotation, 90.0 * Vec3::Z);
    ada.assert_one_step_from(&before);
}

#[test]
fn more_objects_than_one_person_may_lock_move_together_and_children_only_once() {
    let bead = |at: u32| {
        format!(
            "[[object]]\nname = 'b{at}'\nsphere = {{ radius = 0.01 }}\nposition = [{}, 1.3, -1]\n",
            at as f32 / 50.0
        )
    };
    let text = (0..40).map(bead).collect::<String>() + "[[object]]\nname = 'child'\nparent = 'b0'";
    let mut ada = editor(&text);
    ada.ask(EditCommand::SelectAll);
    let (before, arrow) = (ada.document().clone(), ada.marks("y")[0]);
    ada.drag(arrow, arrow + 0.2 * Vec3::Y);
    for (id, _) in before.objects() {
        assert!((ada.document().world_from(id).translation.y - 1.5).abs() < 2e-4);
    }
    ada.assert_one_step_from(&before);
}

#[test]
fn the_gizmo_takes_the_objects_lock() {
    let (host, guest) = pair();
    let (mut ada, mut ben) = (Person::at_desk(host), Person::at_desk(guest));
    for person in [&mut ada, &mut ben] {
        person.ask(Command::Tool(Tool::Edit));
        person.select(&["brick"]);
    }
    let arrow = ada.marks("y")[0];
    ada.point(&[(arrow, true), (arrow + 0.1 * Vec3::Y, true)]);
    until([&mut ada, &mut ben], |[_, ben]| (ben.place("brick").y - 1.6).abs() < 1e-3);
    let arrow = ben.marks("x")[0];
    ben.point(&[(arrow, true), (arrow + 0.3 * Vec3::X, true)]);
    until([&mut ada, &mut ben], |[_, ben]| !ben.participant.overview().notices.is_empty());
    ben.ask(EditCommand::Delete);
    ada.point(&[(ada.marks("y")[0], false)]);
    until([&mut ada, &mut ben], |people| {
        people.iter().all(|it| it.holders() == 0 && it.place("brick").x == BRICK.x)
    });
    assert!(!ben.participant.overview().can_undo);
}

#[test]
fn a_hand_selects_by_its_ray_and_takes_an_arrow_in_its_fist() {
    let mut ada = Person::in_headset(link(BLOCKS));
    ada.ask(Command::Tool(Tool::Edit));
    ada.reach(RIGHT, RIGHT_BLOCK + 0.8 * Vec3::Z);
    [1.0, 0.0].into_iter().for_each(|amount| ada.trigger(RIGHT, amount));
    let arrow = ada.marks("y")[0];
    ada.reach(RIGHT, arrow + 0.02 * Vec3::X);
    ada.squeeze(RIGHT, 1.0);
    ada.reach(RIGHT, arrow + Vec3::new(0.1, 0.25, 0.1));
    ada.squeeze(RIGHT, 0.0);
    assert_near(ada.place("right"), RIGHT_BLOCK + 0.25 * Vec3::Y, 2e-4);
}

#[test]
fn a_scene_without_a_panel_has_no_edit_tool() {
    let ada = editor(&format!("[interface]\npanel = false\n{BLOCKS}"));
    assert_eq!(ada.participant.overview().tool, Tool::Grab);
}

#[test]
fn going_to_the_selection_puts_it_in_the_middle_of_the_view() {
    let mut ada = editor(BLOCKS);
    ada.select(&["right"]);
    ada.ask(EditCommand::Frame);
    let seen = ada.frame.desk_eye.inverse().point(RIGHT_BLOCK);
    assert!(seen.truncate().length() < 1e-4 && (-0.7..-0.3).contains(&seen.z), "{seen}");
}

#[test]
fn a_second_hand_cannot_spoil_the_undo_of_the_first() {
    let mut ada = Person::in_headset(link(BLOCKS));
    ada.ask(Command::Tool(Tool::Edit));
    ada.select(&["right"]);
    let (before, arrow) = (ada.document().clone(), ada.marks("x")[0]);
    ada.reach(LEFT, arrow);
    ada.squeeze(LEFT, 1.0);
    ada.reach(LEFT, arrow + 0.2 * Vec3::X);
    for grabbed in [ada.marks("y")[0], ada.place("right") + Vec3::new(-0.1, -0.1, 0.0)] {
        ada.reach(RIGHT, grabbed);
        ada.squeeze(RIGHT, 1.0);
        ada.reach(RIGHT, grabbed + 0.1 * Vec3::Y);
        ada.squeeze(RIGHT, 0.0);
    }
    ada.squeeze(LEFT, 0.0);
    assert_near(ada.place("right"), RIGHT_BLOCK + 0.2 * Vec3::X, 2e-4);
    ada.assert_one_step_from(&before);
}

#[test]
fn a_child_of_a_mirrored_parent_turns_the_way_that_is_asked() {
    let mut ada = editor(
        "[[object]]\nname = 'mirror'\nscale = [-1, 1, 1]\nrotation = [10, 20, 30]\n[[object]]\nname = 'child'\nparent = 'mirror'",
    );
    ada.select(&["child"]);
    for axis in Vec3::AXES {
        let pointing =
            |ada: &Person| ada.document().world_from(ada.id("child")).transform_vector3(Vec3::ONE);
        let before = pointing(&ada);
        ada.ask(EditCommand::Transform(GizmoMode::Turn, 40.0 * axis));
        assert_near(pointing(&ada), Quat::from_axis_angle(axis, 40f32.to_radians()) * before, 1e-4);
    }
}
