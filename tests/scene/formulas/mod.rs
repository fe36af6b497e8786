//! Numbers and points that are formulas, and labels that show them.

mod editing;
mod language;
mod points;

use crate::{assert_near, drawn, opened, place, refusal, scene_at};
use lissom::document::{Document, Edit, Id, Shape};
use lissom::glam::Vec3;
use lissom::parameter::Value;
use lissom::scene::{MeshMaterial, Scene};

const DE_CASTELJAU: &str = include_str!("../../../docs/scenes/de-casteljau.toml");

fn scene_of(document: &Document) -> Scene {
    let mut scene = Scene::new();
    show(&mut scene, document);
    scene
}

/// One frame.
fn show(scene: &mut Scene, document: &Document) {
    scene.sync(document, &Default::default());
    scene.update(0.0);
}

fn shape(scene: &Scene, name: &str) -> Shape {
    Shape::clone(&scene.world().get::<&Shape>(scene.named(name).unwrap()).unwrap())
}

fn radius(scene: &Scene, name: &str) -> f32 {
    let Shape::Sphere(sphere) = shape(scene, name) else { panic!("`{name}` is no sphere") };
    sphere.radius
}

fn text(scene: &Scene, name: &str) -> String {
    let Shape::Label(label) = shape(scene, name) else { panic!("`{name}` is no label") };
    label.text
}

fn set(document: &mut Document, name: &str, param: &str, value: impl Into<Value>) {
    let (id, param, value): (Id, _, _) =
        (document.named(name).unwrap(), param.into(), value.into());
    document.apply(&Edit::Set { id, param, value }).unwrap();
}

#[track_caller]
fn assert_refused(scene: &str, cause: &str) {
    let message = refusal(scene);
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_formula_reads_time_widgets_values_and_animated_numbers_in_any_order() {
    let text = r#"object = [
        { name = "last", formulas.position = "[twice, On + Blades + count, self.scale.x]", formulas.scale = "'my ball'.radius" },
        { name = "twice", value = 0, formulas.value = "2 * 'my ball'.position.y" },
        { name = "my ball", sphere = {}, formulas.radius = "Speed * time", animate = [{ parameter = "position.y" }] },
        { name = "Speed", slider = { value = 0.25 } },
        { name = "On", toggle = { value = true } },
        { name = "Blades", choice = { options = ["a", "b", "c"], value = "c" } },
        { name = "count", value = 10 },
    ]"#;
    assert_near(place(&scene_at(text, 3.0), "last"), [-2.0, 13.0, 0.75], 1e-6);
}

#[test]
fn counts_flags_colours_and_deformers_take_formulas() {
    let text = r##"[[object]]
        name = "it"
        tube = { through = [[0, 0, 0], [0, 1, 0], [1, 1, 0]], sides = 3 }
        color = "#000"
        deform = [{ twist = {} }]
        formulas = { sides = "4.6", closed = "time > 1", color = "[1, 0.2, 0]", angle = "10 * time" }"##;
    let scene = scene_at(text, 2.0);
    let Shape::Tube(tube) = shape(&scene, "it") else { panic!() };
    assert_eq!((tube.sides, tube.path.closed), (Some(5), true));
    let entity = scene.world().entity(scene.named("it").unwrap()).unwrap();
    assert_eq!(entity.get::<&MeshMaterial>().unwrap().color(), "#ff3300".parse().ok());
    let twist = lissom::geometry::Twist::default().angle(20.0);
    assert_eq!(entity.get::<&lissom::scene::Stack>().unwrap().0, [twist.into()]);
}

#[test]
fn a_wild_result_stops_at_the_limits_or_leaves_the_written_value() {
    let text = r#"object = [
        { name = "a", sphere.radius = 0.5, formulas = { radius = "1 / (time - 1)", position.x = "1e300" } },
        { name = "seed", position = [1, 0, 0], formulas.scale = "0" },
        { name = "leaf", parent = "seed", position = [0, 1, 0] },
        { name = "wheel", formulas.rotation.z = "360 * 86400 + 90" },
        { name = "rim", parent = "wheel", position = [1, 0, 0] },
    ]"#;
    let mut scene = scene_at(text, 0.0);
    assert!((0.0..0.01).contains(&radius(&scene, "a")));
    for (time, expected) in [(1.25, 4.0), (1.0, 0.5)] {
        scene.update(time);
        assert_eq!(radius(&scene, "a"), expected);
    }
    assert_eq!(place(&scene, "a").x, 1e6);
    assert_near(place(&scene, "leaf"), Vec3::X, 1e-5);
    assert_near(place(&scene, "rim"), Vec3::Y, 1e-5);
}

#[test]
fn two_objects_may_read_each_other_but_a_cycle_is_refused_by_its_members() {
    let pair = |read: &str| {
        format!(
            r#"object = [
                {{ name = "x", formulas.position.x = "a.radius" }},
                {{ name = "a", sphere = {{}}, position = [3, 0, 0], formulas.radius = "'b 2'.position.y" }},
                {{ name = "b 2", formulas."position.y" = "2 * a.{read}" }},
            ]"#
        )
    };
    assert_eq!(radius(&scene_at(&pair("position.x"), 0.0), "a"), 6.0);
    assert_refused(&pair("radius"), "cycle: `a.radius` -> `'b 2'.position.y` -> `a.radius`");
    let through_a_parent = r#"object = [
        { name = "arm", formulas.rotation.z = "hand.y" },
        { name = "hand", parent = "arm" },
    ]"#;
    assert_refused(through_a_parent, "cycle: `arm.rotation.z` -> `arm.rotation.z`");
    let by_two_names = r#"[[object]]
        revolve.radii = [1, 1]
        formulas."radii.0" = "(self.profile.0).x""#;
    assert_refused(by_two_names, "cycle");
}

