//! The stereo "tubes" benchmark: a field of Bézier tubes, every one of which bends every frame.
//! `benches/peer-bevy` draws the same in Bevy, and `scripts/bench` compares the two.
//!
//! ```text
//! cargo run --release --example tubes -- --tubes 1000 --frames 30 --png tubes.png
//! ```

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, value_parser};
use lissom::avatar::{Hand, Pose, Presence};
use lissom::document::{Camera, Color, Image, Object, PersonId, Settings, Shading, Shape};
use lissom::geometry::{Frame, Path, Tube};
use lissom::glam::{Quat, UVec2, Vec3, Vec4, vec3, vec4};
use lissom::gpu::{self, Gpu, Request};
use lissom::render::{Eye, Options, Renderer, Statistics};
use lissom::scene::{DrawList, Guest, Scene, color_of_seat};
use std::{f32::consts::TAU, path::PathBuf, sync::Arc, time::Instant};

const FRAMES_A_SECOND: f32 = 90.0;
const SETTLE_FRAMES: u32 = 10;

/// Times a field of bending tubes in stereo, and prints one line of JSON.
#[derive(Parser)]
struct Args {
    /// How many tubes there are
    #[arg(long, value_parser = value_parser!(u32).range(1..=4_000_000))]
    tubes: u32,
    /// How many frames are timed
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    frames: u32,
    /// The width and height of each eye, in pixels
    #[arg(long, default_value_t = 1024)]
    size: u32,
    /// Samples in each pixel
    #[arg(long, default_value = "4", value_parser = PossibleValuesParser::new(["1", "4"]).try_map(|it| it.parse::<u32>()))]
    msaa: u32,
    /// Faces along each tube [default: by its size on screen]
    #[arg(long, value_parser = value_parser!(u32).range(1..=2048))]
    segments: Option<u32>,
    /// Faces around each tube [default: by its size on screen]
    #[arg(long, value_parser = value_parser!(u32).range(3..=512))]
    sides: Option<u32>,
    /// How many pixels a tube's triangles may stray from it [default: the renderer's own]
    #[arg(long)]
    tolerance: Option<f32>,
    /// How a tube's cross-section turns
    #[arg(long, default_value = "fixed", value_parser = ["fixed", "follow"])]
    frame: String,
    /// Leaves all that the peer lacks as Lissom has it: the `follow` frame, caps, physical shading,
    /// shadows, the floor and the sky
    #[arg(long, conflicts_with = "frame")]
    defaults: bool,
    /// Keeps the tubes as they are at frame 0, and turns and moves the head instead
    #[arg(long)]
    still: bool,
    /// With --still, has a system borrow the world all the same, so that each tube must be checked
    #[arg(long, requires = "still")]
    borrowed: bool,
    /// Where the tubes are bent. The peer has a second mode
    #[arg(long, default_value = "gpu", value_parser = ["gpu"])]
    mode: String,
    /// How many people stand among the tubes and wave
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..=1000))]
    avatars: u32,
    /// Lets the GPU finish each frame before the next begins, so that a software driver does not
    /// share the processor with the work that `cpu_ms_median` times
    #[arg(long)]
    one_at_a_time: bool,
    /// Saves the left eye at frame 0
    #[arg(long)]
    png: Option<PathBuf>,
    /// Reports the PSNR of the left eye at frame 0 against this picture
    #[arg(long)]
    against: Option<PathBuf>,
}

/// The component that makes a tube sway.
struct Sway {
    phase: f32,
    height: f32,
}

fn plant(scene: &mut Scene, args: &Args) {
    let grid = f64::from(args.tubes).sqrt().ceil() as u32;
    let cell = 8.0 / grid as f32;
    let height = (1.5 * cell).min(1.5);
    let frame = if args.frame == "fixed" { Frame::Fixed } else { Frame::Follow };
    for index in 0..args.tubes {
        let (column, row) = ((index % grid) as f32 + 0.5, (index / grid) as f32 + 0.5);
        let foot = vec3(column * cell - 4.0, 0.0, -2.0 - row * cell);
        let tube = Tube::along(Path::straight(foot, foot + height * Vec3::Y));
        let tube = tube.radius(0.04 * height).caps(args.defaults).frame(frame);
        let mut object = Object::from(tube.sides(args.sides).segments(args.segments));
        let color = 0.5 + 0.4 * (index as f32 + vec3(0.0, 2.0, 4.0)).map(f32::cos);
        object.material.color = Some(Color::from_linear(color));
        if !args.defaults {
            object.material.shading = Some(Shading::Simple);
            object.material.two_sided = Some(false);
        }
        let (entity, sway) = (scene.spawn(object), Sway { phase: 0.37 * index as f32, height });
        scene.world_mut().insert_one(entity, sway).expect("it has just been spawned");
    }
}

