//! The tools that a person can choose from: the built-in ones, and a program's own.

use super::command::Tool;
use crate::document::Interface;
use std::sync::Arc;

/// In the order of their buttons and number keys.
#[derive(Clone, Debug)]
pub(crate) struct Toolbar {
    built_in: &'static [Tool],
    own: Vec<Arc<str>>,
    chosen: usize,
}

impl Default for Toolbar {
    fn default() -> Self {
        Self { built_in: Tool::ALL, own: Vec::new(), chosen: 0 }
    }
}

impl Toolbar {
    pub fn tool(&self) -> Tool {
        self.built_in.get(self.chosen).copied().unwrap_or(Tool::Own)
    }

    /// Which of the program's own tools is in hand, if one is.
    pub fn own(&self) -> Option<usize> {
        self.chosen.checked_sub(self.built_in.len())
    }

    pub fn chosen(&self) -> usize {
        self.chosen
    }

    pub fn captions(&self) -> impl Iterator<Item = &str> {
        self.built_in.iter().map(|tool| tool.caption()).chain(self.own.iter().map(|name| &**name))
    }

    /// Whether there is anything but grabbing, and so anything to choose or to undo.
    pub fn is_shown(&self) -> bool {
        self.built_in.len() + self.own.len() > 1
    }

    /// Whether there are tools that draw.
    pub fn has_ink(&self) -> bool {
        self.built_in.len() > 1
    }

    /// A place that has no tool changes nothing.
    pub fn choose(&mut self, place: usize) {
        if place < self.built_in.len() + self.own.len() {
            self.chosen = place;
        }
    }

    pub fn choose_tool(&mut self, tool: Tool) {
        match self.built_in.iter().position(|known| *known == tool) {
            Some(place) => self.choose(place),
            None if tool == Tool::Own => self.choose(self.built_in.len()),
            None => {}
        }
    }

    /// The program's first tool goes into the hand. Gives the number of this one.
    pub fn add(&mut self, name: &str) -> usize {
        self.own.push(name.into());
        self.choose_tool(Tool::Own);
        self.own.len() - 1
    }

    /// Offers the built-in tools that a scene allows. Editing goes with the panel.
    pub fn offer_built_in(&mut self, interface: &Interface) {
        let built_in = match (interface.tools, interface.panel) {
            (true, true) => Tool::ALL,
            (true, false) => Tool::ALL.strip_suffix(&[Tool::Edit]).unwrap_or(Tool::ALL),
            (false, _) => &Tool::ALL[..1],
        };
        let own = self.own();
        let kept = if self.chosen < built_in.len() { self.chosen } else { 0 };
        (self.built_in, self.chosen) = (built_in, own.map_or(kept, |own| built_in.len() + own));
    }
}
