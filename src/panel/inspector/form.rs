//! What is being inspected, how a change to it is tried and sent, and what was wrong with one.

use super::node::Node;
use super::rewrite::{self, Description};
use crate::document::{Asset, Edit, Id, Object, Settings};
use crate::geometry::Bounds;
use crate::interact::{Change, Command, Overview};
use crate::panel::fields::{self, Adjustment, ECHO_WAIT};
use crate::panel::{requests::Requests, style};
use crate::parameter::{Invalid, Param, Parameters, Part};
use crate::room::plain_text;
use egui::{Label, RichText, Ui, UiBuilder};
use glam::Vec3;
use serde_json::Value as Json;
use std::sync::Arc;

pub(super) struct Form<'a> {
    /// Without one, it shows the scene's settings.
    pub selected: Option<(Id, &'a Arc<Object>)>,
    pub settings: &'a Settings,
    pub overview: &'a Overview,
    pub adjustment: &'a mut Adjustment,
    pub requests: &'a mut Requests,
    /// Whether the change that is being made is one value of a drag.
    pub is_dragged: bool,
    pub memory: Memory,
    time: f64,
}

/// What lasts from pass to pass.
#[derive(Clone, Default)]
pub(super) struct Memory {
    problems: Vec<Problem>,
    /// The object that was last shown, in its long form, which is slow to make for a stroke.
    written: Option<(Arc<Object>, Arc<Json>)>,
    /// Settings that were sent and when, to build on until the overview has them.
    sent: Option<(Arc<Settings>, f64)>,
    /// The point for which an object to follow is being chosen.
    pub following: Option<(Id, Param)>,
}

/// Why a change was not made.
#[derive(Clone)]
struct Problem {
    id: Option<Id>,
    path: Param,
    message: String,
    /// The text that was refused, which stays in its field to be mended.
    typed: Option<String>,
}

