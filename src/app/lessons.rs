//! What a SCENE argument means.

pub use crate::formats::{LESSONS, Lesson};

use crate::files::{self, Opened, Progress};
use crate::jobs::{Jobs, Queue};
use crate::{document::Document, parameter::suggest, room::plain_text};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

impl Lesson {
    /// Its scene.
    pub fn open(&self) -> files::Result<Opened> {
        files::parse(self.text, self.name, ".")
    }
}

/// Opens a scene file, a model file or a lesson's name, or with none of them the gallery.
/// A file wins over a lesson of the same name. A slow load logs its progress every second.
pub fn open_scene(scene: Option<&Path>) -> files::Result<Opened> {
    let (progress, (busy, finished)) = (Progress::default(), mpsc::channel::<()>());
    let watched = progress.clone();
    // There is no window yet to show it in. A quick load says nothing.
    let _logger = Jobs::default().spawn(Queue::Blocking, move || {
        while finished.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
            log::info!("opening: {:.0}%", 100.0 * watched.fraction());
        }
    });
    let opened = open_watched(scene, &progress);
    drop(busy);
    opened
}

/// Like [`open_scene`]. Several scenes are the steps of one lesson.
#[doc(hidden)]
pub fn open_scenes(scenes: &[PathBuf]) -> files::Result<Opened> {
    match scenes {
        [] | [_] => open_scene(scenes.first().map(PathBuf::as_path)),
        _ => join_steps(scenes, |scene| open_scene(Some(scene))),
    }
}

pub(super) fn join_steps(
    scenes: &[PathBuf],
    open: impl Fn(&Path) -> files::Result<Opened>,
) -> files::Result<Opened> {
    let parts = scenes.iter().map(|scene| open(scene)).collect::<files::Result<Vec<_>>>()?;
    let title =
        |scene: &PathBuf| plain_text(&scene.file_stem().unwrap_or_default().to_string_lossy(), 80);
    let titles: Vec<_> = scenes.iter().map(title).collect();
    let steps: Vec<_> =
        titles.iter().zip(&parts).map(|(title, it)| (&**title, &it.document)).collect();
    let document = Document::of_steps(&steps)
        .map_err(|invalid| files::Error::new(format!("as the steps of one lesson, {invalid}")))?;
    let mut whole = Opened { document, parts: scenes.to_vec(), ..Opened::default() };
    for part in parts {
        whole.assets.extend(part.assets);
        whole.models.extend(part.models);
        whole.images.extend(part.images);
        whole.warnings.extend(part.warnings);
        whole.files.extend(part.files);
        whole.source.include_paths(&part.source);
    }
    Ok(whole)
}

impl Opened {
    /// The files that no save may replace: all but the one that holds the whole scene.
    pub(super) fn needed_files(&self) -> &[PathBuf] {
        self.files.get(usize::from(self.parts.is_empty())..).unwrap_or_default()
    }
}

pub(super) fn open_watched(scene: Option<&Path>, progress: &Progress) -> files::Result<Opened> {
    let Some(path) = scene else { return LESSONS[0].open() };
    let named = |lesson: &&Lesson| path.as_os_str().eq_ignore_ascii_case(lesson.name);
    let opened = match LESSONS.iter().find(named) {
        Some(lesson) if !path.is_file() => lesson.open()?,
        None if !path.exists() && !path.to_string_lossy().contains(['.', '/', '\\']) => {
            let typed = path.to_string_lossy();
            let hint = suggest(&typed, LESSONS.iter().map(|lesson| lesson.name));
            return Err(files::Error::new(format!(
                "there is no such file or lesson as `{typed}`; {hint}"
            )));
        }
        _ => files::open_with_progress(path, progress)?,
    };
    opened.warnings.iter().for_each(|warning| log::warn!("{warning}"));
    Ok(opened)
}
