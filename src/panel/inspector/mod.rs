//! Every parameter of the selected object, laid out by walking its description.

use super::fields::{self, Adjustment};
use super::style::{self, ROW};
use super::{changes, requests::Requests};
use crate::document::{Id, Object, Shape, View};
use crate::geometry::{Bounds, Deformer, DeformerKind};
use crate::interact::{Change, Command, Overview};
use crate::parameter::{Data, Entry, Key, Param, Parameters, Part, Quantity, Value};
use crate::room::{Lock, plain_text};
use egui::collapsing_header::CollapsingState;
use egui::{Button, Ui, UiBuilder};
use glam::Vec3;

/// A list with more items than this starts closed.
const SHORT_LIST: usize = 8;
/// The most names that are offered as a parent or a pattern.
const MOST_NAMES: usize = 200;

fn parts_of(node: &dyn Parameters) -> Vec<Part<'_>> {
    Part::root(node).children()
}

/// A row with a menu of names, and none.
fn choose_name<'a>(
    ui: &mut Ui,
    caption: &str,
    mut chosen: Option<&'a str>,
    names: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let shown = |name: Option<&str>| plain_text(name.unwrap_or("none"), 60);
    style::row(ui, caption, |ui| {
        let menu = egui::ComboBox::from_id_salt(caption).width(ui.available_width()).truncate();
        menu.selected_text(shown(chosen)).show_ui(ui, |ui| {
            for name in [None].into_iter().chain(names.take(MOST_NAMES).map(Some)) {
                ui.selectable_value(&mut chosen, name, shown(name));
            }
        });
    });
    chosen
}

struct Inspector<'a> {
    id: Id,
    object: &'a Object,
    /// Around the undeformed shape.
    rest: Bounds,
    overview: &'a Overview,
    adjustment: &'a mut Adjustment,
    requests: &'a mut Requests,
}

pub(super) fn show(
    ui: &mut Ui,
    overview: &Overview,
    adjustment: &mut Adjustment,
    requests: &mut Requests,
) {
    let Some((id, object)) =
        overview.selected.and_then(|id| Some((id, overview.document.get(id)?)))
    else {
        return style::hint(ui, "Choose an object here, or click it in the scene.");
    };
    let rest =
        overview.selected_bounds.unwrap_or(Bounds::of([Vec3::splat(-0.5), Vec3::splat(0.5)]));
    let mut inspector = Inspector { id, object, rest, overview, adjustment, requests };
    ui.add_enabled_ui(overview.may_edit(), |ui| inspector.show(ui));
}

