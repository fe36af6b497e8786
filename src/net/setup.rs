//! What a room starts from.

use super::{Error, Save, saver::Saver, store::Store};
use crate::document::{Assets, Document};
use crate::{jobs::Jobs, room::Register, session::AuthorityHost};

/// What a room starts from.
#[derive(Default)]
#[non_exhaustive]
pub struct Setup {
    /// The scene, with its models and images named by hash.
    pub document: Document,
    /// Their bytes, and those of `original`.
    pub assets: Assets,
    /// What a reset goes back to, if not `document`.
    pub original: Option<Document>,
    /// Called on a thread of its own within 0.3 s of each change, and once more on closing.
    pub save: Option<Save>,
    /// What was kept of its class.
    pub(crate) register: Register,
    /// In place of `save`, with backups.
    pub(crate) store: Option<Box<dyn Store>>,
}

impl Setup {
    /// A room that is not saved.
    pub fn new(document: Document, assets: Assets) -> Self {
        Self { document, assets, ..Self::default() }
    }

    pub(super) fn start(self) -> Result<AuthorityHost, Error> {
        let Self { document, assets, original, save, register, store } = self;
        let mut host = AuthorityHost::new(document, assets, super::random(), Jobs::default());
        let date = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        host.authority.resume_class(register, date.as_secs());
        original.into_iter().for_each(|original| host.authority.resets_to(original));
        if let Some(store) = store.or_else(|| Some(Box::new(save?))) {
            host.save_to(Box::new(Saver::start(store).map_err(Error::System)?));
        }
        Ok(host)
    }
}
