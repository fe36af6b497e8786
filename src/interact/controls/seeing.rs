//! A person's place in the class, their pointer, and whether they see the others.

use super::Controls;
use crate::interact::seats::{is_taken, place_of, seat_pose};
use crate::interact::{camera::DeskCamera, interactor::State};
use crate::session::{Link, Role};
use glam::Vec3;

/// Metres. Someone who is further than this from their place has left it.
const AT_PLACE: f32 = 0.6;

impl Controls {
    pub fn hides_people(&self) -> bool {
        self.hides_people
    }

    /// The spot that they point at for others to see, which is not one that they work on.
    pub fn pointing_at(&self) -> Option<Vec3> {
        if !self.in_headset {
            return self.desk.pointing_at;
        }
        self.interactors.iter().find_map(|interactor| match interactor.state {
            State::Pointing(spot) => Some(spot),
            _ => None,
        })
    }

    /// Takes a new teacher to the front, and moves whoever stands in a place that has become
    /// another's. Nobody else is moved, so a teacher who drops out for a moment disturbs no one.
    pub(super) fn keep_place(&mut self, link: &Link) {
        let now = (place_of(link), link.role());
        let (place, role) = *self.place.get_or_insert(now);
        if role != now.1 && now.1 == Role::Teacher {
            self.take_seat(link);
        } else if place != now.0 && is_taken(place, link) {
            let head = self.presence().head.position;
            let is_at = |spot: Vec3| (spot - head).with_y(0.0).length() < AT_PLACE;
            let has_first_view = place == 0 && is_at(link.document().settings().view.eye);
            self.place = Some(now);
            if is_at(seat_pose(place).position) || has_first_view {
                let eye = self.desk_eye();
                self.take_seat(link);
                // Of someone who follows the lesson, only the body moves.
                if self.class.guide.has_camera {
                    self.desk.camera = DeskCamera::at(eye);
                }
                self.tools.refusal =
                    Some("you have changed places, so that teachers are in front".into());
            }
        }
    }
}
