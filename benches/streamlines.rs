//! What it costs to move and to pick a tangle of streamlines.
//!
//! Every point of 5,000 tubes moves in every frame. Times are the processor's, on all threads. A frame
//! runs from the system that moves them to the frame plan, for two eyes and the sun's shadows.
//! `cargo bench --bench streamlines -- tangle.png` also saves a picture of them.

use cpu_time::ProcessTime;
use lissom::document::{Assets, Camera, Color, Document, Settings, Shape};
use lissom::geometry::{Path, PathKind, Tube};
use lissom::glam::{Quat, UVec2, Vec3, vec3};
use lissom::gpu::{Gpu, Request};
use lissom::jobs::Jobs;
use lissom::plan::{Capabilities, Eye, Options, Planner, Viewport};
use lissom::render::Renderer;
use lissom::scene::{DrawList, Ray, Scene};

const LINES: u64 = 5000;
const POINTS: usize = 12;
const RADIUS: f32 = 0.002;
const FRAMES: usize = 501;
const SIZE: UVec2 = UVec2::splat(1024);
/// The tangle is a ball about 2 m across.
const CENTER: Vec3 = vec3(0.0, 1.4, 0.0);
/// That of a hand.
const REACH: f32 = 0.03;

/// The component that says where a streamline starts.
struct Seed(Vec3);

fn in_ball(random: &mut fastrand::Rng) -> Vec3 {
    let in_cube = || Vec3::from_array([(); 3].map(|()| 2.0 * random.f32() - 1.0));
    std::iter::repeat_with(in_cube).find(|it| it.length() < 1.0).expect("it has no end")
}

/// Steps of 15 cm through a swirling flow that changes with time, each with the flow's speed.
fn trace(seed: Vec3, time: f32) -> impl Iterator<Item = (Vec3, f32)> {
    let (mut at, drift) = (seed, 0.3 * time.sin());
    (0..POINTS).map(move |_| {
        let Vec3 { x, y, z } = at;
        let swirl = vec3(z + 2.0 * x * y, 1.0 - 3.0 * (x * x + z * z) - y * y, 2.0 * y * z - x);
        let (direction, speed) = (swirl + drift * vec3(y, -x, 0.0)).normalize_and_length();
        let here = at;
        at = (at + 0.15 * direction).clamp_length_max(1.1);
        (CENTER + here, speed)
    })
}

fn color(speed: f32) -> Color {
    Color::from_srgb(vec3(0.1, 0.3, 0.9).lerp(vec3(1.0, 0.6, 0.1), (speed / 2.0).min(1.0)))
}

fn streamlines(kind: PathKind, colored: bool) -> impl Iterator<Item = (Seed, Tube)> {
    (0..LINES).map(move |number| {
        let seed = in_ball(&mut fastrand::Rng::with_seed(number));
        let tube = Tube::along(Path::new(kind, trace(seed, 0.0).map(|it| it.0))).radius(RADIUS);
        let colors = trace(seed, 0.0).filter(|_| colored).map(|it| color(it.1));
        (Seed(seed), tube.colors(colors.collect::<Vec<_>>()))
    })
}

fn eye() -> Eye {
    Eye::of(&Camera::default().eye(vec3(0.0, 1.7, 2.6)).look_at(CENTER).fov(60.0), SIZE)
}

struct Tangle {
    scene: Scene,
    list: DrawList,
    planner: Planner,
}

impl Tangle {
    fn new(kind: PathKind, colored: bool) -> Self {
        let mut scene = Scene::new();
        for (seed, tube) in streamlines(kind, colored) {
            let entity = scene.spawn(tube);
            scene.world_mut().insert_one(entity, seed).expect("it is new");
        }
        let planner = Planner::new(Capabilities::default(), Jobs::default());
        Self { scene, list: DrawList::default(), planner }
    }

    /// Says how many are in view.
    fn frame(&mut self, time: f32) -> usize {
        for (Seed(seed), shape) in self.scene.world_mut().query_mut::<(&Seed, &mut Shape)>() {
            let Shape::Tube(Tube { path, colors, .. }) = shape else { continue };
            for (index, (at, speed)) in trace(*seed, time).enumerate() {
                path.points[index].at = at;
                colors.get_mut(index).into_iter().for_each(|own| *own = color(speed));
            }
        }
        self.scene.update(time.into());
        self.scene.draw(&[], &mut self.list);
        let eyes = &eye().pair();
        let viewport = Viewport { eyes, size: SIZE, onlooker: false, passthrough: false };
        let plan = self.planner.plan(&self.list, viewport, &Options::default());
        assert!(plan.visible as u64 > LINES * 9 / 10, "only {} are in view", plan.visible);
        plan.visible
    }
}

