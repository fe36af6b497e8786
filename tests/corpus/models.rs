//! Public models, through the `lissom` program.

use crate::command::{export, model_scene, read_obj};
use crate::support::{Folder, area};
use lissom::glam::Vec3;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Each model, with what is known of it.
fn models(corpus: &Path) -> Vec<(PathBuf, Value)> {
    let folder = corpus.join("models");
    let index = std::fs::read(folder.join("expected.json")).expect("models/expected.json");
    let known: Value = serde_json::from_slice(&index).unwrap();
    let models = known["models"].as_array().filter(|models| !models.is_empty()).unwrap().iter();
    models.map(|model| (folder.join(model["file"].as_str().unwrap()), model.clone())).collect()
}

pub fn export_with_their_known_count_area_and_box(corpus: &Path) {
    for (path, known) in models(corpus) {
        let (folder, name) = (Folder::new(), &known["file"]);
        let exported = export(&folder, &model_scene(&path, "subdivide = false"), "out.obj");
        let mesh = read_obj(&exported.unwrap_or_else(|error| panic!("{error}")));
        assert_eq!(json!(mesh.triangles.len()), known["triangles"], "{name}");
        // The known area of a face that is not flat is that of its outline.
        let allowed = if path.ends_with("quadknot.obj") { 1e-2 } else { 1e-5 };
        let ratio = area(&mesh) / known["area"].as_f64().unwrap();
        assert!((ratio - 1.0).abs() < allowed, "{name}: {ratio} times the area");
        let (bounds, known) =
            (mesh.bounds(), known.get("bbox_skinned_default_pose").unwrap_or(&known["bbox"]));
        for (found, key) in [(bounds.min, "min"), (bounds.max, "max")] {
            let expected: Vec3 = serde_json::from_value(known[key].clone()).unwrap();
            assert!(
                found.abs_diff_eq(expected, 1e-5 * bounds.size().max_element()),
                "{name}: {found}"
            );
        }
    }
}

pub fn pass_the_gltf_validator_when_bent(corpus: &Path) {
    let (folder, models) = (Folder::new(), models(corpus));
    let bent = |(number, (model, _)): (usize, &(PathBuf, Value))| {
        let scene = model_scene(model, "fit = 1\ndeform = [{ bend = { angle = 70 } }]");
        export(&folder, &scene, &format!("{number}.glb")).unwrap()
    };
    let exports: Vec<_> = models.iter().enumerate().map(bent).collect();
    for (found, (model, _)) in crate::outside::validate(&exports).iter().zip(&models) {
        assert_eq!(*found, json!([]), "{model:?}");
    }
}
