//! What keys and the panel ask for, and what a program can ask in their place.

use super::editing::EditCommand;
use crate::document::{Color, Edit, Id, Object, View};
use crate::parameter::{Param, Value};
use crate::room::{Act, Order, Showing};
use std::{fmt, sync::Arc};

pub use super::room_command::RoomCommand;

/// What the trigger or the mouse button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    /// Grabs handles and movable objects.
    #[default]
    Grab,
    /// Draws a ribbon in the air.
    Ribbon,
    /// Draws a tube in the air.
    Tube,
    /// Erases strokes.
    Erase,
    /// Goes to a place on the floor, for hands that have no stick.
    Teleport,
    /// One that the program has added.
    #[doc(hidden)]
    Own,
    /// Selects any object, moves it by a gizmo, and changes the points of its curves.
    Edit,
}

impl Tool {
    /// Every built-in tool, in the order of its button and its number key.
    pub const ALL: &[Tool] =
        &[Tool::Grab, Tool::Ribbon, Tool::Tube, Tool::Erase, Tool::Teleport, Tool::Edit];

    /// Its name on a button.
    pub fn caption(self) -> &'static str {
        match self {
            Tool::Grab => "Grab",
            Tool::Ribbon => "Ribbon",
            Tool::Tube => "Tube",
            Tool::Erase => "Erase",
            Tool::Teleport => "Go",
            Tool::Own => "Own",
            Tool::Edit => "Edit",
        }
    }
}

/// One request from this person.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Command {
    /// Takes back their last edit.
    Undo,
    /// Makes it again.
    Redo,
    /// Picks up a tool.
    Tool(Tool),
    /// Picks up the tool at this place in the toolbar, from 0.
    #[doc(hidden)]
    ToolAt(usize),
    /// Changes the colour that they draw in.
    Ink(Color),
    /// Selects an object for the panel, or none.
    Select(Option<Id>),
    /// Marks whatever is selected with a box that only this person sees, or stops.
    #[doc(hidden)]
    MarkSelection(bool),
    /// Adds an object and selects it. A name that is taken gets a number.
    Add(Box<Object>),
    /// The same, in free space in view and facing this person.
    #[doc(hidden)]
    AddInView(Box<Object>),
    /// Makes one edit that can be undone.
    Edit(Edit),
    /// Makes all of these edits or none, as one step to undo.
    #[doc(hidden)]
    Edits(Vec<Edit>),
    /// Makes an edit as a part of the step that [`Command::Settle`] ends.
    #[doc(hidden)]
    EditInStep(Edit),
    /// Acts on the selection, or on the points of a curve.
    #[doc(hidden)]
    Editing(EditCommand),
    /// Changes an object's description, as one edit.
    Change(Id, Change),
    /// Gives an object another parent, or none, and leaves it where it is.
    #[doc(hidden)]
    Reparent(Id, Option<Id>),
    /// Makes an object's point follow another object, or fixes it where it is.
    #[doc(hidden)]
    Follow(Id, Param, Option<Id>),
    /// Drags a parameter, as a handle would, holding its lock until [`Command::Settle`].
    Adjust {
        /// Which object.
        id: Id,
        /// The parameter's full name.
        param: Param,
        /// Its new value.
        value: Value,
    },
    /// Ends an adjustment.
    Settle,
    /// Switches a teaching view on or off, for this person alone.
    ToggleView(View),
    /// Hides the other people, or shows them again, for this person alone.
    #[doc(hidden)]
    TogglePeople,
    /// Returns them to their seat.
    ResetView,
    /// Gives a teacher's order.
    Teach(Order),
    /// Brings everyone to their view, as a teacher.
    Gather,
    /// Takes part in the class, or presents to it.
    #[doc(hidden)]
    Class(ClassCommand),
    /// Changes which room they are in, or saves it.
    Room(RoomCommand),
}

/// A request that concerns the class.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum ClassCommand {
    /// Raises a hand, sends a text message, answers a poll or hands in.
    Act(Act),
    /// Goes back to the teacher's view or the step's, or leaves it.
    Follow(bool),
    /// Looks at some of the class's work, as a teacher.
    Look(Showing),
    /// Looks at the copy that comes this many after the one in sight, as a teacher.
    Tour(isize),
    /// Shows everyone the work that this teacher looks at, or stops.
    Share(bool),
}

impl From<ClassCommand> for Command {
    fn from(command: ClassCommand) -> Self {
        Command::Class(command)
    }
}

impl From<EditCommand> for Command {
    fn from(command: EditCommand) -> Self {
        Command::Editing(command)
    }
}

impl From<Act> for Command {
    fn from(act: Act) -> Self {
        ClassCommand::Act(act).into()
    }
}

impl From<RoomCommand> for Command {
    fn from(command: RoomCommand) -> Self {
        Command::Room(command)
    }
}

impl From<Order> for Command {
    fn from(order: Order) -> Self {
        Command::Teach(order)
    }
}

/// A change that is made to an object as it then stands, and so undoes nobody's later edit.
#[derive(Clone)]
pub struct Change(pub(super) Arc<dyn Fn(&mut Object) + Send + Sync>);

impl Change {
    /// The change that this function makes.
    pub fn new(change: impl Fn(&mut Object) + Send + Sync + 'static) -> Self {
        Self(Arc::new(change))
    }
}

impl fmt::Debug for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Change(..)")
    }
}
