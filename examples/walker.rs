//! A six-legged walker that goes after a ball. Each leg is a `Limb` that reaches for its foot.

use lissom::document::Limb;
use lissom::prelude::*;

const HEIGHT: f32 = 0.24;
/// In metres a second, and radians a second.
const SPEED: f32 = 0.45;
const TURNING: f32 = 1.4;
/// Seconds for one set of three legs to step.
const STEP: f32 = 0.25;
const TRIPODS: [[usize; 3]; 2] = [[0, 3, 4], [1, 2, 5]];

#[derive(Default)]
struct Walker {
    position: Vec3,
    heading: f32,
    steps: usize,
    /// How far the present step has come, from 0 to 1.
    swing: f32,
    /// Where each foot last stood.
    feet: [Vec3; 6],
}

fn main() -> lissom::Result {
    app().run()
}

/// The walker, for `main` to run and for a test to lead about.
pub fn app() -> App {
    let mut walker = Walker { position: vec3(-0.6, 0.0, -2.0), ..Walker::default() };
    let body = Object::from(Sphere::default().radius(0.1)).scale([1.2, 0.7, 2.0]);
    let ball = Object::from(Sphere::default().radius(0.07)).color(Color::hex(0xc8352e));
    let mut app = App::new()
        .with(ball.name("ball").position([0.9, 0.07, -2.6]).movable(true))
        .with(Object::default().name("walker").position(walker.position.with_y(HEIGHT)))
        .with(body.parent("walker").color(Color::hex(0x2f6fc4)));
    for leg in 0..6 {
        walker.feet[leg] = walker.rest(leg);
        let (foot, hip) = (format!("foot {leg}"), outward(leg) * vec3(0.09, 0.0, 0.13));
        let limb = Limb::default().target(foot.as_str()).pole(outward(leg) + 2.0 * Vec3::Y);
        let limb = Object::from(limb.upper(0.22).lower(0.32).radius(0.018));
        app = app.with(Object::default().name(foot).position(walker.feet[leg]));
        app = app.with(limb.parent("walker").position(hip).color(Color::hex(0x30343c)));
    }
    let view = lissom::document::Camera::default().eye([0.0, 1.2, -0.4]).look_at([0.0, 0.1, -2.2]);
    app.settings(Settings::default().view(view)).host_system(move |tick| walker.walk(tick))
}

/// Legs alternate between left and right, from front to back.
fn outward(leg: usize) -> Vec3 {
    vec3(if leg.is_multiple_of(2) { -1.0 } else { 1.0 }, 0.0, (leg / 2) as f32 - 1.0)
}

impl Walker {
    /// Where a foot would stand if it stopped now.
    fn rest(&self, leg: usize) -> Vec3 {
        self.position + Quat::from_rotation_y(self.heading) * (outward(leg) * vec3(0.36, 0.0, 0.3))
    }

    fn walk(&mut self, tick: &mut Tick) {
        let Some(ball) = tick.get::<Vec3>("ball", "position") else { return };
        let (way, distance) = (ball - self.position).with_y(0.0).normalize_and_length();
        let ahead = Quat::from_rotation_y(self.heading) * Vec3::NEG_Z;
        let is_far = distance > 0.45;
        let velocity = if is_far { ahead * SPEED * ahead.dot(way).max(0.0) } else { Vec3::ZERO };
        if is_far {
            let turn = ahead.cross(way).y.atan2(ahead.dot(way));
            self.heading += (4.0 * turn).clamp(-TURNING, TURNING) * tick.elapsed;
            self.position += velocity * tick.elapsed;
        }
        // Once it has arrived it finishes its step, so that it stands on all six.
        if is_far || self.swing > 0.0 {
            self.swing = (self.swing + tick.elapsed / STEP).min(1.0);
        }
        let swing = self.swing;
        for leg in TRIPODS[self.steps % 2] {
            let landing = self.rest(leg) + velocity * STEP / 2.0;
            let foot = self.feet[leg].lerp(landing, swing) + Vec3::Y * 0.3 * swing * (1.0 - swing);
            tick.set(&format!("foot {leg}"), "position", foot);
            self.feet[leg] = if swing == 1.0 { landing } else { self.feet[leg] };
        }
        if swing == 1.0 {
            (self.steps, self.swing) = (self.steps + 1, 0.0);
        }
        tick.set("walker", "position", self.position.with_y(HEIGHT));
        tick.set("walker", "rotation.y", self.heading.to_degrees());
    }
}
