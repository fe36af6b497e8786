//! Objects, parameters, deformers, tools and views.

use super::*;
use crate::document::View as Teaching;
use crate::geometry::{Bounds, Deformer, DeformerKind};
use crate::interact::{Command, Tool};
use crate::panel::{Mirror, presets};
use crate::parameter::{Param, Part};
use crate::room::Lock;
use glam::Vec3;

fn inspecting(name: &str) -> Seat {
    let mut ada = Seat::new("Ada", SCENE);
    ada.click("Objects").click(name);
    ada
}

fn stack(seat: &Seat, name: &str) -> Vec<&'static str> {
    seat.object(name).deform.iter().map(|deformer| deformer.kind.key()).collect()
}

#[test]
fn looking_at_every_page_and_object_of_every_lesson_changes_nothing() {
    for lesson in crate::app::LESSONS {
        let mut ada = Seat::new("Ada", lesson.text);
        let before = ada.document().clone();
        for tab in ["Scene", "Room", "People", "View", "Keys", "Objects"] {
            ada.click(tab);
        }
        for (id, _) in before.objects() {
            ada.participant.command(Command::Select(Some(id)));
            assert!(ada.rest().shows("position"));
        }
        assert!(*ada.document() == before && !ada.overview().can_undo, "{}", lesson.name);
    }
}

#[test]
fn a_drag_holds_the_handles_own_lock_and_is_one_step_to_undo() {
    for (name, caption, param) in
        [("hose", "2", "tube.bezier.2"), ("vase", "1", "revolve.profile.1")]
    {
        let mut ada = inspecting(name);
        let (id, before) = (ada.document().named(name).unwrap(), ada.value(name, param));
        let grips = ada.participant.scene().grips();
        assert!(grips.iter().any(|grip| (grip.id, grip.handle.param.as_str()) == (id, param)));
        // The numbers of a point's own row must not be taken for its caption.
        let row = ada
            .texts
            .iter()
            .find(|(text, place)| text == caption && place.left() < 80.0)
            .unwrap()
            .1;
        let start = egui::pos2(90.0, row.center().y);
        ada.point_at(start)
            .button(true)
            .point_at(start + vec2(20.0, 0.0))
            .point_at(start + vec2(50.0, 0.0))
            .rest();
        assert_eq!(ada.overview().me().holding, [Lock::new(id, param)]);
        let (Value::Vector(from), Value::Vector(to)) = (before, ada.value(name, param)) else {
            panic!()
        };
        assert!(to.x > from.x + 0.1 && (to.y, to.z) == (from.y, from.z), "{from} to {to}");

        ada.button(false).rest();
        assert_eq!(ada.overview().me().holding, []);
        assert_eq!(ada.click("Undo").value(name, param), before);
        assert!(!ada.overview().can_undo);
        assert_eq!(ada.click("Redo").value(name, param), Value::Vector(to));
    }
}

#[test]
fn a_slider_held_at_its_end_does_not_run_away() {
    let mut ada = inspecting("tap");
    let start = egui::pos2(200.0, ada.place("angle").center().y);
    ada.point_at(start).button(true).point_at(start + vec2(300.0, 0.0)).rest().rest();
    assert_eq!(ada.button(false).rest().number("tap", "deform.0.bend.angle"), 180.0);
}

#[test]
fn the_lock_is_given_back_when_the_panel_goes_or_focus_does() {
    let mut ada = inspecting("hose");
    assert_eq!(ada.drag_beside("radius", 30.0).overview().me().holding.len(), 1);
    ada.send(Event::WindowFocused(false)).rest();
    assert_eq!(ada.overview().me().holding, []);

    ada.button(false).send(Event::WindowFocused(true)).drag_beside("radius", 30.0).panel.hidden =
        true;
    assert_eq!(ada.rest().overview().me().holding.len(), 1);
    assert_eq!(ada.button(false).rest().overview().me().holding, []);
}

#[test]
fn typed_numbers_are_read_as_meant_and_nonsense_changes_nothing() {
    let mut ada = inspecting("hose");
    for (typed, radius) in [
        ("0.125", 0.125),
        (" 0,25 ", 0.25),
        ("nan", 0.25),
        ("wide", 0.25),
        ("inf", 0.25),
        ("12 mm", 0.012),
        ("3,5CM", 0.035),
        ("4°", 0.035),
        ("1e-1 m", 0.1),
        ("7", 7.0),
        ("-1", 0.0),
    ] {
        assert_eq!(
            ada.type_beside("radius", typed).number("hose", "tube.radius"),
            radius,
            "{typed}"
        );
    }
    assert_eq!(ada.click("Undo").number("hose", "tube.radius"), 7.0);

    ada.type_beside("scale", "0");
    assert!(ada.shows("`scale`") && ada.number("hose", "scale.x") == 1.0);
    assert_eq!(ada.click("Undo").number("hose", "tube.radius"), 0.1);
}

