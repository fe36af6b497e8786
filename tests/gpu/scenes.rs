//! Puts a scene file, and the models and images that it names, on a stage.

use crate::stage::Stage;
use crate::support::{Folder, Gltf};
use lissom::scene::Scene;
use serde_json::Value;

/// In a black void with no shadows, unless the objects' text comes with settings of its own.
pub fn staged(objects: &str, files: &[(&str, Vec<u8>)], time: f64) -> (Stage, Scene) {
    let (folder, mut stage) = (Folder::new(), Stage::new());
    files.iter().for_each(|(name, bytes)| _ = folder.write(name, bytes));
    let opened = lissom::files::open(folder.write("scene.toml", objects));
    let scene = Scene::at(&opened.unwrap_or_else(|it| panic!("{it}")), time);
    if objects.trim_start().starts_with("[[object]]") {
        stage.show(&scene, &[]);
    } else {
        scene.draw(&[], &mut stage.list);
    }
    (stage, scene)
}

/// A square from −1 to 1 that faces +Z, with this material. Its first texture coordinates run to
/// the right and down, and its second the other way.
pub fn card(material: Value) -> Gltf {
    let mut file = Gltf::new(&[-1., 1., 0., -1., -1., 0., 1., -1., 0., 1., 1., 0.]);
    file.indices(&[0, 1, 2, 0, 2, 3]);
    file.attribute("TEXCOORD_0", "VEC2", &[0., 0., 0., 1., 1., 1., 1., 0.]);
    file.attribute("TEXCOORD_1", "VEC2", &[1., 1., 1., 0., 0., 0., 0., 1.]);
    file.material(material);
    file
}

pub fn png(size: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    lissom::files::encode_png(&crate::stage::image(size, texel)).unwrap()
}

/// The same file, with this as its only image.
pub fn with_image(mut file: Gltf, png: &[u8]) -> Vec<u8> {
    file.json["images"][0]["bufferView"] = file.view(png).into();
    file.glb()
}
