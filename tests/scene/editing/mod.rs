//! The Edit tool, with a pointer and with hands.

mod gizmos;
mod points;
mod relatives;
mod strokes;

use crate::opened;
use crate::person::*;
use lissom::document::Id;
use lissom::glam::Vec3;
use lissom::interact::{Command, EditCommand, EditOptions, Tool};
use lissom::net::Link;

fn link(text: &str) -> Link {
    Link::alone(opened(text).document, Default::default(), "Ada")
}

/// Someone at a desk with the Edit tool in hand.
fn editor(text: &str) -> Person {
    let mut ada = Person::at_desk(link(text));
    ada.ask(Command::Tool(Tool::Edit));
    ada
}

impl Person {
    fn ask(&mut self, command: impl Into<Command>) {
        self.participant.command(command.into());
        self.step();
    }

    fn id(&self, name: &str) -> Id {
        self.document().named(name).unwrap_or_else(|| panic!("nothing is called {name}"))
    }

    fn select(&mut self, names: &[&str]) {
        self.ask(Command::Select(None));
        names.iter().for_each(|name| self.ask(EditCommand::Toggle(self.id(name))));
    }

    fn set_options(&mut self, change: impl FnOnce(&mut EditOptions)) {
        let mut options = EditOptions::default();
        change(&mut options);
        self.ask(EditCommand::Options(options));
    }

    fn click(&mut self, at: Vec3) {
        self.drag(at, at);
    }

    fn drag(&mut self, from: Vec3, to: Vec3) {
        for sample in [(from, false), (from, true), (from.midpoint(to), true), (to, false)] {
            self.point(&[sample]);
        }
    }

    /// Where the parts of the gizmo, or the marks for new points, with this name can be taken.
    fn marks(&self, name: &str) -> Vec<Vec3> {
        let report = self.participant.report(&self.input);
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        let named = report["marks"].as_array().unwrap().iter().filter(|it| it["name"] == name);
        named.map(|it| serde_json::from_value(it["position"].clone()).unwrap()).collect()
    }

    fn place(&self, name: &str) -> Vec3 {
        self.document().world_from(self.id(name)).translation.into()
    }

    fn points(&self, name: &str) -> Vec<Vec3> {
        self.object(name).shape.path().unwrap().points().iter().map(|point| point.at).collect()
    }

    /// Checks that one undo takes back all that has happened since, and that one redo brings it back.
    #[track_caller]
    fn assert_one_step_from(&mut self, before: &lissom::document::Document) {
        let described = |scene: &lissom::document::Document| {
            let mut all: Vec<_> = scene.objects().map(|(_, it)| format!("{it:?}")).collect();
            all.sort();
            all
        };
        let after = described(self.document());
        assert_ne!(after, described(before), "nothing was changed");
        self.ask(Command::Undo);
        assert_eq!(described(self.document()), described(before));
        self.ask(Command::Redo);
        assert_eq!(described(self.document()), after);
        assert_eq!(self.holders(), 0);
    }
}
