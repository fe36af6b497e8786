//! What a frame of the gallery costs at each quality and in a headset with a full class, what a
//! scene's objects cost while they stand still, what a herd of running foxes costs, and the worst
//! frame while a person arrives and a model of a million triangles loads.
//! Frames are drawn off screen. The fox is Khronos's sample, from the folder in `LISSOM_CORPUS`.
//!
//! ```text
//! cargo bench --bench frames
//! ```

#[path = "../tests/gpu/classroom.rs"]
mod classroom;

use anyhow::Result;
use lissom::avatar::{Pose, Presence};
use lissom::document::PersonId;
use lissom::files::{self, Opened, Solid};
use lissom::geometry::{Form, Path, Source, Tube};
use lissom::glam::{Quat, UVec2, Vec3};
use lissom::gpu::{Gpu, Image, Request};
use lissom::render::{Eye, Options, Renderer, Statistics};
use lissom::scene::{DrawList, Guest, KnobState, Scene, color_of_seat};
use std::time::{Duration, Instant};

const GALLERY: &str = include_str!("../assets/lessons/gallery.toml");

struct Viewer {
    scene: Scene,
    guests: Vec<Guest<'static>>,
    list: DrawList,
    renderer: Renderer,
    target: Image,
    eyes: Vec<Eye>,
    time: f64,
}

struct Timed {
    /// What the calling thread used, the driver's share included, up to the submission.
    cpu: Duration,
    /// From the scene's update to the frame plan, on all threads at once.
    prepare: Duration,
    /// Until the GPU has finished.
    whole: Duration,
    statistics: Statistics,
}

impl Viewer {
    fn new(gpu: &Gpu, opened: &Opened, size: UVec2) -> Result<Self> {
        Self::with_eyes(gpu, opened, size, vec![Eye::of(&opened.document.settings().view, size)])
    }

    fn with_eyes(gpu: &Gpu, opened: &Opened, size: UVec2, eyes: Vec<Eye>) -> Result<Self> {
        let (scene, renderer) = (Scene::at(opened, 0.0), Renderer::new(gpu, Options::default())?);
        let (list, target) = (DrawList::default(), renderer.offscreen(size, eyes.len() as u32)?);
        Ok(Self { scene, guests: Vec::new(), list, renderer, target, eyes, time: 0.0 })
    }

    fn frame(&mut self, opened: &Opened) -> Result<Timed> {
        let (start, used) = (Instant::now(), cpu_time::ThreadTime::now());
        let eye = self.eyes[0];
        self.time += 1.0 / 90.0;
        self.list.clear();
        self.scene.sync(&opened.document, &opened.assets);
        self.scene.seat(self.guests.iter().copied(), 1.0 / 90.0);
        self.scene.update(self.time);
        self.scene.draw(&[], &mut self.list);
        self.scene.draw_grips(eye.pose.position, |_| KnobState::Free, &mut self.list);
        let listed = start.elapsed();
        let statistics = self.renderer.draw(&self.list, &self.eyes, &self.target)?;
        let cpu = used.elapsed();
        self.renderer.wait()?;
        Ok(Timed { cpu, prepare: listed + statistics.prepare, whole: start.elapsed(), statistics })
    }

