//! Widgets, by ray, by touch and by mouse.

use crate::{AHEAD, Log, assert_near, ball};
use lissom::app::{Actor, Simulation};
use lissom::document::{Shading, widget::SliderWidget};
use lissom::interact::{Command, Tool};
use lissom::prelude::*;
use lissom::scene::{DrawList, Placed};

fn with_panel(change: fn(Object) -> Object) -> App {
    let rows = [
        widget::button("Go"),
        widget::toggle("Lit", false),
        widget::choice("Size", ["S", "M", "L"]),
        widget::slider("Speed", 2.0..=4.0, 2.0),
    ];
    let panel = App::new().with(widget::panel("Menu").position(AHEAD));
    rows.into_iter().fold(panel, |app, row| app.with(change(row).parent("Menu")))
}

fn values(person: &mut Actor) -> (bool, String, f32) {
    let tick = person.tick();
    let speed = (100.0 * tick.value::<f32>("Speed").unwrap()).round() / 100.0;
    (tick.value("Lit").unwrap(), tick.value("Size").unwrap(), speed)
}

fn use_all(person: &mut Actor) {
    person.click("Go").click("Lit").choose("Size", "L").choose("Speed", 3.5);
}

fn place(person: &Actor, name: &str) -> Vec3 {
    let scene = person.scene();
    scene.world().get::<&Placed>(scene.named(name).unwrap()).unwrap().0.translation.into()
}

fn clicks() -> (Log<String>, impl FnMut(&mut Tick) + Send) {
    Log::of(|tick| {
        let clicked = ["Go", "Lit", "Size", "Speed"].into_iter().filter(|name| tick.clicked(name));
        clicked.map(String::from).collect::<Vec<_>>()
    })
}

#[test]
fn shared_widgets_work_by_mouse_and_by_ray_whatever_the_tool() {
    for (in_headset, tool) in [(false, Tool::Grab), (true, Tool::Grab), (false, Tool::Ribbon)] {
        let (log, note) = clicks();
        let mut room = with_panel(|it| it).host_system(note).simulate().unwrap();
        let mut ben = room.join("Ben");
        if in_headset {
            ben.wear_headset();
        }
        use_all(ben.command(Command::Tool(tool)));
        assert_eq!(values(&mut room.host()), (true, "L".into(), 3.5));
        assert_eq!(log.take(), ["Go", "Lit", "Size", "Speed"]);
        assert_eq!(room.host().tick().room.document().len(), 5, "nothing was drawn");

        room.person("Ben").point_at("Lit").press().point_at([0.0, 3.0, -1.0]).release();
        assert!(values(&mut room.host()).0 && log.take().is_empty(), "sliding off is no click");
        let go = place(&room.host(), "Go");
        room.person("Ben").look_at(go, go - Vec3::Z).click(go);
        assert_eq!(log.take(), [""; 0], "nor is a click on its back");
    }
}

#[test]
fn a_fingertip_presses_once_from_the_front_and_slides() {
    let (log, note) = clicks();
    let mut room = with_panel(|it| it).system(note).simulate().unwrap();
    let mut host = room.host();
    let (go, speed) = (place(&host, "Go"), place(&host, "Speed") - Vec3::Y * 0.022);
    host.wear_headset().reach(go - Vec3::Z * 0.1).sweep_to(go + Vec3::Z * 0.1, 0.2);
    assert_eq!(log.take(), [""; 0], "from behind");
    for depth in [0.0, 0.012, 0.0, 0.012, -0.05] {
        host.reach(go + Vec3::Z * depth);
    }
    assert_eq!(log.take(), ["Go"], "a tremor is one press");
    host.reach(go + Vec3::Z * 0.1).reach(go - Vec3::Z * 0.1);
    assert_eq!(log.take(), ["Go"], "a jab passes through in one frame");

    host.reach(speed + Vec3::Z * 0.1).reach(speed);
    assert_eq!((values(&mut host).2, host.tick().room.holders().count()), (3.0, 1));
    host.reach(speed + Vec3::X).reach(speed + vec3(1.0, 0.0, 0.1));
    assert_eq!((values(&mut host).2, host.tick().room.holders().count()), (4.0, 0));
}

