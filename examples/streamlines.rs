//! 5,000 streamlines of a flow that changes, coloured by its speed. Point at one to pick it.

use lissom::hecs::Entity;
use lissom::prelude::*;

const LINES: usize = 5000;
const POINTS: usize = 12;
const CENTER: Vec3 = vec3(0.0, 1.5, -2.0);
const RADIUS: f32 = 0.0015;

/// A component: which streamline this is, and where it starts.
struct Seed(usize, Vec3);

fn main() -> lissom::Result {
    app().run()
}

/// The program, for `main` to run and for a test to point at.
pub fn app() -> App {
    let mut picked = None;
    App::new()
        .settings(Settings::default().interface(Interface::default().tools(false).hints(false)))
        .with(widget::panel("Flow").position([-0.75, 1.3, -1.0]).rotation([0.0, 30.0, 0.0]))
        .with(widget::slider("Swirl", 0.0..=2.0, 1.0).parent("Flow"))
        .system(spawn)
        .system(move |tick| {
            picked = pick(tick).or(picked);
            flow(tick, picked);
        })
}

/// They are spawned and not shared, so each person's program moves its own, by the room's clock.
fn spawn(tick: &mut Tick) {
    if tick.scene.named("readout").is_some() {
        return;
    }
    tick.scene.spawn(widget::text("Point at a line").name("readout").parent("Flow"));
    for number in 0..LINES {
        // Steps of these irrational sizes fill a box evenly.
        let seed = (number as f32 * vec3(0.819_172_5, 0.671_043_6, 0.549_700_5)).fract() - 0.5;
        let tube = Tube::along(Path::through([Vec3::ZERO; POINTS])).colors([Color::WHITE; POINTS]);
        let line = tick.scene.spawn(Object::from(tube).position(CENTER));
        _ = tick.scene.world_mut().insert_one(line, Seed(number, seed));
    }
}

fn pick(tick: &mut Tick) -> Option<Entity> {
    let over = tick.pointers().iter().find_map(|pointer| pointer.over)?;
    let number = tick.scene.world().get::<&Seed>(over.entity).ok()?.0;
    tick.set("readout", "text", format!("Line {number}"));
    Some(over.entity)
}

fn flow(tick: &mut Tick, picked: Option<Entity>) {
    let swirl = tick.value("Swirl").unwrap_or(1.0);
    let drift = 0.3 * (0.5 * tick.time).sin() as f32;
    let velocity = |Vec3 { x, y, z }| {
        let ring = vec3(2.0 * x * y, 1.0 - 4.0 * (x * x + z * z) - 2.0 * y * y, 2.0 * y * z);
        ring + swirl * vec3(z, 0.0, -x) + drift * vec3(y, -x, 0.0)
    };
    for (line, &Seed(_, mut at), shape) in
        tick.scene.world_mut().query_mut::<(Entity, &Seed, &mut Shape)>()
    {
        let (Shape::Tube(tube), is_picked) = (shape, picked == Some(line)) else { continue };
        tube.radius = if is_picked { 5.0 * RADIUS } else { RADIUS };
        for (point, color) in tube.path.points_mut().iter_mut().zip(&mut tube.colors) {
            let (direction, speed) = velocity(at).normalize_and_length();
            let shade = vec3(0.1, 0.3, 0.9).lerp(vec3(1.0, 0.6, 0.1), (speed / 1.2).min(1.0));
            (point.at, *color) =
                (at, if is_picked { Color::WHITE } else { Color::from_srgb(shade) });
            at += 0.04 * direction;
        }
    }
}
