//! `lissom render`.

use crate::values;
use anyhow::{anyhow, ensure};
use lissom::app::{self, Still};
use lissom::document::View;
use lissom::glam::{UVec2, Vec3};
use lissom::parameter::Parameters;
use lissom::{files, scene::Scene};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a model file or a lesson's name. Without it, the gallery.
    scene: Option<PathBuf>,
    /// The PNG file to write.
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// The size in pixels, of each eye if there are two.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    size: UVec2,
    /// Draws the left and the right eye side by side.
    #[arg(long)]
    stereo: bool,
    /// The moment of any animation, in seconds.
    #[arg(long, value_name = "T", default_value_t = 0.0, value_parser = values::seconds, allow_hyphen_values = true)]
    time: f64,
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

pub fn run(args: Args) -> anyhow::Result<()> {
    let is_png = args.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    ensure!(is_png, "cannot write `{}`: a picture's name must end in .png", args.output.display());
    let opened = app::open_scene(args.scene.as_deref())?;
    let view = opened.document.settings().view;
    let view = view.eye(args.eye.unwrap_or(view.eye)).look_at(args.look_at.or(view.look_at));
    view.validate()
        .map_err(|_| anyhow!("--look-at is the same point as --eye; move one of them"))?;

    let mut still = Still::default();
    (still.size, still.stereo, still.view) = (args.size, args.stereo, Some(view));
    (still.show, still.handles) = (args.show, !args.no_handles);
    Ok(files::write_png(&still.of(&Scene::at(&opened, args.time))?, &args.output)?)
}