impl Inspector<'_> {
    fn show(&mut self, ui: &mut Ui) {
        let (object, whole) = (self.object, &Param::whole());
        self.scope(ui, "name", |this, ui| this.name(ui));
        for shape in parts_of(&object.shape) {
            let param = whole.join(shape.key);
            self.section(
                ui,
                &param,
                &style::title(param.as_str()),
                true,
                |_, _| {},
                |this, ui| this.shape(ui, &param, shape),
            );
        }
        object
            .deform
            .iter()
            .enumerate()
            .for_each(|(place, deformer)| self.deformer(ui, place, deformer));
        if object.shape.generated().is_some() || matches!(object.shape, Shape::Model(_)) {
            self.add_deformer(ui);
        }
        self.section(
            ui,
            &"place".into(),
            "Place",
            true,
            |_, _| {},
            |this, ui| {
                this.parts(ui, whole, &parts_of(&object.transform));
                this.scope(ui, "parent", |this, ui| this.parent(ui));
            },
        );
        self.section(
            ui,
            &"look".into(),
            "Look",
            true,
            |_, _| {},
            |this, ui| {
                this.parts(ui, whole, &parts_of(&object.material));
            },
        );
        self.section(
            ui,
            &"controls".into(),
            "Controls",
            true,
            |_, _| {},
            |this, ui| this.controls(ui),
        );
        for (name, formula) in object.formulas.texts().chain(object.fields.texts()) {
            style::hint(ui, plain_text(&format!("{name} = {formula}"), 200));
        }
        for (place, animation) in object.animate.iter().enumerate() {
            let param = Param::from("animate").join(place);
            let title = format!("Animation of {}", style::words(&animation.parameter));
            let stop = |this: &mut Self, ui: &mut Ui| {
                this.remove_button(ui, || changes::stop_animation(place))
            };
            self.section(ui, &param, &title, true, stop, |this, ui| {
                this.parts(ui, &param, &parts_of(animation))
            });
        }
    }

    fn name(&mut self, ui: &mut Ui) {
        let present = self.object.name.as_deref().unwrap_or_default();
        if let (_, Some(name)) =
            style::row(ui, "name", |ui| fields::text(ui, present, "none", false))
        {
            let name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
            self.change(Change::new(move |object| object.name = name.clone()));
        }
    }

    fn parent(&mut self, ui: &mut Ui) {
        let others = self.overview.document.objects().filter(|(id, _)| *id != self.id);
        let names = others.filter_map(|(_, other)| other.name.as_deref());
        let chosen = choose_name(ui, "parent", self.object.parent.as_deref(), names);
        if chosen != self.object.parent.as_deref() {
            self.change(changes::write("parent".into(), chosen.map(Into::into)));
        }
    }

    /// Offers the scene's named patterns in place of the object's own.
    fn pattern_link(&mut self, ui: &mut Ui, param: &Param) {
        let document = &self.overview.document;
        let used = self.object.patterns().find(|(used, _)| used.param() == *param);
        let Some((_, pattern)) = used.filter(|_| document.pattern_names().next().is_some()) else {
            return;
        };
        let chosen = choose_name(ui, "named pattern", pattern.link(), document.pattern_names());
        if chosen != pattern.link() {
            let copy = || Data::new(pattern.link().and_then(|name| document.pattern(name)));
            self.change(changes::write(param.clone(), Some(chosen.map_or_else(copy, Into::into))));
        }
    }

    fn shape(&mut self, ui: &mut Ui, param: &Param, shape: Part) {
        match &self.object.shape {
            Shape::Label(label) => {
                if let Some(text) = fields::text(ui, &label.text, "what it says", true) {
                    self.change(changes::write(param.join("text"), Some(text.into())));
                }
            }
            Shape::Value(data) => return style::hint(ui, plain_text(&data.to_string(), 400)),
            Shape::Model(_) => {
                return self.own_parts(ui, &["subdivide", "fit", "up", "play", "ik"]);
            }
            _ => {}
        }
        self.parts(ui, param, &shape.children());
    }

    fn controls(&mut self, ui: &mut Ui) {
        self.own_parts(ui, &["handles", "movable"]);
        style::row(ui, "show everyone", |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
                for &view in View::ALL {
                    let word = egui::RichText::new(view.word()).size(13.0);
                    if ui.selectable_label(self.object.show.contains(&view), word).clicked() {
                        self.change(changes::toggle_view(view));
                    }
                }
            });
        });
        style::hint(
            ui,
            "Click a number's name to animate it, or to give it a slider in the world.",
        );
    }

    fn own_parts(&mut self, ui: &mut Ui, keys: &[&str]) {
        let mut parts = parts_of(self.object);
        parts.retain(|part| matches!(part.key, Key::Name(key) if keys.contains(&key)));
        self.parts(ui, &Param::whole(), &parts);
    }

    fn deformer(&mut self, ui: &mut Ui, place: usize, deformer: &Deformer) {
        let (param, count) = (Param::from("deform").join(place), self.object.deform.len());
        let buttons = |this: &mut Self, ui: &mut Ui| {
            this.remove_button(ui, || {
                changes::restack(move |stack| stack.retain(|(was, _)| *was != Some(place)))
            });
            if ui
                .add(style::quiet_button("Copy"))
                .on_hover_text("Duplicates this deformer")
                .clicked()
            {
                this.change(changes::restack(move |stack| {
                    if let Some((_, original)) = stack.get(place) {
                        stack.insert(place + 1, (None, original.clone()));
                    }
                }));
            }
            for (arrow, hint, other) in [
                ("↓", "Applies it later", place + 1),
                ("↑", "Applies it earlier", place.wrapping_sub(1)),
            ] {
                if other < count && ui.add(style::quiet_button(arrow)).on_hover_text(hint).clicked()
                {
                    this.change(changes::restack(move |stack| {
                        if place.max(other) < stack.len() {
                            stack.swap(place, other);
                        }
                    }));
                }
            }
        };
        let title = format!("{}. {}", place + 1, style::title(deformer.kind.key()));
        self.section(ui, &param, &title, true, buttons, |this, ui| {
            for kind in parts_of(&deformer.kind) {
                this.parts(ui, &param.join(kind.key), &kind.children());
            }
            let mut rest = parts_of(deformer);
            rest.retain(|part| part.key != Key::Name(deformer.kind.key()));
            let open = deformer.mask.is_some();
            this.section(
                ui,
                &param.join("axes"),
                "axes and mask",
                open,
                |_, _| {},
                |this, ui| this.parts(ui, &param, &rest),
            );
        });
    }

    fn add_deformer(&mut self, ui: &mut Ui) {
        ui.menu_button("Add a deformer…", |ui| {
            for key in DeformerKind::built_in_keys() {
                if ui.button(style::title(key)).clicked()
                    && let Some(deformer) = Deformer::fitted(key, self.rest)
                {
                    self.change(changes::restack(move |stack| {
                        stack.push((None, deformer.clone()))
                    }));
                }
            }
        });
    }

    /// Shows the parts that are there, and then offers those that are not.
    fn parts(&mut self, ui: &mut Ui, outer: &Param, parts: &[Part]) {
        let (mut offers, mut groups) = (Vec::new(), Vec::new());
        for &part in parts {
            let inner = part.children();
            if part.key == Key::Name("pattern") {
                let param = outer.join(part.key);
                self.scope(ui, param.as_str(), |this, ui| this.pattern_link(ui, &param));
            }
            match part.node.value() {
                Some(_) => self.value(ui, outer, part, inner.len()),
                None if !inner.is_empty() => groups.push((part, inner)),
                None => offers.extend(part.starts()),
            }
        }
        for (part, inner) in groups {
            let (param, mut title) = (outer.join(part.key), style::words(&part.key.to_string()));
            let is_list = matches!(inner[0].key, Key::Index(_));
            if is_list {
                title += &format!(" ({})", inner.len());
            }
            let remove = |this: &mut Self, ui: &mut Ui| {
                if part.node.is_optional() {
                    this.remove_button(ui, || changes::write(param.clone(), None));
                }
            };
            let open = if is_list { inner.len() <= SHORT_LIST } else { part.node.is_optional() };
            self.section(ui, &param, &title, open, remove, |this, ui| {
                this.parts(ui, &param, &inner)
            });
        }
        if !offers.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
                ui.spacing_mut().button_padding.x = 5.0;
                for &name in offers {
                    if ui.add(style::quiet_button(format!("+ {}", style::words(name)))).clicked() {
                        self.change(changes::start(outer.clone(), name, self.rest));
                    }
                }
            });
        }
    }

    fn value(&mut self, ui: &mut Ui, outer: &Param, part: Part, components: usize) {
        let place = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(1.0, ROW));
        // A stroke has thousands of points, of which few are in view.
        if matches!(part.key, Key::Index(_)) && !ui.is_rect_visible(place) {
            ui.allocate_space(place.size());
            return;
        }
        let Some(entry) = part.entry(outer.join(part.key)) else { return };
        let holder = self.overview.holder(&Lock::new(self.id, entry.param.clone()));
        let is_driven = self.object.driven().covers(&entry.param);
        self.scope(ui, entry.param.as_str(), |this, ui| {
            let (caption, ()) = style::row(ui, &style::words(&part.key.to_string()), |ui| {
                if holder.is_some() || is_driven {
                    ui.disable();
                }
                let spare =
                    if part.node.is_optional() { ROW + ui.spacing().item_spacing.x } else { 0.0 };
                ui.allocate_ui(egui::vec2(ui.available_width() - spare, ROW), |ui| {
                    ui.take_available_width();
                    // A point of a profile is a pair, but has no parts of its own.
                    this.adjustment.field(ui, this.id, &entry, components.max(2), this.requests);
                });
                if part.node.is_optional() {
                    this.remove_button(ui, || changes::write(entry.param.clone(), None));
                }
            });
            holder.into_iter().for_each(|holder| style::tag(ui, caption.rect, holder));
            this.number_menu(&caption, &entry, &part.children());
        });
    }

    /// Offers a slider and an animation for a number, or for each number of a vector. A flag or a
    /// choice can have only a control.
    fn number_menu(&mut self, caption: &egui::Response, entry: &Entry, components: &[Part]) {
        let is_switch = matches!(entry.value, Value::Flag(_) | Value::Choice(_));
        if entry.value.number().is_none() && components.is_empty() && !is_switch {
            return;
        }
        let name = style::words(entry.param.keys().next_back().unwrap_or_default());
        egui::Popup::menu(&caption.clone().on_hover_cursor(egui::CursorIcon::PointingHand)).show(
            |ui| {
                let each = components.iter().filter_map(|part| {
                    Some((
                        format!("{name} {}", part.key),
                        self.object.get(&entry.param.join(part.key))?,
                    ))
                });
                let numbers: Vec<_> = each
                    .chain(components.is_empty().then(|| (name.clone(), entry.clone())))
                    .collect();
                for (name, number) in &numbers {
                    let mut has = changes::has_slider(self.object, &number.param);
                    let control = if is_switch { "Control" } else { "Slider" };
                    if ui.checkbox(&mut has, format!("{control} for {name}")).changed() {
                        self.change(changes::toggle_slider(number.param.clone(), name.clone()));
                    }
                }
                for (name, number) in numbers.into_iter().filter(|_| !is_switch) {
                    if ui.button(format!("Animate {name}")).clicked() {
                        let usual = if number.quantity == Quantity::Angle {
                            30.0
                        } else {
                            0.25 * number.value.number().unwrap_or_default().abs()
                        };
                        self.change(changes::animate(
                            number.param,
                            if usual > 0.0 { usual } else { 0.1 },
                        ));
                    }
                }
            },
        );
    }

    /// A heading that opens and closes, with buttons at its right end.
    fn section(
        &mut self,
        ui: &mut Ui,
        param: &Param,
        title: &str,
        open: bool,
        buttons: impl FnOnce(&mut Self, &mut Ui),
        body: impl FnOnce(&mut Self, &mut Ui),
    ) {
        self.scope(ui, &format!("{param}/"), |this, ui| {
            let mut state =
                CollapsingState::load_with_default_open(ui.ctx(), ui.id().with("open"), open);
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                state.show_toggle_button(ui, egui::collapsing_header::paint_default_icon);
                let heading = egui::Label::new(title).truncate().sense(egui::Sense::CLICK);
                if ui.add(heading).clicked() {
                    state.toggle(ui);
                }
                style::at_the_end(ui, |ui| buttons(this, ui));
            });
            state.show_body_unindented(ui, |ui| ui.indent("body", |ui| body(this, ui)));
        });
    }

    fn remove_button(&mut self, ui: &mut Ui, change: impl FnOnce() -> Change) {
        let button: Button = style::quiet_button("×").min_size(egui::vec2(ROW, ROW));
        if ui.add(button).on_hover_text("Removes this").clicked() {
            self.change(change());
        }
    }

    /// Keeps widgets the same ones, in mid-drag, while others come and go above them.
    fn scope(&mut self, ui: &mut Ui, name: &str, add: impl FnOnce(&mut Self, &mut Ui)) {
        ui.scope_builder(UiBuilder::new().id(egui::Id::new((self.id, name))), |ui| add(self, ui));
    }

    fn change(&mut self, change: Change) {
        self.requests.send(Command::Change(self.id, change));
    }
}