#[test]
fn flags_choices_and_optional_settings_have_their_own_widgets() {
    let mut ada = inspecting("hose");
    ada.click("more");
    ada.click_at(egui::pos2(140.0, ada.place("caps").center().y));
    assert_eq!(ada.value("hose", "tube.caps"), Value::Flag(false));
    ada.click("follow").click("fixed");
    assert_eq!(ada.value("hose", "tube.frame"), Value::Choice(1));

    ada.click("+ sides").type_beside("sides", "5");
    assert_eq!(ada.value("hose", "tube.sides"), Value::Whole(5));
    ada.click_beside("sides", "×").click_beside("color", "×");
    assert!(
        ada.object("hose").get(&"tube.sides".into()).is_none()
            && ada.object("hose").material.color.is_none()
    );
    assert!(ada.click("Undo").shows("#d9822b"));
}

#[test]
fn objects_are_added_in_view_renamed_duplicated_and_deleted() {
    let mut ada = Seat::new("Ada", SCENE);
    ada.click("Objects").click("Add…").click("Torus").type_beside("name", " ring ");
    let seen = ada.overview().eye.inverse().point(ada.object("ring").transform.position);
    assert!(seen.normalize().dot(Vec3::NEG_Z) > 0.95 && ada.object("ring").movable);

    ada.click("Duplicate").press(Modifiers::COMMAND, Key::D);
    assert_eq!(ada.object("ring 3").shape, ada.object("ring").shape);
    assert!(ada.type_beside("name", "ring").shows("like another object's"));
    ada.press(Modifiers::NONE, Key::Delete);
    assert!(ada.document().len() == 5 && ada.document().named("ring 3").is_none());
}

#[test]
fn a_named_pattern_is_chosen_from_a_menu_and_leaving_it_keeps_the_look() {
    let scene = "[[object]]\nname = 'rock'\npattern = { seed = 7 }\n\
                 [[object]]\nname = 'ball'\ndeform = [{ displace = {} }]\nsphere = {}";
    let mut ada = Seat::new("Ada", scene);
    ada.click("Objects").click("ball").click_beside("named pattern", "none");
    // The list of objects has that word too, and the menu is drawn last.
    let (_, entry) = ada.texts.iter().rfind(|(text, _)| text == "rock").unwrap();
    ada.click_at(entry.center());
    assert!(ada.object("ball").pattern_links().eq(["rock"]));
    ada.click_beside("named pattern", "rock");
    let (_, entry) = ada.texts.iter().rfind(|(text, _)| text == "none").unwrap();
    ada.click_at(entry.center());
    assert_eq!(ada.number("ball", "deform.0.displace.pattern.seed"), 7.0);
}

#[test]
fn undoing_a_deletion_joins_the_hose_to_its_tap_again() {
    let mut ada = inspecting("tap");
    let hose = ada.object("hose").clone();
    assert_eq!(ada.click("Delete").object("hose").followed().count(), 0);
    assert_eq!(*ada.click("Undo").object("hose"), hose);
    assert_eq!(ada.click("Redo").document().named("tap"), None);
    assert_eq!(*ada.click("Undo").object("hose"), hose);
}

#[test]
fn a_slider_stays_with_its_deformer_as_the_stack_changes() {
    let mut ada = inspecting("tap");
    let slid = |seat: &Seat| {
        seat.object("tap")
            .sliders
            .iter()
            .map(|it| seat.object("tap").find(&it.parameter).unwrap().param)
            .collect::<Vec<_>>()
    };
    ada.click("Add a deformer…").click("Twist").click_beside("2. Twist", "↑");
    assert_eq!(
        (stack(&ada, "tap"), slid(&ada)),
        (vec!["twist", "bend"], vec!["deform.1.bend.angle".into()])
    );
    assert_eq!(ada.number("tap", "deform.0.twist.top"), 0.4);

    ada.click_beside("2. Bend", "Copy").click_beside("2. Bend", "×");
    assert_eq!((stack(&ada, "tap"), slid(&ada)), (vec!["twist", "bend"], vec![]));
    ada.click("Undo").click("Undo").click("Undo").click("Undo");
    assert_eq!(ada.document(), Seat::new("Ada", SCENE).document());
}

#[test]
fn any_number_gets_a_slider_in_the_world_or_an_animation() {
    let mut ada = inspecting("hose");
    ada.click("radius").click("Slider for radius");
    assert!(
        ada.participant
            .scene()
            .grips()
            .iter()
            .any(|grip| grip.handle.param.as_str() == "tube.radius")
    );
    ada.click("rotation").click_beside("Animate", "y").type_beside("period", "2");
    let animation = &ada.object("hose").animate[0];
    assert_eq!((animation.parameter.as_str(), animation.period), ("rotation.y", 2.0));
    assert_eq!(ada.click_beside("Animation of rotation y", "×").object("hose").animate, []);
}

