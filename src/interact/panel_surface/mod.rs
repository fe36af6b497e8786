//! The panel as a flat surface in a headset: where it is, and what the hands do to it.
//!
//! Places on it are in the panel's points, with x to the right of its middle and y down from its
//! foot. What it shows is the `panel` module's business.

mod contact;
mod placement;

use super::{cursor::Cursor, pulse::Pulse};
use crate::avatar::{Pose, Side};
use contact::{Contact, PanelHold, Spot};
use glam::{Vec2, Vec3};
use placement::Placement;

/// At half a metre, a point is 0.08°, and so a pixel and a half on a Quest. Letters are then over
/// a degree high.
pub(crate) const METRES_PER_POINT: f32 = 0.0007;
/// A hand is on the panel this many points beyond a card, which bridges the gaps between them.
const MARGIN: f32 = 8.0;
/// Points that a stick scrolls by for each wheel notch that it pushes.
const SCROLL_PER_NOTCH: f32 = 45.0;

/// What the hands have done, as one pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PanelEvent {
    Move(Vec2),
    Press(Vec2),
    Release,
    /// The press has ended, and must not count as a click.
    Cancel,
    Leave,
    /// In points, towards the top of the page.
    Scroll(f32),
}

#[derive(Clone, Default)]
pub(crate) struct PanelSurface {
    /// The corners of each opaque part, as it was last laid out.
    pub cards: Vec<[Vec2; 2]>,
    /// Likewise, of the bar that moves it.
    pub handle: [Vec2; 2],
    pub events: Vec<PanelEvent>,
    placement: Placement,
    contacts: [Contact; 2],
    /// The hand that is the pointer, and where it was last said to be.
    pointer: Option<(Side, Vec2)>,
}

impl PanelSurface {
    /// The middle of its foot, with +Z towards the eyes, while it shows.
    pub fn pose(&self) -> Option<Pose> {
        self.placement.in_world()
    }

    pub fn is_on_wrist(&self) -> bool {
        self.placement.is_on_wrist()
    }

    pub fn is_in_view(&self) -> bool {
        self.placement.is_in_view() && !self.cards.is_empty()
    }

    /// A point of the room just over its top, while it is in view.
    pub fn above(&self) -> Option<Vec3> {
        let top = self.cards.iter().map(|[min, _]| min.y).reduce(f32::min)?;
        let pose = self.pose().filter(|_| self.is_in_view())?;
        Some(pose.point(in_metres(Vec2::Y * (top - 3.0 * MARGIN))))
    }

    /// In tracking space, where the head would face if it were not looking at the panel.
    pub(super) fn head_turned_past(&self) -> Option<Pose> {
        self.placement.head_turned_past()
    }

    /// Takes it from the wrist to a place beside the line of sight, or back.
    pub fn toggle_pin(&mut self) {
        self.placement.toggle_pin();
    }

    pub fn pin_where_it_is(&mut self) {
        self.placement.pin_where_it_is();
    }

    /// For a frame with no headset. A pinned panel is there again in the next that has one.
    pub fn hide(&mut self) {
        self.placement.hide();
        Side::BOTH.into_iter().for_each(|side| self.lose(side));
    }

    /// The head and the left wrist are in tracking space, which has `jumped` if it was recentred.
    pub(super) fn follow(
        &mut self,
        world_from_tracking: Pose,
        (head, wrist): (Pose, Option<Pose>),
        jumped: bool,
    ) {
        let is_in_use = self.contacts.iter().any(Contact::steadies);
        self.placement.follow(world_from_tracking, (head, wrist), jumped, is_in_use);
    }

    /// Where a hand's ray ends on it, and whether the fingertip is there and so needs no ray.
    pub(super) fn spot(&self, side: Side) -> Option<(Vec3, bool)> {
        let Spot { at, near } = self.contacts[side as usize].spot?;
        Some((self.pose()?.point(in_metres(at)), near))
    }

    /// Ends whatever a hand was doing to it.
    pub(super) fn lose(&mut self, side: Side) {
        let contact = std::mem::take(&mut self.contacts[side as usize]);
        if self.pointer.take_if(|(pointer, _)| *pointer == side).is_some() {
            let is_pressed = matches!(contact.hold, Some(PanelHold::Pressing(_)));
            self.events.extend(is_pressed.then_some(PanelEvent::Cancel));
            self.events.push(PanelEvent::Leave);
        }
    }

