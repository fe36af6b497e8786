//! Advice for a newcomer in a headset. It is a label in the room, as the panel may be closed.

use crate::document::{Anchor, Interface};
use crate::interact::{Controls, HeadsetInput, Tool};
use crate::panel::hints::Hints;
use crate::scene::{DrawList, Text};
use glam::Vec3;
use std::sync::Arc;

const WRIST: &str = "For the tools and the panel, look at the back of your left wrist.";
/// From the eyes, and below where messages appear.
const PLACE: Vec3 = Vec3::new(0.0, -0.34, -0.75);
/// The cosine of the turn of the head after which it comes round in front again.
const IN_VIEW: f32 = 0.6;

#[derive(Default)]
pub(crate) struct HeadsetHints {
    wrist: Hints,
    tools: Hints,
    /// The lines that show, and the same as one text.
    shown: ([&'static str; 2], Option<Arc<str>>),
    /// In tracking space. A label that followed the head could not be looked away from.
    place: Option<Vec3>,
}

impl HeadsetHints {
    pub fn draw(
        &mut self,
        input: &HeadsetInput,
        controls: &Controls,
        interface: &Interface,
        now: f64,
        list: &mut DrawList,
    ) {
        // Until a hand is seen, nobody knows whether it holds a controller.
        let hand = input.hands.into_iter().flatten().last().filter(|_| !input.handheld);
        let Some((head, hand)) = input.head.zip(hand).filter(|_| interface.hints) else { return };
        let (toolbar, is_open) = (controls.toolbar(), controls.panel().is_on_wrist());
        let wrist = if interface.panel || toolbar.is_shown() { WRIST } else { "" };
        let tool =
            if interface.hint.is_none() { advice(toolbar.tool(), hand.one_button) } else { "" };
        let lines = [
            self.wrist.filter(wrist, is_open, now),
            self.tools.filter(tool, controls.is_busy(), now),
        ];
        if self.shown.0 != lines {
            let text = lines.join("\n");
            self.shown = (lines, Some(text.trim()).filter(|it| !it.is_empty()).map(Arc::from));
        }
        let Some(text) = self.shown.1.clone() else { return self.place = None };
        // A panel would hide it.
        if let Some(above) = controls.panel().above() {
            let label = Text::new(text, above, 0.012);
            return list.texts.push(Text { width: Some(0.3), anchor: Anchor::Bottom, ..label });
        }
        let is_seen = |place: &Vec3| {
            let (towards, distance) = (*place - head.position).normalize_and_length();
            head.forward().dot(towards) > IN_VIEW && (0.4..1.5).contains(&distance)
        };
        let place = *self.place.insert(self.place.filter(is_seen).unwrap_or(head.point(PLACE)));
        let place = controls.world_from_tracking().point(place);
        list.texts.push(Text { width: Some(0.5), ..Text::new(text, place, 0.018) });
    }
}

fn advice(tool: Tool, is_bare: bool) -> &'static str {
    match (tool, is_bare) {
        (Tool::Grab, false) => "Squeeze to grab a white ball. Push a stick forward to teleport.",
        (Tool::Grab, true) => "Pinch to grab a white ball.",
        (Tool::Ribbon | Tool::Tube, false) => "Hold the trigger to draw. A or X undoes.",
        (Tool::Ribbon | Tool::Tube, true) => "Pinch and move to draw.",
        (Tool::Erase, false) => "Hold the trigger and sweep across a stroke.",
        (Tool::Erase, true) => "Pinch and sweep across a stroke.",
        (Tool::Teleport, false) => "Hold the trigger, aim at the floor and let go.",
        (Tool::Teleport, true) => "Pinch, aim at the floor and let go.",
        (Tool::Edit, false) => {
            "Pull the trigger on an object to select it. Drag an arrow to move it, or a blue plus \
             to add a point."
        }
        (Tool::Edit, true) => {
            "Pinch an object to select it. Drag an arrow to move it, or a blue plus to add a point."
        }
        (Tool::Own, _) => "",
    }
}
