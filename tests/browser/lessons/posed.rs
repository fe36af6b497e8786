//! A scene with posed models, layered materials and an environment, which no lesson has.

use crate::creature::creature;
use image::RgbaImage;
use serde_json::json;
use std::path::{Path, PathBuf};

const SCENE: &str = r##"
view = { eye = [0, 1.3, 4], look_at = [0, 0.6, 0], fov = 28 }

[[object]]
environment = "room.png"
rotation = [0, 30, 0]

[[object]]
model = "creature.glb"
fit = 1.2
position = [-1, 0, 0]
play = { clip = "all", time = 0.6 }
deform = [{ bend = { angle = 40 } }]

[[object]]
model = "layered.glb"
fit = 1.2
position = [0.4, 0, 0]
play = { time = 1.2 }
ik = [{ joints = ["Shoulder", "Elbow", "Wrist"], target = [0.1, 0.9, 0.3] }]

[[object]]
sphere = { radius = 0.3 }
position = [1.3, 0.3, 0.3]
metallic = 1
roughness = 0.25
"##;

/// Writes it, and gives the scene's file.
pub fn write(folder: &Path) -> PathBuf {
    let room = |x: u32, y: u32| {
        [60 + x as u8, if x % 32 < 12 && y < 30 { 250 } else { 90 }, 200 - 2 * y as u8, 255]
    };
    RgbaImage::from_fn(128, 64, |x, y| room(x, y).into()).save(folder.join("room.png")).unwrap();
    let mut file = creature();
    std::fs::write(folder.join("creature.glb"), file.glb()).unwrap();

    file.attribute("TEXCOORD_0", "VEC2", &[0.9; 72]);
    file.attribute("TEXCOORD_1", "VEC2", &Vec::from_iter((0..72).map(|at| at as f32 / 72.0)));
    let (first, second) = (json!({ "index": 0 }), json!({ "index": 0, "texCoord": 1 }));
    file.material(json!({
        "pbrMetallicRoughness": { "baseColorTexture": first, "baseColorFactor": [0.3, 0.1, 0.1, 1], "metallicFactor": 0 },
        "extensions": {
            "KHR_materials_specular": { "specularColorFactor": [4, 4, 1], "specularColorTexture": second },
            "KHR_materials_clearcoat": { "clearcoatFactor": 1, "clearcoatTexture": second, "clearcoatRoughnessFactor": 0.2 },
            "KHR_materials_sheen": { "sheenColorFactor": [0, 1, 0], "sheenColorTexture": second, "sheenRoughnessFactor": 0.6 },
        },
    }));
    file.json["materials"].as_array_mut().unwrap().push(json!({
        "pbrMetallicRoughness": { "baseColorFactor": [1, 0.8, 0.5, 1], "metallicFactor": 0, "roughnessFactor": 0.1 },
        "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } },
    }));
    std::fs::write(folder.join("layered.glb"), file.glb()).unwrap();
    std::fs::write(folder.join("posed.toml"), SCENE).unwrap();
    folder.join("posed.toml")
}
