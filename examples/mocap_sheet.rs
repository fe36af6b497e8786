//! Plays a clip through an avatar, and draws a contact sheet with a bead at each true elbow.
//!
//!     cargo run --example mocap_sheet -- CLIP.csv OUT.png --eye-height 1.63

mod mocap_clips;

use clap::Parser;
use lissom::avatar::Proportions;
use lissom::document::{Camera, Image, PersonId};
use lissom::glam::{UVec2, Vec3};
use lissom::gpu::{Gpu, Request};
use lissom::render::{Eye, Options, Renderer};
use lissom::scene::{DrawList, Guest, Scene, Style, color_of_seat};
use std::path::PathBuf;

const COLUMNS: usize = 8;
const ROWS: usize = 3;
const CELL: UVec2 = UVec2::new(200, 240);

/// Draws 24 frames of a clip as an avatar.
#[derive(Parser)]
#[command(name = "mocap_sheet")]
struct Args {
    /// A clip with all 34 columns.
    clip: PathBuf,
    /// The PNG file to write.
    output: PathBuf,
    /// From the floor to the eyes, standing.
    #[arg(long, value_name = "M", default_value_t = Proportions::USUAL_EYE_HEIGHT)]
    eye_height: f32,
    /// The time of the first picture, in seconds.
    #[arg(long, value_name = "T", default_value_t = 0.0)]
    from: f64,
    /// Frames from one picture to the next [default: so that the sheet covers the clip]
    #[arg(long, value_name = "N")]
    every: Option<usize>,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let frames = mocap_clips::read(&args.clip, mocap_clips::columns().len())?;
    let first = frames.iter().take_while(|frame| frame.time < args.from).count();
    let every = args.every.unwrap_or((frames.len() - first) / (COLUMNS * ROWS)).max(1);

    let gpu = Gpu::new(&Request::default())?;
    let mut renderer = Renderer::new(&gpu, Options::pictures())?;
    let (mut scene, mut list) = (Scene::new(), DrawList::default());
    let (mut cells, mut last) = (Vec::new(), 0.0);
    for (index, frame) in frames.iter().enumerate() {
        let name = &format!("{:.2} s", frame.time);
        let presence = frame.presence.eye_height(args.eye_height);
        let guest = Guest::new(PersonId(1), name, color_of_seat(0), presence);
        scene.seat([guest].into_iter(), (frame.time - last) as f32);
        last = frame.time;
        if index < first || (index - first) % every != 0 || cells.len() == COLUMNS * ROWS {
            continue;
        }
        scene.draw(&[], &mut list);
        let [left, right, elbows @ ..] = frame.truth;
        for elbow in elbows {
            let mut bead = scene.knobs().ball(elbow, 0.025, Vec3::X);
            bead.style = Style::Revealed;
            list.items.push(bead);
        }
        // From in front of the true shoulders, and a little to one side.
        let (middle, across) = (left.midpoint(right) - 0.1 * Vec3::Y, (right - left).normalize());
        let eye = middle + 2.4 * Vec3::Y.cross(across) + 0.9 * across + 0.2 * Vec3::Y;
        let camera = Camera::default().eye(eye).look_at(middle).fov(34.0);
        cells.push(renderer.picture(&list, &[Eye::of(&camera, CELL)], CELL)?);
    }
    drop(renderer);
    gpu.shut_down();
    Ok(lissom::files::write_png(&sheet(&cells), &args.output)?)
}

fn sheet(cells: &[Image]) -> Image {
    let (width, height) = (CELL.x * COLUMNS as u32, CELL.y * ROWS as u32);
    let (mut rgba, line) = (vec![0; 4 * (width * height) as usize], 4 * CELL.x as usize);
    for (index, cell) in cells.iter().enumerate() {
        let first = index / COLUMNS * COLUMNS * CELL.y as usize + index % COLUMNS;
        let lines = rgba.chunks_mut(line).skip(first).step_by(COLUMNS);
        lines.zip(cell.rgba.chunks(line)).for_each(|(to, from)| to.copy_from_slice(from));
    }
    Image { width, height, rgba }
}
