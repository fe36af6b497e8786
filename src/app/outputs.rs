//! The `render` and `export` commands, which turn one moment of a scene into a file.

use super::{Error, Result, Still, values};
use crate::document::{Id, View};
use crate::files::{self, ExportOptions, Opened};
use crate::page::{self, Embedded, ScenePage};
use crate::parameter::{Parameters, suggest};
use crate::scene::Scene;
use glam::{UVec2, Vec3};
use std::path::{Path, PathBuf};

/// The flags of `render`.
#[derive(clap::Args)]
pub struct Render {
    /// The PNG file to write.
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// The size in pixels, of each eye if there are two.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    size: UVec2,
    /// Draws the left and the right eye side by side.
    #[arg(long)]
    stereo: bool,
    #[command(flatten)]
    moment: Moment,
    /// Where to look from, if not the scene's `view` or 0,1.6,0.
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    eye: Option<Vec3>,
    /// What to look at, if not the scene's `view` or along -Z.
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    look_at: Option<Vec3>,
    /// Teaching views to show: wireframe, normals, frames, polygon, uv or rest.
    #[arg(long, value_name = "VIEW,...", value_delimiter = ',')]
    show: Vec<View>,
    /// Leaves out the handles and sliders.
    #[arg(long)]
    no_handles: bool,
}

/// The flags of `export`.
#[derive(clap::Args)]
pub struct Export {
    /// The file to write, ending in .3mf, .glb, .obj or .stl for a model, or in .html for a web page.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Writes only the object of this name, with its children. It may be repeated.
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Writes STL or 3MF for a 3D printer: in millimetres, with z up, in the middle of the bed.
    /// A single object from --only stands on its own axis.
    #[arg(long)]
    print: bool,
    /// How tall the print is, in millimetres [default: its true size].
    #[arg(long, value_name = "MM", requires = "print", allow_hyphen_values = true)]
    height: Option<f32>,
    #[command(flatten)]
    moment: Moment,
}

#[derive(clap::Args)]
struct Moment {
    /// The moment to show, in seconds. Animations and any systems run up to it.
    #[arg(long, value_name = "T", default_value_t = 0.0, value_parser = values::seconds, allow_hyphen_values = true)]
    time: f64,
    /// The step of a lesson to show, from 1 [default: the first].
    #[arg(long, value_name = "N")]
    step: Option<u32>,
}

impl Moment {
    fn check(&self, opened: &Opened) -> Result<u32> {
        let (step, last) = (self.step.unwrap_or(1), opened.document.settings().last_step());
        let problem = || format!("there is no step {step}; this scene has {last}, counted from 1");
        (1..=last).contains(&step).then_some(step).ok_or_else(|| Error::Arguments(problem()))
    }

    fn scene(&self, opened: &Opened, at: impl FnOnce(&Opened, f64) -> Scene) -> Result<Scene> {
        let step = self.check(opened)?;
        let mut scene = at(opened, self.time);
        if step > 1 {
            scene.show_step(step);
        }
        Ok(scene)
    }
}

impl Render {
    /// Writes the picture. `at` brings the scene to a moment, as [`Scene::at`] does.
    pub fn run(
        self,
        open: impl FnOnce() -> Result<Opened>,
        at: impl FnOnce(&Opened, f64) -> Scene,
    ) -> Result {
        let Self { output, size, stereo, moment, eye, look_at, show, no_handles } = self;
        if !output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
            let name = output.display();
            return Err(Error::Arguments(format!(
                "cannot write `{name}`: a picture's name must end in .png"
            )));
        }
        let opened = open()?;
        check_not_read(&output, &opened)?;
        let view = opened.document.settings().during(moment.check(&opened)?).view;
        let view = view.eye(eye.unwrap_or(view.eye)).look_at(look_at.or(view.look_at));
        view.validate().map_err(|_| {
            Error::Arguments("--look-at is the same point as --eye; move one of them".into())
        })?;
        let still = Still { size, stereo, view: Some(view), show, handles: !no_handles };
        Ok(files::write_png(&still.of(&moment.scene(&opened, at)?)?, &output)?)
    }
}

impl Export {
    /// Writes the objects. `at` brings the scene to a moment, as [`Scene::at`] does.
    pub fn run(
        self,
        open: impl FnOnce() -> Result<Opened>,
        at: impl FnOnce(&Opened, f64) -> Scene,
    ) -> Result {
        let mut options =
            ExportOptions { only: Vec::new(), print: self.print, height: self.height };
        if !page::is_page(&self.output) && !self.print {
            let remedy = |error| Error::Arguments(format!("{error}, or in .html for a web page"));
            crate::formats::ExportFormat::of(&self.output).map_err(remedy)?;
        }
        let opened = open()?;
        options.only = self.only.iter().map(|name| named(name, &opened)).collect::<Result<_>>()?;
        options.check(&self.output).map_err(|error| Error::Arguments(error.to_string()))?;
        check_not_read(&self.output, &opened)?;
        if opened.document.objects().any(|(_, object)| object.shaders().next().is_some()) {
            log::warn!(
                "your own shaders run only in Vulkan, so the export leaves out what they do"
            );
        }
        if page::is_page(&self.output) {
            return Ok(write_page(&opened, &self.output)?);
        }
        let exported = self.moment.scene(&opened, at)?.export_with(&self.output, &options)?;
        if let Some(Vec3 { x, y, z }) = exported.size {
            log::info!("the print is {x:.1} mm wide, {y:.1} mm deep and {z:.1} mm tall");
        }
        Ok(())
    }
}

fn named(name: &str, Opened { document, .. }: &Opened) -> Result<Id> {
    document.named(name).ok_or_else(|| {
        let names = document.objects().filter_map(|(_, object)| object.name.as_deref());
        let advice = suggest(name, names);
        Error::Arguments(format!("no object is called `{}`; {advice}", name.escape_debug()))
    })
}

/// Writes one file that holds the scene and the browser client.
pub(super) fn write_page(opened: &Opened, path: &Path) -> files::Result<()> {
    let html = Embedded::get().scene_page(ScenePage::new(&opened.document, &opened.assets)?);
    files::write_atomically(path, |file| file.write_all(html.as_bytes()))
}

fn check_not_read(output: &Path, opened: &Opened) -> Result {
    opened.check_not_read(output).map_err(|error| Error::Arguments(error.to_string()))
}
