//! Public animated models, through the `lissom` program, against glTF's formulas.

use crate::command::{model_scene, read_obj};
use crate::outside;
use crate::reference::{Reference, difference};
use crate::support::{Folder, assert_same_surface};
use lissom::document::Model;
use lissom::geometry::Mesh;
use std::path::Path;
use std::process::Command;

fn exported(model: &Path, clip: &str, time: f64) -> Mesh {
    let folder = Folder::new();
    let scene = folder.write("scene.toml", model_scene(model, &format!("play = '{clip}'")));
    let mut export = Command::new(env!("CARGO_BIN_EXE_lissom"));
    export.arg("export").arg(scene).arg("-o").arg(folder.path("out.obj"));
    let output = export.args(["--time", &time.to_string()]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    read_obj(&folder.path("out.obj"))
}

/// A GLB with the same contents, which is all that the reference reads.
fn as_glb(gltf: &Path) -> Vec<u8> {
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(gltf).unwrap()).unwrap();
    let binary = std::fs::read(gltf.with_file_name(json["buffers"][0]["uri"].as_str().unwrap()));
    crate::support::Gltf { json, binary: binary.unwrap() }.glb()
}

pub fn exports_match_the_formulas(corpus: &Path) {
    let binary = |name| corpus.join(format!("more-models/{name}/glTF-Binary/{name}.glb"));
    let models = ["Fox", "RiggedFigure", "InterpolationTest", "CesiumMilkTruck"].map(binary);
    let cube = corpus.join("models/AnimatedMorphCube/AnimatedMorphCube.gltf");
    let all = models.map(|path| (std::fs::read(&path).unwrap(), path));
    for (glb, path) in all.into_iter().chain([(as_glb(&cube), cube)]) {
        let reference = Reference::new(&glb);
        assert!(!reference.clips().is_empty());
        for (number, (clip, duration)) in reference.clips().into_iter().enumerate() {
            for time in [0.13, 0.47, 1.86].map(|part| part * duration) {
                let expected = reference.triangles(&[(number, time % duration)]);
                let off = difference([&exported(&path, &clip, time)], &expected);
                assert!(off < 2e-5, "{path:?}, {clip} at {time}, is out by {off} of its size");
            }
        }
    }
}

pub fn compressed_twins_move_alike(corpus: &Path) {
    let (folder, more) = (Folder::new(), corpus.join("more-models"));
    let [fox, figure] =
        ["Fox", "RiggedFigure"].map(|it| more.join(format!("{it}/glTF-Binary/{it}.glb")));
    outside::gltfpack(&fox, &folder.path("fox.glb"), "-cc");
    let draco = more.join("RiggedFigure/glTF-Draco/RiggedFigure.gltf");
    for (twin, plain, clip) in [(folder.path("fox.glb"), fox, "Walk"), (draco, figure, "all")] {
        let [twin, plain] = [twin, plain].map(|path| {
            let mut model = Model::default();
            let mesh = exported(&path, clip, 0.4).into();
            model.parts.push(lissom::document::Part { mesh, appearance: Default::default() });
            model
        });
        assert_same_surface(&twin, &plain, clip);
    }
}
