//! Models through the real `lissom` program.

use crate::command::*;
use crate::support::*;
#[cfg(target_os = "linux")]
use std::process::Command;

#[test]
fn a_coarse_pipe_bends_into_a_closed_arc_unless_told_not_to() {
    let folder = Folder::new();
    let pipe = folder.write("pipe.stl", binary_stl("", &prism(16, 0.05, 1.0)));
    let bend = "deform = [{ bend = { angle = 90, bottom = 0, top = 1 } }]";
    let bent = read_obj(&export(&folder, &model_scene(&pipe, bend), "fine.obj").unwrap());
    // By Pappus's theorem, bending about the centre line keeps the volume.
    assert!((volume(&bent) / volume(&prism(16, 0.05, 1.0)) - 1.0).abs() < 1e-3);
    assert!(is_watertight([&bent]));
    let radius = std::f32::consts::FRAC_2_PI;
    for middle in bent.corners().map(|[a, b, c]| (a + b + c) / 3.0) {
        let from_centre_line = ((middle.truncate() - radius * lissom::glam::Vec2::X).length()
            - radius)
            .hypot(middle.z);
        assert!(from_centre_line < 0.0501, "{middle}");
    }
    let uncut =
        export(&folder, &model_scene(&pipe, &format!("subdivide = false\n{bend}")), "coarse.obj");
    assert_eq!(read_obj(&uncut.unwrap()).triangles.len(), 64);
}

/// Enough triangles for a GLB to share its meshes, placed in every way that a node can hold,
/// and in one that it cannot.
pub fn crowd() -> String {
    let shapes = [
        "sphere.radius = 0.1",
        "sphere.radius = 0.2\ncolor = '#f00'",
        "sphere.radius = 0.2\ndeform = [{ taper = {} }]",
        "torus = {}",
        "model = 'builtin:pencil'",
        "limb = {}",
    ];
    let places = [
        "",
        "rotation = [10, 20, 30]",
        "scale = [1, 2, 3]\nrotation = [0, 180, 45]",
        "scale = [1, -1, 1]",
        "parent = 'stretched'\nrotation = [0, 0, 45]",
    ];
    let objects = shapes.iter().flat_map(|shape| places.map(|place| format!("{shape}\n{place}")));
    let placed = |(n, object)| format!("[[object]]\nposition = [0, 1, {}]\n{object}\n", 5 * n);
    let objects: String = objects.enumerate().map(placed).collect();
    format!("[[object]]\nname = 'stretched'\nscale = [2, 1, 1]\n{objects}")
}

#[test]
fn shared_meshes_are_placed_where_separate_ones_would_be() {
    let folder = Folder::new();
    let shared = std::fs::read(export(&folder, &crowd(), "out.glb").unwrap()).unwrap();
    let scene =
        lissom::scene::Scene::at(&lissom::files::open(folder.path("scene.toml")).unwrap(), 0.0);
    let separate = lissom::files::encode_glb(&scene.solids()).unwrap();
    assert!(2 * shared.len() < separate.len(), "{} of {} bytes", shared.len(), separate.len());
    let (shared, separate) = (decode(shared).parts, decode(separate).parts);
    assert_eq!(shared.len(), separate.len());
    for (shared, separate) in shared.iter().zip(&separate) {
        assert_eq!(shared.appearance.color, separate.appearance.color);
        assert_eq!(shared.mesh.triangles, separate.mesh.triangles);
        for (a, b) in shared.mesh.vertices.iter().zip(&separate.mesh.vertices) {
            let moved = a.position.distance(b.position) + a.normal.distance(b.normal);
            assert!(moved < 1e-4 && a.uv == b.uv, "{a:?} is not {b:?}");
        }
    }
}

