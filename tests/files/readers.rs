//! What Lissom writes, as others read it: Khronos's validator, trimesh and fastjsonschema.

use crate::command::{export, lissom};
use crate::outside::{python, report, validate};
use crate::program::crowd;
use crate::support::*;
use serde_json::json;

const MEASURE: &str = "
import json, sys, trimesh
def measure(path):
    mesh = trimesh.load(path, force='mesh')
    mesh.merge_vertices(merge_tex=True, merge_norm=True)
    return {'closed': bool(mesh.is_watertight and mesh.is_winding_consistent), 'volume': mesh.volume}
print(json.dumps([measure(path) for path in sys.argv[1:]]))
";

const PLACE: &str = "
import json, sys, trimesh
def place(path):
    scene = trimesh.load(path, force='scene')
    return {'objects': len(scene.graph.nodes_geometry), 'meshes': len(scene.geometry), 'bounds': scene.bounds.tolist()}
print(json.dumps([place(path) for path in sys.argv[1:]]))
";

const CONFORM: &str = "
import fastjsonschema, json, sys
load = lambda path: json.load(open(path, encoding='utf-8'))
validate = fastjsonschema.compile(load(sys.argv[1]), use_default=False)
def fault(path):
    try:
        validate(load(path))
    except fastjsonschema.JsonSchemaValueException as error:
        return error.message
print(json.dumps([fault(path) for path in sys.argv[2:]]))
";

const VASE: &str =
    "revolve = { radii = [0, 0.1, 0.2, 0.08, 0.12, 0], heights = [0, 0, 0.15, 0.3, 0.4, 0.4] }";
const TUBE: &str = "tube = { through = [[0, 0, 0], [0, 0.5, 0], [0, 1, 0]], radius = 0.05 }\n\
                    deform = [{ bend = { angle = 120 } }]";

#[test]
fn khronos_finds_no_error_or_warning_in_a_glb() {
    let folder = Folder::new();
    folder.write("a.png", png([128, 128, 255, 200]));
    folder.write("rich.glb", rich_gltf().glb());
    let bent = "deform = [{ bend = { angle = 70 } }]";
    let objects = [
        &format!("{VASE}\nnormal_map = 'a.png'\ntexture = 'a.png'\ncutout = 0.5"),
        &format!("{TUBE}\nemission = '#f80'\nemission_strength = 9\nscale = [-1, 2, 1]"),
        "ribbon = { through = [[0, 0, 0], [1, 1, 0], [2, 0, 1]] }\nunlit = true\nopacity = 0.5",
        "sphere = {}\ndeform = [{ displace = {} }]\npaint = {}",
        "tube = { radius = 0 }\nnormal_map = 'a.png'",
        "label = { text = 'not a surface' }",
        &format!("model = 'rich.glb'\n{bent}"),
    ];
    let mut scenes = vec![objects.map(|object| format!("[[object]]\n{object}\n")).concat()];
    scenes.push(crowd());
    let mut paths: Vec<_> = scenes
        .iter()
        .zip(0..)
        .map(|(scene, n)| export(&folder, scene, &format!("{n}.glb")).unwrap())
        .collect();
    paths.push(folder.write("wrong.glb", crate::damage::changed("/accessors/0/count", json!(9))));

    let mut reports = validate(&paths);
    assert_ne!(reports.pop(), Some(json!([])), "the validator can find a fault");
    for (found, scene) in reports.iter().zip(&scenes) {
        assert_eq!(*found, json!([]), "{scene}");
    }
}

#[test]
fn trimesh_finds_a_vase_and_a_bent_tube_watertight_and_outward() {
    let folder = Folder::new();
    let tube = std::f64::consts::PI * 0.05 * 0.05;
    let open = TUBE.replace("radius", "caps = false, radius");
    let mirrored = format!("{TUBE}\nscale = [-1, 1, 1]");
    let solids = [
        (VASE, Some(0.02..0.035)),
        (TUBE, Some(0.98 * tube..tube)),
        (&mirrored, Some(0.98 * tube..tube)),
        (&open, None),
    ];
    let (mut paths, mut volumes) = (Vec::new(), Vec::new());
    for (number, (object, volume)) in solids.iter().enumerate() {
        for format in ["glb", "obj", "stl"] {
            paths.push(
                export(&folder, &format!("[[object]]\n{object}"), &format!("{number}.{format}"))
                    .unwrap(),
            );
            volumes.push(volume);
        }
    }
    let reports = report(&mut python(MEASURE), &paths);
    for ((found, path), volume) in reports.iter().zip(&paths).zip(volumes) {
        assert_eq!(found["closed"], volume.is_some(), "{path:?}");
        assert!(
            volume.as_ref().is_none_or(|v| v.contains(&found["volume"].as_f64().unwrap())),
            "{path:?}: {found}"
        );
    }
}

#[test]
fn trimesh_finds_the_same_volume_whether_meshes_are_shared_or_not() {
    let folder = Folder::new();
    let paths = ["out.glb", "out.stl"].map(|name| export(&folder, &crowd(), name).unwrap());
    let volumes = report(&mut python(MEASURE), &paths);
    let [shared, separate] = [0, 1].map(|at| volumes[at]["volume"].as_f64().unwrap());
    assert!(shared > 1.0 && (shared / separate - 1.0).abs() < 1e-4, "{shared} and {separate}");
}

#[test]
fn khronos_and_trimesh_read_ten_thousand_small_spheres() {
    let folder = Folder::new();
    let sphere = |n: u32| {
        format!("[[object]]\nsphere.radius = 0.01\nposition = [{}, 1, {}]\n", n % 100, n / 100)
    };
    let paths = [export(&folder, &(0..10_000).map(sphere).collect::<String>(), "a.glb").unwrap()];
    assert_eq!(validate(&paths), [json!([])]);
    let found = &report(&mut python(PLACE), &paths)[0];
    assert!(found["objects"] == 10_000 && found["meshes"] == 1, "{found}");
    let corner = |at: usize| serde_json::from_value(found["bounds"][at].clone()).unwrap();
    assert_near(corner(0), [-0.01, 0.99, -0.01]);
    assert_near(corner(1), [99.01, 1.01, 99.01]);
}

#[test]
fn the_schema_passes_every_sound_scene_and_stops_mistakes() {
    let folder = Folder::new();
    let schema = folder.write("schema.json", lissom(&folder, &["schema"]).unwrap());
    let mut sound: Vec<&str> = lissom::app::LESSONS.iter().map(|lesson| lesson.text).collect();
    sound.extend([crate::version_1::SCENE, crate::version_1::ROOM]);
    let mistakes = [
        "version = 2",
        "object = [{ colour = '#fff' }]",
        "object = [{ color = 'red' }]",
        "object = [{ position = [1, 2] }]",
        "object = [{ tube = { radii = [1, -1] } }]",
        "object = [{ deform = [{ curve = { frame = 'free' } }] }]",
    ];
    let as_json = |(text, n): (&&str, u32)| {
        let table: toml::Table = text.parse().unwrap();
        folder.write(&format!("{n}.json"), json!(table).to_string())
    };
    let paths: Vec<_> = sound.iter().chain(&mistakes).zip(0..).map(as_json).collect();
    let faults = report(python(CONFORM).arg(schema), &paths);
    for (fault, text) in faults.iter().zip(sound.iter().chain(&mistakes)) {
        assert_eq!(fault.is_null(), sound.contains(text), "{fault} in\n{text}");
    }
}
