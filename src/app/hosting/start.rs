//! What a room starts from: its scene, or the save that was made from that.

use super::{Error, Flags, Recovery, Storage, register_file, save_file::SaveFile};
use crate::document::counterparts;
use crate::files::{self, Opened};
use crate::net::Setup;
use crate::room::Register;
use std::path::{Path, PathBuf};

/// A room's scene, the one that a reset goes back to if that is another, and where it is kept.
#[doc(hidden)]
pub struct Start {
    pub(in crate::app) opened: Opened,
    original: Option<Opened>,
    pub(super) has_resumed: bool,
    register: Register,
    pub(in crate::app) storage: Storage,
    pub(in crate::app) recovery: Recovery,
    /// The work that the last run left unsaved.
    pub(in crate::app) offer: Option<PathBuf>,
}

impl Start {
    /// `name` is what the scene that `open` gives was asked for as, unless it is the default.
    pub(super) fn new(
        flags: &Flags,
        name: Option<&Path>,
        open: impl FnOnce() -> files::Result<Opened>,
    ) -> Result<Self, Error> {
        let mut file = flags.save.as_deref().map(SaveFile::claim).transpose()?;
        let is_save = |path: &Path| flags.save.iter().any(|save| files::is_same_file(save, path));
        let resumed = file.as_mut().filter(|_| flags.resumes_from().is_some());
        let has_resumed = resumed.is_some();
        let (opened, original) = match resumed {
            None => (open()?, None),
            Some(file) => {
                let mut saved = file.open().map_err(Error::Resume)?;
                let unusable = |it: &_| log::warn!("a reset will go back to the saved file: {it}");
                let name = name.filter(|name| !is_save(name));
                let original = name.and_then(|_| open().inspect_err(unusable).ok());
                let ignored = name
                    .zip(original.as_ref())
                    .and_then(|(name, scene)| what_is_ignored((&saved, &file.name), (scene, name)));
                log::info!("resuming from `{}`; --fresh starts over", file.name.display());
                saved.warnings.extend(ignored);
                saved.warnings.iter().for_each(|warning| log::warn!("{warning}"));
                (saved, original)
            }
        };
        let register = match &file {
            Some(file) if has_resumed => register_file::read(&file.target)?.unwrap_or_default(),
            _ => earlier_class(&opened).filter(|_| !flags.fresh).unwrap_or_default(),
        };
        let scene = original.as_ref().unwrap_or(&opened);
        if let Some(asset) = scene.needed_files().iter().find(|file| is_save(file)) {
            scene.check_not_read(asset)?;
        }
        let is_the_scene = scene.files.first().is_some_and(|file| is_save(file));
        let mut source = opened.source.clone();
        source.include_paths(&scene.source);
        let recovery = Recovery::of(name.unwrap_or("gallery".as_ref()));
        let storage = Storage::new(file, is_the_scene, recovery.clone(), source);
        Ok(Self { opened, original, has_resumed, register, storage, recovery, offer: None })
    }

    /// The scene that its author edits.
    pub(in crate::app) fn written(&self) -> &Opened {
        self.original.as_ref().unwrap_or(&self.opened)
    }

    pub(super) fn setup(&self) -> Setup {
        let mut setup = Setup::new(self.opened.document.clone(), self.opened.assets.clone());
        if let Some(original) = &self.original {
            setup.assets.extend(original.assets.clone());
            setup.original = Some(original.document.clone());
        }
        setup.register = self.register.clone();
        setup.store = Some(Box::new(self.storage.clone()));
        setup
    }
}

/// The register of a scene that is another room's save, backup or recovery file.
fn earlier_class(scene: &Opened) -> Option<Register> {
    let file = files::follow_links(scene.files.first().filter(|_| scene.parts.is_empty())?);
    let mut register =
        register_file::read(&file).inspect_err(|error| log::warn!("{error}")).ok()??;
    // This room has other codes, for which the students' programs have other keys.
    register.students.iter_mut().for_each(|student| student.key.clear());
    Some(register)
}

/// What of a scene does not show because the room resumes from a save, and what to do about it.
fn what_is_ignored(
    (saved, save_path): (&Opened, &Path),
    (scene, scene_name): (&Opened, &Path),
) -> Option<String> {
    let (save, name) = (save_path.display(), scene_name.display());
    let (held, written) = (&saved.document, &scene.document);
    let missing = written.len() - counterparts(written, held).into_iter().flatten().count();
    let modified = |file: &Path| file.metadata().and_then(|about| about.modified()).ok();
    let is_newer = scene.files.first().and_then(|file| modified(file)) > modified(save_path);
    let title = held.settings().title.as_deref();
    let what = if held.is_empty() && !written.is_empty() {
        format!("`{save}` is empty, so all of `{name}` is ignored")
    } else if title != written.settings().title.as_deref() || missing > written.len() / 2 {
        let title = title.map(|title| format!(" ({})", crate::room::plain_text(title, 80)));
        format!("`{save}` holds another scene{}, so `{name}` is ignored", title.unwrap_or_default())
    } else if is_newer {
        format!("`{save}` is older than `{name}`, whose changes since then are ignored")
    } else if missing > 0 {
        format!("`{save}` lacks {missing} of the objects of `{name}`, which are ignored")
    } else {
        return None;
    };
    Some(format!("{what}; to start from `{name}`, add --fresh, which backs the save up"))
}
