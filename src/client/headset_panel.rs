//! The panel and the hints of someone in a headset.

use super::Client;
use crate::interact::{Command, Controls, HeadsetInput, Overview};
use crate::panel::{Captions, HeadsetHints, HeadsetPanel, NoPlatform, Platform};
use crate::scene::DrawList;
use crate::session::Link;
use serde_json::{Value, json};

#[derive(Default)]
pub(super) struct Panels {
    /// Made when it is first looked for.
    pub headset: Option<Box<HeadsetPanel>>,
    hints: HeadsetHints,
    /// What the window's panel shows, if its shell has said.
    window: Option<Captions>,
    /// The sum of the frames' lengths, in seconds.
    pub time: f64,
}

// These serve Lissom's own shells, and change with them.
#[doc(hidden)]
impl Client {
    /// Whether the headset's panel shows.
    pub fn panel_is_open(&self) -> bool {
        self.controls.panel().pose().is_some()
    }

    /// Whether the headset's panel needs a pass. A shell that knows more than the client does can
    /// run it, before the next step would.
    pub fn panel_is_due(&self) -> bool {
        let surface = self.controls.panel();
        match &self.panels.headset {
            Some(panel) => panel.is_due(surface, self.panels.time),
            None => surface.pose().is_some(),
        }
    }

    /// Runs that pass, and gives what the person asked for.
    pub fn lay_out_panel(
        &mut self,
        overview: Overview,
        platform: &mut dyn Platform,
    ) -> Vec<Command> {
        let overview = Overview { eye: self.controls.eye(), ..overview };
        let panel = self.panels.headset.get_or_insert_default();
        panel.lay_out(self.controls.panel_mut(), self.panels.time, &overview, platform)
    }

    /// Says what the window's panel shows, for the report.
    pub fn set_window_captions(&mut self, captions: Captions) {
        self.panels.window = Some(captions);
    }
}

impl Client {
    pub(super) fn lay_out_panel_if_due(&mut self) {
        if self.panel_is_due() {
            for command in self.lay_out_panel(self.overview(), &mut NoPlatform) {
                let for_the_shell = self.command(command);
                self.room_commands.extend(for_the_shell);
            }
        }
    }
}

impl Panels {
    pub fn draw(
        &mut self,
        input: &HeadsetInput,
        controls: &Controls,
        link: &Link,
        list: &mut DrawList,
    ) {
        if let Some((panel, pose)) = self.headset.as_ref().zip(controls.panel().pose()) {
            panel.draw(pose, list);
        }
        self.hints.draw(input, controls, &link.document().settings().interface, self.time, list);
    }

    /// The words on the panel that this person uses. A headset's has its place in the room too.
    pub fn report(&self, in_headset: bool, controls: &Controls) -> Value {
        if !in_headset {
            return json!(self.window);
        }
        let surface = controls.panel();
        let Some((panel, pose)) = self.headset.as_ref().zip(surface.pose()) else {
            return Value::Null;
        };
        let (mut report, corner) = (json!(panel.captions()), HeadsetPanel::local(0.0, 0.0));
        report["pinned"] = json!(!surface.is_on_wrist());
        report["corner"] = json!(pose.point(corner));
        report["right"] = json!(pose.orientation * (HeadsetPanel::local(1.0, 0.0) - corner));
        report["down"] = json!(pose.orientation * (HeadsetPanel::local(0.0, 1.0) - corner));
        report
    }
}
