//! Adding, removing and rounding the points of curves.

use super::editor;
use crate::person::*;
use crate::{assert_near, scene_at};
use lissom::document::{Edit, Shape};
use lissom::glam::Vec3;
use lissom::interact::{Command, EditCommand};
use lissom::parameter::Value;

const ARCH: &str = "[[-0.5, 0, 0], [-0.3, 0.4, 0], [0.3, 0.4, 0], [0.5, 0, 0]]";

/// An editor who has selected an object called `it`, which has these keys.
fn editing(keys: &str) -> Person {
    let mut ada = editor(&format!("[[object]]\nname = 'it'\nposition = [0, 1.3, -1]\n{keys}"));
    ada.select(&["it"]);
    ada
}

fn in_world(x: f32, y: f32) -> Vec3 {
    Vec3::new(x, 1.3 + y, -1.0)
}

/// How far a point is from the surface of what the editor sees.
fn gap_to_surface(ada: &Person, point: Vec3) -> f32 {
    ada.participant.scene().touch(point, 0.1, |_| true).map_or(f32::INFINITY, |it| it.distance)
}

#[test]
fn each_mark_lies_on_its_curve_and_becomes_a_point_there_in_one_step() {
    let shapes = [
        (format!("tube = {{ through = {ARCH}, radius = 0.001 }}"), 3, 1),
        (format!("tube = {{ through = {ARCH}, radius = 0.001, closed = true }}"), 4, 1),
        (format!("tube = {{ bezier = {ARCH}, radius = 0.001 }}"), 1, 3),
        (format!("ribbon = {{ polyline = {ARCH}, width = 0.001 }}"), 3, 1),
        ("revolve = { radii = [0.2, 0.5, 0.45, 0], heights = [0, 0.1, 0.5, 0.6] }".into(), 3, 1),
        ("revolve = { radii = [0.2, 0.5, 0.5, 0.3], heights = [0, 0.1, 0.1, 0.6] }".into(), 2, 1),
    ];
    for (shape, segments, added) in shapes {
        let mut ada = editing(&shape);
        let (before, handles) = (ada.document().clone(), ada.participant.scene().grips().len());
        let mut marks = ada.marks("+");
        marks.retain(|mark| gap_to_surface(&ada, *mark) < 0.003);
        assert_eq!(marks.len(), segments, "{shape}");
        for mark in marks {
            let to = mark + Vec3::new(0.02, 0.05, 0.0);
            ada.drag(mark, to);
            let grips = ada.participant.scene().grips();
            assert_eq!(grips.len(), handles + added, "{shape}");
            assert!(grips.iter().any(|it| it.handle.position.distance(to) < 1e-4), "{shape}");
            assert!(gap_to_surface(&ada, to) < 0.003, "{shape}");
            ada.assert_one_step_from(&before);
            ada.ask(Command::Undo);
        }
    }
}

#[test]
fn a_mark_beyond_a_free_end_lengthens_the_curve() {
    let mut ada = editing(
        "tube = { through = ['post', [0, 0, 0], [0.4, 0, 0]] }\n[[object]]\nname = 'post'\nposition = [-0.4, 1.3, -1]",
    );
    let marks = ada.marks("+");
    assert_eq!(marks.len(), 3, "the end that follows the post has none");
    ada.click(marks[2]);
    assert_near(ada.points("it")[3], [0.5, 0.0, 0.0], 1e-5);
    assert_eq!(ada.object("it").followed().collect::<Vec<_>>(), ["post"]);
}

#[test]
fn splitting_a_bezier_keeps_its_shape_and_removing_the_point_restores_it() {
    for closed in [false, true] {
        let mut ada = editing(&format!("tube = {{ bezier = {ARCH}, closed = {closed} }}"));
        let (id, before) = (ada.id("it"), ada.points("it"));
        ada.ask(EditCommand::InsertPoint(id, Some("tube.bezier.0".into())));
        let halves = [[-0.4, 0.2], [-0.2, 0.3], [0.0, 0.3], [0.2, 0.3], [0.4, 0.2]];
        (ada.points("it")[1..].iter().zip(halves))
            .for_each(|(at, [x, y])| assert_near(*at, [x, y, 0.0], 1e-5));
        ada.ask(EditCommand::RemovePoint(id, "tube.bezier.3".into()));
        ada.points("it").into_iter().zip(before).for_each(|(now, was)| assert_near(now, was, 1e-5));
        ada.ask(EditCommand::RemovePoint(id, "tube.bezier.0".into()));
        assert!(ada.participant.overview().notices[0].contains("needs all the points"));
    }
}

