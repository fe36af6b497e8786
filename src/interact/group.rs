//! Moves, turns and scales objects together, under their locks, as one step to undo.

use super::drag::{Drag, differs};
use super::{editor, history::History};
use crate::document::{Edit, Id};
use crate::geometry::Transform;
use crate::parameter::{Param, Value};
use crate::room::limits::LOCKS_EACH;
use crate::scene::Scene;
use crate::session::Link;
use glam::{Affine3A, Quat, Vec3};

/// The rest follow when it is let go. This leaves locks for the other hand, and room in a datagram.
const MOST_LOCKED: usize = LOCKS_EACH - 4;

/// A scaling and a turn about a pivot, and then a shift, in world space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub pivot: Vec3,
    /// Along `axes`, which are an object's own unless the factors are equal.
    pub growth: Vec3,
    pub axes: Quat,
    pub turn: Quat,
    pub shift: Vec3,
}

impl Motion {
    /// No motion yet.
    pub fn about(pivot: Vec3) -> Self {
        let (growth, shift) = (Vec3::ONE, Vec3::ZERO);
        Self { pivot, growth, axes: Quat::IDENTITY, turn: Quat::IDENTITY, shift }
    }
}

#[derive(Debug)]
pub(super) struct Group {
    members: Vec<Member>,
}

#[derive(Debug)]
struct Member {
    id: Id,
    drag: Option<Drag>,
    world_from_parent: Affine3A,
    /// Where it was when it was taken.
    original: Transform,
    /// Where motions start from, and where the latest has left it.
    start: Transform,
    now: Transform,
}

impl Group {
    /// Asks for the objects' locks.
    pub fn hold(ids: &[Id], link: &mut Link, scene: &Scene) -> Self {
        let mut group = Self::unlocked(ids, link, scene);
        for member in group.members.iter_mut().take(MOST_LOCKED) {
            member.drag = Some(Drag::begin(link, member.id, Param::whole()));
        }
        group
    }

    /// For a motion that is made at once, as it ends.
    pub fn unlocked(ids: &[Id], link: &Link, scene: &Scene) -> Self {
        let member = |&id: &Id| {
            let start = link.document().get(id)?.transform;
            let world_from_parent = scene.world_from_parent(id).unwrap_or_default();
            Some(Member { id, drag: None, world_from_parent, original: start, start, now: start })
        };
        Self { members: ids.iter().filter_map(member).collect() }
    }

    pub fn contains(&self, id: Id) -> bool {
        self.members.iter().any(|member| member.id == id)
    }

    /// False once one of its locks has been refused or taken away.
    pub fn is_alive(&self, link: &Link) -> bool {
        self.members.iter().filter_map(|it| it.drag.as_ref()).all(|drag| drag.is_alive(link))
    }

    /// Where the first object's origin starts from.
    pub fn origin(&self) -> Vec3 {
        self.members.first().map_or(Vec3::ZERO, Member::origin)
    }

    /// Takes later motions as starting from where the objects are now.
    pub fn restart(&mut self) {
        self.members.iter_mut().for_each(|member| member.start = member.now);
    }

    /// Notes where the objects' parents are now.
    pub fn follow_parents(&mut self, scene: &Scene) {
        for member in &mut self.members {
            member.world_from_parent = scene.world_from_parent(member.id).unwrap_or_default();
        }
    }

    pub fn follow(&mut self, motion: &Motion, link: &mut Link) {
        for member in &mut self.members {
            member.now = member.moved(motion);
            let Some(drag) = &mut member.drag else { continue };
            for (key, value) in keys(member.now) {
                drag.set(link, &key.into(), Value::Vector(value));
            }
        }
    }

    /// Lets go where it is. It fails if the objects that had no locks cannot follow.
    pub fn end(self, link: &mut Link, history: &mut History) -> editor::Result<()> {
        let (is_alive, mut undo, mut late) = (self.is_alive(link), Vec::new(), Vec::new());
        for Member { id, drag, original, now, .. } in self.members {
            match drag {
                Some(drag) => undo.extend(drag.release(link)),
                None if is_alive && link.finished().get(id).is_some() => {
                    let both = keys(now).into_iter().zip(keys(original));
                    let set = |((key, value), _): ((&str, Vec3), _)| Edit::Set {
                        id,
                        param: key.into(),
                        value: Value::Vector(value),
                    };
                    late.extend(
                        both.filter(|(now, was)| {
                            differs(Value::Vector(now.1), Value::Vector(was.1))
                        })
                        .map(set),
                    );
                }
                None => {}
            }
        }
        let made = editor::make(late, link).map(|more| undo.extend(more));
        history.record(undo);
        made
    }
}

fn keys(transform: Transform) -> [(&'static str, Vec3); 3] {
    let Transform { position, rotation, scale, .. } = transform;
    [("position", position), ("rotation", rotation), ("scale", scale.0)]
}

impl Member {
    fn origin(&self) -> Vec3 {
        self.world_from_parent.transform_point3(self.start.position)
    }

    fn moved(&self, &Motion { pivot, growth, axes, turn, shift }: &Motion) -> Transform {
        let offset = turn * axes * (growth * (axes.inverse() * (self.origin() - pivot)));
        let position = self.world_from_parent.inverse().transform_point3(pivot + shift + offset);
        let mut moved = self.start.position(position).scale(self.start.scale.0 * growth);
        if turn != Quat::IDENTITY {
            // The axis of a turn is reversed in a mirror.
            let ((axis, angle), parent) = (turn.to_axis_angle(), self.world_from_parent);
            let axes =
                [parent.x_axis, parent.y_axis, parent.z_axis].map(|it| Vec3::from(it).normalize());
            let axis =
                Vec3::from(axes.map(|it| it.dot(axis))) * parent.matrix3.determinant().signum();
            let turn = Quat::from_axis_angle(axis.normalize_or(Vec3::Y), angle);
            moved.rotation = Transform::angles_of(turn * self.start.orientation());
        }
        moved.tidied()
    }
}
