//! Using a widget, by a ray or with a fingertip.

use super::{cursor::Cursor, drag::Drag, editor, tool_state::ToolState};
use crate::document::{Edit, Id};
use crate::parameter::{Param, Value};
use crate::room::Act;
use crate::scene::Scene;
use crate::scene::widgets::{Action, Control};
use crate::session::Link;
use glam::{Vec2, Vec3};

/// Heights of a fingertip over a widget, in metres: where it is at the widget, where it presses,
/// and where it has let go. The gap between the last two keeps a tremor from pressing twice.
pub(super) const NEAR: f32 = 0.06;
pub(super) const PRESSES: f32 = 0.008;
pub(super) const LIFTS: f32 = 0.02;
/// Nothing stops a finger, so it may sink this far in.
pub(super) const DEEPEST: f32 = 0.15;

/// A part of a widget that a cursor is at.
#[derive(Clone, Debug)]
pub(super) struct Aim {
    pub control: Control,
    /// On its face.
    pub point: Vec3,
    /// Whether the fingertip is at it, and not only the ray.
    pub near: bool,
    /// Whether the fingertip has just come down on it.
    pub pokes: bool,
}

impl Aim {
    /// `before` is where the fingertip last was, since a quick one passes through in one frame.
    pub fn find(cursor: &Cursor, before: Option<Vec3>, scene: &Scene) -> Option<Self> {
        let mut best = None::<(Self, f32)>;
        scene.each_control(|control| {
            let touched = cursor.fingertip.filter(|tip| control.covers(*tip)).and_then(|tip| {
                let now = height(&control, tip);
                let from_above = before.is_some_and(|before| height(&control, before) > PRESSES);
                let pokes = from_above && (-DEEPEST..=PRESSES).contains(&now);
                let point = tip - now * control.normal();
                (pokes || (0.0..NEAR).contains(&now)).then_some((point, true, pokes))
            });
            let aimed = || under_ray(&control, cursor).filter(|point| control.covers(*point));
            let found = touched.or_else(|| Some((aimed()?, false, false)));
            let Some((point, near, pokes)) = found else { return };
            let rank = if near { 0.0 } else { point.distance(cursor.ray.origin) };
            if best.as_ref().is_none_or(|(_, known)| rank < *known) {
                best = Some((Self { control, point, near, pokes }, rank));
            }
        });
        let (aim, distance) = best?;
        let hides = || cursor.along_ray(scene).is_some_and(|hit| hit.distance < distance - 0.01);
        (aim.near || !hides()).then_some(aim)
    }
}

fn height(control: &Control, point: Vec3) -> f32 {
    (point - control.point(Vec2::ZERO)).dot(control.normal())
}

/// Where a ray meets the front of a control's plane.
fn under_ray(control: &Control, cursor: &Cursor) -> Option<Vec3> {
    let (ray, normal) = (cursor.ray, control.normal());
    let distance = ray.to_plane(control.point(Vec2::ZERO), normal)?;
    (ray.direction.dot(normal) < 0.0).then(|| ray.at(distance))
}

/// How an operation stands after a frame.
pub(super) enum Progress {
    Going,
    /// It has had its effect, and goes on until the finger lifts.
    Clicked,
    /// Whether it had its effect as it ended.
    Ended {
        clicked: bool,
    },
    Refused,
}

/// A widget that is being pressed or slid.
#[derive(Debug)]
pub(super) struct Operation {
    pub aim: Aim,
    /// The lock on a shared slider.
    drag: Option<Drag>,
    has_acted: bool,
}

impl Operation {
    pub fn begin(aim: Aim) -> Self {
        Self { aim, drag: None, has_acted: false }
    }

    /// A fingertip acts as it lands. A button acts as it comes up, so that one can slide off.
    pub fn advance(&mut self, cursor: &Cursor, tools: &mut ToolState, link: &mut Link) -> Progress {
        let Aim { ref control, near, pokes, .. } = self.aim;
        let tip = cursor.fingertip.filter(|_| near);
        let on_face = tip.map(|tip| tip - height(control, tip) * control.normal());
        let on_face = on_face.or_else(|| under_ray(control, cursor));
        let is_on = on_face.is_some_and(|point| control.covers(point));
        let is_down = match tip.filter(|_| pokes) {
            Some(tip) => (-2.0 * DEEPEST..LIFTS).contains(&height(control, tip)),
            None => cursor.trigger,
        };
        self.aim.point = on_face.unwrap_or(self.aim.point);
        if let Action::Slide { ends, step, reach } = control.action {
            let along = (control.local(self.aim.point).x / reach + 1.0) / 2.0;
            return match self.slide(slid_to(along, ends, step), tools, link) {
                false => Progress::Refused,
                true if is_down => Progress::Going,
                true => Progress::Ended { clicked: true },
            };
        }
        let acts = !self.has_acted && (pokes || is_on && !is_down);
        self.has_acted |= acts;
        match (acts, is_down && (is_on || !pokes)) {
            (true, _) if !self.act(tools, link) => Progress::Refused,
            (true, true) => Progress::Clicked,
            (false, true) => Progress::Going,
            (clicked, false) => Progress::Ended { clicked },
        }
    }

    pub fn end(self, tools: &mut ToolState, link: &mut Link) {
        self.drag.into_iter().for_each(|drag| drag.end(link, &mut tools.history));
    }

    /// False if the room refuses it.
    fn slide(&mut self, value: f32, tools: &mut ToolState, link: &mut Link) -> bool {
        let Control { entity, shared, ref param, .. } = self.aim.control;
        let Some(id) = shared else {
            tools.private_changes.push((entity, param.clone(), value.into()));
            return true;
        };
        if self.drag.is_none() && !may_use(id, param, tools, link) {
            return false;
        }
        let drag = self.drag.get_or_insert_with(|| Drag::begin(link, id, param.clone()));
        drag.set(link, param, Value::Number(value));
        drag.is_alive(link)
    }

    /// Likewise.
    fn act(&self, tools: &mut ToolState, link: &mut Link) -> bool {
        let Control { entity, shared, ref param, ref action, .. } = self.aim.control;
        match (shared, action) {
            (Some(poll), &Action::Answer(option)) => link.act(Act::Answer { poll, option }),
            (Some(id), _) if !may_use(id, param, tools, link) => return false,
            (Some(id), Action::Set(data)) => {
                if let Some(object) = link.finished().get(id)
                    && let Ok((changed, edit)) = object.setting(id, param.clone(), data.clone())
                    && changed != **object
                {
                    tools.history.submit(link, edit);
                }
            }
            (None, Action::Set(data)) => {
                tools.private_changes.push((entity, param.clone(), data.clone()))
            }
            _ => {}
        }
        true
    }
}

/// Says why not, if not. A button has no value, but may be pressed by those who could write one.
fn may_use(id: Id, param: &Param, tools: &mut ToolState, link: &Link) -> bool {
    tools.refusal =
        editor::check(&Edit::Assign { id, param: param.clone(), data: None }, link).err();
    tools.refusal.is_none()
}

fn slid_to(along: f32, [left, right]: [f32; 2], step: Option<f32>) -> f32 {
    let offset = along.clamp(0.0, 1.0) * (right - left);
    let offset = step.map_or(offset, |step| (offset / step).round() * step);
    (left + offset).max(left.min(right)).min(left.max(right))
}