#[test]
fn any_point_of_any_curve_can_be_added_to_removed_and_made_sharp_or_smooth() {
    let seven = "[[0, 0, 0], [0.1, 0.2, 0], [0.2, 0.3, 0], [0.3, 0.3, 0], [0.4, 0.3, 0], [0.5, 0.2, 0], [0.6, 0, 0]";
    let mut curves = vec![
        (
            "revolve = { radii = [0, 0.2, 0.2, 0.1, 0], heights = [0, 0, 0, 0.3, 0] }".to_string(),
            "revolve.profile".to_string(),
            5,
        ),
        ("sweep = { through = [[0, 0, 0], [0, 0, -1]] }".into(), "sweep.profile".into(), 4),
        (
            format!("box = {{}}\ndeform = [{{ curve = {{ through = {ARCH} }} }}]"),
            "deform.0.curve.through".into(),
            4,
        ),
    ];
    for kind in ["bezier", "through", "polyline"] {
        for (tail, count, closed) in [
            ("", 7, false),
            ("", 7, true),
            (", [0.5, -1, 0], [0, -1, 0]", 9, true),
            (", [0.5, -1, 0], [0, -1, 0], [0, 0, 0]", 10, true),
        ] {
            let shape = format!("tube = {{ {kind} = {seven}{tail}], closed = {closed} }}");
            curves.push((shape, format!("tube.{kind}"), count));
        }
    }
    for (shape, list, count) in curves {
        let mut ada = editing(&shape);
        let (id, before) = (ada.id("it"), ada.document().clone());
        let mut corners = 0;
        for point in
            (0..count).map(|index| lissom::parameter::Param::from(format!("{list}.{index}")))
        {
            let commands = [
                (EditCommand::InsertPoint(id, Some(point.clone())), true),
                (EditCommand::RemovePoint(id, point.clone()), true),
                (EditCommand::SetSharp(id, point.clone(), true), false),
                (EditCommand::SetSharp(id, point.clone(), false), false),
            ];
            for (command, always) in commands {
                ada.participant.command(command.clone().into());
                let changed = *ada.document() != before;
                assert!(changed || !always, "{command:?} on {shape}");
                corners += usize::from(changed && !always);
                ada.participant.command(Command::Undo);
            }
        }
        ada.step();
        assert!(corners >= 2 && ada.participant.overview().notices.is_empty(), "{shape}");
    }
}

#[test]
fn a_sharp_point_is_dragged_as_one_and_becomes_smooth_again() {
    let mut ada = editing(&format!("tube = {{ through = {ARCH} }}"));
    let id = ada.id("it");
    ada.ask(EditCommand::SetSharp(id, "tube.through.1".into(), true));
    let before = ada.document().clone();
    ada.drag(in_world(-0.3, 0.4), in_world(-0.35, 0.6));
    let points = ada.points("it");
    assert_eq!((points.len(), points[1]), (5, points[2]));
    assert_near(points[1], [-0.35, 0.6, 0.0], 1e-5);
    ada.assert_one_step_from(&before);
    ada.ask(EditCommand::SetSharp(id, "tube.through.2".into(), false));
    assert_eq!(ada.points("it"), [points[0], points[1], points[3], points[4]]);
}

#[test]
fn one_smooth_point_leaves_a_polylines_other_corners_sharp() {
    let mut ada = editing(&format!("tube = {{ polyline = {ARCH} }}"));
    let was = ada.points("it");
    ada.ask(EditCommand::SetSharp(ada.id("it"), "tube.polyline.2".into(), false));
    assert_eq!(ada.object("it").shape.path().unwrap().kind, lissom::geometry::PathKind::Through);
    assert_eq!(ada.points("it"), [0, 1, 1, 2, 3].map(|index| was[index]));
}

#[test]
fn a_bezier_point_takes_its_controls_along_and_a_smooth_one_stays_smooth() {
    let mut ada = editing(&format!("tube = {{ bezier = {ARCH} }}"));
    ada.ask(EditCommand::InsertPoint(ada.id("it"), None));
    ada.drag(in_world(0.0, 0.3), in_world(0.0, 0.5));
    assert_near(ada.points("it")[2], [-0.2, 0.5, 0.0], 1e-5);
    ada.drag(in_world(0.2, 0.5), in_world(0.3, 0.9));
    assert_near(ada.points("it")[2], [-0.12, 0.34, 0.0], 1e-5);
    ada.ask(EditCommand::SetSharp(ada.id("it"), "tube.bezier.3".into(), true));
    let points = ada.points("it");
    ada.drag(points[4] + in_world(0.0, 0.0), in_world(0.3, 0.9));
    assert_eq!(ada.points("it")[2], points[2]);
}

