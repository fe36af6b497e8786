//! A hose that stays joined to a swinging tap, and to a nozzle that anyone can carry about.

use lissom::prelude::*;

fn main() -> lissom::Result {
    let swing = Animation::default().parameter("position.x").amplitude(0.2);
    let tap = Object::from(Cylinder::default().radius(0.05).height(0.15))
        .name("tap")
        .position([-0.4, 1.8, -1.2])
        .color(Color::hex(0xd9a441))
        .animate([swing]);
    let nozzle = Object::from(Sphere::default().radius(0.06))
        .name("nozzle")
        .position([0.5, 1.5, -1.0])
        .color(Color::hex(0xc8352e))
        .movable(true);
    // The inner points follow too, so the hose leaves each end straight down.
    let below = vec3(0.0, -0.6, 0.0);
    let points = [("tap", Vec3::ZERO), ("tap", below), ("nozzle", below), ("nozzle", Vec3::ZERO)];
    let path = Path::bezier(points.map(|(name, offset)| Point::following(name, offset)));
    let hose = Object::from(Tube::along(path)).color(Color::hex(0x2e8b46));
    App::new().with(tap).with(nozzle).with(hose).run()
}
