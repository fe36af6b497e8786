//! Two systems of your own: reeds that lean away from your hand, and a clock that everyone sees.

use lissom::prelude::*;

/// A component: where a reed grows.
struct Reed(Vec3);

fn main() -> lissom::Result {
    let hand = Object::from(Cuboid::default().size([0.4, 0.02, 0.02]));
    App::new()
        .with(hand.name("clock").position([0.0, 2.0, -1.5]).color(Color::hex(0xc8352e)))
        .system(grow_reeds)
        .system(lean_reeds)
        .host_system(turn_clock)
        .run()
}

/// What a system spawns, only this person sees.
fn grow_reeds(tick: &mut Tick) {
    if tick.scene.world().query::<&Reed>().iter().len() > 0 {
        return;
    }
    for place in 0..200 {
        let root = vec3((place % 20) as f32 * 0.1 - 0.95, 1.0, (place / 20) as f32 * -0.1 - 0.9);
        let stem = Tube::along(Path::straight(Vec3::ZERO, Vec3::Y * 0.4)).radii([0.008, 0.001]);
        let reed = tick.scene.spawn(Object::from(stem).position(root).color(Color::hex(0x6aa84f)));
        _ = tick.scene.world_mut().insert_one(reed, Reed(root));
    }
}

fn lean_reeds(tick: &mut Tick) {
    let hand = tick.me.hands[1].map(|hand| hand.wrist.position);
    for (Reed(root), shape) in tick.scene.world_mut().query_mut::<(&Reed, &mut Shape)>() {
        let breeze = Vec3::X * 0.06 * (tick.time * 2.0 + f64::from(root.x) * 4.0).sin() as f32;
        let away = hand.map_or(Vec3::INFINITY, |hand| (root - hand).with_y(0.0));
        let push = away.normalize_or_zero() * (0.3 - away.length()).max(0.0);
        if let Some(path) = shape.path_mut() {
            path.points_mut()[3].at = Vec3::Y * 0.4 + breeze + push;
        }
    }
}

/// An edit goes through the room, so everyone sees it.
fn turn_clock(tick: &mut Tick) {
    let angle = tick.time.floor() as f32 * -6.0;
    let clock = tick.object("clock");
    if clock.is_some_and(|clock| clock.transform.rotation.z != angle) {
        tick.set("clock", "rotation.z", angle);
    }
}
