//! Opening, saving, importing and exporting, as uploads, downloads and the browser's own storage.

use super::{jobs, page::Page, seat::Seat};
use crate::client::{Cause, SaveTicket};
use crate::document::{Assets, Document};
use crate::formats::scene::{is_archive, is_scene};
use crate::formats::{self, ExportOptions, FileSet, LESSONS, Opened, Progress, Source, refuse};
use crate::interact::{RoomCommand, import::Import, room_command::FileCommand};
use crate::page::{ScenePage, is_page};
use crate::scene::Scene;
use crate::session::Link;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use wasm_bindgen::prelude::*;

/// The most bytes in the files of one upload. A page has less memory than a program.
const UPLOAD_BYTES: usize = 128 << 20;
/// The folder that the panel is told uploads are in, which tells them from lessons and kept scenes.
const UPLOADS: &str = "uploads";
/// How the name of a scene begins that was kept because its page was hidden with unsaved changes.
const UNSAVED: &str = "Unsaved work";

#[derive(Default)]
pub(super) struct Files {
    /// Those that were chosen or dropped, until they are used.
    uploads: FileSet,
    /// How the scene's file was written, so that a save keeps its form.
    source: Source,
    /// The saves that the browser has yet to answer, each with whether it was downloaded too.
    saving: VecDeque<(SaveTicket, PathBuf, bool)>,
    /// The kept scene that the browser is reading, and whether this person leaves the room for it.
    opening: Option<(PathBuf, bool)>,
    /// The name that this scene's unsaved changes are kept under, if they are.
    unsaved: Option<String>,
}

/// A scene that waits for the page's own code, to be exported with it.
#[wasm_bindgen]
pub struct PageExport(ScenePage);

#[wasm_bindgen]
impl PageExport {
    /// `module` is compressed with gzip.
    pub fn html(self, page: &str, module: &[u8]) -> String {
        self.0.into_html(page, module)
    }
}

#[wasm_bindgen]
impl Seat {
    /// Someone alone in an exported scene, given the names of its files and their bytes in Base64.
    /// With no files, the scene is empty.
    pub fn alone(names: Vec<String>, contents: Vec<String>, page: Page) -> Result<Seat, JsError> {
        let decoded = contents.into_iter().map(|text| BASE64_STANDARD.decode(text));
        let files =
            FileSet(names.into_iter().zip(decoded.collect::<Result<Vec<_>, _>>()?).collect());
        let opened = if files.0.is_empty() { Opened::default() } else { files.open()? };
        let mut seat =
            Seat::new(room_of_one(opened.document.clone(), opened.assets.clone(), "You"), page);
        seat.client.adopt(&opened);
        Ok(seat)
    }

    /// Begins an upload of so many bytes, or says why not and gives false.
    #[wasm_bindgen(js_name = beginUpload)]
    pub fn begin_upload(&mut self, bytes: f64) -> bool {
        self.files.uploads = FileSet::default();
        let fits = bytes <= UPLOAD_BYTES as f64;
        if !fits {
            let limit = UPLOAD_BYTES >> 20;
            self.fail(format!("a page opens at most {limit} MiB at once; open it on the host"));
        }
        fits
    }

    /// Adds a file to the upload.
    pub fn upload(&mut self, name: String, bytes: Vec<u8>) {
        self.files.uploads.0.push((name, bytes));
    }

    /// Hands the upload to the panel, which knows what it is for.
    #[wasm_bindgen(js_name = finishUpload)]
    pub fn finish_upload(&mut self, was_dropped: bool) {
        let paths = self.files.uploads.0.iter().map(|(name, _)| Path::new(UPLOADS).join(name));
        self.desk.panel.receive_files(paths.collect(), was_dropped);
        self.lay_out();
    }

    /// The names of the scenes that the browser keeps, the latest first.
    #[wasm_bindgen(js_name = listKept)]
    pub fn list_kept(&mut self, names: Vec<String>) {
        self.client.set_recent_files(names.into_iter().map(PathBuf::from).collect());
    }

