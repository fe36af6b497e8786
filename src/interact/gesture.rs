//! What hands and pointers do to objects, for programs to hear.

use super::cursor::Cursor;
use crate::avatar::Side;
use crate::document::{Id, PersonId};
use crate::room::{GestureKind, SharedGesture};
use crate::scene::{EntityHit, Scene};
use crate::session::Link;
use glam::Vec3;
use hecs::Entity;
use std::sync::Arc;

/// Metres. Letting go of what was dragged further than this is no click.
const CLICK_SLACK: f32 = 0.02;

/// Something that a hand or a pointer has done to an object, a label or a widget.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gesture {
    /// What it did.
    pub kind: GestureKind,
    /// Whose it is.
    pub who: PersonId,
    /// Which hand. A mouse or a finger is the right.
    pub side: Side,
    /// What it was done to. A system may since have despawned it.
    pub entity: Entity,
    /// The room's id for that, unless it was spawned.
    pub id: Option<Id>,
    /// Its name, if it has one.
    pub name: Option<Arc<str>>,
    /// Where, in the room. For a release, it is where the hand's tip or what it carried has got to.
    pub point: Vec3,
    /// Of that tip, in metres a second.
    pub velocity: Vec3,
    /// Of the pointer's ray.
    pub direction: Vec3,
}

impl Gesture {
    pub(crate) fn is(&self, kind: GestureKind, name: &str) -> bool {
        self.kind == kind && self.name.as_deref() == Some(name)
    }

    /// Someone else's, unless its object has gone.
    fn heard(who: PersonId, shared: SharedGesture, scene: &Scene) -> Option<Self> {
        let SharedGesture { kind, id, is_left, point, velocity, direction } = shared;
        let (entity, side) = (scene.entity(id)?, if is_left { Side::Left } else { Side::Right });
        let (id, name) = scene.identity(entity);
        Some(Self { kind, who, side, entity, id, name, point, velocity, direction })
    }

    /// The first word of this person's about an entity.
    fn begin(
        kind: GestureKind,
        hit: (Entity, Vec3),
        cursor: &Cursor,
        link: &Link,
        scene: &Scene,
    ) -> Self {
        let ((entity, point), (id, name)) = (hit, scene.identity(hit.0));
        let (side, direction) = (cursor.side, cursor.ray.direction);
        Self {
            kind,
            who: link.me(),
            side,
            entity,
            id,
            name,
            point,
            velocity: Vec3::ZERO,
            direction,
        }
    }
}

/// An entity that a button or a fingertip is down on.
#[derive(Debug)]
struct Grab {
    /// As it began, and then as it would end now.
    gesture: Gesture,
    began_at: Vec3,
    by_squeeze: bool,
    /// Whether the others are told.
    is_shared: bool,
    /// A widget is clicked only by using it, so that a click means that it has had its effect.
    is_widget: bool,
}

/// Finds the gestures of one hand or pointer.
#[derive(Debug, Default)]
pub(super) struct GestureTracker {
    hovered: Option<Gesture>,
    grab: Option<Grab>,
    /// Since they were last taken.
    pub made: Vec<Gesture>,
}

impl GestureTracker {
    /// Whether a grab is under way whose button is no longer down.
    pub fn is_letting_go(&self, cursor: &Cursor) -> bool {
        let is_up = |grab: &Grab| !if grab.by_squeeze { cursor.squeeze } else { cursor.trigger };
        self.grab.as_ref().is_some_and(is_up)
    }

    pub fn hover(&mut self, over: Option<EntityHit>, cursor: &Cursor, link: &Link, scene: &Scene) {
        if self.hovered.as_ref().map(|it| it.entity) != over.map(|hit| hit.entity) {
            self.unhover();
            let begin = |hit: EntityHit| {
                Gesture::begin(GestureKind::Hover, (hit.entity, hit.point), cursor, link, scene)
            };
            self.hovered = over.map(begin);
            self.made.extend(self.hovered.clone());
        }
    }

    pub fn unhover(&mut self) {
        let ended = self.hovered.take();
        self.made.extend(ended.map(|it| Gesture { kind: GestureKind::Unhover, ..it }));
    }