    /// Follows a hand that holds nothing else, and says whether it is on the panel. A squeeze goes
    /// to the scene instead if `could_grab` says that something is within reach.
    pub(super) fn touch(
        &mut self,
        cursor: &Cursor,
        could_grab: impl FnOnce() -> bool,
        pulse: &mut Option<Pulse>,
    ) -> bool {
        let side = cursor.side;
        let Some(pose) = self.pose().filter(|_| side == Side::Right || !self.is_on_wrist()) else {
            self.lose(side);
            return false;
        };
        let (cards, contact) = (&self.cards, &mut self.contacts[side as usize]);
        let covers = |at: Vec2| cards.iter().any(|card| contains(*card, at, MARGIN));
        let (was_on, sample) = (contact.spot.is_some(), contact.sense(cursor, pose, covers));
        match &mut contact.hold {
            Some(PanelHold::Pressing(press)) => match press.advance(cursor, &sample) {
                Some(at) => self.move_pointer(side, at),
                None => {
                    contact.hold = None;
                    self.events.push(PanelEvent::Release);
                }
            },
            Some(PanelHold::Moving(grip)) => match grip.advance(cursor) {
                Some((local, held)) => self.placement.carry(local, held),
                None => contact.hold = None,
            },
            None => {
                let spot = sample.spot.filter(|it| it.near || !sample.squeezed || !could_grab());
                let Some(spot) = spot else {
                    self.lose_pointer(side);
                    return false;
                };
                *pulse = (!was_on).then_some(Pulse::HOVER);
                if sample.pokes || sample.triggered || sample.squeezed {
                    *pulse = Some(Pulse::GRAB);
                }
                let is_on_handle = contains(self.handle, spot.at, 0.0);
                match PanelHold::begin(cursor, &sample, spot, is_on_handle, pose) {
                    Some(hold) => self.begin(side, hold, spot.at),
                    None => self.hover(cursor, spot.at),
                }
            }
        }
        true
    }

    /// The latest press takes the pointer from the other hand, as in typing with both.
    fn begin(&mut self, side: Side, hold: PanelHold, at: Vec2) {
        for contact in &mut self.contacts {
            if let Some(PanelHold::Pressing(_)) = contact.hold.take() {
                self.events.push(PanelEvent::Release);
            }
        }
        if let PanelHold::Pressing(_) = hold {
            self.pointer = Some((side, at));
            self.events.push(PanelEvent::Press(at));
        }
        self.contacts[side as usize].hold = Some(hold);
    }

    fn hover(&mut self, cursor: &Cursor, at: Vec2) {
        let scrolls = cursor.push != 0.0 && self.contacts.iter().all(|it| it.hold.is_none());
        if scrolls || self.pointer.is_none_or(|(side, _)| side == cursor.side) {
            self.move_pointer(cursor.side, at);
            self.events
                .extend(scrolls.then_some(PanelEvent::Scroll(cursor.push * SCROLL_PER_NOTCH)));
        }
    }

    /// A tremor of under a point lays nothing out again.
    fn move_pointer(&mut self, side: Side, at: Vec2) {
        if self.pointer.is_none_or(|(_, known)| known.distance(at) >= 1.0) {
            self.pointer = Some((side, at));
            self.events.pop_if(|last| matches!(last, PanelEvent::Move(_)));
            self.events.push(PanelEvent::Move(at));
        }
    }

    fn lose_pointer(&mut self, side: Side) {
        self.contacts[side as usize].spot = None;
        let left = self.pointer.take_if(|(pointer, _)| *pointer == side);
        self.events.extend(left.map(|_| PanelEvent::Leave));
    }
}

/// A place on the panel, in the space of its [pose](PanelSurface::pose).
pub(crate) fn in_metres(at: Vec2) -> Vec3 {
    Vec3::new(at.x, -at.y, 0.0) * METRES_PER_POINT
}

fn in_points(local: Vec3) -> Vec2 {
    Vec2::new(local.x, -local.y) / METRES_PER_POINT
}

fn contains([min, max]: [Vec2; 2], at: Vec2, margin: f32) -> bool {
    (at.cmpge(min - margin) & at.cmplt(max + margin)).all()
}