#[test]
fn the_built_in_pencil_is_what_its_scene_file_makes() {
    const REMEDY: &str = "lissom export assets/models/pencil.toml -o assets/models/pencil.glb";
    let folder = Folder::new();
    let fresh = export(&folder, include_str!("../../assets/models/pencil.toml"), "pencil.glb");
    let fresh = decode(std::fs::read(fresh.unwrap()).unwrap());
    let kept = decode(include_bytes!("../../assets/models/pencil.glb"));
    assert_eq!(kept.parts.len(), fresh.parts.len(), "{REMEDY}");
    // The last bit of a sine differs between systems, so the bytes may too.
    for (kept, fresh) in kept.parts.iter().zip(&fresh.parts) {
        let [a, b] = [&kept.appearance, &fresh.appearance];
        assert!(a.color.abs_diff_eq(b.color, 1e-5), "{REMEDY}");
        assert_eq!((a.metallic, a.roughness), (b.metallic, b.roughness), "{REMEDY}");
        assert_eq!(kept.mesh.triangles, fresh.mesh.triangles, "{REMEDY}");
        for (a, b) in kept.mesh.vertices.iter().zip(&fresh.mesh.vertices) {
            let moved = a.position.distance(b.position) + a.normal.distance(b.normal);
            assert!(moved < 1e-4, "{REMEDY}");
        }
    }
}

#[test]
fn five_million_triangles_are_accepted() {
    let folder = Folder::new();
    folder.write("large.glb", crate::damage::much_used_mesh(250));
    assert_says(lissom(&folder, &["check", "large.glb"]).unwrap(), "no errors");
}

#[test]
fn an_export_never_replaces_the_model_that_it_came_from() {
    let folder = Folder::new();
    folder.write("part.obj", TRIANGLE_OBJ);
    let refusal = lissom(&folder, &["export", "part.obj", "-o", "./part.obj"]).unwrap_err();
    assert_says(refusal, "another name");
    assert_eq!(folder.read("part.obj"), TRIANGLE_OBJ);
}

#[test]
fn a_new_scene_is_sound_and_replaces_nothing() {
    let folder = Folder::new();
    assert_says(lissom(&folder, &["new", "my lamp"]).unwrap(), "lissom run \"my lamp.toml\"");
    let uncommented = folder.read("my lamp.toml").replace("# animate", "animate");
    folder.write("my lamp.toml", &uncommented);
    assert_says(lissom(&folder, &["check", "my lamp.toml"]).unwrap(), "no errors");
    assert_says(lissom(&folder, &["new", "my lamp.toml"]).unwrap_err(), "already exists");
    assert_eq!(folder.read("my lamp.toml"), uncommented);

    lissom(&folder, &["new", "garden", "--from", "Hose"]).unwrap();
    let meaning = |scene| lissom(&folder, &["check", scene, "--json"]).unwrap();
    assert_eq!(meaning("garden.toml"), meaning("hose"));
}

#[test]
fn the_schema_goes_to_a_file_but_never_over_a_scene() {
    let folder = Folder::new();
    lissom(&folder, &["schema", "-o", "a.json"]).unwrap();
    assert_eq!(folder.read("a.json"), lissom(&folder, &["schema"]).unwrap());
    assert_says(lissom(&folder, &["schema", "-o", "scene.toml"]).unwrap_err(), "end in .json");
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        assert_says(lissom(&Folder::new(), &["completions", shell]).unwrap(), "look-at");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_flag() {
    const PRESS_TAB: &str = r#"source <("$0" completions bash)
        COMP_WORDS=(lissom render --ster) COMP_CWORD=2
        _lissom lissom --ster render
        echo "${COMPREPLY[@]}""#;
    let output = Command::new("bash").args(["-c", PRESS_TAB, LISSOM]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "--stereo\n");
}

#[test]
fn a_misspelt_scene_or_lesson_is_recognised() {
    let folder = Folder::new();
    folder.write("lamp.toml", "");
    assert_says(lissom(&folder, &["check", "lmap.toml"]).unwrap_err(), "did you mean `lamp.toml`?");
    assert_says(lissom(&folder, &["check", "galery"]).unwrap_err(), "did you mean `gallery`?");
}
