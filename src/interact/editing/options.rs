//! What the panel can ask of the Edit tool.

use crate::document::Id;
use crate::parameter::Param;
use glam::Vec3;

/// What the gizmo does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub enum GizmoMode {
    #[default]
    Move,
    Turn,
    Scale,
}

impl GizmoMode {
    pub const ALL: [Self; 3] = [Self::Move, Self::Turn, Self::Scale];

    pub fn caption(self) -> &'static str {
        match self {
            Self::Move => "Move",
            Self::Turn => "Turn",
            Self::Scale => "Scale",
        }
    }

    /// The key of an object that it changes.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Move => "position",
            Self::Turn => "rotation",
            Self::Scale => "scale",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct EditOptions {
    pub mode: GizmoMode,
    pub snaps: bool,
    /// In metres.
    pub grid: f32,
    /// Whether a click adds to the selection, as it does with Shift.
    pub adds: bool,
}

impl EditOptions {
    /// The degrees, and the share of its size, that a selection snaps by.
    pub(crate) const TURN_STEP: f32 = 15.0;
    pub(crate) const SCALE_STEP: f32 = 0.1;
}

impl Default for EditOptions {
    fn default() -> Self {
        Self { mode: GizmoMode::Move, snaps: false, grid: 0.01, adds: false }
    }
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum EditCommand {
    Options(EditOptions),
    /// Adds an object to the selection, or takes it out.
    Toggle(Id),
    SelectAll,
    /// Brings a desk's view to the selection.
    Frame,
    /// Copies the selection with its children, and selects the copies.
    Duplicate,
    Delete,
    /// Moves the selection by metres, turns it by degrees, or scales it by factors, as its gizmo would.
    Transform(GizmoMode, Vec3),
    /// Adds a point to a curve after the one with this full name, or else where there is most room.
    InsertPoint(Id, Option<Param>),
    RemovePoint(Id, Param),
    /// Makes a point a corner, or smooth.
    SetSharp(Id, Param, bool),
}

/// The nearest multiple of a step, without the error that a step such as 0.1 has in binary.
pub(in crate::interact) fn snapped(value: f32, step: f32) -> f32 {
    let per_unit = (1.0 / step).round().max(1.0);
    if step < 1.0 { (value * per_unit).round() / per_unit } else { (value / step).round() * step }
}
