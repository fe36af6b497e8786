//! The panel's edits, each of which is one step to undo.

use super::Controls;
use crate::document::{Document, Edit, Id};
use crate::interact::{Tool, drag::Drag, editor, history::Direction};
use crate::parameter::{Param, Value};
use crate::session::Link;

impl Controls {
    pub(super) fn step(&mut self, direction: Direction, link: &mut Link) -> editor::Result<()> {
        self.settle(link);
        // The curve may come to have other points.
        self.tools.editing.selection.point = None;
        self.tools.history.step(link, direction)
    }

    pub(super) fn edit(&mut self, edit: Edit, link: &mut Link) -> editor::Result<()> {
        let mut edits = Vec::new();
        if let Edit::Set { id, ref param, value } = edit {
            let others = self.companions(id, param, value, link.document());
            edits.extend(others.into_iter().map(|(param, value)| Edit::Set { id, param, value }));
        }
        edits.push(edit);
        self.edit_by(link, |_| Some(edits))
    }

    /// Makes edits as one step, from the scene as it stands once any adjustment has ended.
    pub(super) fn edit_by(
        &mut self,
        link: &mut Link,
        edits: impl FnOnce(&Document) -> Option<Vec<Edit>>,
    ) -> editor::Result<()> {
        self.settle(link);
        let edits = edits(link.finished()).ok_or(editor::GONE)?;
        editor::submit(edits, link, &mut self.tools.history)
    }

    pub(super) fn adjust(&mut self, id: Id, param: Param, value: Value, link: &mut Link) {
        let param = link.finished().resolve(id, &param).unwrap_or(param);
        if self.adjusting.first().is_some_and(|it| (it.lock.id, &it.lock.param) != (id, &param)) {
            self.settle(link);
        }
        let others = self.companions(id, &param, value, link.finished());
        for (param, value) in [(param, value)].into_iter().chain(others) {
            let place = self.adjusting.iter().position(|drag| drag.lock.param == param);
            let place = place.unwrap_or_else(|| {
                self.adjusting.push(Drag::begin(link, id, param.clone()));
                self.adjusting.len() - 1
            });
            if self.adjusting[place].is_alive(link) {
                self.adjusting[place].set(link, &param, value);
            }
        }
    }

    pub(super) fn settle(&mut self, link: &mut Link) {
        let undo = self.adjusting.drain(..).flat_map(|drag| drag.release(link)).collect();
        self.tools.history.record(undo);
        if std::mem::take(&mut self.has_open_step) {
            self.tools.history.close_step();
        }
    }

    /// The selected point takes the same others along when it is typed as when it is dragged.
    fn companions(
        &self,
        id: Id,
        param: &Param,
        value: Value,
        scene: &Document,
    ) -> Vec<(Param, Value)> {
        let is_selected = self.tools.tool() == Tool::Edit
            && (self.selection().active(), self.selection().point.as_ref())
                == (Some(id), Some(param));
        let curve = is_selected.then(|| scene.curve_with(id, param)).flatten();
        let (Some((curve, index)), Value::Vector(to)) = (curve, value) else { return Vec::new() };
        let others = curve.companions(index, to, true).into_iter();
        others.map(|(other, at)| (curve.param(other), Value::Vector(at))).collect()
    }
}