    /// Begins a grab, unless one is under way.
    pub fn grab(
        &mut self,
        hit: (Entity, Vec3),
        cursor: &Cursor,
        by_squeeze: bool,
        (link, scene): (&mut Link, &Scene),
    ) {
        if self.grab.is_none() {
            let gesture = Gesture::begin(GestureKind::Grab, hit, cursor, link, scene);
            let (is_shared, is_widget) = (scene.shared_id(hit.0).is_some(), scene.is_widget(hit.0));
            self.grab = Some(Grab { gesture, began_at: hit.1, by_squeeze, is_shared, is_widget });
            self.report(GestureKind::Grab, link);
        }
    }

    /// Notes where the hand's tip is, and how fast it moves.
    pub fn follow(&mut self, cursor: &Cursor, (point, velocity): (Vec3, Vec3)) {
        if let Some(Grab { gesture, .. }) = &mut self.grab {
            (gesture.point, gesture.velocity) = (point, velocity);
            gesture.direction = cursor.ray.direction;
        }
    }

    /// Where letting go would be a click: on the same entity, or where it began to be carried.
    pub fn click_point(&self, held: Option<Vec3>, over: Option<EntityHit>) -> Option<Vec3> {
        let grab = self.grab.as_ref().filter(|grab| !grab.is_widget)?;
        match held {
            Some(held) => Some(held).filter(|held| held.distance(grab.began_at) < CLICK_SLACK),
            None => over.filter(|hit| hit.entity == grab.gesture.entity).map(|hit| hit.point),
        }
    }

    pub fn click(&mut self, at: Vec3, link: &mut Link) {
        let Some(grab) = &mut self.grab else { return };
        let tip = std::mem::replace(&mut grab.gesture.point, at);
        self.report(GestureKind::Click, link);
        self.grab.iter_mut().for_each(|grab| grab.gesture.point = tip);
    }

    pub fn release(&mut self, link: &mut Link) {
        self.report(GestureKind::Release, link);
        self.grab = None;
    }

    /// Ends a grab that was not let go of, and so throws nothing.
    pub fn cancel(&mut self, link: &mut Link) {
        self.grab.iter_mut().for_each(|grab| grab.gesture.velocity = Vec3::ZERO);
        self.release(link);
    }

    fn report(&mut self, kind: GestureKind, link: &mut Link) {
        let Some(Grab { gesture, is_shared, .. }) = &self.grab else { return };
        let Gesture { side, point, velocity, direction, .. } = *gesture;
        if let Some(id) = gesture.id.filter(|_| *is_shared) {
            let is_left = side == Side::Left;
            link.send_gesture(SharedGesture { kind, id, is_left, point, velocity, direction });
        }
        self.made.push(Gesture { kind, ..gesture.clone() });
    }
}

/// The grabs that other people have under way, so that a system hears each one end, and once.
#[derive(Default)]
pub(crate) struct OthersGestures(Vec<Gesture>);

impl OthersGestures {
    /// Adds what has been heard since the last frame.
    pub fn hear(&mut self, link: &mut Link, scene: &Scene, heard: &mut Vec<Gesture>) {
        let ended = |grab| Gesture { kind: GestureKind::Release, velocity: Vec3::ZERO, ..grab };
        for gesture in link.gestures().filter_map(|(who, it)| Gesture::heard(who, it, scene)) {
            let open =
                self.0.iter().position(|it| (it.who, it.side) == (gesture.who, gesture.side));
            match (gesture.kind, open) {
                (GestureKind::Grab, _) => {
                    heard.extend(open.map(|place| ended(self.0.remove(place))));
                    self.0.push(gesture.clone());
                }
                (GestureKind::Release, Some(place)) => _ = self.0.remove(place),
                (GestureKind::Release, None) => continue,
                _ => {}
            }
            heard.push(gesture);
        }
        let is_gone = |grab: &mut Gesture| {
            !scene.world().contains(grab.entity) || link.others().all(|it| it.id != grab.who)
        };
        heard.extend(self.0.extract_if(.., is_gone).map(ended));
    }
}
