//! The `collect` command, which turns a saved room into something to grade.

mod file_names;
mod table;

use super::{Error, Result, Still, hosting::register_file};
use crate::document::{Document, Image, sort_key};
use crate::files::{self, Opened};
use crate::gpu::{Gpu, Request};
use crate::render::{Options, Renderer};
use crate::room::{Attendee, Register};
use crate::scene::Scene;
use glam::UVec2;
use std::path::PathBuf;

const TABLE: &str = "class.csv";
/// Of the picture of one step.
const SIZE: UVec2 = UVec2::new(1280, 720);

const EXAMPLES: &str = "\
Examples:
  lissom collect monday.toml -o monday            Ada.toml, Ada.png and so on, and class.csv
  lissom collect monday.backup-2.toml -o before   the class as it was before a reset or a switch";

/// The arguments of `collect`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Collect {
    /// The file that the room was saved to, or one of its backups.
    save: PathBuf,
    /// The folder to write into. It is made if need be.
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Collect {
    /// Writes the table and the scenes, and then the pictures, which alone need Vulkan.
    pub fn run(&self) -> Result {
        let (saved, folder) = (files::open(&self.save)?, &self.output);
        let register = register_file::read(&files::follow_links(&self.save))?;
        let students = students(register.as_ref(), &saved.document);
        let name = self.save.display();
        if students.is_empty() {
            let problem = format!(
                "no student has been in `{name}`; name the file that the room was saved to"
            );
            return Err(Error::Arguments(problem));
        }
        if register.is_none() {
            log::warn!("there is no `{name}.register`, so attendance and answers are left out");
        }
        std::fs::create_dir_all(folder)
            .map_err(|error| files::Error::io("write", folder, &error))?;
        saved.check_not_read(&folder.join(TABLE))?;

        let (mut names, mut stems) = (file_names::FileNames::new(folder, &saved.files), Vec::new());
        let mut source = saved.source.clone();
        for student in &students {
            stems.push(names.choose(&student.name));
            let path = names.path(&stems[stems.len() - 1], "toml");
            source.save(&saved.document.work_of(&student.name), &saved.assets, path)?;
        }
        let table = table::of(&students, &stems, &saved.document);
        files::write_atomically(&folder.join(TABLE), |file| file.write_all(&table))?;

        let step = register.map_or(1, |it| it.step).clamp(1, saved.document.settings().last_step());
        let pictures =
            students.iter().zip(&stems).map(|(it, stem)| (&*it.name, names.path(stem, "png")));
        draw_all(&saved, step, pictures).inspect_err(|_| {
            log::warn!("the scenes and `{TABLE}` are written, but not all of the pictures");
        })?;
        let (count, plural) = (students.len(), if students.len() == 1 { "" } else { "s" });
        log::info!(
            "wrote `{TABLE}` and the work of {count} student{plural} to `{}`",
            folder.display()
        );
        Ok(())
    }
}

/// Those of the register, and any others who own a copy, in order of name.
fn students(register: Option<&Register>, scene: &Document) -> Vec<Attendee> {
    let mut students = register.map(|it| it.students.clone()).unwrap_or_default();
    for name in scene.copies().flat_map(|(_, copy)| &copy.owners) {
        if students.iter().all(|student| student.name != *name) {
            students.push(Attendee { name: name.clone(), ..Attendee::default() });
        }
    }
    students.sort_by_cached_key(|student| sort_key(&student.name));
    students
}

/// A picture has the step of each of its student's copies, one below another, or else `last_step`.
fn draw_all<'a>(
    saved: &Opened,
    last_step: u32,
    pictures: impl Iterator<Item = (&'a str, PathBuf)>,
) -> Result {
    let gpu = Gpu::new(&Request::default())?;
    let draw = || -> Result {
        let (mut renderer, room) = (Renderer::new(&gpu, Options::pictures())?, &saved.document);
        for (student, path) in pictures {
            let own = room.copies().filter(|(_, copy)| copy.is_owned_by(student));
            let first_step =
                |id| (1..=room.settings().last_step()).find(|at| room.is_in_step(id, *at));
            let mut steps: Vec<_> = own.filter_map(|(id, _)| first_step(id)).collect();
            steps.extend(steps.is_empty().then_some(last_step));
            steps.sort_unstable();
            steps.dedup();
            let mut scene =
                Scene::at(&Opened { document: room.work_of(student), ..saved.clone() }, 0.0);
            let mut whole = Image { width: SIZE.x, ..Image::default() };
            for step in steps {
                scene.show_step(step);
                let (list, eyes) = Still { size: SIZE, ..Still::default() }.compose(&scene);
                whole.rgba.extend(renderer.picture(&list, &eyes, SIZE)?.rgba);
                whole.height += SIZE.y;
            }
            files::write_png(&whole, &path)?;
        }
        Ok(())
    };
    let drawn = draw();
    gpu.shut_down();
    drawn
}