impl Form<'_> {
    pub fn show(
        ui: &mut Ui,
        selected: Option<(Id, &Arc<Object>)>,
        overview: &Overview,
        adjustment: &mut Adjustment,
        requests: &mut Requests,
        contents: fn(&mut Form, &mut Ui, &Node),
    ) {
        let (key, time, settings) =
            (egui::Id::new("inspector"), ui.ctx().time(), overview.document.settings());
        let mut memory: Memory = ui.data_mut(|data| data.remove_temp(key)).unwrap_or_default();
        memory.sent.take_if(|(sent, at)| sent == settings || time > *at + ECHO_WAIT);
        let settings = memory.sent.as_ref().map_or(settings, |(sent, _)| sent).clone();
        let json = match selected {
            Some((_, object)) => {
                memory.written.take_if(|(shown, _)| !Arc::ptr_eq(shown, object));
                let write = || (object.clone(), Arc::new(object.long_form()));
                memory.written.get_or_insert_with(write).1.clone()
            }
            None => Arc::new(settings.long_form()),
        };
        let root = match selected {
            Some((_, object)) => Node::root(Object::notation(), &json, Part::root(&**object)),
            None => Node::root(Settings::notation(), &json, Part::root(&*settings)),
        };
        let (settings, is_dragged) = (&*settings, false);
        let mut form =
            Form { selected, settings, overview, adjustment, requests, is_dragged, memory, time };
        if !overview.may_edit() {
            style::hint(ui, "The teacher has frozen editing.");
        }
        ui.add_enabled_ui(overview.may_edit(), |ui| contents(&mut form, ui, &root));
        ui.data_mut(|data| data.insert_temp(key, form.memory));
    }

    pub fn id(&self) -> Option<Id> {
        self.selected.map(|(id, _)| id)
    }

    /// The box around the object's undeformed shape.
    pub fn rest(&self) -> Bounds {
        self.overview.selected_bounds.unwrap_or(Bounds::of([Vec3::splat(-0.5), Vec3::splat(0.5)]))
    }

    /// Keeps widgets the same ones, in mid-drag, while others come and go above them.
    pub fn scope(&mut self, ui: &mut Ui, name: &str, add: impl FnOnce(&mut Self, &mut Ui)) {
        ui.scope_builder(UiBuilder::new().id(egui::Id::new((self.id(), name))), |ui| add(self, ui));
    }

    /// Writes one key, or leaves it out.
    pub fn write(&mut self, path: &Param, written: Option<Json>) -> bool {
        let own = path.clone();
        self.rewrite(path, move |json| rewrite::write(json, &own, written.clone()), Some)
    }

    /// Changes the long form. `moved` gives each parameter's new name, for its controls to follow.
    pub fn rewrite(
        &mut self,
        at: &Param,
        change: impl Fn(&mut Json) -> Option<()> + Send + Sync + 'static,
        moved: impl Fn(Param) -> Option<Param> + Send + Sync + 'static,
    ) -> bool {
        if self.selected.is_none() {
            let mut settings = self.settings.clone();
            let outcome = settings.rewrite(&change).and_then(|()| self.send_settings(settings, []));
            return self.report(at, outcome.map_err(|invalid| invalid.to_string()));
        }
        // A control whose number has gone is dropped, but one that is misnamed is a mistake.
        let names_control = at.keys().next_back() == Some("parameter");
        self.change(at, move |object| {
            let before = object.clone();
            object.rewrite(&change)?;
            object.keep_choice(&before);
            if !names_control {
                object.keep_controls(&before, &moved);
            }
            Ok(())
        })
    }

    /// Changes the object as it will then stand, if that works on it as it is now. Where the change
    /// leaves a file's name empty, the person first chooses a file.
    pub fn change(
        &mut self,
        at: &Param,
        change: impl Fn(&mut Object) -> Result<(), Invalid> + Send + Sync + 'static,
    ) -> bool {
        let Some((id, object)) = self.selected else { return false };
        let model = self.overview.selected_model.clone();
        let change = move |object: &Object| {
            let mut changed = object.clone();
            change(&mut changed)?;
            super::model::complete(&mut changed, object, model.as_deref()).map(|()| changed)
        };
        let tried =
            change(object).map_err(|invalid| invalid.to_string()).and_then(|mut changed| {
                let kind = unchosen(&mut changed).map(|(_, kind, _)| kind);
                let edit = Edit::Replace { id, object: Arc::new(changed) };
                self.overview.document.check(&edit).map_err(|error| error.to_string())?;
                Ok((edit, kind))
            });
        let change = Arc::new(change);
        let with_file = move |file: Option<Asset>| {
            let change = change.clone();
            Change::new(move |object| {
                // It fails if someone has meanwhile removed the part that it is in.
                let Ok(changed) = change(object) else { return };
                *object = changed;
                if let Some(((.., slot), file)) = unchosen(object).zip(file.clone()) {
                    *slot = file;
                }
            })
        };
        let outcome = tried.map(|(edit, kind)| match kind {
            Some(kind) => self.requests.choose_asset_for(id, kind, move |it| with_file(Some(it))),
            None if self.is_dragged => self.requests.send(Command::EditInStep(edit)),
            None => self.requests.send(Command::Change(id, with_file(None))),
        });
        self.report(at, outcome)
    }

    /// Sends valid settings, with any edits that must be undone along with them.
    pub fn send_settings(
        &mut self,
        settings: Settings,
        others: impl IntoIterator<Item = Edit>,
    ) -> Result<(), Invalid> {
        settings.validate()?;
        let (settings, _) = self.memory.sent.insert((Arc::new(settings), self.time));
        let edit = Edit::Settings(settings.clone());
        self.requests.send(match self.is_dragged {
            true => Command::EditInStep(edit),
            false => Command::Edits([edit].into_iter().chain(others).collect()),
        });
        Ok(())
    }

    /// Notes how a change went, and says whether it was made.
    pub fn report(&mut self, at: &Param, outcome: Result<(), String>) -> bool {
        let (id, path) = (self.id(), at.clone());
        self.memory.problems.retain(|it| it.typed.is_some() && (it.id, &it.path) != (id, at));
        let Err(message) = outcome else { return true };
        self.memory.problems.push(Problem { id, path, message, typed: None });
        false
    }

    fn problem(&mut self, at: &Param) -> Option<&mut Problem> {
        let id = self.id();
        self.memory.problems.iter_mut().find(|it| (it.id, &it.path) == (id, at))
    }

    /// A text field that keeps whatever `commit` refuses.
    pub fn text_field(
        &mut self,
        ui: &mut Ui,
        at: &Param,
        [present, hint]: [&str; 2],
        multiline: bool,
        commit: impl FnOnce(&mut Self, &str) -> bool,
    ) {
        let refused = self.problem(at).and_then(|problem| problem.typed.clone());
        let typed = fields::text(ui, refused.as_deref().unwrap_or(present), hint, multiline);
        let retried = ui.data_mut(|data| data.remove_temp::<bool>(self.retry_id(at)));
        if let Some(typed) = typed.or(refused.filter(|_| retried.is_some()))
            && !commit(self, &typed)
            && let Some(problem) = self.problem(at)
        {
            problem.typed = Some(typed);
        }
    }

    fn retry_id(&self, at: &Param) -> egui::Id {
        egui::Id::new(("retry", self.id(), at))
    }

    /// Says what was wrong with the last change here, if anything was.
    pub fn show_problem(&mut self, ui: &mut Ui, at: &Param) {
        let Some(Problem { message, typed, .. }) = self.problem(at).cloned() else { return };
        ui.add(
            Label::new(RichText::new(plain_text(&message, 400)).size(13.0).color(style::ALARM))
                .wrap(),
        );
        ui.horizontal(|ui| {
            // What a formula reads may have been added since.
            if typed.is_some() && ui.button("Try again").clicked() {
                ui.data_mut(|data| data.insert_temp(self.retry_id(at), true));
            }
            if ui.button(if typed.is_some() { "Discard" } else { "OK" }).clicked() {
                self.report(at, Ok(()));
            }
        });
    }
}

fn unchosen(object: &mut Object) -> Option<(Param, crate::document::AssetKind, &mut Asset)> {
    object.assets_mut().find(|(.., asset)| matches!(asset, Asset::Path(path) if path.is_empty()))
}
