//! Models in a scene: how they move, and how they stand.

mod creature;
mod opening;
mod playing;
mod reaching;
mod reference;
mod standing;

use crate::support::Folder;
use lissom::files::{self, Opened};
use lissom::geometry::{Bounds, Mesh};
use lissom::scene::Scene;

/// A scene whose first object is this model with these keys.
fn try_open(name: &str, model: impl AsRef<[u8]>, keys: &str) -> files::Result<Opened> {
    let folder = Folder::new();
    folder.write(name, model);
    files::open(folder.write("scene.toml", format!("[[object]]\nmodel = '{name}'\n{keys}")))
}

fn with_creature(keys: &str) -> Opened {
    try_open("creature.glb", creature::creature().glb(), keys).unwrap_or_else(|it| panic!("{it}"))
}

fn meshes(scene: &Scene) -> Vec<Mesh> {
    scene.solids().into_iter().map(|solid| solid.mesh).collect()
}

fn bounds(scene: &Scene) -> Bounds {
    meshes(scene).iter().map(Mesh::bounds).fold(Bounds::EMPTY, Bounds::union)
}