    /// Draws until nothing is loading any more.
    fn settle(&mut self, opened: &Opened) -> Result<Vec<Timed>> {
        let mut frames = vec![self.frame(opened)?];
        loop {
            let loaded = self.scene.loading().is_none();
            if frames.push_mut(self.frame(opened)?).statistics.waiting == 0 && loaded {
                return Ok(frames);
            }
        }
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn gallery(gpu: &Gpu, opened: &Opened) -> Result<()> {
    let mut viewer = Viewer::new(gpu, opened, UVec2::new(1280, 720))?;
    for (fine_shadows, resolution) in [(true, 1.0), (false, 1.0), (false, 0.5)] {
        let quality = &mut viewer.renderer.options.quality;
        (quality.fine_shadows, quality.resolution) = (fine_shadows, resolution);
        viewer.settle(opened)?;
        let mut frames = (0..15).map(|_| viewer.frame(opened)).collect::<Result<Vec<_>>>()?;
        frames.sort_by_key(|frame| frame.whole);
        let Timed { whole, statistics: Statistics { size, gpu_shadows, triangles, .. }, .. } =
            frames[7];
        let (whole, shadows) = (milliseconds(whole), milliseconds(gpu_shadows));
        let kind = if fine_shadows { "fine" } else { "coarse" };
        println!(
            "gallery at {} × {}: {whole:.2} ms, {shadows:.2} of it for {kind} shadows; {triangles} triangles",
            size.x, size.y,
        );
    }
    Ok(())
}

fn class(gpu: &Gpu, opened: &Opened) -> Result<()> {
    for (place, eyes) in classroom::views() {
        let mut viewer = Viewer::with_eyes(gpu, opened, classroom::QUEST, eyes.into())?;
        viewer.guests.extend(classroom::students(eyes));
        viewer.settle(opened)?;
        let Statistics { triangles, draws, shadow_triangles, shadow_draws, .. } =
            viewer.frame(opened)?.statistics;
        println!(
            "a class on a Quest, from {place}: {triangles} triangles in {draws} draws, \
             and {shadow_triangles} in {shadow_draws} for shadows"
        );
    }
    Ok(())
}

fn standing_still(gpu: &Gpu) -> Result<()> {
    let cost = |animate: &str| -> Result<(f64, usize)> {
        let object = |index: u32| {
            let (x, z) = ((index % 100) as f32 * 0.08 - 4.0, (index / 100) as f32 * -0.08 - 2.0);
            let path = "[[0, 0, 0], [0, 0.04, 0], [0.03, 0.08, 0], [0.03, 0.12, 0.05]]";
            let tube = format!("tube = {{ bezier = {path}, radius = 0.005 }}");
            format!("[[object]]\n{tube}\nposition = [{x}, 0, {z}]\n{animate}\n")
        };
        let opened = files::parse(&String::from_iter((0..10_000).map(object)), "field", ".")?;
        let mut viewer = Viewer::new(gpu, &opened, UVec2::splat(1024))?;
        viewer.settle(&opened)?;
        let turning = |frame: u32| {
            let pose = &mut viewer.eyes[0].pose;
            pose.orientation *= Quat::from_rotation_y(0.01 * (0.2 * frame as f32).cos());
            pose.position.x += 0.005;
            viewer.frame(&opened)
        };
        let mut frames = (0..31).map(turning).collect::<Result<Vec<_>>>()?;
        frames.sort_by_key(|frame| frame.prepare);
        Ok((milliseconds(frames[15].prepare), frames[15].statistics.uploaded))
    };
    let sway = "animate = [{ parameter = 'tube.bezier.3.x', amplitude = 0.03, period = 2 }]";
    let (still, moving) = (cost("")?, cost(sway)?);
    println!(
        "10,000 of a scene's objects, still and animated: {:.2} and {:.2} ms of CPU, {} and {} bytes",
        still.0, moving.0, still.1, moving.1
    );
    Ok(())
}

/// Each runs at its own pace along a curve of its own, and all are in view.
fn herd(gpu: &Gpu) -> Result<()> {
    let Some(corpus) = std::env::var_os("LISSOM_CORPUS") else {
        println!("no foxes: LISSOM_CORPUS is not set");
        return Ok(());
    };
    let fox = |index: u32| {
        let (x, z, bow) =
            ((index % 10) as f32 - 4.5, -7.0 - (index / 10) as f32, 0.1 + 0.003 * index as f32);
        let path = format!("[[{bow}, 0, -0.4], [0, 0, -0.15], [0, 0, 0.15], [{bow}, 0, 0.4]]");
        format!(
            "[[object]]\nmodel = 'Fox.glb'\nfit = 0.9\nposition = [{x}, 0, {z}]\n\
             play = {{ clip = 'Run', speed = {} }}\n\
             deform = [{{ curve = {{ axis = 'z', spacing = 'arc_length', bezier = {path} }} }}]\n",
            0.7 + bow
        )
    };
    let folder = std::path::Path::new(&corpus).join("more-models/Fox/glTF-Binary");
    let opened = files::parse(&String::from_iter((0..100).map(fox)), "herd", folder)?;
    let mut viewer = Viewer::new(gpu, &opened, UVec2::splat(1024))?;
    viewer.settle(&opened)?;
    let mut frames = (0..61).map(|_| viewer.frame(&opened)).collect::<Result<Vec<_>>>()?;
    frames.sort_by_key(|frame| frame.prepare);
    let Timed { prepare, statistics: Statistics { visible, draws, triangles, .. }, .. } =
        frames[30];
    let prepare = milliseconds(prepare);
    println!(
        "{visible} running, bent foxes: {prepare:.2} ms of CPU, for {triangles} triangles in {draws} draws"
    );
    Ok(())
}

fn arrival(gpu: &Gpu, before: &Opened) -> Result<()> {
    let pipe = Tube::along(Path::default()).radius(0.1).sides(500).segments(1000);
    let mesh = Form::new(Source::Generated(&pipe), &[], 0.0).mesh(None);
    let (folder, triangles) = (tempfile::tempdir()?, mesh.triangles.len());
    let solid = Solid::new("pipe", mesh, Default::default());
    std::fs::write(folder.path().join("pipe.glb"), files::encode_glb(&[solid])?)?;
    let text = format!("{GALLERY}\n[[object]]\nmodel = 'pipe.glb'\nposition = [0, 1, -3]");
    let after = files::parse(&text, "gallery", folder.path())?;

    let mut viewer = Viewer::new(gpu, before, UVec2::new(320, 180))?;
    viewer.settle(before)?;
    let head = Pose::new(Vec3::new(1.0, 1.6, -3.0), Quat::IDENTITY);
    let presence = Presence::new(head, [None, None]);
    viewer.guests.push(Guest::new(PersonId(1), "Joiner", color_of_seat(1), presence));
    // The scene has not adopted the decoded model, so it decodes it as a joiner's would.
    let frames = viewer.settle(&after)?;
    let worst = frames.iter().map(|frame| milliseconds(frame.cpu)).fold(0.0, f64::max);
    let count = frames.len();
    let is_drawn =
        frames[count - 1].statistics.visible == viewer.frame(before)?.statistics.visible + 1;
    anyhow::ensure!(is_drawn, "the model was not drawn");
    println!(
        "a person and {triangles} triangles arrive: {worst:.2} ms of CPU in the worst of {count} frames"
    );
    Ok(())
}

fn main() -> Result<()> {
    let (gpu, opened) = (Gpu::new(&Request::default())?, files::parse(GALLERY, "gallery", ".")?);
    println!("on {}", gpu.name());
    gallery(&gpu, &opened)?;
    class(&gpu, &opened)?;
    standing_still(&gpu)?;
    herd(&gpu)?;
    arrival(&gpu, &opened)
}
