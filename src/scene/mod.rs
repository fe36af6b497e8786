//! The hecs world and its systems, which end in a draw list.

mod draw_list;

pub use draw_list::{Audience, DrawList, Item, Line, Style, Text};