fn sway(scene: &mut Scene, time: f32) {
    for (sway, shape) in scene.world_mut().query_mut::<(&Sway, &mut Shape)>() {
        if let Some([foot, _, bend, tip]) = shape.path_mut().map(Path::points_mut) {
            // The second and the fourth are cosines.
            let angles = (2.0 * time + sway.phase) * vec4(1.0, 1.0, 1.3, 0.7);
            let by = sines(angles / TAU + vec4(0.0, 0.25, 0.0, 0.25));
            bend.at = foot.at + sway.height * vec3(0.3 * by.x, 2.0 / 3.0, 0.3 * by.y);
            tip.at = foot.at + sway.height * vec3(0.5 * by.z, 1.0, 0.5 * by.w);
        }
    }
}

/// Four sines at once, of angles in turns, to within 4e-6.
fn sines(turns: Vec4) -> Vec4 {
    let turns = turns - (turns + 0.5).floor();
    let x = TAU * turns.min(0.5 - turns).max(-0.5 - turns);
    let term = |rest: Vec4, divisor: &f32| 1.0 - rest * x * x * divisor.recip();
    x * [72.0, 42.0, 20.0, 6.0].iter().fold(Vec4::ONE, term)
}

fn guest(seat: u32, time: f32) -> Guest<'static> {
    let head = vec3((seat % 6) as f32 - 2.5, 1.6, -4.0 - (seat / 6) as f32);
    let hands = [-1.0, 1.0].map(|side: f32| {
        let wave = 0.1 * (3.0 * time + seat as f32 + side).sin();
        let wrist = Pose::new(head + vec3(0.3 * side, wave - 0.3, -0.3), Quat::IDENTITY);
        Some(Hand::at(wrist).curls([0.3 + wave; 5]))
    });
    let presence = Presence::new(Pose::new(head, Quat::IDENTITY), hands);
    Guest::new(PersonId(seat + 1), "Guest", color_of_seat(seat), presence)
}

fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.sun = settings.sun.direction(vec3(0.3, 1.0, 0.5)).shadows(false);
    settings.sky.background = Some(Color::from_linear(vec3(0.02, 0.02, 0.03)));
    settings.floor.visible = false;
    settings
}

struct Bench {
    scene: Scene,
    avatars: u32,
    one_at_a_time: bool,
    still: bool,
    borrowed: bool,
    settings: Arc<Settings>,
    list: DrawList,
    renderer: Renderer,
    target: gpu::Image,
    head: Eye,
}

/// One frame's times, in milliseconds.
struct Timed {
    whole: f64,
    /// Of the systems, from the swaying to the draw list.
    scene: f64,
    statistics: Statistics,
}

impl Bench {
    fn new(gpu: &Gpu, args: &Args) -> Result<Self> {
        let (mut scene, mut options) = (Scene::new(), Options::pictures());
        options.multisample = args.msaa > 1;
        options.quality.tolerance = args.tolerance.unwrap_or(options.quality.tolerance);
        // The peer draws all that it is asked to, however many tubes and faces that is.
        options.budget = Some(u64::MAX);
        plant(&mut scene, args);
        sway(&mut scene, 0.0);
        let (renderer, size) = (Renderer::new(gpu, options)?, UVec2::splat(args.size));
        Ok(Self {
            scene,
            avatars: args.avatars,
            one_at_a_time: args.one_at_a_time,
            still: args.still,
            borrowed: args.borrowed,
            settings: Arc::new(if args.defaults { Settings::default() } else { settings() }),
            list: DrawList::default(),
            target: renderer.offscreen(size, 2)?,
            renderer,
            head: Eye::of(&Camera::default().fov(90.0), size),
        })
    }