/// The start values of the optional settings that are absent, each with the name of its table.
fn starts(table: Part, outer: &Param, found: &mut Vec<(Param, &'static str)>) {
    for part in table.children() {
        match part.node.is_optional() && part.node.value().is_none() && !part.has_parts() {
            true => found.extend(part.starts().iter().map(|name| (outer.clone(), *name))),
            false => starts(part, &outer.join(part.key), found),
        }
    }
}

#[test]
fn every_preset_deformer_and_start_value_is_valid_on_a_shape_of_any_size() {
    const OF_MODELS: [&str; 3] = ["fit", "up", "play"];
    for rest in [Bounds::of([Vec3::ZERO]), Bounds::of([Vec3::splat(-300.0), Vec3::splat(500.0)])] {
        let mut objects: Vec<_> = presets::shapes().map(|(_, shape)| Object::from(shape)).collect();
        objects[0].deform = DeformerKind::built_in_keys()
            .iter()
            .map(|key| Deformer::fitted(key, rest).unwrap())
            .collect();
        for object in objects {
            let mut found = Vec::new();
            starts(Part::root(&object), &Param::whole(), &mut found);
            for (outer, name) in found.into_iter().filter(|(_, name)| !OF_MODELS.contains(name)) {
                let mut started = object.clone();
                crate::parameter::start(&mut started, &outer, name, rest.extent());
                assert_ne!(started, object, "`{name}` of `{outer}` does nothing");
                started.validate().unwrap();
            }
        }
    }
}

#[test]
fn a_model_is_offered_its_own_settings() {
    let mut ada = Seat::new("Ada", "[[object]]\nname = 'pencil'\nmodel = 'builtin:pencil'");
    ada.rest().click("Objects").click("pencil").click_beside("up", "not set").click("z");
    ada.click("+ play").click("+ speed");
    let object = ada.document().objects().next().unwrap().1.clone();
    assert_eq!(object.up, Some(crate::geometry::Axis::Z));
    assert_eq!(object.play, crate::document::Playback::default().speed(1.0).into());
}

#[test]
fn a_long_stroke_and_a_long_list_lay_out_only_what_is_in_view() {
    let points: Vec<_> = (0..5000).map(|index| format!("[{index}, 0, 0]")).collect();
    let scene =
        format!("[[object]]\nname = 'long'\ntube = {{ polyline = [{}] }}\n", points.join(","));
    let mut ada = Seat::new("Ada", &(scene + &"[[object]]\n".repeat(5000)));
    ada.window.max.y = 720.0;
    let texts = ada.rest().click("Objects").texts.len();
    assert!(texts < 100, "{texts} texts for 5,001 objects");
    ada.click("long").click("points (5000)");
    assert!(ada.shows("4") && ada.context.interactive_rects_last_pass().len() < 200);
}

#[test]
fn tools_views_and_the_mirror_are_one_click_and_so_is_hiding() {
    let mut ada = Seat::new("Ada", SCENE);
    ada.click("Ribbon").click("View").click("Wireframe");
    assert_eq!(
        (ada.overview().tool, ada.overview().views),
        (Tool::Ribbon, vec![Teaching::Wireframe])
    );
    assert!(!ada.shows("Steadied"));
    ada.view.mirror = Some(Mirror::OneEye);
    assert_eq!(ada.rest().click("Steadied").view.mirror, Some(Mirror::Steadied));

    ada.click("Hide");
    assert!(ada.texts.len() == 1 && ada.shows("press H"));
    until([&mut ada], |[ada]| ada.texts.is_empty());
}

#[test]
fn a_formula_stays_with_its_deformer_and_goes_with_it() {
    let scene = "[[object]]\nname = 'rod'\ncylinder = {}\ndeform = [{ bend = {} }]\n\
                 formulas = { angle = 'time', position.y = 'self.angle' }";
    let mut ada = Seat::new("Ada", scene);
    let formulas = |seat: &Seat| {
        let texts = seat.object("rod").formulas.texts();
        Vec::from_iter(texts.map(|(name, text)| format!("{name} = {text}")))
    };
    ada.click("Objects").click("rod").click_beside("1. Bend", "Copy").click_beside("2. Bend", "↑");
    let expected = ["deform.1.bend.angle = time", "position.y = self.deform.1.bend.angle"];
    assert_eq!(formulas(&ada), expected);
    assert_eq!(formulas(ada.click_beside("2. Bend", "×")), [""; 0]);
}
