//! Throw balls at a target. The host flies them all, whoever throws and with whatever device.

use lissom::interact::Gesture;
use lissom::prelude::*;
use std::{collections::HashMap, sync::Arc};

const BALLS: [&str; 3] = ["red", "green", "blue"];
const TARGET: Vec3 = vec3(0.0, 1.5, -3.5);
const TARGET_RADIUS: f32 = 0.6;
const GRAVITY: Vec3 = vec3(0.0, -9.81, 0.0);

/// Where and when a ball was let go, and how fast.
struct Flight {
    from: Vec3,
    velocity: Vec3,
    began: f64,
}

fn main() -> lissom::Result {
    app().run()
}

/// The game, for `main` to run and for a test to play.
pub fn app() -> App {
    let interface = Interface::default().tools(false).hint("*Flick* a ball at the target.");
    let mut app = App::new().settings(Settings::default().interface(interface));
    for (ring, color) in [0xc8352e, 0xf3f0e6, 0xc8352e].into_iter().enumerate() {
        let (radius, height) =
            (TARGET_RADIUS * (1.0 - ring as f32 / 3.0), 0.01 * (ring + 1) as f32);
        let disc = Object::from(Cylinder::default().radius(radius).height(height));
        app = app.with(disc.position(TARGET).rotation([90.0, 0.0, 0.0]).color(Color::hex(color)));
    }
    for (name, color) in BALLS.into_iter().zip([0xc8352e, 0x6aa84f, 0x2f6fc4]) {
        let ball = Object::from(Sphere::default().radius(0.05)).name(name).movable(true);
        app = app.with(ball.position(rack(name)).color(Color::hex(color)));
    }
    let mut flights = HashMap::new();
    app.with(widget::panel("Target").position([1.3, 1.6, -3.5]).scale(2.5))
        .with(Object::value("Hits", 0).edit(Editors::Teacher).parent("Target"))
        .host_system(move |tick| fly(tick, &mut flights))
}

fn rack(ball: &str) -> Vec3 {
    let place = BALLS.iter().position(|name| *name == ball).unwrap_or(0);
    vec3(0.2 * place as f32 - 0.2, 1.25, -0.7)
}

fn fly(tick: &mut Tick, flights: &mut HashMap<Arc<str>, Flight>) {
    for gesture in tick.gestures() {
        let Some(ball) = gesture.name.clone().filter(|name| BALLS.contains(&&**name)) else {
            continue;
        };
        if gesture.kind == GestureKind::Grab {
            flights.remove(&ball);
        } else if gesture.kind == GestureKind::Release {
            let (from, velocity) = (gesture.point, launch(gesture));
            flights.insert(ball, Flight { from, velocity, began: tick.time });
        }
    }
    flights.retain(|ball, Flight { from, velocity, began }| {
        let at = |time: f32| *from + *velocity * time + GRAVITY * time * time / 2.0;
        let (flown, arrives) = ((tick.time - *began) as f32, (TARGET.z - from.z) / velocity.z);
        // Where it crosses the target's plane is worked out, so that no frame rate lets it through.
        let hits = (0.0..flown).contains(&arrives) && at(arrives).distance(TARGET) < TARGET_RADIUS;
        if hits {
            let before = tick.value::<u32>("Hits").unwrap_or(0);
            tick.set_value("Hits", before + 1);
        }
        let flies_on = !hits && at(flown).y > 0.0;
        tick.set(ball, "position", if flies_on { at(flown) } else { rack(ball) });
        flies_on
    });
}

/// A mouse can only flick across the screen, so a flick across the ray also goes along it.
fn launch(&Gesture { velocity, direction, .. }: &Gesture) -> Vec3 {
    let is_flick = velocity.dot(direction).abs() < 0.5 * velocity.length();
    velocity + if is_flick { 3.0 * velocity.length() * direction } else { Vec3::ZERO }
}
