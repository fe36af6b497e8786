//! Buttons, toggles, choices, sliders and panels that stand in the world.
//!
//! Each is an [`Object`], which faces along its +Z and is captioned with its name. One that is in
//! the room is shared, unless it is `private`; one that a program spawns is private. A panel lays
//! out its children in a column: widgets, labels, [shared values](Object::value) and panels.
//!
//! ```
//! use lissom::document::{Document, widget};
//!
//! let objects = [
//!     widget::panel("Fan").position([0.0, 1.4, -1.0]),
//!     widget::toggle("Running", true).parent("Fan"),
//!     widget::slider("Speed", 0.0..=3.0, 1.0).parent("Fan"),
//!     widget::choice("Blades", ["Two", "Three"]).parent("Fan"),
//!     widget::button("Reverse").parent("Fan"),
//! ];
//! assert!(Document::new(Default::default(), objects).is_ok());
//! ```

use super::checks::{check_count, check_name, check_range};
use super::{Label, Object, Shape};
use crate::parameter::{Invalid, Param, parameters, suggest};
use std::ops::RangeInclusive;

parameters! {
    /// A button. Programs hear its clicks.
    pub struct Button {
        /// Its caption, if not its object's name.
        label: Option<String> = None;
    }
    checked by Button::check_rules;
}

parameters! {
    /// A switch that is on or off.
    pub struct Toggle {
        /// Its caption, if not its object's name.
        label: Option<String> = None;
        /// Whether it is on.
        value: bool = false;
    }
    checked by Toggle::check_rules;
}

parameters! {
    /// A few options, of which one is chosen.
    pub struct Choice {
        /// Its caption, if not its object's name.
        label: Option<String> = None;
        /// What can be chosen.
        options: Vec<String> = Vec::new();
        /// The option that is chosen, if not the first.
        value: Option<String> = None;
    }
    checked by Choice::check_rules;
}

parameters! {
    /// A slider with a number of its own. One for an object's number is a [`Slider`](super::Slider).
    pub struct SliderWidget {
        /// Its caption, if not its object's name.
        label: Option<String> = None;
        /// The values at its left and right ends.
        range: [f32; 2] = [0.0, 1.0];
        /// Its number.
        value: f32 = 0.0;
        /// It stops only at steps of this size from its left end.
        step: Option<f32> = None, within 1e-6..=1e6, start |_| 0.1;
    }
    checked by SliderWidget::check_rules;
}

parameters! {
    /// A board that lays out its children in a column: widgets, labels, values and panels.
    pub struct Panel {
        /// Its title, if not its object's name. An empty one leaves the title out.
        label: Option<String> = None;
        /// In metres.
        width: f32 = 0.5, within 0.15..=100.0;
    }
    checked by Panel::check_rules;
}

parameters! {
    /// A question to the class, with a live chart of the answers.
    pub struct Poll {
        /// What is asked. Two polls that ask the same share their answers.
        question: String = String::new();
        /// What can be answered.
        options: Vec<String> = Vec::new();
        /// Whether it has stopped taking answers.
        closed: bool = false;
        /// How many have chosen each option. A room writes this.
        votes: Vec<u32> = Vec::new();
    }
    checked by Poll::check_rules;
}

/// A button with this name.
pub fn button(name: &str) -> Object {
    Object::from(Button::default()).name(name)
}

/// A toggle with this name. Its value is a `bool`.
pub fn toggle(name: &str, on: bool) -> Object {
    Object::from(Toggle::default().value(on)).name(name)
}

/// A choice with this name, at its first option. Its value is the text of an option.
pub fn choice(name: &str, options: impl IntoIterator<Item = impl Into<String>>) -> Object {
    let options: Vec<String> = options.into_iter().map(Into::into).collect();
    Object::from(Choice::default().options(options)).name(name)
}

/// A slider with this name. Its value is an `f32`.
pub fn slider(name: &str, range: RangeInclusive<f32>, value: f32) -> Object {
    let slider = SliderWidget::default().range([*range.start(), *range.end()]).value(value);
    Object::from(slider).name(name)
}

/// A panel with this name. Give it to its rows as their `parent`.
pub fn panel(name: &str) -> Object {
    Object::from(Panel::default()).name(name)
}

/// A label at the size of a widget's caption.
pub fn text(text: &str) -> Object {
    Label::default().text(text).size(CAPTION_SIZE).into()
}

/// The height of a caption's font, in metres.
pub(crate) const CAPTION_SIZE: f32 = 0.03;

fn check_label(label: &Option<String>) -> Result<(), Invalid> {
    if label.as_deref() == Some("") { Ok(()) } else { check_name("label", label) }
}

