//! Writes a scene's text in the form that it was read in.

use super::layout::{self, Layout};
use super::text::SceneText;
use crate::document::{Asset, AssetHash, AssetKind, Document, Id, Object};
use crate::formats::error::{Result, refuse};
use crate::formats::limits;
use std::{collections::HashMap, sync::Arc};

/// Gives the path to write for an asset. It is told the path that the object had, if any, since two
/// files may hold the same bytes and each object keeps to its own.
type NameAsset<'a> = dyn FnMut(AssetKind, AssetHash, Option<String>) -> Result<String> + 'a;

#[derive(Clone, Debug, Default)]
pub(crate) struct SceneWriter {
    pub(super) text: Option<SceneText>,
    /// What the text meant.
    opened: Document,
    /// Worked out at the first save, since most scenes are never saved.
    layout: Option<Arc<Layout>>,
    saved: HashMap<Id, Saved>,
    /// Whether it was read after its room had opened, so that its ids are not the room's.
    pub(super) is_reread: bool,
    /// Whether objects are saved in the text's order. A room has those that are inserted at its end.
    pub(super) keeps_order: bool,
}

/// An object as it was last saved.
#[derive(Clone, Debug)]
struct Saved {
    /// With paths for its assets.
    object: Arc<Object>,
    /// The written object that it continued.
    place: Option<usize>,
    text: Arc<str>,
}

impl SceneWriter {
    pub(super) fn new(text: Option<SceneText>, opened: Document) -> Self {
        let opened = if text.is_some() { opened } else { Document::default() };
        Self { text, opened, ..Self::default() }
    }

    /// The text of a scene file that opens as `document`, and that errors call `name`.
    pub fn write(
        &mut self,
        document: &Document,
        name: &str,
        name_asset: &mut NameAsset,
    ) -> Result<String> {
        let written = self.text.as_ref().map(|text| text.text.as_str());
        let layout = self.layout.get_or_insert_with(|| Arc::new(Layout::new(written))).clone();
        let mut gaps = layout.gaps(self.opened.settings(), document.settings()).into_iter();

        let mut objects: Vec<_> = document.objects().zip(self.places(document)).collect();
        if self.keeps_order {
            objects.sort_by_key(|(_, place)| place.unwrap_or(usize::MAX));
        }
        // The top level's own keys have to come before every table.
        let (mut text, mut gaps_used) = (gaps.next().unwrap_or_default(), 1);
        let written_objects = objects.iter().rposition(|it| it.1.is_some()).map_or(0, |at| at + 1);
        let mut saved = HashMap::with_capacity(document.len());
        for (index, ((id, object), place)) in objects.into_iter().enumerate() {
            let gaps_due = if index < written_objects {
                place.map_or(0, |place| place + 1)
            } else {
                usize::MAX
            };
            text.extend(gaps.by_ref().take(gaps_due.saturating_sub(gaps_used)));
            gaps_used = gaps_used.max(gaps_due);

            let written = place.and_then(|place| layout.objects.get(place)).map(String::as_str);
            let opened = place.and_then(|place| self.opened.get(Id::in_scene(place as u32)));
            let in_range = object.with_steps_up_to(document.settings().step.len()).map(Arc::new);
            let object = in_range.as_ref().unwrap_or(object);
            let object = with_paths(object, opened.zip(written), name_asset)?;
            let object_text = match (self.saved.get(&id), written) {
                (Some(last), _) if same(&last.object, &object) && last.place == place => {
                    last.text.clone()
                }
                (_, Some(written)) if opened.is_some_and(|old| same(old, &object)) => {
                    written.into()
                }
                _ => layout::write_object(&object, written).into(),
            };
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            text.push_str(&object_text);
            saved.insert(id, Saved { object, place, text: object_text });
        }
        text.extend(gaps);
        self.saved = saved;

        if self.text.as_ref().is_some_and(|text| text.crlf) {
            text = text.replace('\n', "\r\n");
        }
        if text.len() > limits::SCENE_BYTES {
            let limit = limits::SCENE_BYTES >> 20;
            refuse!(
                "cannot save `{name}`: it would be over the limit of {limit} MiB; erase some strokes"
            );
        }
        Ok(text)
    }

    /// For each object, the written one that it continues: one of its name, or else of its id.
    fn places(&self, document: &Document) -> Vec<Option<usize>> {
        if self.is_reread {
            return crate::document::counterparts(&self.opened, document);
        }
        let place = |(id, object): (Id, &Arc<Object>)| {
            let by_name = object.name.as_deref().and_then(|name| self.opened.named(name));
            let by_id = self.opened.get(id).filter(|old| {
                let name_is_taken =
                    old.name.as_deref().is_some_and(|name| document.named(name).is_some());
                old.shape.key() == object.shape.key() && !name_is_taken
            });
            by_name.or(by_id.map(|_| id)).map(|id| id.serial as usize)
        };
        document.objects().map(place).collect()
    }
}

/// The object, with a path for each hash. `written` is how it was opened, and its text.
fn with_paths(
    object: &Arc<Object>,
    written: Option<(&Arc<Object>, &str)>,
    name_asset: &mut NameAsset,
) -> Result<Arc<Object>> {
    if object.assets().next().is_none() {
        return Ok(object.clone());
    }
    let mut own = HashMap::new();
    if let Some((opened, Some(typed))) = written.map(|(it, text)| (it, layout::read_object(text))) {
        own.extend(opened.assets().map(Asset::hash).zip(typed.assets().cloned().map(String::from)));
    }
    let mut object = Object::clone(object);
    for (_, kind, asset) in object.assets_mut() {
        let Some(hash) = asset.hash() else { continue };
        *asset = Asset::Path(name_asset(kind, hash, own.get(&Some(hash)).cloned())?);
    }
    Ok(Arc::new(object))
}

fn same(a: &Arc<Object>, b: &Arc<Object>) -> bool {
    Arc::ptr_eq(a, b) || a == b
}
