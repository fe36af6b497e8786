//! Adding a key that is left out, with a value that can be seen at once.

use super::form::Form;
use super::node::{Node, longest, outer};
use crate::document::{Camera, Slider};
use crate::panel::style;
use crate::parameter::{self, Data, Notation, Param, Parameters, Value, to_millimetre};
use egui::Ui;
use glam::Vec3;
use serde_json::{Value as Json, json};

impl Form<'_> {
    /// A button for each start value that a key declares, or else one for a value that suits it.
    pub fn offer(&mut self, ui: &mut Ui, node: &Node) {
        let clicked = |ui: &mut Ui, name: &str| {
            let button = style::quiet_button(format!("+ {}", style::words(name)));
            ui.add(button.wrap_mode(egui::TextWrapMode::Extend)).clicked()
        };
        let declared = node.part.as_ref().filter(|_| self.selected.is_some());
        let starts = declared.map_or(&[][..], |(part, _)| part.starts());
        if starts.is_empty() && clicked(ui, node.key()) {
            self.write(&node.path, Some(self.start(node)));
        }
        for &name in starts.iter().filter(|name| clicked(ui, name)) {
            let (table, shape) = (outer(&node.path), self.rest().extent());
            self.change(&node.path, move |object| {
                let before = object.clone();
                parameter::start(object, &table, name, shape);
                object.keep_controls(&before, Some);
                Ok(())
            });
        }
    }

    /// Where this person now looks from.
    pub fn my_view(&self) -> Camera {
        let eye = self.overview.eye;
        let [from, to] =
            [eye.position, eye.position + eye.forward()].map(|it| it.map(to_millimetre));
        self.settings.view.eye(from).look_at(to)
    }

    fn start(&self, node: &Node) -> Json {
        self.dependent_start(&node.path)
            .map_or_else(|| plain(node.notation, node), |it| it.json().clone())
    }

    /// The start of a key that depends on other keys, which a declaration cannot see.
    fn dependent_start(&self, path: &Param) -> Option<Data> {
        let (settings, object) = (self.settings, self.selected.map(|(_, object)| &**object));
        let beside = |key: &str| object?.get(&outer(path).join(key));
        Some(match Vec::from_iter(path.keys())[..] {
            ["group_size"] => 3.into(),
            ["step", _, "view"] => Data::new(self.my_view()),
            ["step", _, "sun"] => Data::new(settings.sun),
            ["step", _, "sky"] => Data::new(settings.sky),
            ["step", _, "floor"] => Data::new(settings.floor),
            [.., "look_at"] => match settings.get(&outer(path).join("eye"))?.value {
                Value::Vector(eye) => Data::new(eye + Vec3::NEG_Z),
                _ => return None,
            },
            ["tube", "radii"] => [beside("radius")?.value.number()?; 2].into(),
            ["sliders", index, "range"] => {
                let slider = object?.sliders.0.as_slice().get(index.parse::<usize>().ok()?)?;
                slider.ends(&object?.controlled(&slider.parameter).ok()?).into()
            }
            ["sliders", _, "position"] => Data::new(object?.transform.position + Vec3::Z / 4.0),
            [.., "parameters", _, "range"] => Slider::default().ends(&beside("")?).into(),
            _ => return None,
        })
    }
}

/// A value that this notation allows. Empty text has a file chosen.
fn plain(notation: &Notation, node: &Node) -> Json {
    match longest(notation) {
        Notation::Number | Notation::Whole => json!(1f64.clamp(node.limits.min, node.limits.max)),
        Notation::Flag => json!(true),
        Notation::Text => json!(""),
        Notation::Color => json!("#ffffff"),
        Notation::Words(words) => json!(words[0]),
        Notation::List(_, lengths) if *lengths.end() == 2 => json!([0, 1]),
        Notation::List(_, lengths) if *lengths.end() == 3 => json!([0, 1, 0]),
        Notation::List(item, _) if matches!(**item, Notation::Color) => {
            json!(["#1c6ea4", "#f3f0e6"])
        }
        Notation::List(item, _) => json!([plain(item, node), plain(item, node)]),
        _ => json!({}),
    }
}
