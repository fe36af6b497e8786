//! What a program makes in code, and what it is told of its mistakes.

mod added;
mod lines;
#[path = "../gpu/logged.rs"]
mod logged;
mod meshes;
mod mistakes;
mod named_patterns;
mod refusals;

use lissom::geometry::Mesh;
use lissom::glam::Vec3;
use lissom::scene::{DrawList, Scene};

/// What is logged on this thread while it runs.
fn warnings_of(work: impl FnOnce()) -> Vec<String> {
    logged::warnings();
    work();
    logged::warnings()
}

/// Asserts one message for each list of words, which holds them all.
#[track_caller]
fn assert_says(said: &[String], expected: &[&[&str]]) {
    let holds = |(said, words): (&String, &&[&str])| words.iter().all(|it| said.contains(it));
    assert!(said.len() == expected.len() && said.iter().zip(expected).all(holds), "{said:#?}");
}

fn drawn(scene: &Scene) -> DrawList {
    let mut list = DrawList::default();
    scene.draw(&[], &mut list);
    list
}

fn triangle() -> Mesh {
    Mesh::new([Vec3::ZERO, Vec3::X, Vec3::Y], [[0, 1, 2]]).unwrap()
}
