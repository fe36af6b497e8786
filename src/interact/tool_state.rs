//! The tool in hand, and the rest of the state that one person's two interactors have in common.

use super::carry::Carry;
use super::command::{Command, Tool};
use super::history::History;
use super::stroke::Brush;
use crate::document::{Color, Id};
use glam::Vec3;

pub(super) struct ToolState {
    pub tool: Tool,
    pub ink: Color,
    pub author: String,
    pub brush_depth: f32,
    pub selected: Option<Id>,
    pub history: History,
    pub carries: Vec<Carry>,
    /// Where a teleport has just landed.
    pub destination: Option<Vec3>,
    /// Asked for by buttons and the wrist menu.
    pub commands: Vec<Command>,
}

impl ToolState {
    pub fn brush(&self) -> Brush {
        let (flat, author) = (self.tool == Tool::Ribbon, self.author.clone());
        Brush { flat, ink: self.ink, author, depth: self.brush_depth }
    }
}