/// The times of one kind of work, in milliseconds, and how often it found something.
#[derive(Default)]
struct Times(Vec<f64>, usize);

impl Times {
    fn add(&mut self, work: impl FnOnce() -> bool) {
        let start = ProcessTime::now();
        self.1 += usize::from(work());
        self.0.push(start.elapsed().as_secs_f64() * 1e3);
    }

    fn rank(&mut self, fraction: f64) -> f64 {
        self.0.sort_by(f64::total_cmp);
        self.0[((self.0.len() - 1) as f64 * fraction) as usize]
    }

    fn print(&mut self, what: &str) {
        let (median, worst, hits) = (self.rank(0.5), self.rank(1.0), self.1);
        println!("  {what}: median {median:.2} ms, worst {worst:.2} ms; {hits} of {FRAMES} hit");
    }
}

/// A ray from outside the tangle, that passes so far from its middle.
fn ray(random: &mut fastrand::Rng, offset: f32) -> Ray {
    let direction = in_ball(random).normalize();
    let aside =
        Quat::from_axis_angle(direction, 7.0 * random.f32()) * direction.any_orthonormal_vector();
    Ray { origin: CENTER + offset * aside - 2.0 * direction, direction }
}

const PICKS: [&str; 5] = [
    "rays at the middle",
    "rays that graze it",
    "rays that pass it",
    "rays from inside",
    "touches",
];

/// One of the [`PICKS`].
fn pick(scene: &Scene, kind: usize, shared: bool, random: &mut fastrand::Rng) -> bool {
    let inside = CENTER + in_ball(random);
    let ray = match kind {
        0..=2 => ray(random, [0.1, 1.095, 1.2][kind]),
        3 => Ray { origin: inside, direction: in_ball(random).normalize() },
        _ if shared => return scene.touch(inside, REACH, |_| true).is_some(),
        _ => return scene.touch_entity(inside, REACH, |_| true).is_some(),
    };
    match shared {
        true => scene.pick(ray, |_| true).is_some(),
        false => scene.pick_entity(ray, |_| true).is_some(),
    }
}

fn spawned(kind: PathKind) {
    let (mut plain, mut colored) = (Tangle::new(kind, false), Tangle::new(kind, true));
    let (mut frames, mut picks): ([Times; 2], [Times; PICKS.len()]) = Default::default();
    let mut random = fastrand::Rng::with_seed(1);
    for frame in 0..FRAMES {
        for (tangle, times) in [&mut plain, &mut colored].into_iter().zip(&mut frames) {
            times.add(|| tangle.frame(frame as f32 / 90.0) > 0);
        }
        // Each kind has its turn at being first, when the frame has emptied the caches.
        for kind in (0..PICKS.len()).map(|turn| (turn + frame) % PICKS.len()) {
            picks[kind].add(|| pick(&colored.scene, kind, false, &mut random));
        }
    }
    let [plain, colored] = frames.map(|mut times| times.rank(0.5));
    let (word, ratio) = (kind.word(), colored / plain);
    println!("spawned, {word}: a frame takes {colored:.1} ms, or {plain:.1} plain: {ratio:.2}x");
    picks.iter_mut().zip(PICKS).for_each(|(times, what)| times.print(what));
}

fn shared(kind: PathKind) {
    let objects = streamlines(kind, true).map(|(_, tube)| tube.into());
    let document = Document::new(Settings::default(), objects).expect("the tubes are valid");
    let (mut scene, mut random) = (Scene::new(), fastrand::Rng::with_seed(1));
    scene.sync(&document, &Assets::new());
    scene.update(0.0);
    println!("shared, {}:", kind.word());
    for (kind, what) in PICKS.into_iter().enumerate() {
        let mut times = Times::default();
        (0..FRAMES).for_each(|_| times.add(|| pick(&scene, kind, true, &mut random)));
        times.print(what);
    }
}

fn save_picture(path: &str) -> anyhow::Result<()> {
    let mut tangle = Tangle::new(PathKind::Through, true);
    tangle.frame(0.0);
    let mut renderer = Renderer::new(&Gpu::new(&Request::default())?, Options::pictures())?;
    let target = renderer.offscreen(SIZE, 1)?;
    renderer.draw(&tangle.list, &[eye()], &target)?;
    Ok(lissom::files::write_png(&renderer.read(&target)?, path)?)
}

fn main() -> anyhow::Result<()> {
    for kind in [PathKind::Through, PathKind::Polyline] {
        spawned(kind);
        shared(kind);
    }
    std::env::args().filter(|it| it.ends_with(".png")).try_for_each(|path| save_picture(&path))
}
