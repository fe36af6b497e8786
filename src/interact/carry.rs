//! Moving a whole object with one hand, and turning and scaling it with two.

use super::{cursor::Cursor, drag::Drag, history::History};
use crate::avatar::{Pose, Side};
use crate::document::Id;
use crate::geometry::Transform;
use crate::parameter::{Param, Value};
use crate::scene::Scene;
use crate::session::Link;
use glam::{Quat, Vec3};

/// Radians that a pointer turns an object for each metre that it drags.
const TURN_PER_METRE: f32 = 5.0;

/// How an object is held this frame.
#[derive(Clone, Copy, Debug)]
enum Grasp {
    One(Pose),
    Two(Vec3, Vec3),
    /// A pointer's drag rolls it about its origin, as seen along `forward`.
    Rolling {
        point: Vec3,
        forward: Vec3,
    },
}

#[derive(Debug)]
pub(super) struct Carry {
    drag: Drag,
    /// Where the left and right hand hold it.
    hands: [Option<Pose>; 2],
    /// The grasp and the transform when the grasp last changed its kind.
    start: Option<(Grasp, Transform)>,
}

impl Carry {
    pub fn begin(link: &mut Link, id: Id) -> Self {
        Self { drag: Drag::begin(link, id, Param::whole()), hands: [None; 2], start: None }
    }

    pub fn id(&self) -> Id {
        self.drag.lock.id
    }

    pub fn is_alive(&self, link: &Link) -> bool {
        self.drag.is_alive(link)
    }

    /// Takes one hand off, and says whether that was the last.
    pub fn let_go(&mut self, side: Side, link: &Link) -> bool {
        self.hands[side as usize] = None;
        let other = self.hands[0].or(self.hands[1]);
        let transform = link.document().get(self.id()).map(|object| object.transform);
        self.start = other.map(Grasp::One).zip(transform);
        other.is_none()
    }

    pub fn end(self, link: &mut Link, history: &mut History) {
        self.drag.end(link, history);
    }

    /// Takes the next grasp as leaving the object where it is.
    pub fn reanchor(&mut self) {
        self.start = None;
    }

    /// Moves the object after one of the hands on it.
    pub fn follow(&mut self, cursor: &Cursor, held: Pose, link: &mut Link, scene: &Scene) {
        self.hands[cursor.side as usize] = Some(held);
        let grasp = match self.hands {
            [Some(left), Some(right)] => Grasp::Two(left.position, right.position),
            _ if cursor.turning => {
                Grasp::Rolling { point: held.position, forward: cursor.aim.forward() }
            }
            _ => Grasp::One(held),
        };
        let Some(object) = link.document().get(self.drag.lock.id) else { return };
        let world_from_parent = scene.world_from_parent(self.id()).unwrap_or_default();
        let motion = self.start.and_then(|(from, start)| {
            let origin = world_from_parent.transform_point3(start.position);
            Some((start, motion(from, grasp, origin)?))
        });
        let Some((start, (origin, turn, growth))) = motion else {
            self.start = Some((grasp, object.transform));
            return;
        };
        let position = world_from_parent.inverse().transform_point3(origin);
        self.drag.set(link, &"position".into(), Value::Vector(position));
        if turn != Quat::IDENTITY {
            let parent_turn = world_from_parent.to_scale_rotation_translation().1.normalize();
            let orientation = parent_turn.inverse() * turn * parent_turn * start.orientation();
            self.drag.set(
                link,
                &"rotation".into(),
                Value::Vector(Transform::angles_of(orientation)),
            );
        }
        if growth != 1.0 {
            self.drag.set(link, &"scale".into(), Value::Vector(start.scale.0 * growth));
        }
    }
}

/// Where `origin` goes, and the turn and growth, between two grasps of the same kind.
fn motion(from: Grasp, to: Grasp, origin: Vec3) -> Option<(Vec3, Quat, f32)> {
    let (pivot, moved_pivot, turn, growth) = match (from, to) {
        (Grasp::One(from), Grasp::One(to)) => {
            let turned = !from.orientation.abs_diff_eq(to.orientation, 1e-6);
            let turn =
                if turned { to.orientation * from.orientation.inverse() } else { Quat::IDENTITY };
            (from.position, to.position, turn, 1.0)
        }
        (Grasp::Two(a, b), Grasp::Two(moved_a, moved_b)) => {
            let (span, moved_span) = (b - a, moved_b - moved_a);
            let turn = Quat::from_rotation_arc(span.try_normalize()?, moved_span.try_normalize()?);
            let growth = moved_span.length().max(0.02) / span.length().max(0.02);
            (a.midpoint(b), moved_a.midpoint(moved_b), turn, growth)
        }
        (Grasp::Rolling { point, forward }, Grasp::Rolling { point: moved, .. }) => {
            let turn = Quat::from_scaled_axis((moved - point).cross(forward) * TURN_PER_METRE);
            (origin, origin, turn, 1.0)
        }
        _ => return None,
    };
    Some((moved_pivot + turn * (origin - pivot) * growth, turn, growth))
}
