//! The scene, edits and bodies that the tests share.

use lissom::avatar::{Hand, Pose, Presence};
use lissom::document::{Document, Edit, Id, Object, Settings};
use lissom::geometry::{Path, Ribbon, Sphere, Tube};
use lissom::glam::{Quat, Vec3};
use lissom::parameter::{Parameters, Value};
use lissom::room::{Lock, Replica};
use std::sync::Arc;

/// A hose whose points all have x = 0, and then three balls with no name.
pub fn scene() -> Document {
    let path = Path::bezier([0.0, 1.0, 2.0, 3.0].map(|y| Vec3::Y * y));
    let hose = Object::from(Tube::along(path)).name("hose");
    Document::new(Settings::default(), [hose, ball(0.1), ball(0.2), ball(0.3)]).unwrap()
}

pub fn ball(radius: f32) -> Object {
    Sphere::default().radius(radius).into()
}

pub fn hose() -> Id {
    Id::in_scene(0)
}

/// One of the hose's four handles.
pub fn handle(index: usize) -> Lock {
    Lock::new(hose(), format!("tube.bezier.{index}"))
}

pub fn at(x: f32) -> Value {
    Value::Vector(Vec3::X * x)
}

pub fn set(lock: &Lock, x: f32) -> Edit {
    Edit::Set { id: lock.id, param: lock.param.clone(), value: at(x) }
}

pub fn add(id: Id, object: Object) -> Edit {
    Edit::Add { id, object: Arc::new(object) }
}

#[track_caller]
pub fn x_of(document: &Document, lock: &Lock) -> f32 {
    match document.get(lock.id).unwrap().get(&lock.param).unwrap().value {
        Value::Vector(point) => point.x,
        other => panic!("{other:?} is not a point"),
    }
}

/// Asks for the lock if need be, and moves its point.
#[track_caller]
pub fn drag(replica: &mut Replica, lock: &Lock, x: f32) {
    replica.request(lock);
    assert!(replica.drag(lock, &lock.param, at(x)));
}

pub fn stroke(author: &str, points: impl IntoIterator<Item = Vec3>) -> Object {
    Object::from(Ribbon::along(Path::polyline(points))).drawn_by(author)
}

/// The points of each stroke.
pub fn strokes(document: &Document) -> Vec<Vec<Vec3>> {
    let drawn = document.objects().filter(|(_, object)| object.drawn_by.is_some());
    let paths = drawn.filter_map(|(_, object)| object.shape.path());
    paths.map(|path| path.points().iter().map(|point| point.at).collect()).collect()
}

/// Someone standing at `x`, with both hands out.
pub fn body(x: f32) -> Presence {
    let head = Pose::new(Vec3::new(x, 1.6, 0.0), Quat::IDENTITY);
    let hand = |side: f32| {
        let wrist = Pose::new(head.position + Vec3::new(0.2 * side, -0.4, -0.3), Quat::IDENTITY);
        Some(Hand::at(wrist))
    };
    Presence::new(head, [hand(-1.0), hand(1.0)])
}

/// A poll in step 1, a curve with a ball for each person in step 2, and a brick for each pair in 3.
pub const LESSON: &str = r#"
group_size = 2
step = [{ title = "Ask" }, { title = "Alone" }, { title = "Together" }]
object = [
  { poll = { question = "Why?", options = ["Yes", "No"] }, steps = [1] },
  { name = "table", box = {} },
  { name = "curve", tube = { bezier = [[0, 0, 0], [0, 1, 0], [0, 2, 0], "ball"] }, handles = true, each = "person", steps = [2], parent = "table" },
  { name = "ball", sphere = {}, parent = "curve" },
  { sphere = {}, parent = "curve", edit = "teacher" },
  { name = "brick", box = {}, each = "group", steps = [3] },
]
"#;
pub const POLL: Id = Id { creator: lissom::document::PersonId::SCENE, serial: 0 };

pub fn lesson() -> Document {
    parse(LESSON)
}

pub fn parse(text: &str) -> Document {
    lissom::files::parse(text, "lesson.toml", ".").unwrap().document
}

/// As it comes back from a save, which has no ids.
pub fn reopened(saved: &Document) -> Document {
    let objects = saved.objects().map(|(_, object)| Object::clone(object));
    Document::new(Settings::clone(saved.settings()), objects).unwrap()
}

/// The second handle of someone's copy of the curve.
#[track_caller]
pub fn handle_of(scene: &Document, student: &str) -> Lock {
    Lock::new(
        scene.named(&format!("curve ({student})")).expect("they have a copy"),
        "tube.bezier.1",
    )
}
