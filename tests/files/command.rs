//! Runs the real `lissom` program.

use crate::support::Folder;
use lissom::geometry::Mesh;
use lissom::glam::Vec3;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const LISSOM: &str = env!("CARGO_BIN_EXE_lissom");

/// What the program prints when run in `folder`: its output, or on failure its complaint.
pub fn lissom(folder: &Folder, arguments: &[&str]) -> Result<String, String> {
    let output =
        Command::new(LISSOM).args(arguments).current_dir(folder.path("")).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// Exports a scene to the file `name`, or returns what the program said.
pub fn export(folder: &Folder, scene: &str, name: &str) -> Result<PathBuf, String> {
    folder.write("scene.toml", scene);
    let said = lissom(folder, &["export", "scene.toml", "-o", name]);
    assert_eq!(folder.path(name).exists(), said.is_ok());
    said.map(|_| folder.path(name))
}

pub fn model_scene(model: &Path, more: &str) -> String {
    format!("[[object]]\nmodel = {}\n{more}", json!(model))
}

/// The positions and faces of an exported OBJ file, read without Lissom's importer.
pub fn read_obj(path: &Path) -> Mesh {
    let mut mesh = Mesh::default();
    for line in std::fs::read_to_string(path).unwrap().lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["v", x, y, z] => {
                let position = Vec3::from([x, y, z].map(|part| part.parse::<f32>().unwrap()));
                mesh.vertices.push(lissom::geometry::Vertex::new(position, Vec3::Y));
            }
            ["f", a, b, c] => {
                let index =
                    |corner: &str| corner.split('/').next().unwrap().parse::<u32>().unwrap() - 1;
                mesh.triangles.push([a, b, c].map(index));
            }
            _ => {}
        }
    }
    mesh
}