#[test]
fn a_slider_has_one_holder_and_stops_at_its_steps() {
    let slider = Object::from(SliderWidget::default().range([10.0, 0.0]).step(2.0));
    let mut room = App::new().with(slider.name("Count").position(AHEAD)).simulate().unwrap();
    room.join("Ben").choose("Count", 6.7).press();
    room.host().choose("Count", 1.0);
    assert_eq!(room.host().tick().value("Count"), Some(6.0));
    room.person("Ben").release();
    assert_eq!(room.host().choose("Count", 0.4).tick().value("Count"), Some(0.0));
}

#[test]
fn a_private_widget_is_each_persons_own_and_stays_so_when_it_is_edited() {
    let ((heard_by_host, host), (heard_by_ben, ben)) = (clicks(), clicks());
    let mut room = with_panel(|it| it.private(true)).system(host).simulate().unwrap();
    let (seen, look) = Log::of(|tick| tick.value::<bool>("Lit"));
    use_all(&mut room.join_with("Ben", App::new().system(ben).system(look)));
    seen.take();
    for name in ["Lit", "Size", "Speed"] {
        assert!(room.host().tick().set(name, "color", Color::BLACK));
    }
    room.run(0.1);
    assert_eq!(values(&mut room.person("Ben")), (true, "L".into(), 3.5));
    assert_eq!(values(&mut room.host()), (false, "S".into(), 2.0));
    assert!(seen.take().iter().all(|is_lit| *is_lit), "not even in the frame of the edit");
    assert_eq!((heard_by_host.take().len(), heard_by_ben.take().len()), (0, 4));
    assert!(room.host().tick().set_value("Size", "M"));
    room.run(0.1);
    assert_eq!((&*values(&mut room.host()).1, &*values(&mut room.person("Ben")).1), ("M", "L"));
}

#[test]
fn spawned_rows_follow_a_panels_shared_ones_in_order_and_work() {
    let mut room = with_panel(|it| it).simulate().unwrap();
    let rows = [
        widget::text("Some words, which are too many for one line").name("Note"),
        widget::toggle("Mine", false),
    ];
    rows.into_iter().for_each(|row| _ = room.host().tick().scene.spawn(row.parent("Menu")));
    room.step();
    let mut host = room.host();
    let places = ["Go", "Lit", "Size", "Speed", "Note", "Mine"].map(|name| place(&host, name));
    assert!(
        places.array_windows().all(|[above, below]| (0.06..0.13).contains(&(above.y - below.y))),
        "{places:?}"
    );
    places.iter().for_each(|it| assert_near(it.with_y(AHEAD.y), AHEAD, 1e-6));
    assert_eq!(host.click("Mine").tick().value("Mine"), Some(true));
}

#[test]
fn a_teachers_widget_refuses_a_student_and_a_hidden_one_refuses_everyone() {
    let (log, note) = clicks();
    let mut room = with_panel(|it| it.edit(Editors::Teacher)).system(note).simulate().unwrap();
    use_all(&mut room.join("Ben"));
    assert_eq!((values(&mut room.host()), log.take().len()), ((false, "S".into(), 2.0), 0));

    let between = place(&room.host(), "Lit").lerp(Vec3::Y * 1.6, 0.5);
    room.host().tick().scene.spawn(ball("wall", between));
    assert!(!values(room.host().click("Lit")).0);
    room.host().tick().remove("wall");
    assert!(values(room.host().click("Lit")).0);
}

fn opened(scene: &str) -> Simulation {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
    App::open(folder.path().join("scene.toml")).simulate().unwrap()
}

