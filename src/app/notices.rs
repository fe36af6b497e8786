//! Messages for the person, and the signs that carry them into a headset.

use crate::avatar::Pose;
use crate::net::{Link, Status};
use crate::scene::{DrawList, Text};
use glam::Vec3;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

const MOST: usize = 4;
/// Above and behind a scene, where every seat can read it.
const INVITATION_PLACE: Vec3 = Vec3::new(0.0, 3.75, -3.6);

#[derive(Default)]
pub(super) struct Notices {
    /// With the time at which each goes.
    shown: VecDeque<(Arc<str>, Instant)>,
    invitation: Option<Arc<str>>,
}

impl Notices {
    /// Shows a message, and logs it unless it is still showing.
    pub fn say(&mut self, message: String) {
        if !self.recent().any(|shown| **shown == *message) {
            log::info!("{message}");
        }
        self.show(message);
    }

    pub fn show(&mut self, message: String) {
        self.shown.retain(|(shown, _)| **shown != *message);
        if self.shown.len() == MOST {
            self.shown.pop_front();
        }
        let reading_time =
            Duration::from_secs(2) + Duration::from_millis(70) * message.len().min(400) as u32;
        self.shown.push_back((message.into(), Instant::now() + reading_time));
    }

    pub fn recent(&self) -> impl Iterator<Item = &Arc<str>> {
        let now = Instant::now();
        self.shown.iter().filter(move |(_, until)| *until > now).map(|(message, _)| message)
    }

    /// Hangs the address and code in the world, while this person hosts.
    pub fn post_invitation(&mut self, link: &Link, list: &mut DrawList) {
        if link.status() != Status::Hosting {
            self.invitation = None;
        } else if self.invitation.is_none() {
            self.invitation = link
                .invitation()
                .map(|to| format!("lissom join {} {}", to.address, to.code).into());
        }
        list.texts
            .extend(self.invitation.clone().map(|text| Text::new(text, INVITATION_PLACE, 0.17)));
    }

    /// Floats the latest message, or else what is under way, a little below the line of sight.
    pub fn float_before(
        &self,
        eye: Pose,
        progress: Option<(String, Option<f32>)>,
        list: &mut DrawList,
    ) {
        let under_way = progress.map(|(what, done)| match done {
            Some(done) => format!("{what}: {:.0}%", 100.0 * done).into(),
            None => what.into(),
        });
        let sign = |text| Text {
            width: Some(0.6),
            ..Text::new(text, eye.point(Vec3::new(0.0, -0.22, -0.7)), 0.024)
        };
        list.texts.extend(self.recent().last().cloned().or(under_way).map(sign));
    }
}
