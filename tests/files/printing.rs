//! `lissom export --only` and `--print`, as trimesh reads what they write.

use crate::command::{LISSOM, lissom, read_obj};
use crate::outside::{python, report};
use crate::support::*;
use lissom::glam::Vec3;
use serde::Deserialize;
use std::f32::consts::PI;
use std::{path::PathBuf, process::Command};

const LAMP: &str = include_str!("../../docs/scenes/lamp.toml");

const MEASURE: &str = "
import json, sys, trimesh
def measure(path):
    scene = trimesh.load(path, force='scene')
    mesh = scene.to_mesh()
    mesh.merge_vertices(merge_tex=True, merge_norm=True)
    return {
        'closed': bool(mesh.is_watertight and mesh.is_winding_consistent), 'volume': mesh.volume,
        'bounds': mesh.bounds.tolist(), 'top': mesh.vertices[mesh.vertices[:, 2].argmax()].tolist(),
        'names': sorted(scene.geometry), 'units': scene.units,
    }
print(json.dumps([measure(path) for path in sys.argv[1:]]))
";

#[derive(Debug, Deserialize)]
struct Measures {
    closed: bool,
    volume: f32,
    bounds: [Vec3; 2],
    top: Vec3,
    names: Vec<String>,
    units: Option<String>,
}

impl Measures {
    #[track_caller]
    fn assert_on_the_bed(&self, height: f32) {
        let [min, max] = self.bounds;
        let is_centred = (min + max).truncate().length() < 1e-3;
        assert!(is_centred && min.z == 0.0 && (max.z - height).abs() < 1e-3, "{self:?}");
    }
}

fn measure(paths: &[PathBuf]) -> Vec<Measures> {
    let reports = report(&mut python(MEASURE), paths);
    reports.into_iter().map(|found| serde_json::from_value(found).unwrap()).collect()
}

/// Exports a scene, and gives the file and the warnings.
fn export(folder: &Folder, scene: &str, name: &str, flags: &str) -> (PathBuf, String) {
    let mut command = Command::new(LISSOM);
    command.arg("export").arg(folder.write("scene.toml", scene)).env("LISSOM_LOG", "warn");
    let output = command.arg("-o").arg(folder.path(name)).args(flags.split_whitespace()).output();
    let (status, said) = output.map(|it| (it.status, String::from_utf8(it.stderr))).unwrap();
    assert!(status.success(), "{said:?}");
    (folder.path(name), said.unwrap())
}

#[test]
fn the_manuals_shade_stands_upright_and_is_closed_once_it_has_a_thickness() {
    let (folder, flags) = (Folder::new(), "--only shade --print --height 120");
    let (open, warning) = export(&folder, LAMP, "open.stl", flags);
    assert_says(&warning, "`shade` is an open surface");
    assert_says(&warning, "give it a `thickness`");

    let thick = LAMP.replace("revolve = {", "revolve = { thickness = 0.004,");
    let [stl, three_mf] = ["a.stl", "a.3mf"].map(|name| export(&folder, &thick, name, flags));
    assert_eq!([stl.1, three_mf.1], ["", ""]);
    let found = measure(&[open, stl.0, three_mf.0]);
    for (print, closed) in found.iter().zip([false, true, true]) {
        print.assert_on_the_bed(120.0);
        assert!(print.closed == closed && print.top.truncate().length() < 1e-3, "{print:?}");
        // It is 280 mm wide and 200 mm tall in the scene, and its rim adds 1 mm below.
        assert!((167.0..168.1).contains(&(2.0 * print.bounds[1].x)), "{print:?}");
    }
    assert!(found[1].volume > 0.0 && (found[1].volume / found[2].volume - 1.0).abs() < 1e-5);
    assert_eq!(found[2].units.as_deref(), Some("millimeter"));
}

#[test]
fn closed_shapes_are_watertight_and_have_their_volumes_in_cubic_millimetres() {
    let cup = "revolve = { radii = [0, 0.03, 0.03], heights = [0, 0, 0.05], smooth = false, \
               thickness = 0.005 }";
    let bar = "ribbon = { polyline = [[0, 0, 0], [0, 0.1, 0]], width = 0.02, thickness = 0.004 }";
    let of_cup = PI * (30.0 * 30.0 * 50.0 - 25.0 * 25.0 * 45.0);
    let bumps = "deform = [{ displace = { amount = 0.00001 } }]";
    let swollen = "deform = [{ inflate = { radius = 0, thickness = 0.00001 } }]";
    let shapes = [
        (cup.into(), of_cup, 50.0),
        (cup.replace("smooth", "axis = 'x', smooth"), of_cup, 50.0),
        (format!("{cup}\nscale = [-2, 3, 1]\nrotation = [20, 30, 40]"), 6.0 * of_cup, 150.0),
        (format!("{cup}\ndeform = [{{ twist = {{ angle = 90, top = 0.05 }} }}]"), of_cup, 50.0),
        (format!("{cup}\n{bumps}"), of_cup, 50.0),
        (bar.into(), 8000.0, 100.0),
        (format!("box.size = [0.01, 0.02, 0.04]\n{swollen}"), 8000.0, 20.0),
        (format!("sphere.radius = 0.01\nposition = [90, 2, 3]\n{bumps}"), 4000.0 * PI / 3.0, 20.0),
        ("torus = { radius = 0.04, tube_radius = 0.01 }".into(), 8000.0 * PI * PI, 20.0),
    ];
    let (folder, mut paths) = (Folder::new(), Vec::new());
    for (number, (object, ..)) in shapes.iter().enumerate() {
        let scene = format!("[[object]]\nname = 'it'\n{object}");
        for name in [format!("{number}.stl"), format!("{number}.3mf")] {
            let (path, warnings) = export(&folder, &scene, &name, "--only it --print");
            assert_eq!(warnings, "", "{object}");
            paths.push(path);
        }
    }
    for (prints, (object, volume, height)) in measure(&paths).chunks(2).zip(shapes) {
        for print @ Measures { bounds: [_, max], .. } in prints {
            print.assert_on_the_bed(max.z);
            assert!(print.closed && (max.z - height).abs() < 0.05, "{object}: {print:?}");
            assert!((print.volume / volume - 1.0).abs() < 0.005, "{object}: {print:?}");
        }
    }
}

