//! Keeps the layout of each text, and has new ones made off the frame thread.

use super::layout::{Fonts, Layout};
use crate::jobs::{Jobs, Queue, Task};
use crate::scene::Text;
use glam::Vec3A;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A layout is forgotten once it has gone unused for this many frames.
const LIFE: u32 = 300;
/// A text that is within this many ems of last frame's, at the same index, is the same label.
const SAME_PLACE: f32 = 5.0;

/// One index in the draw list's texts. A label whose words change, as a slider's number does, goes
/// on showing its old ones until the new are ready, and has one job under way at a time.
#[derive(Default)]
struct Place {
    position: Vec3A,
    shown: Option<Arc<Layout>>,
    coming: Option<Key>,
}

/// The words, and the bits of their width in ems.
type Key = (Arc<str>, Option<u32>);

pub(super) struct LayoutCache {
    fonts: Arc<Fonts>,
    /// With the number of frames for which each has gone unused.
    all: FxHashMap<Key, (Task<Arc<Layout>>, u32)>,
    places: Vec<Place>,
}

impl LayoutCache {
    pub fn new(load_fonts: fn() -> super::FontSet) -> Self {
        Self {
            fonts: Arc::new(Fonts::new(load_fonts)),
            all: FxHashMap::default(),
            places: Vec::new(),
        }
    }

    /// Brings the layouts up to date. Gives the number that are not yet.
    pub fn update(&mut self, texts: &[Text], jobs: &Jobs, wait: bool) -> usize {
        self.all.retain(|_, (_, idle)| {
            *idle += 1;
            *idle < LIFE
        });
        self.places.resize_with(texts.len(), Place::default);
        let mut waiting = 0;
        for (text, place) in texts.iter().zip(&mut self.places) {
            let position = text.world_from_text.translation;
            if wait || position.distance(place.position) > SAME_PLACE * text.size {
                *place = Place::default();
            }
            place.position = position;
            if let Some(key) = place.coming.take()
                && let Some((layout, _)) = self.all.get_mut(&key)
            {
                match layout.get(false) {
                    Some(ready) => place.shown = ready.clone().ok(),
                    None => place.coming = Some(key),
                }
            }

            let width = text.width.map(|width| width / text.size).filter(|ems| ems.is_finite());
            let key = (text.text.clone(), width.map(f32::to_bits));
            if place.coming.is_some() && !self.all.contains_key(&key) {
                waiting += 1;
                continue;
            }
            let (layout, idle) = self.all.entry(key.clone()).or_insert_with(|| {
                let (fonts, words) = (self.fonts.clone(), text.text.clone());
                (jobs.spawn(Queue::Drawing, move || Arc::new(fonts.lay_out(&words, width))), 0)
            });
            *idle = 0;
            match layout.get(wait) {
                Some(ready) => (place.shown, place.coming) = (ready.clone().ok(), None),
                None => (place.coming, waiting) = (Some(key), waiting + 1),
            }
        }
        waiting
    }

    /// For each of the texts, what it shows.
    pub fn shown(&self) -> impl Iterator<Item = Option<&Layout>> {
        self.places.iter().map(|place| place.shown.as_deref())
    }
}
