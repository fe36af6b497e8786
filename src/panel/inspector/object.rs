//! An object's keys in sections, with the common ones first.

use super::form::Form;
use super::layout::{self, Heading};
use super::node::Node;
use super::rewrite::ListEdit;
use crate::document::{Asset, Id, Object, Shape};
use crate::geometry::{Deformer, DeformerKind, Shader};
use crate::interact::Command;
use crate::panel::{objects, presets, style};
use crate::parameter::{Data, Param, Parameters, Part};
use crate::room::plain_text;
use egui::Ui;

/// The most objects that a menu offers. Those with names come first.
const MOST_OBJECTS: usize = 200;
const OF_MODEL: [&str; 5] = ["fit", "up", "subdivide", "play", "ik"];
const COMMON_LOOK: [&str; 7] =
    ["color", "metallic", "roughness", "opacity", "texture", "paint", "bump"];

/// The keys that no section has taken yet.
pub(super) struct Unplaced<'a>(pub Vec<Node<'a>>);

impl<'a> Unplaced<'a> {
    pub fn take(&mut self, keys: &[&str]) -> Vec<Node<'a>> {
        let place = |all: &[Node], key: &str| all.iter().position(|node| node.key() == key);
        keys.iter().filter_map(|key| Some(self.0.remove(place(&self.0, key)?))).collect()
    }

    /// Those of a description that is written among the others.
    fn take_those_of(&mut self, inline: &dyn Parameters) -> Vec<Node<'a>> {
        self.0.extract_if(.., |node| Part::root(inline).child(node.key()).is_some()).collect()
    }
}

pub(super) fn show(form: &mut Form, ui: &mut Ui, root: &Node) {
    let Some((id, object)) = form.selected else { return };
    let (mut keys, shape) = (Unplaced(root.keys()), &object.shape);
    keys.take(&["parent", "sliders", "animate", "formulas", "fields", "steps", "deform"]);
    if !shape.is_widget() {
        keys.take(&["private"]);
    }
    form.keys(ui, &keys.take(&["name"]));
    if let Some(copy) = &object.copy {
        style::hint(ui, plain_text(&format!("A copy of {}, for {}", copy.of, copy.caption()), 200));
    }

    let (own, of_model) = (keys.take_those_of(shape), keys.take(&OF_MODEL));
    form.fold(ui, &"shape".into(), Heading::main("Shape", true), |form, ui| {
        form.choose_shape(ui, shape);
        for node in &own {
            match node.notation.fields().is_empty() {
                true => form.key(ui, node),
                false => form.table(ui, node),
            }
        }
        match shape {
            Shape::Model(_) => form.model(ui, &of_model),
            Shape::Label(_) => form.label_fields(ui),
            _ => {}
        }
    });

    let place = keys.take_those_of(&object.transform);
    form.fold(ui, &"place".into(), Heading::main("Place", true), |form, ui| {
        form.keys(ui, &place);
        let document = &form.overview.document;
        let parent = object.parent.as_deref().and_then(|name| document.named(name));
        if let Some(chosen) = form.choose_object(ui, "parent", parent, || document.family(id)) {
            form.requests.send(Command::Reparent(id, chosen));
        }
    });

    let has_surface = shape.is_deformable() || matches!(shape, Shape::Limb(_));
    let mut look = keys.take(if has_surface { &COMMON_LOOK } else { &COMMON_LOOK[..1] });
    let (added, rare): (Vec<_>, Vec<_>) =
        keys.take_those_of(&object.material).into_iter().partition(|key| key.json.is_some());
    look.extend(added);
    let is_seen = !matches!(shape, Shape::Empty | Shape::Pattern(_) | Shape::Environment(_));
    form.fold(ui, &"look".into(), Heading::main("Look", is_seen), |form, ui| {
        form.keys(ui, &look);
        form.more(ui, root, &rare);
    });

    if let Some(stack) = root.get("deform").filter(|_| shape.is_deformable()) {
        form.fold(ui, &stack.path, Heading::main("Deformers", true), |form, ui| {
            form.stack(ui, &stack)
        });
    }

    let controls = keys.take(&["handles", "movable", "private"]);
    form.fold(ui, &"controls".into(), Heading::main("Controls", true), |form, ui| {
        form.keys(ui, &controls);
        form.controls(ui, root);
    });

    let class = keys.take(&["each", "edit", "owner", "show"]);
    let is_in_lesson = !form.settings.step.is_empty() || object.each.is_some();
    form.fold(ui, &"class".into(), Heading::main("In a class", is_in_lesson), |form, ui| {
        root.get("steps").iter().for_each(|steps| form.steps_of_object(ui, steps));
        form.keys(ui, &class);
        form.keys(ui, &keys.0);
    });
}

