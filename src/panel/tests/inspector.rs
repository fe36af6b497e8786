//! Shapes, paths, formulas, the scene's settings and its steps.

use super::*;
use crate::document::Color;
use crate::geometry::PathKind;
use crate::interact::Command;

const LESSON: &str = "step = [{ title = 'A' }, { title = 'B' }, { title = 'C' }]\n\
    object = [{ name = 'a', steps = [1] }, { name = 'b', steps = [2] }, \
    { name = 'bc', steps = [2, 3] }, { name = 'all' }]";

impl Seat {
    /// Opens the menu beside a caption, and clicks an entry. A menu is drawn last.
    #[track_caller]
    fn choose(&mut self, caption: &str, entry: &str) -> &mut Self {
        self.click_at(self.beside(caption)[0].1.center());
        let found = self.texts.iter().rfind(|(text, _)| text == entry);
        self.click_at(found.unwrap_or_else(|| panic!("no `{entry}` in the menu")).1.center())
    }

    #[track_caller]
    fn retype(&mut self, old: &str, new: &str) -> &mut Self {
        self.click(old).press(Modifiers::COMMAND, Key::A).enter(new)
    }

    fn add(&mut self, shape: &str) -> &mut Self {
        self.click("Add…");
        let entry = self.texts.iter().rfind(|(text, _)| text == shape).unwrap().1;
        self.click_at(entry.center())
    }

    fn steps(&self) -> (String, [Vec<u32>; 4]) {
        let titles = self.document().settings().step.iter().flat_map(|step| step.title.clone());
        (titles.collect(), ["a", "b", "bc", "all"].map(|name| self.object(name).steps.clone()))
    }
}

#[test]
fn the_manuals_lamp_needs_no_section_to_be_unfolded() {
    let mut ada = Seat::new("Ada", "");
    ada.click("Objects").add("Cylinder").type_beside("name", "base");
    ada.type_beside("radius", "16 cm")
        .type_beside("height", "5 cm")
        .type_beside("color", "#8a5a36");
    ada.click("+ bump").type_beside("amount", "4 mm").choose("at", "position");
    ada.type_beside("frequency", "60").type_beside("octaves", "2");
    let manual = Seat::new("Ben", include_str!("../../../docs/scenes/lamp.toml"));
    let (base, written) = (ada.object("base"), manual.object("base"));
    assert_eq!((&base.shape, &base.material), (&written.shape, &written.material));

    // The shade has no name, and is followed all the same.
    ada.add("Revolve").click("+ thickness").type_beside("thickness", "2 mm");
    let shade = ada.overview().selected.unwrap();
    ada.add("Tube").type_beside("name", "neck").choose("start follows", "base");
    ada.choose("end follows", "revolve").click("+ add a point").click("+ metallic");
    ada.click("radius").click("Slider for radius");
    let (neck, shade) = (ada.object("neck"), ada.document().get(shade).unwrap());
    assert!(neck.followed().eq(["base", shade.name.as_deref().unwrap()]));
    assert_eq!(shade.find("thickness").unwrap().value, Value::Number(0.002));
    assert_eq!((neck.material.metallic, neck.sliders.len()), (Some(1.0), 1));
    assert_eq!(neck.shape.path().unwrap().points.len(), 5);
}

#[test]
fn another_shape_or_kind_of_path_keeps_what_it_can() {
    let mut ada = Seat::new("Ada", SCENE);
    ada.click("Objects").click("hose").choose("path", "through points").choose("shape", "Ribbon");
    let path = ada.object("hose").shape.path().unwrap();
    assert_eq!((ada.object("hose").shape.key(), path.kind), ("ribbon", PathKind::Through));
    assert!(ada.object("hose").followed().eq(["tap"]));

    ada.participant.command(Command::Select(ada.document().named("tap")));
    let before = ada.document().clone();
    assert!(ada.rest().choose("shape", "Label").shows("cannot bend a `label`"));
    assert_eq!(*ada.document(), before);
}

#[test]
fn a_wrong_formula_is_explained_and_stays_to_be_mended() {
    let mut ada = Seat::new("Ada", SCENE);
    let formula =
        |seat: &Seat| seat.object("hose").formulas.texts().next().map(|it| it.1.to_owned());
    ada.click("Objects").click("hose").click("radius").click("Formula for radius");
    assert_eq!(formula(&ada).unwrap(), "0.03");

    ada.retype("0.03", "valve.radius / 2");
    assert!(ada.shows("`valve`") && formula(&ada).unwrap() == "0.03");
    ada.click("tap").type_beside("name", "valve").click("hose");
    assert!(ada.shows("valve.radius / 2"));
    assert_eq!(formula(ada.click("Try again")).unwrap(), "valve.radius / 2");

    ada.retype("valve.radius / 2", "2 *").click("Discard");
    assert!(ada.shows("valve.radius / 2") && !ada.shows("2 *"));
}

