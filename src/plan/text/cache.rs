//! Keeps the layout of each text, and has new ones made off the frame thread.

use super::layout::{Fonts, Layout, Request};
use crate::jobs::{Jobs, Queue, Task};
use crate::scene::Text;
use glam::Vec3A;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A layout is forgotten once it has gone unused for this many frames.
const LIFE: u32 = 300;
/// Unless more than this many are unused, as they soon are when a text changes in every frame.
const MOST_UNUSED: usize = 256;
/// A text that is within this many ems of last frame's, at the same index, is the same label.
const SAME_PLACE: f32 = 5.0;

/// One index in the draw list's texts. A label whose words change, as a slider's number does, goes
/// on showing its old ones until the new are ready, and has one job under way at a time.
#[derive(Default)]
struct Place {
    position: Vec3A,
    shown: Option<Arc<Layout>>,
    coming: Option<Request>,
}

pub(super) struct LayoutCache {
    fonts: Arc<Fonts>,
    /// With the number of frames for which each has gone unused.
    all: FxHashMap<Request, (Task<Arc<Layout>>, u32)>,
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
        let life = if self.all.len() > 2 * texts.len() + MOST_UNUSED { 2 } else { LIFE };
        self.all.retain(|_, (_, idle)| {
            *idle += 1;
            *idle < life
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
                && let Some((layout, idle)) = self.all.get_mut(&key)
            {
                *idle = 0;
                match layout.get(false) {
                    Some(ready) => place.shown = ready.clone().ok(),
                    None => place.coming = Some(key),
                }
            }

            let key = Request::of(text);
            if place.coming.is_some() && !self.all.contains_key(&key) {
                waiting += 1;
                continue;
            }
            let (layout, idle) = self.all.entry(key.clone()).or_insert_with(|| {
                let (fonts, request) = (self.fonts.clone(), key.clone());
                (jobs.spawn(Queue::Drawing, move || Arc::new(fonts.lay_out(&request))), 0)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_changes_in_every_frame_keeps_few_layouts() {
        let (mut cache, jobs) = (LayoutCache::new(Default::default), Jobs::inline());
        for frame in 0..LIFE {
            let text =
                |label| Text::new(format!("{label} {frame}").into(), Default::default(), 1.0);
            assert_eq!(cache.update(&[0, 1, 2, 3].map(text), &jobs, false), 0);
            assert!(cache.all.len() <= MOST_UNUSED + 12, "{} in frame {frame}", cache.all.len());
        }
    }
}