fn shape_title(shape: &Shape) -> String {
    style::title(if *shape == Shape::Empty { "empty" } else { shape.key() })
}

/// Gives an object another shape, along the same path if both have one.
fn reshape(object: &mut Object, mut shape: Shape) {
    let before = object.clone();
    if let Some((path, old)) = shape.path_mut().zip(before.shape.path()) {
        path.clone_from(old);
    }
    let Object { fit, up, play, ik, subdivide, fields, .. } = Object::default();
    let private = before.private.filter(|_| shape.is_widget());
    *object = Object { shape, fit, up, play, ik, subdivide, fields, private, ..before.clone() };
    let key = Param::from(object.shape.key());
    object.keep_controls(&before, |param| match param.as_str().split_once('.') {
        Some((first, rest)) if first == before.shape.key() => Some(key.join(rest)),
        _ => Some(param),
    });
}

impl Form<'_> {
    fn choose_shape(&mut self, ui: &mut Ui, present: &Shape) {
        let options = || {
            let of_file =
                [Shape::Model, Shape::Slide, Shape::Environment].map(|it| it(Asset::from("")));
            let shapes = presets::shapes().map(|(_, shape)| shape).chain(of_file);
            shapes.map(|shape| (shape.clone(), shape_title(&shape))).collect()
        };
        let chosen = layout::choice(ui, "shape", &shape_title(present), options);
        if let Some(shape) = chosen.filter(|shape: &Shape| shape.key() != present.key()) {
            self.change(&"shape".into(), move |object| {
                reshape(object, shape.clone());
                Ok(())
            });
        }
    }

    /// A row with a menu of the objects that this one could be joined to, and none.
    pub fn choose_object(
        &mut self,
        ui: &mut Ui,
        caption: &str,
        present: Option<Id>,
        unfit: impl FnOnce() -> Vec<Id>,
    ) -> Option<Option<Id>> {
        let document = &self.overview.document;
        let shown = |id: Option<Id>| {
            id.and_then(|id| document.get(id)).map_or("nothing".into(), |it| objects::caption(it))
        };
        let options = || {
            let (unfit, copy) = (unfit(), self.id().and_then(|id| document.copy_around(id)));
            let with =
                |is_named| document.objects().filter(move |(_, it)| it.name.is_some() == is_named);
            let others = with(true).chain(with(false)).map(|(id, _)| id).filter(|id| {
                !unfit.contains(id) && document.copy_around(*id).is_none_or(|it| Some(it) == copy)
            });
            let all = [None].into_iter().chain(others.take(MOST_OBJECTS).map(Some));
            all.map(|id| (id, shown(id))).collect()
        };
        layout::choice(ui, caption, &shown(present), options).filter(|chosen| *chosen != present)
    }

    fn stack(&mut self, ui: &mut Ui, stack: &Node) {
        let (count, item) = stack.items();
        (0..count).for_each(|index| self.deformer(ui, stack, index, &item(index)));
        let options = || DeformerKind::KEYS.iter().map(|key| (*key, style::title(key))).collect();
        if let Some(key) = layout::menu(ui, "Add a deformer…", options) {
            let deformer = match DeformerKind::built_in_keys().contains(&key) {
                true => Deformer::fitted(key, self.rest()),
                false => Some(Shader::default().into()),
            };
            self.edit_list(
                &stack.path,
                ListEdit::Insert(usize::MAX, Data::new(deformer).json().clone()),
            );
        }
    }

    fn deformer(&mut self, ui: &mut Ui, stack: &Node, index: usize, deformer: &Node) {
        let is_kind = |key: &Node| key.field.is_some_and(|field| field.declared.is_variant);
        let (kinds, rest): (Vec<_>, Vec<_>) = deformer.keys().into_iter().partition(is_kind);
        let (Some(kind), Some(json)) = (kinds.first(), deformer.json) else { return };
        let buttons = |form: &mut Self, ui: &mut Ui| {
            form.end_buttons(ui, deformer);
            let copied = ui.add(style::quiet_button("Copy")).clicked();
            let copy = copied.then(|| ListEdit::Insert(index + 1, json.clone()));
            if let Some(edit) = form.arrows(ui, deformer).or(copy) {
                form.edit_list(&stack.path, edit);
            }
        };
        let title = format!("{}. {}", index + 1, style::title(kind.key()));
        self.section(ui, &deformer.path, Heading::inner(&title, true), buttons, |form, ui| {
            form.table(ui, kind);
            let heading = Heading::rest("axes and mask", json.get("mask").is_some());
            form.fold(ui, &deformer.path.join("axes"), heading, |form, ui| form.keys(ui, &rest));
        });
    }
}
