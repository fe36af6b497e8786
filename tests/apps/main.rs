//! Programs of one's own, run with scripted people in virtual time.

mod class;
mod examples;
mod input;
mod mistakes;
mod owning;
mod values;
mod wearer;
mod widgets;

use lissom::interact::Gesture;
use lissom::prelude::*;
use std::sync::{Arc, Mutex};

const AHEAD: Vec3 = vec3(0.0, 1.5, -1.0);

fn ball(name: &str, position: Vec3) -> Object {
    Object::from(Sphere::default().radius(0.1)).name(name).position(position)
}

/// What a system has noted, for its test to read.
struct Log<T>(Arc<Mutex<Vec<T>>>);

impl<T: Send + 'static> Log<T> {
    /// The log, and the system that adds to it.
    fn of<I: IntoIterator<Item = T>>(
        mut note: impl FnMut(&mut Tick) -> I + Send + 'static,
    ) -> (Self, impl FnMut(&mut Tick) + Send + 'static) {
        let all = Arc::new(Mutex::new(Vec::new()));
        (Self(all.clone()), move |tick: &mut Tick| all.lock().unwrap().extend(note(tick)))
    }

    fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl Log<Gesture> {
    fn of_gestures() -> (Self, impl FnMut(&mut Tick) + Send + 'static) {
        Self::of(|tick| tick.gestures().to_vec())
    }

    /// Such as `Click ball`.
    fn words(&self) -> Vec<String> {
        let word = |it: Gesture| format!("{:?} {}", it.kind, it.name.as_deref().unwrap_or("?"));
        self.take().into_iter().map(word).collect()
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected}");
}
