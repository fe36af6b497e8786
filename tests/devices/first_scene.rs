//! "A first scene", step by step with a real pointer.

use crate::outside::python;
use crate::rig::{self, Client, Mouse, PanelUser, Window, near};
use lissom::document::{Document, Object};
use lissom::glam::{Vec2, Vec3};

const MEASURE: &str = "
import json, trimesh
mesh = trimesh.load('shade.stl')
print(json.dumps([bool(mesh.is_volume), mesh.bounds.tolist()]))
";

fn add(ada: &mut Mouse, shape: &str, name: &str, position: [&str; 3], color: &str) {
    ada.tap("Add…").tap(shape).fill("name", 0, name);
    position.iter().enumerate().for_each(|(axis, it)| _ = ada.fill("position", axis, it));
    ada.fill("color", 0, color);
}

fn build(ada: &mut Mouse) {
    ada.tap("Scene").tap("New").fill("title", 0, "My lamp").tap("Objects");
    add(ada, "Cylinder", "base", ["0", "1.1", "-1.3"], "#8a5a36");
    ada.tap("+ bump").fill("radius", 0, "16 cm").fill("height", 0, "0,05");

    add(ada, "Revolve", "shade", ["0.25", "1.75", "-1.3"], "#c8352e");
    ada.fill("rotation", 2, "35");
    let profile = [["0.14", "-0.2"], ["0.11", "-0.1"], ["0.04", "-0.02"], ["0", "0"]];
    for (row, point) in ["0", "1", "2", "3"].into_iter().zip(profile) {
        ada.fill(row, 0, point[0]).fill(row, 1, point[1]);
    }
    ada.tap("+ thickness");

    add(ada, "Tube", "neck", ["0", "1.6", "-1.3"], "#d9a441");
    ada.tap("+ metallic").fill("radius", 0, "14 mm").tap("radius").tap("Slider for radius");
    ada.tap_beside("start follows", 0).tap("base").tap_beside("end follows", 0).tap("shade");
}

/// Gives where the new point was left.
fn add_a_point(ada: &mut Mouse) -> Vec3 {
    let panel = ada.steady();
    let plus = ada.0.settle().marks.into_iter().find(|mark| mark.name == "+").unwrap();
    let from = (plus.window.unwrap() * Vec2::new(1.0, -1.0) + 1.0) / 2.0 * panel.size;
    ada.stroke(&panel, &[from, from - Vec2::X * 30.0]);
    let is_new = |at: &Vec3| (at.y - plus.position.y).abs() < 0.01 && at.x < plus.position.x - 0.05;
    ada.0.settle().handles.iter().map(|it| it.position).find(is_new).expect("a new handle")
}

fn object<'a>(scene: &'a Document, name: &str) -> &'a Object {
    scene.get(scene.named(name).unwrap()).unwrap()
}

#[test]
fn the_lamp_is_built_saved_opened_again_and_its_shade_printed() {
    rig::inside(|| {
        let mut client = Client::start("Ada", &["run", "--desktop"], |_| {});
        let window = Window::of(&client.program, 0, [1000, 640]);
        client.until("the size", |it| it.panel.as_ref().is_some_and(|it| it.size.x == 1000.0));
        let ada = &mut Mouse(&mut client, &window);
        build(ada);
        let point = add_a_point(ada);
        window.picture().save("first-scene");

        ada.tap("Scene").tap("Save").until_panel_shows("Save here");
        ada.write("lamp");
        ada.tap("Save here").until_panel_shows("lamp.toml is saved");
        ada.tap("New").0.until("an empty scene", |view| view.objects.is_empty());
        ada.tap("lamp.toml");
        ada.0.until("the point", |view| view.handles.iter().any(|it| near(it.position, point)));

        ada.tap("Objects").tap("shade").tap("Scene").tap("Export…").tap("Only “shade”");
        ada.tap("Ready to print").fill("Height in mm", 0, "120").tap("Choose a file…");
        ada.tap("Save here").until_panel_shows("120.0 mm tall");
        client.program.interrupt();

        let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scenes/lamp.toml");
        let [built, manual] =
            ["lamp.toml", manual].map(|path| lissom::files::open(path).unwrap().document);
        for name in ["base", "shade", "neck"] {
            let [built, manual] = [&built, &manual].map(|scene| object(scene, name));
            assert_eq!(built.material.color, manual.material.color);
            assert!(name == "neck" || built.transform == manual.transform);
        }
        assert_eq!(object(&built, "base").shape, object(&manual, "base").shape);
        let neck = serde_json::to_value(object(&built, "neck")).unwrap()["tube"]["through"].take();
        assert!(neck[0] == "base" && neck[4] == "shade", "{neck}");

        // The readers' Python needs this machine's own /usr.
        let python = python("").get_program().to_str().unwrap().to_owned();
        let rig = std::env::var("WITH_MONADO").unwrap();
        let measured = rig::tool(&rig, &["--own-usr", &python, "-c", MEASURE]);
        let (is_closed, [min, max]): (bool, [Vec3; 2]) = serde_json::from_slice(&measured).unwrap();
        assert!(is_closed && min.z == 0.0 && (max.z - 120.0).abs() < 1e-3, "{min} to {max}");
        assert!((max.x - min.x - 167.0).abs() < 2.0, "the manual's shade is 28 cm by 20");
    });
}