    /// Frames overlap, as the peer's do: each call submits one, and waits until the GPU has
    /// finished one more. So its time is the interval between finished frames.
    fn frame(&mut self, number: u32) -> Result<Timed> {
        let (start, time) = (Instant::now(), number as f32 / FRAMES_A_SECOND);
        let mut head = self.head;
        if self.still {
            // About 60° and half a metre in a second.
            head.pose.orientation *= Quat::from_rotation_y(0.2 * (5.0 * time).sin());
            head.pose.position += 0.1 * vec3((5.0 * time).sin(), 0.0, (3.0 * time).sin());
            if self.borrowed {
                self.scene.world_mut();
            }
        } else {
            sway(&mut self.scene, time);
        }
        self.scene.seat((0..self.avatars).map(|seat| guest(seat, time)), 1.0 / FRAMES_A_SECOND);
        self.scene.update(time.into());
        self.scene.draw(&[], &mut self.list);
        self.list.settings = self.settings.clone();
        let scene = milliseconds_since(start);
        let statistics = self.renderer.draw(&self.list, &head.pair(), &self.target)?;
        if self.one_at_a_time {
            self.renderer.wait()?;
        }
        Ok(Timed { whole: milliseconds_since(start), scene, statistics })
    }

    fn left_eye(&self) -> Result<Image> {
        let Image { width, height, rgba } = self.renderer.read(&self.target)?;
        let left_halves = rgba.chunks(2 * width as usize).step_by(2);
        Ok(Image { width: width / 2, height, rgba: left_halves.collect::<Vec<_>>().concat() })
    }
}

fn main() -> Result<()> {
    let (start, mut args) = (Instant::now(), Args::parse());
    if args.defaults {
        args.frame = "follow".into();
    }
    let gpu = Gpu::new(&Request::default())?;
    let mut bench = Bench::new(&gpu, &args)?;
    bench.frame(0)?;
    let picture = bench.left_eye()?;
    let startup = milliseconds_since(start);
    if let Some(path) = &args.png {
        lissom::files::write_png(&picture, path)?;
    }
    let psnr = args.against.as_deref().map(|path| psnr(&picture, path)).transpose()?;

    (0..SETTLE_FRAMES).try_for_each(|_| bench.frame(0).map(drop))?;
    let frames = (0..args.frames).map(|frame| bench.frame(frame)).collect::<Result<Vec<_>>>()?;
    bench.renderer.wait()?;

    let rank = |fraction: f64, of: fn(&Timed) -> f64| {
        let mut values: Vec<_> = frames.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        rounded(values[(fraction * values.len() as f64).ceil() as usize - 1])
    };
    let mean = frames.iter().map(|it| it.whole).sum::<f64>() / frames.len() as f64;
    let line = serde_json::json!({
        "engine": "lissom",
        "version": env!("CARGO_PKG_VERSION"),
        "device": gpu.name(),
        "tubes": args.tubes,
        "avatars": args.avatars,
        "size": args.size,
        "msaa": args.msaa,
        "mode": args.mode,
        "frame": args.frame,
        "frame_ms_median": rank(0.5, |it| it.whole),
        "frame_ms_p99": rank(0.99, |it| it.whole),
        "frame_ms_mean": rounded(mean),
        "scene_ms_median": rank(0.5, |it| it.scene),
        "cpu_ms_median": rank(0.5, |it| it.scene + it.statistics.prepare.as_secs_f64() * 1e3),
        "gpu_ms_median": rank(0.5, |it| it.statistics.gpu_eyes.as_secs_f64() * 1e3),
        "draws": frames[0].statistics.draws,
        "triangles": frames[0].statistics.triangles,
        "shadow_triangles": frames[frames.len() - 1].statistics.shadow_triangles,
        "uploaded_kb_median": rank(0.5, |it| it.statistics.uploaded as f64 / 1e3),
        "psnr_db": psnr.map(rounded),
        "startup_ms": rounded(startup),
        "peak_rss_mb": peak_rss_mb().map(rounded),
    });
    println!("{line}");
    Ok(())
}

/// Over the red, green and blue bytes.
fn psnr(ours: &Image, path: &std::path::Path) -> Result<f64> {
    let theirs = lissom::files::decode_image(&std::fs::read(path)?)?;
    let same_size = (ours.width, ours.height) == (theirs.width, theirs.height);
    ensure!(same_size, "{} is {theirs:?}, but the eye is {ours:?}", path.display());
    let bytes = ours.rgba.iter().zip(&theirs.rgba);
    let squares: f64 = bytes.map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    Ok(10.0 * (255.0 * 255.0 * 0.75 * ours.rgba.len() as f64 / squares).log10())
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}

/// Linux only.
fn peak_rss_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
