//! What moves an object's numbers: sliders in the world, animations and formulas.

use super::form::Form;
use super::layout::{self, Heading};
use super::node::Node;
use crate::document::{Animation, Object, Slider};
use crate::panel::style;
use crate::parameter::{Entry, Param, Parameters, Quantity, Value};
use crate::room::plain_text;
use egui::Ui;

/// The most numbers that a menu offers. Any other has a menu of its own.
const MOST_NUMBERS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Control {
    Slider,
    Animation,
    Formula,
}

impl Control {
    const ALL: [Self; 3] = [Self::Slider, Self::Animation, Self::Formula];

    fn suits(self, value: Value) -> bool {
        match (self, value) {
            (_, Value::Number(_) | Value::Whole(_)) => true,
            (Self::Slider, value) => matches!(value, Value::Flag(_) | Value::Choice(_)),
            (Self::Formula, value) => matches!(value, Value::Flag(_) | Value::Vector(_)),
            (Self::Animation, _) => false,
        }
    }

    /// The words before the name of its number.
    fn verb(self, value: Value) -> &'static str {
        match (self, value) {
            (Self::Slider, Value::Flag(_) | Value::Choice(_)) => "Control for",
            (Self::Slider, _) => "Slider for",
            (Self::Animation, _) => "Animate",
            (Self::Formula, _) => "Formula for",
        }
    }
}

/// The last of a parameter's keys that is a word, and what follows it: "radius", or "position y".
fn short_name(param: &Param) -> String {
    let keys = Vec::from_iter(param.keys());
    let word = keys.iter().rposition(|key| key.len() > 1 && key.parse::<usize>().is_err());
    style::words(&keys[word.unwrap_or_default()..].join(" "))
}

fn has_slider(object: &Object, param: &Param) -> bool {
    object.sliders.iter().any(|slider| object.means(&slider.parameter, param))
}

impl Form<'_> {
    /// The object's sliders, animations and formulas, and menus that add them.
    pub fn controls(&mut self, ui: &mut Ui, root: &Node) {
        let Some((_, object)) = self.selected else { return };
        for (key, noun) in [("sliders", "Slider for"), ("animate", "Animation of")] {
            let Some(list) = root.get(key) else { continue };
            let (count, item) = list.items();
            for item in (0..count).map(&item) {
                let name = item.get("parameter").and_then(|it| it.text()).unwrap_or_default();
                let title = format!("{noun} {}", plain_text(&short_name(&name.into()), 60));
                self.table_section(ui, &item, Heading::inner(&title, key == "animate"));
            }
            self.show_problem(ui, &list.path);
        }
        self.all_formulas(ui);
        let at = Param::from("controls.+");
        ui.horizontal_wrapped(|ui| {
            for (control, caption) in
                Control::ALL.into_iter().zip(["+ slider…", "+ animation…", "+ formula…"])
            {
                let options = || {
                    // A long path would crowd out everything else.
                    let is_early =
                        |it: &Entry| it.param.keys().all(|key| key.parse().unwrap_or(0) < 32);
                    let entries = object
                        .entries()
                        .into_iter()
                        .filter(|it| control.suits(it.value) && is_early(it));
                    let named = |entry: Entry| (entry.clone(), style::words(entry.param.as_str()));
                    entries.take(MOST_NUMBERS).map(named).collect()
                };
                if let Some(entry) = layout::menu(ui, caption, options) {
                    self.add_control(&at, control, &entry);
                }
            }
        });
        self.show_problem(ui, &at);
        style::hint(
            ui,
            "Click any setting's name to see what it does, or to give it one of these.",
        );
    }

    /// Offers each control for a parameter, and for each of its parts.
    pub fn controls_menu(&mut self, ui: &mut Ui, node: &Node) {
        let (Some((_, object)), Some((part, param))) = (self.selected, &node.part) else { return };
        let Some(whole) = part.entry(param.clone()).or_else(|| part.unset_entry(param.clone()))
        else {
            return;
        };
        let parts = part
            .children()
            .into_iter()
            .filter_map(|it| Some((it.key.to_string(), it.entry(param.join(it.key))?)));
        let parts: Vec<_> = parts.collect();
        for control in Control::ALL {
            let is_on =
                |entry: &Entry| control == Control::Slider && has_slider(object, &entry.param);
            let mut chosen = None;
            if !parts.is_empty() {
                let all = control.suits(whole.value).then_some(("all", &whole));
                let each = parts.iter().map(|(key, entry)| (key.as_str(), entry)).chain(all);
                let chips = each.map(|(key, entry)| (entry, key.to_owned(), is_on(entry)));
                chosen =
                    style::row(ui, control.verb(parts[0].1.value), |ui| layout::chips(ui, chips)).1;
            } else if control.suits(whole.value) {
                let caption = format!("{} {}", control.verb(whole.value), short_name(param));
                chosen = ui.selectable_label(is_on(&whole), caption).clicked().then_some(&whole);
            }
            match chosen {
                Some(entry) if is_on(entry) => {
                    let param = entry.param.clone();
                    self.change(&node.path, move |object| {
                        let before = object.clone();
                        object.sliders.0.retain(|slider| !before.means(&slider.parameter, &param));
                        Ok(())
                    });
                }
                Some(entry) => self.add_control(&node.path, control, entry),
                None => {}
            }
        }
    }

    fn add_control(&mut self, at: &Param, control: Control, entry: &Entry) {
        let Entry { param, value, quantity, .. } = entry.clone();
        self.change(at, move |object| {
            let before = object.clone();
            match control {
                Control::Slider if has_slider(object, &param) => {}
                Control::Slider => {
                    object.sliders.0.push(Slider::from(param.as_str()).label(short_name(&param)))
                }
                Control::Animation => {
                    let amplitude = match value.number().unwrap_or_default().abs() {
                        _ if quantity == Quantity::Angle => 30.0,
                        0.0 => 0.1,
                        size => size / 4.0,
                    };
                    object.animate.push(
                        Animation::default().parameter(param.to_string()).amplitude(amplitude),
                    );
                    // An animation has keys of its own, such as `phase`.
                    object.keep_controls(&before, Some);
                }
                Control::Formula => super::formulas::begin(object, &param, value),
            }
            Ok(())
        });
    }
}