fn check_options(options: &[String], counts: RangeInclusive<usize>) -> Result<(), Invalid> {
    if !counts.contains(&options.len()) {
        let (count, (least, most)) = (options.len(), counts.into_inner());
        return Err(Invalid::new("options", format!("has {count} entries; use {least} to {most}")));
    }
    for (index, option) in options.iter().enumerate() {
        let key = Param::from("options").join(index);
        check_name(key.as_str(), [option])?;
        if options[..index].contains(option) {
            return Err(Invalid::new(key, "repeats an earlier option; make each different"));
        }
    }
    Ok(())
}

impl Poll {
    const MOST_OPTIONS: usize = 8;

    fn check_rules(&self) -> Result<(), Invalid> {
        check_name("question", [&self.question])?;
        check_options(&self.options, 2..=Self::MOST_OPTIONS)?;
        check_count("votes", self.votes.len(), Self::MOST_OPTIONS)
    }
}

impl Button {
    fn check_rules(&self) -> Result<(), Invalid> {
        check_label(&self.label)
    }
}

impl Toggle {
    fn check_rules(&self) -> Result<(), Invalid> {
        check_label(&self.label)
    }
}

impl Panel {
    fn check_rules(&self) -> Result<(), Invalid> {
        check_label(&self.label)
    }
}

impl Choice {
    const MOST_OPTIONS: usize = 24;

    /// The option that is chosen.
    pub fn chosen(&self) -> &str {
        self.value.as_ref().or(self.options.first()).map_or("", String::as_str)
    }

    pub(super) fn offers(&self, option: &str) -> bool {
        self.options.iter().any(|own| own == option)
    }

    /// Chooses what another has chosen, if that is one of its options.
    pub(crate) fn choose_as(&mut self, other: &Self) {
        if self.chosen() != other.chosen() && self.offers(other.chosen()) {
            self.value = Some(other.chosen().into());
        }
    }

    fn check_rules(&self) -> Result<(), Invalid> {
        check_label(&self.label)?;
        check_options(&self.options, 1..=Self::MOST_OPTIONS)?;
        if !self.offers(self.chosen()) {
            let hint = suggest(self.chosen(), self.options.iter().map(String::as_str));
            return Err(Invalid::new("value", format!("is not one of the options; {hint}")));
        }
        Ok(())
    }
}

impl SliderWidget {
    fn check_rules(&self) -> Result<(), Invalid> {
        check_label(&self.label)?;
        check_range(self.range)?;
        let ([left, right], value) = (self.range, self.value);
        if !(left.min(right)..=left.max(right)).contains(&value) {
            let problem = format!("is {value}, but must be within its range of {left} to {right}");
            return Err(Invalid::new("value", problem));
        }
        Ok(())
    }
}

impl Shape {
    pub(crate) fn is_widget(&self) -> bool {
        matches!(self, Shape::Button(_) | Shape::Toggle(_) | Shape::Choice(_) | Shape::Slider(_))
    }

    /// Whether it is a widget, a panel, a poll or a shared value.
    pub(crate) fn is_interface(&self) -> bool {
        self.is_widget() || matches!(self, Shape::Panel(_) | Shape::Poll(_) | Shape::Value(_))
    }

    /// Whether a panel lays it out.
    pub(crate) fn is_row(&self) -> bool {
        self.is_interface() || matches!(self, Shape::Label(_))
    }

    /// Whether this is the full name of what a widget or a shared value holds.
    pub(crate) fn holds_value_at(&self, param: &Param) -> bool {
        let inner = param.as_str().strip_prefix(self.key());
        self.is_interface() && (param.as_str() == "value" || inner == Some(".value"))
    }
}

impl Object {
    /// A choice with other options than `before` starts from the first, unless its own is among them.
    pub(crate) fn keep_choice(&mut self, before: &Self) {
        if let (Shape::Choice(old), Shape::Choice(new)) = (&before.shape, &mut self.shape)
            && old.value == new.value
        {
            new.value.take_if(|chosen| !new.options.contains(chosen));
        }
    }

    /// Keeps a widget's caption through a change of name, which is about to be made.
    pub(super) fn keep_caption(&mut self) {
        let label = match &mut self.shape {
            Shape::Button(it) => &mut it.label,
            Shape::Toggle(it) => &mut it.label,
            Shape::Choice(it) => &mut it.label,
            Shape::Slider(it) => &mut it.label,
            Shape::Panel(it) => &mut it.label,
            _ => return,
        };
        label.get_or_insert_with(|| self.name.clone().unwrap_or_default());
    }

    pub(crate) fn is_private(&self) -> bool {
        self.private == Some(true)
    }
}
