//! The scene's file, and what every shell does alike to save, import and export.

use super::{Cause, Client, save_point::SavePoint};
use crate::document::{Asset, AssetKind, Document, Shape};
use crate::formats::{Addition, Exported, Opened, Source};
use crate::interact::import::{Placement, ReadyImport};
use crate::interact::{Change, Command, room_command::FilesOverview};
use crate::scene::Scene;
use crate::session::{Rejection, Role};
use std::{path::PathBuf, sync::Arc};

#[derive(Default)]
pub(super) struct Files {
    pub overview: FilesOverview,
    /// The file of a scene that this person has opened, until that scene is the room's.
    awaited: Option<PathBuf>,
    /// Rises with each new scene.
    generation: u32,
}

/// A save that is under way.
pub(crate) struct SaveTicket {
    pub document: Document,
    generation: u32,
}

impl Files {
    /// Says that the room has a scene that is in no file of this person's, unless they opened it.
    pub fn leave_scene(&mut self) {
        (self.overview.path, self.generation) = (self.awaited.take(), self.generation + 1);
    }

    /// Follows the room to `scene`. A reset comes back to the one that was opened or saved, whose
    /// file stays.
    pub fn follow(&mut self, scene: &Document, was_opened_here: bool, before: &SavePoint) {
        if was_opened_here || !before.equals(scene) {
            self.leave_scene();
        }
    }

    /// Learns what the assets of a scene or an import are called.
    pub fn learn_names(&mut self, source: &Source) {
        Arc::make_mut(&mut self.overview.names).extend(source.paths.file_names());
    }
}

#[cfg_attr(
    not(any(feature = "app", all(feature = "web", target_arch = "wasm32"))),
    allow(dead_code, reason = "only a shell has files")
)]
impl Client {
    /// Says which file Save writes: now, or once the room has the scene that was just opened.
    pub(crate) fn set_file(&mut self, path: Option<PathBuf>) {
        let Files { overview, awaited, .. } = &mut self.files;
        *(if self.switching { awaited } else { &mut overview.path }) = path;
    }

    pub(crate) fn file(&self) -> Option<&PathBuf> {
        self.files.overview.path.as_ref()
    }

    #[doc(hidden)]
    pub fn set_recent_files(&mut self, latest_first: Arc<[PathBuf]>) {
        self.files.overview.recent = latest_first;
    }

    /// The scene to write. [`Self::finish_save`] or [`Self::fail_save`] must follow.
    pub(crate) fn begin_save(&self) -> SaveTicket {
        SaveTicket { document: self.link.finished().clone(), generation: self.files.generation }
    }

    /// Says whether what was saved is still this person's scene, which then counts as unchanged.
    pub(crate) fn finish_save(&mut self, ticket: &SaveTicket) -> bool {
        self.files.overview.saves.done += 1;
        let is_current = ticket.generation == self.files.generation && !self.switching;
        if is_current {
            self.mark_saved(ticket.document.clone());
        }
        is_current
    }

    pub(crate) fn fail_save(&mut self, problem: &str) {
        self.files.overview.saves.failed += 1;
        self.set_problem(Cause::Command, Some(problem));
    }

    /// Gives the room what has been read, and makes the edits that use it. `source` learns where
    /// the files are.
    pub(crate) fn import(&mut self, ReadyImport(files): ReadyImport, source: &mut Source) {
        if self.link.role() != Role::Teacher {
            return self.notify(Rejection::NotTeacher.to_string());
        }
        for (imported, placement) in files {
            self.link.share(&imported.opened.assets);
            self.adopt(&imported.opened);
            source.include_paths(&imported.opened.source);
            let command = match placement {
                Placement::Add(Addition::Environment, object) => {
                    let mut objects = self.link.finished().objects();
                    let present = objects.find(|(id, it)| {
                        matches!(it.shape, Shape::Environment(_)) && self.scene.shows(*id)
                    });
                    // Only one can be the sky.
                    match present {
                        Some((id, _)) => Command::Change(
                            id,
                            Change::new(move |it| it.shape = object.shape.clone()),
                        ),
                        None => Command::Add(object),
                    }
                }
                Placement::Add(_, object) => Command::AddInView(object),
                Placement::Assign(key) => {
                    if key.kind == AssetKind::Shader {
                        self.scene.trust_shader(imported.hash);
                    }
                    Command::Change(key.id, (key.change)(Asset::Hash(imported.hash)))
                }
            };
            self.carry_out(command);
        }
    }

    /// Builds the scene as this person sees it now, with their step and their copies. That waits
    /// for its models, so it can be done on another thread.
    pub(crate) fn scene_to_export(&self) -> impl FnOnce() -> Scene + Send + use<> {
        let link = &self.link;
        let (document, assets) = (link.finished().clone(), link.assets().clone());
        let (time, step, showing) = (link.time(), link.step(), self.controls.showing(link).clone());
        let student = (link.role() == Role::Student).then(|| link.name().to_owned());
        let answers = link.class().answers.clone();
        move || {
            let mut scene = Scene::at(&Opened { document, assets, ..Opened::default() }, time);
            scene.set_filter((step, &showing), student.as_deref(), &answers);
            scene.show_step(step);
            scene
        }
    }

    /// Says that a file has been exported. Warnings stay until they are dismissed.
    pub(crate) fn report_export(&mut self, name: &str, Exported { warnings, size }: &Exported) {
        let size = size.map(|it| format!(", {:.1} × {:.1} mm and {:.1} mm tall", it.x, it.y, it.z));
        let done = format!("exported `{name}`{}", size.unwrap_or_default());
        if warnings.is_empty() {
            return self.notify(done);
        }
        let problem = format!("{done}, but:\n{}", warnings.join("\n"));
        self.set_problem(Cause::Command, Some(&problem));
    }
}
