//! An object's formulas and a label's fields, as text that is checked when it is entered.

use super::form::Form;
use super::layout;
use super::node::Node;
use crate::document::{Formulas, Object, Shape};
use crate::panel::style;
use crate::parameter::{Data, Param, Parameters, Value};
use crate::room::plain_text;
use egui::Ui;

/// Gives a parameter a formula for the value that it has, unless it has a formula.
pub(super) fn begin(object: &mut Object, param: &Param, value: Value) {
    if object.driven().covers(param) {
        return;
    }
    let text = match value {
        Value::Flag(flag) => u8::from(flag).to_string(),
        value => Data::from(value).to_string().replace(',', ", "),
    };
    object.formulas = object.formulas.with(param.as_str(), Some(&text));
    object.movable &= param.as_str() != "position";
}

#[derive(Clone, Copy)]
enum Table {
    Formulas,
    Fields,
}

impl Table {
    fn of(self, object: &mut Object) -> &mut Formulas {
        match self {
            Self::Formulas => &mut object.formulas,
            Self::Fields => &mut object.fields,
        }
    }
}

impl Form<'_> {
    pub fn all_formulas(&mut self, ui: &mut Ui) {
        let Some((_, object)) = self.selected else { return };
        for formula in object.formulas.texts() {
            self.formula(ui, &"formulas".into(), Table::Formulas, formula);
        }
        // What a `value` holds is no parameter, so no menu of numbers has it.
        if let Shape::Value(data) = &object.shape
            && let Ok(number) = data.read::<f32>()
            && !object.driven().covers(&"value".into())
            && ui.button("Formula for its value").clicked()
        {
            self.change(&"controls".into(), move |object| {
                begin(object, &"value".into(), number.into());
                Ok(())
            });
        }
    }

    /// The formulas for a row's parameter or its parts, to stand under it.
    pub fn formulas_for(&mut self, ui: &mut Ui, node: &Node) {
        let Some(((_, object), (_, param))) = self.selected.zip(node.part.as_ref()) else { return };
        if !object.driven().overlaps(param) {
            return;
        }
        for formula @ (name, _) in object.formulas.texts() {
            if object.find(name).is_ok_and(|target| param.contains(&target.param)) {
                self.formula(ui, &node.path.join("="), Table::Formulas, formula);
            }
        }
    }

    /// The values that a label's text shows.
    pub fn label_fields(&mut self, ui: &mut Ui) {
        let (Some((_, object)), at) = (self.selected, Param::from("fields")) else { return };
        object.fields.texts().for_each(|field| self.formula(ui, &at, Table::Fields, field));
        self.new_name(ui, &at, "new field", |form, at, name| {
            let name = name.to_owned();
            form.change(at, move |object| {
                if object.fields.texts().all(|(taken, _)| taken != name) {
                    object.fields = object.fields.with(&name, Some("time"));
                }
                if let Shape::Label(label) = &mut object.shape
                    && !label.text.contains(&format!("{{={name}"))
                {
                    label.text += &format!(" {{={name}}}");
                }
                Ok(())
            })
        });
    }

    fn formula(&mut self, ui: &mut Ui, outer: &Param, table: Table, (name, text): (&str, &str)) {
        let at = outer.join(name);
        let write = |form: &mut Self, text: Option<&str>| {
            let (name, text) = (name.to_owned(), text.map(str::to_owned));
            form.change(&at, move |object| {
                let formulas = table.of(object);
                *formulas = formulas.with(&name, text.as_deref());
                Ok(())
            })
        };
        self.scope(ui, at.as_str(), |form, ui| {
            style::hint(ui, format!("{} =", plain_text(name, 80)));
            layout::with_end(ui, |ui| {
                if layout::sign(ui, "×").clicked() {
                    write(form, None);
                }
                form.text_field(ui, &at, [text, ""], false, |form, typed| {
                    write(form, Some(typed.trim()).filter(|typed| !typed.is_empty()))
                });
            });
            form.show_problem(ui, &at);
        });
    }
}
