//! What one person sees, as JSON, for scripts and tests.

use crate::document::PersonId;
use crate::interact::{Controls, Input, desk_projection};
use crate::scene::{Scene, widgets::Action};
use crate::session::{Event, Hold, Link, Lock};
use glam::Vec2;
use serde_json::{Value, json};

/// Since the client was made.
#[derive(Default)]
pub(super) struct Counts {
    pub frames: u64,
    grants: u64,
    refusals: u64,
}

impl Counts {
    pub fn add(&mut self, event: &Event) {
        self.grants += u64::from(matches!(event, Event::Granted(_)));
        self.refusals += u64::from(matches!(event, Event::Refused { .. }));
    }
}

pub(super) fn build(
    counts: &Counts,
    input: &Input,
    link: &Link,
    scene: &Scene,
    controls: &Controls,
) -> Value {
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
    let mut widgets = Vec::new();
    scene.each_control(|control| {
        let position = control.point(Vec2::ZERO);
        widgets.push(json!({
            "object": scene.identity(control.entity).1,
            "parameter": control.param,
            "sets": if let Action::Set(data) = &control.action { Some(data) } else { None },
            "answers": if let Action::Answer(option) = control.action { Some(option) } else { None },
            "position": position,
            "window": in_window(position),
        }));
    });
    let people = link.people().map(|person| {
        let hands = person.presence.map_or([None; 2], |presence| presence.hands);
        json!({
            "name": person.name,
            "hand_raised": link.class().class.hands.contains(&person.id),
            "head": person.presence.map(|presence| presence.head.position),
            "forward": person.presence.map(|presence| presence.head.forward()),
            "wrists": hands.map(|hand| hand.map(|hand| hand.wrist.position)),
            "pointing_at": hands.map(|hand| hand.and_then(|hand| hand.pointing_at)),
        })
    });
    let marks = controls.editing_marks(link, scene).into_iter().map(|(name, position)| {
        json!({ "name": name, "position": position, "window": in_window(position) })
    });
    let (play_area, overview) = (controls.world_from_tracking(), controls.overview(link));
    json!({
        "frames": counts.frames,
        "grants": counts.grants,
        "refusals": counts.refusals,
        "status": format!("{:?}", link.status()),
        "settled": link.is_settled(),
        "headset": input.headset.is_some(),
        "play_area": { "position": play_area.position, "orientation": play_area.orientation },
        "tool": overview.toolbar.captions().nth(overview.toolbar.chosen()),
        "selected": overview.selected.and_then(|id| link.document().objects().position(|(own, _)| own == id)),
        "views": overview.views,
        "step": link.step(),
        "following": overview.following,
        "eye": { "position": controls.eye().position, "forward": controls.eye().forward() },
        "handed_in": link.finished().has_handed_in(link.name(), link.step()),
        "messages": overview.class.texts,
        "handles": handles.collect::<Vec<_>>(),
        "marks": marks.collect::<Vec<_>>(),
        "widgets": widgets,
        "people": people.collect::<Vec<_>>(),
        "objects": link.document().objects().map(|(_, object)| object).collect::<Vec<_>>(),
    })
}
