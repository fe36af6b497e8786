//! Public Draco, PLY and 3MF files, and meshopt twins of public models.

use crate::support::{Folder, area, assert_same_surface};
use crate::{outside, plain_glb};
use lissom::document::Model;
use lissom::glam::Vec3;
use serde_json::Value;
use std::path::Path;
use std::sync::Arc;

fn open(path: &Path) -> Arc<Model> {
    let opened = lissom::files::open(path).unwrap_or_else(|error| panic!("{error}"));
    opened.models.into_values().next().unwrap()
}

pub fn draco_gives_the_plain_surface(corpus: &Path) {
    for name in ["CesiumMilkTruck", "MorphPrimitivesTest", "RiggedFigure"] {
        let draco = corpus.join(format!("more-models/{name}/glTF-Draco/{name}.gltf"));
        assert_same_surface(&open(&draco), &open(&plain_glb(corpus, name)), name);
    }
}

pub fn meshopt_gives_the_plain_surface(corpus: &Path) {
    let folder = Folder::new();
    for name in
        ["CesiumMilkTruck", "Fox", "GlassVaseFlowers", "MorphPrimitivesTest", "RiggedFigure"]
    {
        let (path, twin) = (plain_glb(corpus, name), folder.path("twin.glb"));
        let expected = open(&path);
        for flags in ["-c -ce ext", "-cc -ce ext -vpf", "-c -ce khr", "-cc -ce khr", "-cf"] {
            outside::gltfpack(&path, &twin, flags);
            assert_same_surface(&open(&twin), &expected, &format!("{name} {flags}"));
        }
    }
}

const MEASURE: &str = "
import json, sys, trimesh
def measure(path):
    mesh = trimesh.load_mesh(path, process=False)
    return {'triangles': len(mesh.faces), 'area': mesh.area, 'box': mesh.bounds.tolist()}
print(json.dumps([measure(path) for path in sys.argv[1:]]))
";

pub fn ply_and_3mf_agree_with_trimesh(corpus: &Path) {
    let files = [
        ("cube_blender_uv.ply", None),
        ("featuretype.ply", None),
        ("reference.ply", None),
        ("featuretype.3MF", Some(0.0254)),
        ("pyramids.3mf", Some(0.001)),
    ];
    let paths = files.map(|(name, _)| corpus.join("more-models/trimesh").join(name));
    let reports: Vec<Value> = outside::report(&mut outside::python(MEASURE), &paths);
    for (((name, unit), path), known) in files.into_iter().zip(&paths).zip(reports) {
        let model = open(path);
        let meshes = || model.parts.iter().map(|part| &*part.mesh);
        assert_eq!(
            known["triangles"],
            meshes().map(|it| it.triangles.len()).sum::<usize>(),
            "{name}"
        );
        let expected = known["area"].as_f64().unwrap() * f64::from(unit.unwrap_or(1_f32)).powi(2);
        assert!((meshes().map(area).sum::<f64>() / expected - 1.0).abs() < 1e-4, "{name}");
        let [a, b]: [Vec3; 2] = serde_json::from_value(known["box"].clone()).unwrap();
        let [a, b] = [a, b].map(|at| unit.map_or(at, |unit| Vec3::new(at.x, at.z, -at.y) * unit));
        let (found, reach) = (model.bounds(), 1e-5 * a.distance(b));
        assert!(found.min.distance(a.min(b)).max(found.max.distance(a.max(b))) < reach, "{name}");
    }
    let cloud = open(&corpus.join("more-models/trimesh/points_bin.ply"));
    assert_eq!(cloud.parts[0].mesh.triangles.len(), 5 * 4);
}
