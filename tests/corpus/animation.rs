//! Public animated models, through the `lissom` program, against glTF's formulas.

use crate::command::{lissom, model_scene, read_obj};
use crate::reference::{Reference, difference};
use crate::support::{Folder, assert_same_surface};
use crate::{outside, plain_glb};
use lissom::document::Model;
use lissom::geometry::Mesh;
use std::path::Path;

fn exported(model: &Path, clip: &str, time: f64) -> Mesh {
    let folder = Folder::new();
    folder.write("scene.toml", model_scene(model, &format!("play = '{clip}'")));
    let arguments = ["export", "scene.toml", "-o", "out.obj", "--time", &time.to_string()];
    lissom(&folder, &arguments).unwrap();
    read_obj(&folder.path("out.obj"))
}

/// A GLB with the same contents, which is all that the reference reads.
fn as_glb(gltf: &Path) -> Vec<u8> {
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(gltf).unwrap()).unwrap();
    let binary = std::fs::read(gltf.with_file_name(json["buffers"][0]["uri"].as_str().unwrap()));
    crate::support::Gltf { json, binary: binary.unwrap() }.glb()
}

pub fn exports_match_the_formulas(corpus: &Path) {
    let binary = |name| plain_glb(corpus, name);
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
    let folder = Folder::new();
    let [fox, figure] = ["Fox", "RiggedFigure"].map(|name| plain_glb(corpus, name));
    outside::gltfpack(&fox, &folder.path("fox.glb"), "-cc");
    let draco = corpus.join("more-models/RiggedFigure/glTF-Draco/RiggedFigure.gltf");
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
