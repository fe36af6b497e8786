//! What it costs to move shared objects, beside spawned ones.
//!
//! Every point of 4,000 tubes moves in every frame. The time is the processor's, on all threads,
//! from the system that moves them to the draw list.

use cpu_time::ProcessTime;
use lissom::app::Participant;
use lissom::document::{Assets, Document, Edit, Id};
use lissom::interact::Input;
use lissom::net::Link;
use lissom::prelude::*;
use std::sync::Arc;

const TUBES: u32 = 4000;
const POINTS: u32 = 12;
const FRAMES: usize = 41;

struct Number(u32);

fn tube(number: u32, time: f64) -> Tube {
    let foot = vec3(0.1 * (number % 64) as f32, 0.0, -2.0 - 0.1 * (number / 64) as f32);
    let points = (0..POINTS).map(|index| {
        let angle = 2.0 * time as f32 + 0.4 * index as f32 + number as f32;
        foot + vec3(0.03 * angle.sin(), 0.1 * index as f32, 0.03 * angle.cos())
    });
    Tube::along(Path::through(points)).radius(0.01)
}

fn alone(objects: impl Iterator<Item = Object>) -> Participant {
    let document = Document::new(Settings::default(), objects).expect("the tubes are valid");
    Participant::new(Link::alone(document, Assets::new(), "Ada"))
}

fn spawned() -> Participant {
    let (mut person, mut numbers) = (alone(std::iter::empty()), 0..TUBES);
    person.add_system(move |tick| {
        for number in numbers.by_ref() {
            let entity = tick.scene.spawn(tube(number, 0.0));
            tick.scene.world_mut().insert_one(entity, Number(number)).expect("it is new");
        }
        for (number, shape) in tick.scene.world_mut().query_mut::<(&Number, &mut Shape)>() {
            *shape = tube(number.0, tick.time).into();
        }
    });
    person
}

fn shared() -> Participant {
    let mut person = alone((0..TUBES).map(|number| tube(number, 0.0).into()));
    person.add_system(|tick| {
        for number in 0..TUBES {
            let object = Arc::new(tube(number, tick.time).into());
            tick.room.submit(Edit::Replace { id: Id::in_scene(number), object });
        }
        let events = tick.room.events();
        assert!(events.is_empty(), "an edit was refused: {:?}", events.first());
    });
    person
}

fn frame_ms(person: &mut Participant) -> f64 {
    let start = ProcessTime::now();
    person.frame(&Input::default());
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let (mut spawned, mut shared) = (spawned(), shared());
    let (spawned, shared): (Vec<_>, Vec<_>) =
        (0..FRAMES).map(|_| (frame_ms(&mut spawned), frame_ms(&mut shared))).unzip();
    let (spawned, shared) = (median(spawned), median(shared));
    println!("spawned {spawned:.1} ms, shared {shared:.1} ms: {:.2}x", shared / spawned);
}
