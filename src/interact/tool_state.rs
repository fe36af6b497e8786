//! The tool in hand, and the rest of the state that one person's two interactors have in common.

use super::carry::Carry;
use super::command::{Command, Tool};
use super::history::History;
use super::{editing::Editing, editor::Refusal, stroke::Brush, toolbar::Toolbar};
use crate::document::Color;
use crate::parameter::{Data, Param};
use glam::Vec3;
use hecs::Entity;

pub(super) struct ToolState {
    pub toolbar: Toolbar,
    pub ink: Color,
    pub author: String,
    pub brush_depth: f32,
    pub editing: Editing,
    pub history: History,
    pub carries: Vec<Carry>,
    /// Where a teleport has just landed.
    pub destination: Option<Vec3>,
    /// Asked for by buttons.
    pub commands: Vec<Command>,
    /// What has been done to private widgets, for whoever may change the scene.
    pub private_changes: Vec<(Entity, Param, Data)>,
    /// Why the last thing that was tried did nothing.
    pub refusal: Option<Refusal>,
    /// The sum of the frames' lengths, in seconds.
    pub time: f64,
    /// Whether a program asks what pointers are over, which takes a pick in every frame.
    pub tracks_hover: bool,
}

impl ToolState {
    pub fn tool(&self) -> Tool {
        self.toolbar.tool()
    }

    /// Notes why something did nothing, if it did not.
    pub fn report(&mut self, result: Result<(), Refusal>) {
        self.refusal = result.err().or(self.refusal.take());
    }

    /// The grid that drags keep to, in metres, if they snap.
    pub fn grid(&self) -> Option<f32> {
        self.editing.grid().filter(|_| self.tool() == Tool::Edit)
    }

    pub fn brush(&self) -> Brush {
        let (flat, author) = (self.tool() == Tool::Ribbon, self.author.clone());
        Brush { flat, ink: self.ink, author, depth: self.brush_depth }
    }
}
