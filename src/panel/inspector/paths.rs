//! A path's kind, the points of a path or profile, and the objects that points follow.

use super::form::Form;
use super::layout;
use super::node::{Node, is_point};
use crate::document::Id;
use crate::geometry::PathKind;
use crate::interact::Command;
use crate::parameter::{Invalid, Notation, Param};
use egui::Ui;
use std::sync::LazyLock;

fn caption(kind: PathKind) -> &'static str {
    match kind {
        PathKind::Through => "through points",
        PathKind::Bezier => "Bézier",
        PathKind::Polyline => "polyline",
    }
}

/// Whether [`Form::curve`] deals with this key, or the path's kind has no use for it.
pub(super) fn shows_or_hides(table: &Node, key: &Node) -> bool {
    let is_offered =
        || key.json.is_some() || key.part.as_ref().is_some_and(|it| !it.0.starts().is_empty());
    table.get("polyline").is_some()
        && (PathKind::WORDS.contains(&key.key()) || is_point(key.notation) && !is_offered())
}

impl Form<'_> {
    /// The path or the revolved profile among a table's keys, if it has one.
    pub fn curve(&mut self, ui: &mut Ui, table: &Node) {
        static PAIRS: LazyLock<Notation> =
            LazyLock::new(|| Notation::list::<glam::Vec2>(0..=usize::MAX));
        if table.get("heights").is_some() {
            self.titled_list(ui, &table.inner("profile", &PAIRS, None), "radius and height");
        }
        let written =
            |kind: &PathKind| Some((*kind, table.get(kind.word()).filter(|it| it.json.is_some())?));
        let Some((kind, points)) = PathKind::ALL.iter().find_map(written) else { return };
        let options = || PathKind::ALL.iter().map(|kind| (*kind, caption(*kind).into())).collect();
        if let Some(chosen) =
            layout::choice(ui, "path", caption(kind), options).filter(|it| *it != kind)
        {
            self.convert(&points.path, chosen);
        }
        self.titled_list(ui, &points, "points");
    }

    fn convert(&mut self, points: &Param, kind: PathKind) {
        let Some((id, shown)) = self.selected else { return };
        let (found, shown) =
            (self.overview.document.curve_with(id, &points.join(0)), shown.clone());
        self.change(points, move |object| {
            let refusal = |problem| Invalid::new("", problem);
            let (curve, _) = found
                .as_ref()
                .ok_or_else(|| refusal("a formula sets one of its points; remove that first"))?;
            let is_as_shown = (&object.shape, &object.deform) == (&shown.shape, &shown.deform);
            is_as_shown
                .then(|| curve.convert(kind, object))
                .ok_or_else(|| refusal("someone has just changed it"))
        });
    }

    /// The caption of a point's row for what it follows, and whether that row is always shown.
    fn follow_caption(point: &Node) -> (&'static str, bool) {
        match point.place {
            Some((0, _)) => ("start follows", true),
            Some((index, count)) if index + 1 == count => ("end follows", true),
            place => ("follows", place.is_none()),
        }
    }

    pub fn point_menu(&mut self, ui: &mut Ui, node: &Node) {
        if is_point(node.notation)
            && !Self::follow_caption(node).1
            && ui.button("Follow an object…").clicked()
        {
            self.memory.following = self.id().map(|id| (id, node.path.clone()));
        }
    }

    /// A row for the object that a point follows.
    pub fn followed(&mut self, ui: &mut Ui, node: &Node) {
        let Some(id) = self.id().filter(|_| is_point(node.notation)) else { return };
        let name = node.text().or_else(|| node.json?.get("follow")?.as_str());
        let followed: Option<Id> = name.and_then(|name| self.overview.document.named(name));
        let (caption, is_shown) = Self::follow_caption(node);
        if !is_shown && followed.is_none() && self.memory.following != Some((id, node.path.clone()))
        {
            return;
        }
        self.scope(ui, node.path.join("follow").as_str(), |form, ui| {
            if let Some(chosen) = form.choose_object(ui, caption, followed, || vec![id]) {
                form.requests.send(Command::Follow(id, node.path.clone(), chosen));
            }
        });
    }
}
