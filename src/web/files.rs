//! Opening, saving and exporting, as uploads and downloads.

use super::{jobs, page::Page, seat::Seat};
use crate::client::Cause;
use crate::document::{Assets, Document};
use crate::formats::{self, ExportOptions, FileSet, LESSONS, Opened, refuse};
use crate::interact::RoomCommand;
use crate::page::{ScenePage, is_page};
use crate::scene::Scene;
use crate::session::Link;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::io::{self, Write};
use std::path::Path;
use wasm_bindgen::prelude::*;

/// The most bytes in the files of one upload. A page has less memory than a program.
const UPLOAD_BYTES: usize = 128 << 20;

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
    pub fn alone(names: Vec<String>, contents: Vec<String>, page: Page) -> Result<Seat, JsError> {
        let decoded = contents.into_iter().map(|text| BASE64_STANDARD.decode(text));
        let files = names.into_iter().zip(decoded.collect::<Result<Vec<_>, _>>()?);
        let opened = FileSet(files.collect()).open()?;
        let mut seat =
            Seat::new(room_of_one(opened.document.clone(), opened.assets.clone(), "You"), page);
        seat.client.adopt(&opened);
        Ok(seat)
    }

    /// Begins an upload of so many bytes, or says why not and gives false.
    #[wasm_bindgen(js_name = beginUpload)]
    pub fn begin_upload(&mut self, bytes: f64) -> bool {
        self.uploads = FileSet::default();
        let fits = bytes <= UPLOAD_BYTES as f64;
        if !fits {
            let limit = UPLOAD_BYTES >> 20;
            self.fail(format!("a page opens at most {limit} MiB at once; open it on the host"));
        }
        fits
    }

    /// Adds a file to the upload.
    pub fn upload(&mut self, name: String, bytes: Vec<u8>) {
        self.uploads.0.push((name, bytes));
    }

    /// Opens the upload, after asking if anyone's work could be lost.
    #[wasm_bindgen(js_name = finishUpload)]
    pub fn finish_upload(&mut self) {
        let Some(path) = self.uploads.main().map(Path::to_owned) else { return };
        let overview = self.overview();
        self.desk.panel.open(path, &overview);
        self.lay_out();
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
            RoomCommand::Open(path) => self.open(&path),
            RoomCommand::SaveCopy(path) => self.save_copy(&path.to_string_lossy()),
            RoomCommand::Export(path) => self.export(&path),
            RoomCommand::Leave => return self.continue_alone(),
            RoomCommand::Host | RoomCommand::Join { .. } => {
                return self
                    .fail("a page cannot host, or change rooms; open that room's link".into());
            }
            RoomCommand::Dismiss | RoomCommand::TeacherCode(_) => return,
        };
        outcome.unwrap_or_else(|error| self.fail(error.to_string()));
    }

    fn open(&mut self, path: &Path) -> formats::Result<()> {
        let files = match LESSONS.iter().find(|lesson| path == Path::new(lesson.name)) {
            _ if self.uploads.main() == Some(path) => std::mem::take(&mut self.uploads),
            Some(lesson) => FileSet(vec![(lesson.name.into(), lesson.text.into())]),
            None => refuse!("choose or drop `{}` again", path.display()),
        };
        let opened: Opened = files.open()?;
        if self.client.is_cut_off() {
            let link = room_of_one(
                opened.document.clone(),
                opened.assets.clone(),
                self.client.link().name(),
            );
            self.client.move_to(link, Scene::with_jobs(jobs::deferred()));
        } else {
            self.client.switch(opened.document.clone(), &opened.assets);
        }
        self.client.adopt(&opened);
        self.source = opened.source;
        Ok(())
    }

    fn continue_alone(&mut self) {
        let link = self.client.link();
        let alone = room_of_one(link.finished().clone(), link.assets().clone(), link.name());
        self.client.continue_in(alone);
    }

    fn save_copy(&mut self, name: &str) -> formats::Result<()> {
        let (scene, assets) = (self.client.link().finished().clone(), self.client.link().assets());
        let (name, bytes) = match FileSet::of(name, &scene, assets, &mut self.source)? {
            FileSet(mut files) if files.len() == 1 => files.remove(0),
            // An iPad keeps only one of several downloads.
            files => {
                let bytes =
                    zipped(&files).map_err(|error| formats::Error::new(error.to_string()))?;
                (Path::new(name).with_extension("zip").display().to_string(), bytes)
            }
        };
        self.page.download(&name, &bytes);
        self.client.mark_saved(scene);
        self.client.notify(format!("downloading `{name}`"));
        Ok(())
    }

    fn export(&mut self, path: &Path) -> formats::Result<()> {
        let (link, name) = (self.client.link(), path.to_string_lossy());
        if is_page(path) {
            let scene = ScenePage::new(link.finished(), link.assets())?;
            self.page.download_page(&name, PageExport(scene));
        } else {
            let (document, assets) = (link.finished().clone(), link.assets().clone());
            let scene = Scene::at(&Opened { document, assets, ..Opened::default() }, link.time());
            let (bytes, _) = scene.export_bytes(path, &ExportOptions::default())?;
            self.page.download(&name, &bytes);
        }
        self.client.notify(format!("downloading `{name}`"));
        Ok(())
    }
}

fn zipped(FileSet(files): &FileSet) -> io::Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// It is never opened to others, so its seed need be no secret.
fn room_of_one(document: Document, assets: Assets, name: &str) -> Link {
    Link::alone_seeded(document, assets, name, super::now().as_micros())
}
