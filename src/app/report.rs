//! A JSON file of what one person sees, for scripts and tests.

use crate::document::PersonId;
use crate::interact::{Controls, Input, desk_projection};
use crate::net::{Event, Hold, Link, Lock};
use crate::scene::Scene;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const PERIOD: Duration = Duration::from_millis(40);

pub(super) struct Report {
    path: PathBuf,
    written: Option<Instant>,
    failing: bool,
    frames: u64,
    grants: u64,
    refusals: u64,
}

impl Report {
    pub fn new(path: PathBuf) -> Self {
        Self { path, written: None, failing: false, frames: 0, grants: 0, refusals: 0 }
    }

    pub fn count(&mut self, event: &Event) {
        self.grants += u64::from(matches!(event, Event::Granted(_)));
        self.refusals += u64::from(matches!(event, Event::Refused { .. }));
    }

    pub fn keep(&mut self, input: &Input, link: &Link, scene: &Scene, controls: &Controls) {
        self.frames += 1;
        if self.written.is_some_and(|written| written.elapsed() < PERIOD) {
            return;
        }
        self.written = Some(Instant::now());
        // Renamed into place so that a reader never sees half, but not synced, which would stall frames.
        let unfinished = self.path.with_added_extension("part");
        let text = self.describe(input, link, scene, controls).to_string();
        let result = std::fs::write(&unfinished, text)
            .and_then(|()| std::fs::rename(&unfinished, &self.path));
        if let (false, Err(error)) = (std::mem::replace(&mut self.failing, result.is_err()), result)
        {
            log::warn!("cannot write `{}`: {error}", self.path.display());
        }
    }

    fn describe(&self, input: &Input, link: &Link, scene: &Scene, controls: &Controls) -> Value {
        let name_of =
            |id: PersonId| link.people().find(|person| person.id == id).map(|person| person.name);
        let in_window =
            |point| desk_projection(controls.desk_eye(), input.desk.as_ref()?.aspect, point);
        let handles = scene.grips().iter().map(|grip| {
            let holder = match link.hold(&Lock { id: grip.id, param: grip.handle.param.clone() }) {
                Hold::Mine => Some(link.name()),
                Hold::Theirs(holder) => name_of(holder),
                Hold::Free | Hold::Asking => None,
            };
            json!({
                "object": link.document().get(grip.id).and_then(|object| object.name.as_deref()),
                "parameter": grip.handle.param,
                "position": grip.handle.position,
                "window": in_window(grip.handle.position),
                "holder": holder,
                "state": controls.state_of(grip, link).word(),
            })
        });
        let people = link.people().map(|person| {
            let hands = person.presence.map_or([None; 2], |presence| presence.hands);
            json!({
                "name": person.name,
                "head": person.presence.map(|presence| presence.head.position),
                "forward": person.presence.map(|presence| presence.head.forward()),
                "wrists": hands.map(|hand| hand.map(|hand| hand.wrist.position)),
                "pointing_at": hands.map(|hand| hand.and_then(|hand| hand.pointing_at)),
            })
        });
        let (play_area, overview) = (controls.world_from_tracking(), controls.overview(link));
        json!({
            "frames": self.frames,
            "grants": self.grants,
            "refusals": self.refusals,
            "status": format!("{:?}", link.status()),
            "settled": link.is_settled(),
            "headset": input.headset.is_some(),
            "play_area": { "position": play_area.position, "orientation": play_area.orientation },
            "tool": overview.tool.caption(),
            "selected": overview.selected.and_then(|id| link.document().objects().position(|(own, _)| own == id)),
            "views": overview.views,
            "handles": handles.collect::<Vec<_>>(),
            "people": people.collect::<Vec<_>>(),
            "objects": link.document().objects().map(|(_, object)| object).collect::<Vec<_>>(),
        })
    }
}
