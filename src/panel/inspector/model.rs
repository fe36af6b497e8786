//! A model's own keys. Its clips and joints are chosen from its file, so that a save opens again.

use super::form::Form;
use super::layout::{self, Heading};
use super::node::Node;
use super::rewrite::ListEdit;
use crate::document::rig::ALL_CLIPS;
use crate::document::{Model, Object, Shape};
use crate::formats::scene::complete_for_model;
use crate::parameter::Invalid;
use crate::room::plain_text;
use egui::Ui;
use serde_json::json;

/// Checks a changed object's clip and joints against the model that it had `before`, and gives each
/// limb the points that it lacks. Another model has other clips and joints.
pub(super) fn complete(
    object: &mut Object,
    before: &Object,
    model: Option<&Model>,
) -> Result<(), Invalid> {
    if !matches!(object.shape, Shape::Model(_)) {
        return Ok(());
    }
    if object.shape != before.shape {
        let posed = object.clone();
        object.play.0.iter_mut().for_each(|playback| playback.clip = None);
        object.ik.clear();
        object.keep_controls(&posed, Some);
    } else if (&object.play, &object.ik) != (&before.play, &before.ik) {
        match model {
            Some(model) => _ = complete_for_model(object, model, false)?,
            None if object.ik == before.ik => {}
            None => return Err(Invalid::new("", "the model is still loading")),
        }
    }
    Ok(())
}

impl Form<'_> {
    pub fn model(&mut self, ui: &mut Ui, keys: &[Node]) {
        let (limbs, others): (Vec<_>, Vec<_>) =
            keys.iter().cloned().partition(|it| it.key() == "ik");
        self.keys(ui, &others);
        limbs.iter().for_each(|limbs| self.limbs(ui, limbs));
    }

    pub fn clip(&mut self, ui: &mut Ui, node: &Node) {
        let model = self.overview.selected_model.as_deref();
        let options = || {
            let clips = model.into_iter().flat_map(|model| model.clips().chain([ALL_CLIPS]));
            clips.map(|clip| (clip, plain_text(clip, 60))).collect()
        };
        self.row(ui, node, |form, ui| {
            let present = plain_text(node.text().unwrap_or("the first"), 60);
            if let Some(clip) = layout::combo(ui, &present, options) {
                form.write(&node.path, Some(clip.into()));
            }
        });
    }

    fn limbs(&mut self, ui: &mut Ui, limbs: &Node) {
        let (count, item) = limbs.items();
        for index in 0..count {
            self.table_section(ui, &item(index), Heading::inner(&format!("limb {index}"), true));
        }
        let Some(rig) = self.overview.selected_model.as_ref().and_then(|model| model.rig.as_ref())
        else {
            return;
        };
        let options = || {
            let chains = rig.nodes.iter().filter_map(|end| {
                let middle = &rig.nodes[end.parent?];
                let names = [&rig.nodes[middle.parent?], middle, end].map(|it| it.name.clone());
                rig.chain(&names).is_ok().then(|| (names, plain_text(&end.name, 60)))
            });
            chains.collect()
        };
        if let Some(joints) = layout::menu(ui, "Add a limb that ends at…", options) {
            self.edit_list(&limbs.path, ListEdit::Insert(count, json!({ "joints": joints })));
        }
        self.show_problem(ui, &limbs.path);
    }
}
