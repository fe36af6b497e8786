//! Whether the scene holds work that is in no file.

use crate::document::Document;
use crate::session::Link;
use std::sync::Arc;

/// The scene as it was opened, reloaded or last saved.
pub(super) struct SavePoint {
    scene: Document,
    /// [`Link::edits_by_people`] at a reload, which leaves the room in another order than the file.
    edits: Option<u64>,
}

impl SavePoint {
    pub fn now(link: &Link) -> Self {
        Self::at(link.finished().clone())
    }

    pub fn at(scene: Document) -> Self {
        Self { scene, edits: None }
    }

    /// Whether the scene is unchanged since.
    pub fn holds(&self, link: &Link) -> bool {
        self.edits == Some(link.edits_by_people()) || self.equals(link.finished())
    }

    /// Most objects are shared between the two, which saves comparing them.
    pub fn equals(&self, other: &Document) -> bool {
        let mut pairs = self.scene.objects().zip(other.objects());
        (self.scene.len(), self.scene.settings()) == (other.len(), other.settings())
            && pairs.all(|((_, a), (_, b))| Arc::ptr_eq(a, b) || a == b)
    }

    /// A reload is no change, if there was none before it.
    pub fn follow_reload(&mut self, scene: &Document, link: &Link) {
        if self.holds(link) {
            *self = Self { scene: scene.clone(), edits: Some(link.edits_by_people()) };
        }
    }

    /// Goes on without this link, whose count of edits means nothing to the next.
    pub fn detach_from(&mut self, link: &Link) {
        if self.edits.take() == Some(link.edits_by_people()) {
            self.scene = link.finished().clone();
        }
    }
}