#[test]
fn a_flag_or_a_choice_of_any_object_gets_a_widget_with_one_word_even_if_it_is_not_set() {
    let mut room = opened(
        "[[object]]\nname = 'pipe'\ntube = {}\nposition = [0, 1.7, -1.5]\nsliders = ['caps', 'radius', 'shading']",
    );
    let mut ben = room.join("Ben");
    ben.choose("pipe", false).choose("pipe", "unlit");
    let pipe = room.host().tick().object("pipe").unwrap().clone();
    assert!(matches!(pipe.shape, Shape::Tube(tube) if !tube.caps));
    assert_eq!(pipe.material.shading, Some(Shading::Unlit));
    assert_eq!(room.host().scene().grips().len(), 1);
    let mut ben = room.person("Ben");
    assert_eq!(ben.command(Command::Undo).tick().object("pipe").unwrap().material.shading, None);
}

#[test]
fn each_widget_is_one_line_of_a_scene_file_and_shows_its_caption() {
    let mut room = opened(
        r#"object = [
            { name = "Menu", panel = { label = "Settings" }, position = [0, 1.5, -1] },
            { name = "Go", button = {}, parent = "Menu" },
            { name = "Lit", toggle = { label = "Lights" }, parent = "Menu" },
            { name = "Size", choice = { options = ["S", "M", "L"] }, parent = "Menu" },
            { name = "Speed", slider = { range = [2, 4], value = 2 }, parent = "Menu" },
            { name = "Score", value = [7, 0.333333, "x"], parent = "Menu" },
            { name = "Unseen", value = "words" },
        ]"#,
    );
    use_all(&mut room.host());
    let mut list = DrawList::default();
    room.host().scene().draw(&[], &mut list);
    let mut texts: Vec<_> = list.texts.iter().map(|it| &*it.text).collect();
    texts.sort_unstable();
    assert_eq!(
        texts,
        ["Go", "L", "Lights", "M", "S", "Score:  7, 0.333, x", "Settings", "Size", "Speed  3.50"]
    );
}

#[test]
fn a_panel_within_a_panel_is_a_row_and_goes_with_it() {
    let rows = || {
        [
            widget::panel("More").parent("Menu"),
            widget::toggle("Deep", false).parent("More"),
            widget::button("Last").parent("Menu"),
        ]
    };
    for is_shared in [true, false] {
        let mut room = App::new().simulate().unwrap();
        let mut host = room.host();
        for object in [widget::panel("Menu").position(AHEAD)].into_iter().chain(rows()) {
            match is_shared {
                true => _ = host.tick().share(object),
                false => _ = host.tick().scene.spawn(object),
            }
        }
        assert_eq!(host.point_at(AHEAD).click("Deep").tick().value("Deep"), Some(true));
        assert!((0.09..0.12).contains(&(place(&host, "Deep").y - place(&host, "Last").y)));
        assert!(host.tick().remove("Menu"));
        assert_eq!(host.point_at(AHEAD).scene().world().query::<&Shape>().iter().len(), 0);
    }
}

#[test]
fn a_choice_takes_new_options_and_a_flags_toggle_is_no_click_on_its_object() {
    let (log, note) = Log::of_gestures();
    let app = with_panel(|it| it).with(ball("bell", AHEAD + Vec3::X).slider("unlit"));
    let mut room = app.system(note).simulate().unwrap();
    room.join("Ben").choose("bell", true);
    assert_eq!((room.host().tick().get("bell", "unlit"), log.take().len()), (Some(true), 0));
    let mut host = room.host();
    for (options, chosen) in [(["M", "XL"], "M"), (["A", "B"], "A")] {
        assert!(host.tick().set_value("Size", "M") && host.tick().set("Size", "options", options));
        assert_eq!(host.tick().value::<String>("Size").unwrap(), chosen);
    }
    assert_eq!(host.tick().value::<u32>("Speed"), Some(2));
}
