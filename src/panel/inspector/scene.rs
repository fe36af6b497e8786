//! The scene's own keys in sections: its title, surroundings, viewpoint and interface.

use super::form::Form;
use super::layout::{self, Heading};
use super::node::Node;
use super::object::Unplaced;
use crate::document::{Edit, Shape};
use crate::interact::Command;
use crate::panel::{requests::Addition, style};
use crate::parameter::Data;
use crate::room::plain_text;
use egui::Ui;

pub(super) fn show(form: &mut Form, ui: &mut Ui, root: &Node) {
    let mut keys = Unplaced(root.keys());
    style::heading(ui, "This scene");
    form.keys(ui, &keys.take(&["title"]));
    for table in keys.take(&["sky", "sun", "floor", "view"]) {
        let title =
            if table.key() == "view" { "Viewpoint".into() } else { style::title(table.key()) };
        form.fold(ui, &table.path, Heading::main(&title, false), |form, ui| {
            form.table(ui, &table);
            match table.key() {
                "sky" => form.panorama(ui),
                "view" => form.use_my_view(ui, &table),
                _ => {}
            }
        });
    }
    for steps in keys.take(&["step"]) {
        let title = format!("Steps ({})", form.settings.step.len());
        form.fold(ui, &steps.path, Heading::main(&title, false), |form, ui| {
            form.for_teachers(ui, "the steps", |form, ui| form.steps(ui, &steps));
        });
    }
    for interface in keys.take(&["interface"]) {
        form.fold(ui, &interface.path, Heading::main("Interface", false), |form, ui| {
            form.for_teachers(ui, "the interface", |form, ui| form.table(ui, &interface));
            style::hint(ui, "With no tools, nobody can undo. With no panel, only Ctrl + J opens it again, so save a copy first.");
        });
    }
    let groups = keys.take(&["group_size"]);
    form.fold(ui, &"class".into(), Heading::main("In a class", false), |form, ui| {
        form.keys(ui, &keys.0);
        form.for_teachers(ui, "the size of groups", |form, ui| form.keys(ui, &groups));
    });
}

impl Form<'_> {
    fn for_teachers(&mut self, ui: &mut Ui, what: &str, add: impl FnOnce(&mut Self, &mut Ui)) {
        if !self.overview.teaches() {
            style::hint(ui, format!("Only a teacher can change {what}."));
        }
        ui.add_enabled_ui(self.overview.teaches(), |ui| add(self, ui));
    }

    pub fn use_my_view(&mut self, ui: &mut Ui, view: &Node) {
        if ui.button("Use my view").clicked() {
            self.write(&view.path, Some(Data::new(self.my_view()).json().clone()));
        }
    }

    /// The objects that stand in for the sky.
    fn panorama(&mut self, ui: &mut Ui) {
        for (id, object) in self.overview.document.objects() {
            let Shape::Environment(file) = &object.shape else { continue };
            let name = plain_text(self.overview.files.name_of(file).unwrap_or("a file"), 60);
            style::row(ui, "panorama", |ui| {
                style::at_the_end(ui, |ui| {
                    if layout::sign(ui, "×").clicked() {
                        self.requests.send(Command::Edit(Edit::Remove { id }));
                    }
                    layout::leading(ui, |ui| {
                        ui.add(egui::Label::new(style::in_order(&name)).truncate())
                    });
                });
            });
        }
        if ui.button("Use a panorama…").clicked() {
            self.requests.add_from_file(Addition::Environment);
        }
    }
}