#[test]
fn sliders_formulas_and_radii_stay_with_their_points() {
    let mut ada = editing(&format!(
        "tube = {{ through = {ARCH}, radii = [0.01, 0.03, 0.02, 0.01] }}\nsliders = ['through.2.y', 'through.1.y']\n\
         formulas = {{ 'position.x' = 'it.through.3.z' }}"
    ));
    let id = ada.id("it");
    ada.ask(EditCommand::InsertPoint(id, Some("tube.through.0".into())));
    let Shape::Tube(tube) = &ada.object("it").shape else { panic!("it is a tube") };
    assert_eq!(tube.radii, [0.01, 0.02, 0.03, 0.02, 0.01]);
    assert!(format!("{:?}", ada.object("it").formulas).contains("through.4.z"));
    ada.ask(EditCommand::RemovePoint(id, "tube.through.2".into()));
    let sliders: Vec<_> = ada.object("it").sliders.iter().map(|it| &it.parameter).collect();
    assert_eq!(sliders, ["tube.through.2.y"]);
}

#[test]
fn a_selected_object_shows_its_handles_until_it_is_let_go() {
    let mut ada = editing(&format!("tube = {{ through = {ARCH} }}"));
    assert_eq!(ada.participant.scene().grips().len(), 4);
    ada.point(&[(in_world(0.3, 0.4), false)]);
    assert!(ada.frame.draw_list.texts.iter().any(|it| &*it.text == "it: point 2"));
    ada.select(&[]);
    assert!(ada.participant.scene().grips().is_empty() && !ada.object("it").handles);
}

#[test]
fn no_handle_of_a_lesson_floats_alone() {
    for entry in std::fs::read_dir("assets/lessons").unwrap() {
        let file = entry.unwrap().path();
        let scene = scene_at(&std::fs::read_to_string(&file).unwrap(), 0.0);
        for grip in scene.grips().iter().filter(|grip| grip.handle.tether.is_none()) {
            let entity = scene.entity(grip.id).unwrap();
            let object =
                scene.world().get::<&lissom::scene::Shared>(entity).unwrap().object.clone();
            let is_knob =
                object.sliders.iter().any(|it| grip.handle.param.as_str().ends_with(&it.parameter));
            let touches =
                scene.touch_entity(grip.handle.position, 0.08, |it| it == entity).is_some();
            assert!(
                touches || is_knob || matches!(object.shape, Shape::Empty),
                "{file:?}: {grip:?}"
            );
        }
    }
    let gallery = scene_at(&std::fs::read_to_string("assets/lessons/gallery.toml").unwrap(), 0.0);
    let control = gallery.grips().iter().find(|it| it.handle.param.as_str() == "tube.bezier.2");
    assert_near(control.unwrap().handle.tether.unwrap(), [0.2, 1.82, -1.45], 1e-5);
}

#[test]
fn typing_a_corners_numbers_moves_both_its_points() {
    let mut ada = editing(&format!("tube = {{ through = {ARCH} }}"));
    let (id, param) = (ada.id("it"), lissom::parameter::Param::from("tube.through.1"));
    ada.ask(EditCommand::SetSharp(id, param.clone(), true));
    let before = ada.document().clone();
    ada.ask(Command::Edit(Edit::Set { id, param: param.clone(), value: Value::Vector(Vec3::Z) }));
    assert_eq!(ada.points("it")[1..3], [Vec3::Z; 2]);
    for at in [Vec3::X, Vec3::Y] {
        ada.ask(Command::Adjust { id, param: param.clone(), value: Value::Vector(at) });
    }
    ada.ask(Command::Settle);
    assert_eq!(ada.points("it")[1..3], [Vec3::Y; 2]);
    ada.ask(Command::Undo);
    ada.assert_one_step_from(&before);
}

#[test]
fn removing_a_point_that_is_held_drags_no_other() {
    let mut ada = editing(&format!("tube = {{ through = {ARCH} }}"));
    let was = ada.points("it");
    ada.point(&[(in_world(-0.3, 0.4), true), (in_world(-0.3, 0.6), true)]);
    ada.ask(EditCommand::RemovePoint(ada.id("it"), "tube.through.1".into()));
    ada.point(&[(in_world(-0.3, 0.7), false)]);
    assert_eq!(ada.points("it"), [was[0], was[2], was[3]]);
}

#[test]
fn ends_that_have_met_come_apart_and_a_loops_seam_does_not() {
    let mut ada = editing("tube = { through = [[0.3, 0, 0], [0.3, 0, 0]] }");
    ada.drag(in_world(0.3, 0.0), in_world(0.5, 0.0));
    assert_ne!(ada.points("it")[0], ada.points("it")[1]);

    let ring = "[[0.4, 0, 0], [0.4, 0.4, 0], [-0.4, 0.4, 0], [-0.4, 0, 0], [-0.4, -0.4, 0], [0.4, -0.4, 0], [0.4, 0, 0]]";
    let mut ada = editing(&format!("tube = {{ bezier = {ring}, closed = true }}"));
    ada.drag(in_world(0.4, 0.0), in_world(0.6, 0.0));
    let points = ada.points("it");
    assert_eq!(points[0], points[6]);
    [0, 1, 5].into_iter().for_each(|index| assert!((points[index].x - 0.6).abs() < 1e-5));
}
