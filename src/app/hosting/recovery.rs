//! A folder among the user's own data, for work that has no save to go to.

use super::{backups, register_file};
use crate::document::{Assets, Document};
use crate::files::{self, Check, Source};
use crate::room::Register;
use std::fs;
use std::path::{Path, PathBuf};

/// Holds the name of the file that the next start is to offer.
const OFFER: &str = "unsaved.txt";

#[derive(Clone)]
pub(in crate::app) struct Recovery {
    /// No file has this name. Its backups are the recovery files.
    file: PathBuf,
}

impl Recovery {
    /// For a scene's file, a lesson's name, or any other word.
    pub fn of(scene: &Path) -> Self {
        let home = state_folder().join("recovery");
        let stem = scene.file_stem().unwrap_or_default().to_string_lossy();
        let is_plain = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
        let stem: String = stem.chars().filter(is_plain).take(32).collect();
        // Two scenes may have one name.
        let whole = scene.canonicalize().ok().filter(|it| it.is_file()).unwrap_or(scene.into());
        let hash = blake3::hash(whole.as_os_str().as_encoded_bytes()).to_hex();
        Self { file: home.join(format!("{stem}-{}", &hash[..8])).join("scene.toml") }
    }

    /// Writes a scene, and returns its path.
    pub fn keep(
        &self,
        source: &mut Source,
        scene: &Document,
        assets: &Assets,
    ) -> files::Result<PathBuf> {
        let folder = files::folder_of(&self.file);
        fs::create_dir_all(folder).map_err(|error| files::Error::io("write", folder, &error))?;
        files::remove_abandoned_drafts(folder);
        let text = source.text_for(scene, assets, &self.file, Check::Contents)?;
        backups::keep(&self.file, text.as_bytes())
    }

    /// Like [`Self::keep`], for the next start to offer. It returns what to say now.
    pub fn keep_unsaved(
        &self,
        source: &mut Source,
        scene: &Document,
        assets: &Assets,
        register: &Register,
    ) -> files::Result<String> {
        let path = self.keep(source, scene, assets)?;
        register_file::write(&path, register).map_err(|it| files::Error::new(it.to_string()))?;
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        files::write_atomically(&self.file.with_file_name(OFFER), |file| file.write_all(name))?;
        Ok(format!("the unsaved work is kept as `{}`", path.display()))
    }

    /// The work that the last run left unsaved. It is offered once.
    pub fn take_offer(&self) -> Option<PathBuf> {
        let offer = self.file.with_file_name(OFFER);
        let path = self.file.with_file_name(fs::read_to_string(&offer).ok()?);
        _ = fs::remove_file(offer);
        let name = path.display();
        path.is_file().then(|| {
            log::info!("unsaved work from last time is in `{name}`; run or serve that to go on");
        })?;
        Some(path)
    }
}

/// Where Lissom keeps what it remembers for this user.
pub(in crate::app) fn state_folder() -> PathBuf {
    let home = dirs::state_dir().or_else(dirs::data_local_dir);
    home.unwrap_or_else(std::env::temp_dir).join("lissom")
}
