//! The people in a frame, as this person sees them.

use super::Client;
use crate::interact::Controls;
use crate::scene::{DrawList, Guest, Scene, Viewer, color_of_seat};
use crate::session::{Link, Role};

impl Client {
    /// At a desk, the person's own arm would only be in the way of their pointer.
    pub(super) fn pose_avatars(&mut self, in_headset: bool, elapsed: f32) {
        let me = self.link.me();
        let guests = self.link.people().filter(|it| it.id != me || in_headset).filter_map(|it| {
            let guest = Guest::new(it.id, it.name, color_of_seat(it.seat as u32), it.presence?);
            Some(Guest { is_me: it.id == me, teaches: it.role == Role::Teacher, ..guest })
        });
        self.scene.seat(guests, elapsed);
    }
}

/// Adds them to a list that holds the lesson and nothing else, and so says what they must not hide.
pub(super) fn draw(link: &Link, controls: &Controls, scene: &mut Scene, list: &mut DrawList) {
    let viewer = Viewer {
        eye: controls.eye().position,
        hides_people: controls.hides_people(),
        pointer: controls.pointing_at().filter(|_| link.role() == Role::Teacher),
    };
    let holds = link.holders().filter(|(lock, _)| !lock.is_named());
    scene.draw_people(viewer, holds.map(|(lock, holder)| (holder, lock.id, &lock.param)), list);
}