#[test]
fn a_misnamed_slider_is_refused_and_not_dropped() {
    let mut ada = Seat::new("Ada", SCENE);
    ada.click("Objects").click("tap").click("Slider for angle").type_beside("parameter", "angel");
    assert!(ada.shows("did you mean `angle`") && ada.object("tap").sliders.len() == 1);
}

#[test]
fn a_dragged_setting_shows_at_once_and_is_one_step_to_undo() {
    let mut ada = Seat::new("Ada", SCENE);
    ada.click("Scene").type_beside("title", "Dusk").click("Sky").type_beside("top", "#f80");
    let before = ada.document().settings().clone();
    assert_eq!((before.title.as_deref(), before.sky.top), (Some("Dusk"), Color::hex(0xff8800)));

    assert!(ada.drag_beside("strength", 40.0).document().settings().sky.strength > 1.2);
    ada.button(false).rest().click("Undo");
    assert_eq!(*ada.document().settings(), before);
    assert_eq!(ada.type_beside("title", " ").document().settings().title, None);
}

#[test]
fn objects_keep_their_steps_as_those_move_and_go() {
    let mut ada = Seat::new("Ada", LESSON);
    let before = ada.steps();
    ada.click("Scene").click("Steps (3)").click_beside("1. A", "↓");
    assert_eq!(ada.steps(), ("BAC".into(), [vec![2], vec![1], vec![1, 3], vec![]]));
    assert_eq!(ada.overview().step(), 2);

    assert!(ada.click_beside("1. B", "×").shows("will move to the next step"));
    let left = ada.click("Delete step").steps();
    assert_eq!(left, ("AC".into(), [vec![1], vec![1], vec![2], vec![]]));
    assert_eq!(ada.click("Undo").click("Undo").steps(), before);

    assert_eq!(ada.click("Add a step").overview().step(), 4);
}

#[test]
fn a_student_is_told_that_the_steps_are_the_teachers() {
    let mut ada = Seat::hosting_scene("Ada", LESSON);
    let mut ben = Seat::joining("Ben", &mut ada);
    ben.click("Scene").click("Steps (3)").click("Add a step").click_beside("1. A", "↓");
    assert!(ben.shows("Only a teacher can change the steps") && ben.steps() == ada.steps());
    assert!(!ben.overview().can_undo);
}

#[test]
fn a_clip_or_joint_that_the_model_lacks_is_refused() {
    let mut ada = Seat::new("Ada", "[[object]]\nname = 'arm'");
    ada.click("Objects").click("arm").choose("shape", "Model").answer_with("arm.glb");
    ada.click("+ play").choose("clip", "Flex").click("Add a limb that ends at…").click("Wrist");
    assert!(ada.object("arm").ik[0].target.is_some());
    assert!(ada.retype("Elbow", "Elbo").shows("did you mean `Elbow`"));
    assert_eq!(ada.object("arm").ik[0].joints[1], "Elbow");
}

#[test]
fn no_section_widens_the_drawer_on_a_phone() {
    let deep = "[[object]]\nname = 'deep'\nposition = [-10.125, -0.125, -100.5]\nsphere = {}\n\
        rotation = [-135.5, -135.5, -135.5]\nsliders = [{ parameter = 'seed', position = [-0.125, -0.125, -0.125] }]\n\
        deform = [{ displace = { pattern = { at = 'position', curl = { frequency = [10.25, 10.25, 10.25] } } }, \
        mask = { box = { center = [-0.125, -0.125, -0.125] } } }]";
    let mut ada = Seat::new("Ada", &format!("{SCENE}{deep}"));
    (ada.window.max, ada.view.touch) = (Pos2::new(360.0, 6000.0), true);
    let width = |seat: &Seat| seat.context.memory(|it| it.area_rect("drawer")).unwrap().width();
    let usual = width(ada.rest().click("View"));
    let fits = |seat: &mut Seat| assert!(width(seat.unfold().rest()) < usual + 1.0);
    fits(ada.rest().click("Scene"));
    ada.click("Objects");
    for name in ["hose", "tap", "vase", "deep"] {
        fits(ada.click(name));
    }
}