#[test]
fn a_long_chain_needs_no_stack_and_a_long_cycle_has_a_short_message() {
    let link = |at: usize| {
        format!("[[object]]\nname = 'n{at}'\nformulas.position.x = 'n{}.position.x + 1'\n", at + 1)
    };
    let chain: String = (0..5000).map(link).collect();
    let end = format!("{chain}[[object]]\nname = 'n5000'\n");
    assert_eq!(place(&scene_at(&end, 0.0), "n0").x, 5000.0);
    assert_refused(
        &format!("{end}formulas.position.x = 'n0.x'"),
        "-> 4989 more -> `n0.position.x`",
    );
}

#[test]
fn nothing_offers_to_change_what_a_formula_sets() {
    let text = r#"object = [
        { tube = {}, handles = true, formulas."bezier.3".y = "2" },
        { revolve.radii = [1, 1], handles = true, formulas."radii.0" = "2" },
        { handles = true, formulas.position = "[0, 1, 0]" },
    ]"#;
    let scene = scene_at(text, 0.0);
    let grip = |it: &lissom::scene::Grip| (it.handle.param.to_string(), it.handle.tether.is_some());
    let mut grips = Vec::from_iter(scene.grips().iter().map(grip));
    grips
        .retain(|(param, _)| ["bezier", "profile", "position"].iter().any(|it| param.contains(it)));
    grips.sort();
    let expected = [
        ("revolve.profile.1", true),
        ("tube.bezier.0", false),
        ("tube.bezier.1", true),
        ("tube.bezier.2", true),
    ];
    assert_eq!(grips, expected.map(|(param, tether)| (param.to_owned(), tether)));
    let control = scene.grips().iter().find(|it| it.handle.param.as_str() == "tube.bezier.2");
    assert_eq!(
        control.unwrap().handle.tether,
        Some(2.0 * Vec3::Y),
        "where the formula puts its end"
    );

    let ball = "[[object]]\nsphere = {}\nformulas.position = '[0, 1, 0]'\n";
    assert_refused(&format!("{ball}sliders = ['position.y']"), "which a formula sets");
    assert_refused(&format!("{ball}animate = [{{ parameter = 'position.y' }}]"), "a formula sets");
    assert_refused(&format!("{ball}movable = true"), "cannot move it");
    assert_refused(&format!("{ball}formulas.'position.y' = '1'"), "another formula sets");
    assert_refused("[[object]]\nslider = {}\nformulas.value = '1'", "for people to set");
}

#[test]
fn a_label_shows_its_fields_and_leaves_all_other_braces() {
    let scene = r#"object = [
        { name = "old", label.text = "{=t}" },
        { name = "t", slider.value = 0.126 },
        { name = "new", label.text = '{=t} { =t} $\frac{{=t:1}}{a{=}b}$ {=u} {=p:0} {=tiny} {=bad} {=big:1}', fields = { t = "t + time", p = "[1, -2, 3]", tiny = "-1e-9", bad = "0 / 0", big = "1e30" } },
    ]"#;
    let mut scene = scene_at(scene, 0.0);
    assert_eq!(text(&scene, "old"), "{=t}");
    assert_eq!(
        text(&scene, "new"),
        r"0.13 { =t} $\frac{0.1}{a{=}b}$ {=u} (1, -2, 3) 0.00 ? 1.0e30"
    );
    scene.update(2.0);
    assert!(drawn(&scene, &[]).texts.iter().any(|it| it.text.starts_with("2.13 ")));

    let label = |text| format!("[[object]]\nlabel.text = '{text}'\nfields.speed = '1'");
    assert_refused(&label("{=sped}"), "did you mean `{=speed}`?");
    assert_refused(&label("{=speed:.2f}"), "0 to 9 decimals");
    assert_refused("[[object]]\nfields.a = '1'", "applies only to a `label`");
}

#[test]
fn a_panel_shows_the_number_of_a_value_with_a_formula() {
    let text = r#"object = [
        { name = "Board", panel = {} },
        { name = "third", value = 0, parent = "Board", formulas.value = "time / 3" },
    ]"#;
    assert_eq!(
        shape(&scene_at(text, 1.0), "third"),
        Shape::Value(lissom::parameter::Data::new(0.333))
    );
}

#[test]
fn formulas_of_time_allocate_nothing_from_frame_to_frame() {
    let moving = DE_CASTELJAU
        .replace("slider = { value = 0.4 }", "value = 0, formulas.value = 'fract(time)'")
        .replace(r#"t = "t", x = "p.position.x", y = "p.position.y""#, "t = '1', x = '2', y = '3'");
    let opened = opened(&moving);
    let mut scene = Scene::at(&opened, 0.0);
    let mut run = |frames: std::ops::Range<u8>| {
        for frame in frames {
            scene.sync(&opened.document, &opened.assets);
            scene.update(f64::from(frame) / 40.0);
        }
    };
    run(0..10);
    assert_eq!(allocation_counter::measure(|| run(10..21)).count_total, 0);
    assert_near(place(&scene, "a"), [-0.575, 1.5, -1.2], 1e-6);
}