    /// Answers `Page.readKept` with the file that holds the scene.
    #[wasm_bindgen(js_name = openKept)]
    pub fn open_kept(&mut self, name: &str, file: String, bytes: Vec<u8>) {
        let wanted = self.files.opening.take_if(|(path, _)| path == Path::new(name));
        let Some((path, is_alone)) = wanted else { return };
        match FileSet(vec![(file, bytes)]).open() {
            Ok(opened) if name.starts_with(UNSAVED) => {
                self.switch_to(opened, None, is_alone);
                self.files.unsaved = Some(name.into());
            }
            Ok(opened) => self.switch_to(opened, Some(path), is_alone),
            Err(error) => self.fail(error.to_string()),
        }
    }

    /// Answers the earliest `Page.keep` that was a save, with why it failed if it did.
    #[wasm_bindgen(js_name = finishSave)]
    pub fn finish_save(&mut self, failure: Option<String>) {
        let Some((ticket, path, was_downloaded)) = self.files.saving.pop_front() else { return };
        let name = path.display();
        self.client.notify(match (failure, was_downloaded) {
            (None, false) => format!("saved `{name}` in this browser"),
            (None, true) => format!("saved `{name}` in this browser, and downloaded it"),
            (Some(_), true) => format!("downloaded `{name}`, which this browser would not keep"),
            (Some(cause), false) => {
                let remedy = "choose Save as, and download it";
                let problem = format!("this browser would not keep `{name}`: {cause}; {remedy}");
                return self.client.fail_save(&problem);
            }
        });
        if self.client.finish_save(&ticket) {
            let superseded = self.files.unsaved.take().filter(|name| path != Path::new(name));
            superseded.inspect(|name| self.page.delete_kept(name));
            self.client.set_file(Some(path));
            self.client.link_mut().note_saved_alone(&ticket.document);
        }
    }

    /// Shows a problem until it is dismissed.
    pub fn fail(&mut self, problem: String) {
        self.client.set_problem(Cause::Command, Some(&problem));
    }
}

impl Seat {
    /// Carries out a command that the client has handed back.
    pub(super) fn room_command(&mut self, command: RoomCommand) {
        let outcome = match command {
            RoomCommand::Open(path) => self.open(Some(path), false),
            RoomCommand::File(FileCommand::New) => self.open(None, false),
            RoomCommand::File(FileCommand::OpenAlone(path)) => self.open(path, true),
            RoomCommand::SaveCopy(path) => return self.save(path, true),
            RoomCommand::File(FileCommand::Save { path, downloads }) => {
                return self.save(path, downloads);
            }
            RoomCommand::File(FileCommand::Delete(path)) => return self.delete(&path),
            RoomCommand::File(FileCommand::Import(import)) => self.import(import),
            RoomCommand::Export(path) => self.export(&path, &ExportOptions::default()),
            RoomCommand::File(FileCommand::Export(path, options)) => self.export(&path, &options),
            RoomCommand::Leave => return self.continue_alone(),
            RoomCommand::Host | RoomCommand::Join { .. } => {
                return self
                    .fail("a page cannot host, or change rooms; open that room's link".into());
            }
            RoomCommand::Dismiss | RoomCommand::TeacherCode(_) => return,
        };
        outcome.unwrap_or_else(|error| self.fail(error.to_string()));
    }

    /// Has the browser keep what is unsaved, since a tablet closes a hidden page with no warning.
    pub(super) fn keep_unsaved_work(&mut self) {
        if !self.has_unsaved_work() {
            return;
        }
        let kept = self.overview().files.recent;
        let numbered = (1..).map(|number| format!("{UNSAVED} {number}.toml"));
        let mut names = self
            .files
            .unsaved
            .take()
            .into_iter()
            .chain(numbered.filter(|name| kept.iter().all(|it| it != Path::new(name))));
        let Some(name) = names.next() else { return };
        if let Ok((file, bytes)) = self.scene_as_file(&name, &self.client.begin_save()) {
            self.page.keep(&name, &file, &bytes, false);
        }
        self.files.unsaved = Some(name);
    }