#[test]
fn a_shell_is_closed_in_the_other_formats_too() {
    let scene = LAMP.replace("revolve = {", "revolve = { thickness = 0.004,");
    let folder = Folder::new();
    let paths = ["a.glb", "a.obj", "a.stl"].map(|it| export(&folder, &scene, it, "--only shade").0);
    for found in measure(&paths) {
        assert!(found.closed && found.volume > 0.0 && found.bounds[0].y > 1.4, "{found:?}");
    }
}

const FAMILY: &str = r#"
[[object]]
name = "table"
box.size = 0.1
[[object]]
name = "<a> & 'b'"
parent = "table"
box.size = 0.02
position = [0, 0.1, 0]
[[object]]
name = "pea"
parent = "<a> & 'b'"
box.size = 0.01
position = [0, 0.1, 0]
[[object]]
name = "stool"
box.size = 0.1
position = [1, 0, 0]
[[object]]
name = "sign"
label.text = "no surface"
"#;

#[test]
fn a_choice_takes_its_children_along_and_their_names_stay_text() {
    let folder = Folder::new();
    let choices = ["--only table --print", "--only pea --only stool --print", "--print"];
    let paths = [0, 1, 2].map(|at| export(&folder, FAMILY, &format!("{at}.3mf"), choices[at]).0);
    let found = measure(&paths);
    assert_eq!(found[0].names, ["<a> & 'b'", "pea", "table"]);
    assert_eq!(found[1].names, ["pea", "stool"]);
    assert_eq!(found[2].names.len(), 4);
    found.iter().for_each(|print| print.assert_on_the_bed(255.0));

    let bounds = read_obj(&export(&folder, FAMILY, "a.obj", "--only stool").0).bounds();
    assert_near(bounds.center(), [1.0, 0.0, 0.0]);
}

#[test]
fn lissom_opens_its_own_3mf_where_the_objects_were() {
    let folder = Folder::new();
    let path = export(&folder, FAMILY, "a.3mf", "--only stool").0;
    let bounds = only_mesh(std::fs::read(path).unwrap()).bounds();
    assert_near(bounds.min, [0.95, -0.05, -0.05]);
    assert_near(bounds.max, [1.05, 0.05, 0.05]);
}

#[test]
fn what_will_not_print_is_named_with_its_remedy() {
    let objects = [
        ("ribbon = {}", "give it a `thickness`"),
        ("tube.caps = false", "give it `caps = true`"),
        ("plane = {}", "use a thin `box`"),
        ("ribbon.thickness = 0.0001", "is only about 0.10 mm thick"),
    ];
    for (object, remedy) in objects {
        let scene = format!("[[object]]\nname = 'it'\n{object}");
        let (_, warning) = export(&Folder::new(), &scene, "a.stl", "--print");
        assert_says(&warning, "`it` is");
        assert_says(&warning, remedy);
    }
}

#[test]
fn mistakes_are_refused_and_write_nothing() {
    let folder = Folder::new();
    folder.write("a.toml", format!("{FAMILY}[[object]]\nname = 'mat'\nplane = {{}}"));
    let mistakes = [
        ("a.stl --only tabel", "did you mean `table`"),
        ("a.stl --only=", "no object is called ``"),
        ("a.stl --only sign", "nothing to export"),
        ("a.3mf --only sign --print --height 9", "nothing to export"),
        ("a.stl --only mat --print --height 9", "the print is flat"),
        ("a.stl --height 120", "--print"),
        ("a.stl --print --height 0", "cannot be 0 mm tall"),
        ("a.stl --print --height -5", "cannot be -5 mm tall"),
        ("a.stl --print --height NaN", "cannot be NaN mm tall"),
        ("a.stl --print --height 1e99", "from 0.1 to 10000 mm"),
        ("a.glb --print", "end the name in .stl or .3mf"),
        ("a.html --print", "end the name in .stl or .3mf"),
        ("a.html --only table", "a web page holds the whole scene"),
    ];
    for (flags, words) in mistakes {
        let arguments: Vec<_> =
            ["export", "a.toml", "-o"].into_iter().chain(flags.split(' ')).collect();
        assert_says(lissom(&folder, &arguments).unwrap_err(), words);
    }
    assert_eq!(folder.names(), ["a.toml"]);
}
