//! Moving whole objects with one hand, and turning and scaling them with two.

use super::group::{Group, Motion};
use super::{cursor::Cursor, editing::snapped};
use crate::avatar::{Pose, Side};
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
    pub group: Group,
    /// Where the left and right hand hold it.
    hands: [Option<Pose>; 2],
    /// The grasp when it last changed its kind.
    start: Option<Grasp>,
}

impl Carry {
    pub fn new(group: Group) -> Self {
        Self { group, hands: [None; 2], start: None }
    }

    /// Takes one hand off, and says whether that was the last.
    pub fn let_go(&mut self, side: Side) -> bool {
        self.hands[side as usize] = None;
        self.start = self.hands[0].or(self.hands[1]).map(Grasp::One);
        self.group.restart();
        self.start.is_none()
    }

    /// Takes the next grasp as leaving the objects where they are.
    pub fn reanchor(&mut self) {
        self.start = None;
    }

    /// Moves the objects after one of the hands on them. On a grid, one hand does not turn them.
    pub fn follow(
        &mut self,
        (cursor, held): (&Cursor, Pose),
        grid: Option<f32>,
        link: &mut Link,
        scene: &Scene,
    ) {
        self.hands[cursor.side as usize] = Some(held);
        let grasp = match self.hands {
            [Some(left), Some(right)] => Grasp::Two(left.position, right.position),
            _ if cursor.turning => {
                Grasp::Rolling { point: held.position, forward: cursor.aim.forward() }
            }
            _ => Grasp::One(held),
        };
        self.group.follow_parents(scene);
        let origin = self.group.origin();
        match (self.start.and_then(|from| motion(from, grasp, origin)), grid) {
            (Some(motion), Some(grid))
                if matches!(grasp, Grasp::One(_)) && motion.shift != Vec3::ZERO =>
            {
                let shift = (origin + motion.shift).map(|it| snapped(it, grid)) - origin;
                self.group.follow(&Motion { shift, ..Motion::about(origin) }, link)
            }
            (Some(motion), _) => self.group.follow(&motion, link),
            (None, _) => {
                self.start = Some(grasp);
                self.group.restart();
            }
        }
    }
}

/// The motion between two grasps of the same kind, of an object whose origin was at `origin`.
fn motion(from: Grasp, to: Grasp, origin: Vec3) -> Option<Motion> {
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
    let (growth, shift) = (Vec3::splat(growth), moved_pivot - pivot);
    Some(Motion { growth, turn, shift, ..Motion::about(pivot) })
}