    fn open(&mut self, path: Option<PathBuf>, is_alone: bool) -> formats::Result<()> {
        self.files.opening = None;
        let Some(path) = path else {
            self.switch_to(Opened::default(), None, is_alone);
            return Ok(());
        };
        let (files, own) = match LESSONS.iter().find(|lesson| path == Path::new(lesson.name)) {
            Some(lesson) => (FileSet(vec![(lesson.name.into(), lesson.text.into())]), None),
            None if path.starts_with(UPLOADS) => {
                (std::mem::take(&mut self.files.uploads), self.free_name_for(&path))
            }
            None => {
                self.page.read_kept(&path.to_string_lossy());
                self.files.opening = Some((path, is_alone));
                return Ok(());
            }
        };
        self.switch_to(files.open()?, own, is_alone);
        Ok(())
    }

    /// What an uploaded scene is saved as, unless that would replace another unasked.
    fn free_name_for(&self, upload: &Path) -> Option<PathBuf> {
        let name = Path::new(upload.file_name()?).with_extension("toml");
        let is_free = !self.overview().files.recent.contains(&name);
        ((is_scene(upload) || is_archive(upload)) && is_free).then_some(name)
    }

    fn switch_to(&mut self, opened: Opened, path: Option<PathBuf>, is_alone: bool) {
        let (document, assets) = (opened.document.clone(), &opened.assets);
        if is_alone || self.client.is_cut_off() {
            let link = room_of_one(document, assets.clone(), self.client.link().name());
            self.client.move_to(link, Scene::with_jobs(jobs::deferred()));
        } else {
            self.client.switch(document, assets);
        }
        self.client.adopt(&opened);
        self.client.set_file(path);
        (self.files.source, self.files.unsaved) = (opened.source, None);
    }

    fn continue_alone(&mut self) {
        let link = self.client.link();
        let alone = room_of_one(link.finished().clone(), link.assets().clone(), link.name());
        self.client.continue_in(alone);
    }

    fn save(&mut self, path: PathBuf, downloads: bool) {
        let (name, ticket) = (path.to_string_lossy(), self.client.begin_save());
        let (file, bytes) = match self.scene_as_file(&name, &ticket) {
            Ok(file) => file,
            Err(error) => return self.client.fail_save(&error.to_string()),
        };
        if downloads {
            self.page.download(&file, &bytes);
        }
        self.page.keep(&name, &file, &bytes, true);
        self.files.saving.push_back((ticket, path, downloads));
    }

    /// It is one file, since an iPad keeps only one of several downloads.
    fn scene_as_file(
        &mut self,
        name: &str,
        scene: &SaveTicket,
    ) -> formats::Result<(String, Vec<u8>)> {
        let assets = self.client.link().assets();
        FileSet::of(name, &scene.document, assets, &mut self.files.source)?.into_one()
    }

    fn delete(&mut self, path: &Path) {
        if self.client.file().is_some_and(|own| own == path) {
            self.client.set_file(None);
        }
        self.page.delete_kept(&path.to_string_lossy());
    }

    fn import(&mut self, mut import: Import) -> formats::Result<()> {
        let uploads = std::mem::take(&mut self.files.uploads);
        if uploads.0.is_empty() {
            refuse!("choose or drop the files again");
        }
        import.paths = uploads.0.iter().map(|(name, _)| name.into()).collect();
        self.client.import(import.read(&uploads, &Progress::default())?, &mut self.files.source);
        Ok(())
    }

    fn export(&mut self, path: &Path, options: &ExportOptions) -> formats::Result<()> {
        let (link, name) = (self.client.link(), path.to_string_lossy());
        options.check(path)?;
        let exported = if is_page(path) {
            let scene = ScenePage::new(link.finished(), link.assets())?;
            self.page.download_page(&name, PageExport(scene));
            Default::default()
        } else {
            let (bytes, exported) = self.client.scene_to_export()().export_bytes(path, options)?;
            self.page.download(&name, &bytes);
            exported
        };
        self.client.report_export(&name, &exported);
        Ok(())
    }
}

/// It is never opened to others, so its seed need be no secret.
fn room_of_one(document: Document, assets: Assets, name: &str) -> Link {
    Link::alone_seeded(document, assets, name, super::now().as_micros())
}
