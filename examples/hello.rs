//! A tube that anyone can bend: `cargo run --example hello`, and add `-- --host` to share it.

use lissom::prelude::*;

fn main() -> lissom::Result {
    let path = Path::through([[-0.5, 1.2, -1.0], [0.0, 1.8, -1.0], [0.5, 1.4, -1.0]]);
    let tube = Object::from(Tube::along(path)).color(Color::hex(0xd9822b));
    App::new().with(tube.handles(true)).run()
}
