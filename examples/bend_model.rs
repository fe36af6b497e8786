//! Twists a model and lays it along a curve. Name a GLB, OBJ, STL, PLY or 3MF file of your own below.
//!
//!     cargo run --example bend_model
//!     cargo run --example bend_model -- export -o bent.stl

use lissom::prelude::*;

fn main() -> lissom::Result {
    let path = Path::bezier([[0.0, 0.0, 0.0], [0.0, 0.4, 0.0], [0.1, 0.8, 0.0], [0.6, 0.7, 0.0]]);
    let model = Object::model("builtin:pencil")
        .fit(1.0)
        .position([-0.2, 1.1, -1.2])
        .deformed(Twist::default().angle(180.0))
        .deformed(Curve::along(path).spacing(Spacing::ArcLength))
        .slider("angle")
        .handles(true);
    App::new().with(model).run()
}
