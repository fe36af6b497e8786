//! The maths alone: poses an arm, and prints it as an OBJ file. It needs no feature.
//!
//!     cargo run --example maths --no-default-features > arm.obj

use lissom::avatar::{BadLength, Limb};
use lissom::geometry::{Form, Source};
use lissom::prelude::*;

fn main() -> Result<(), BadLength> {
    let (shoulder, target, pole) = (Vec3::ZERO, vec3(0.35, -0.1, -0.2), Vec3::NEG_Y);
    let arm = Limb::new(0.3, 0.25)?.reach(shoulder, target, pole);

    let sleeve = Tube::along(Path::through([shoulder, arm.joint, arm.end])).radii(vec![0.05, 0.03]);
    let folds = Pattern::default().frequency(6.0).octaves(2).tiling(true);
    let stack = [Displace::default().amount(0.008).pattern(folds).into()];
    let mesh = Form::new(Source::Generated(&sleeve), &stack, 0.0).mesh(None);

    for Vec3 { x, y, z } in mesh.vertices.iter().map(|vertex| vertex.position) {
        println!("v {x} {y} {z}");
    }
    for [a, b, c] in mesh.triangles.iter().map(|corners| corners.map(|index| index + 1)) {
        println!("f {a} {b} {c}");
    }
    Ok(())
}
