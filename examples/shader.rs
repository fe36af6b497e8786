//! A deformer of your own, in GLSL, with a slider for each of its parameters.
//!
//!     cargo run --example shader --features glsl

use lissom::prelude::*;

const FLUTES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scenes/flutes.glsl");

fn main() -> lissom::Result {
    let depth = Uniform::from(0.25).range([0.0, 0.9]);
    let column = Object::from(Cylinder::default().radius(0.15).height(0.7))
        .position([0.0, 1.5, -1.2])
        .color(Color::hex(0xe07b26))
        .deformed(Shader::new(FLUTES).with("depth", depth).with("spiral", 1.5))
        .slider("depth")
        .slider("spiral");
    App::new().with(column).run()
}
