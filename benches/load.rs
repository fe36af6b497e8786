//! How long a model takes from its file to a scene that is ready to draw, and a room to be saved.
//!
//! `cargo bench --bench load`

use lissom::document::{Appearance, Document, Id, Image, Object, Settings};
use lissom::files::{self, Solid, Source};
use lissom::geometry::{Mesh, Path, Ribbon, Vertex};
use lissom::glam::{Vec2, Vec3};
use lissom::scene::Scene;
use std::time::{Duration, Instant};
use std::{env, fs, process::Command, sync::Arc};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const RUNS: usize = 3;
/// Names the one model that a child process loads, so that its peak memory is that load's alone.
const CHILD: &str = "LISSOM_BENCH_MODEL";

fn main() -> Result {
    if let Some(path) = env::var_os(CHILD) {
        return load(path.as_ref());
    }
    let folder = tempfile::tempdir()?;
    println!("| File | Triangles | Seconds | CPU seconds | Peak MiB |");
    println!("| --- | --- | --- | --- | --- |");
    for (format, triangles, normal_map) in [
        ("glb", 100_000, false),
        ("glb", 300_000, false),
        ("glb", 1_000_000, false),
        ("glb", 5_000_000, false),
        ("glb", 1_000_000, true),
        ("stl", 1_000_000, false),
        ("obj", 1_000_000, false),
    ] {
        let path = folder.path().join("model").with_extension(format);
        write_model(&path, triangles, normal_map)?;
        let mut runs = (0..RUNS).map(|_| load_in_child(&path)).collect::<Result<Vec<_>>>()?;
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ((seconds, usage), format) = (&runs[RUNS / 2], format.to_uppercase());
        let note = if normal_map { ", normal map and no tangents" } else { "" };
        println!("| {format}{note} | {triangles} | {seconds:.2} | {usage} |");
    }
    save(&folder.path().join("room.toml"))
}

fn load(path: &std::path::Path) -> Result {
    let start = Instant::now();
    // A model that is opened by itself is bent, so it is also subdivided where it needs to be.
    let scene = Scene::at(&files::open(path)?, 0.0);
    println!("{} {}", start.elapsed().as_secs_f64(), usage().as_deref().unwrap_or("? | ?"));
    std::hint::black_box(scene);
    Ok(())
}

fn load_in_child(path: &std::path::Path) -> Result<(f64, String)> {
    let output = Command::new(env::current_exe()?).env(CHILD, path).output()?;
    let printed = String::from_utf8(output.stdout)?;
    let (seconds, usage) =
        printed.trim().split_once(' ').ok_or(String::from_utf8(output.stderr)?)?;
    Ok((seconds.parse()?, usage.into()))
}

/// This process's seconds of CPU time and peak mebibytes, which only Linux says.
fn usage() -> Option<String> {
    const TICKS_A_SECOND: f64 = 100.0;
    let times = fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = times.rsplit(')').next()?.split_whitespace().skip(11).take(2);
    let ticks: f64 = user_and_system.flat_map(str::parse::<f64>).sum();
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: u64 = status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()?;
    Some(format!("{:.2} | {}", ticks / TICKS_A_SECOND, kibibytes >> 10))
}

/// A torus with normals and texture coordinates.
fn write_model(path: &std::path::Path, triangles: u32, normal_map: bool) -> Result {
    const AROUND: u32 = 250;
    let (along, mut mesh) = (triangles / 2 / AROUND, Mesh::default());
    for (ring, side) in (0..=along).flat_map(|ring| (0..=AROUND).map(move |side| (ring, side))) {
        let uv = Vec2::new(ring as f32 / along as f32, side as f32 / AROUND as f32);
        let [big, small] = uv.to_array().map(|turn| Vec2::from_angle(turn * std::f32::consts::TAU));
        let normal = (big * small.x).extend(small.y);
        mesh.vertices.push(Vertex { uv, ..Vertex::new(big.extend(0.0) + 0.3 * normal, normal) });
        if ring < along && side < AROUND {
            let (here, next) = (ring * (AROUND + 1) + side, (ring + 1) * (AROUND + 1) + side);
            mesh.triangles.extend([[here, next, next + 1], [here, next + 1, here + 1]]);
        }
    }
    let mut appearance = Appearance::default();
    let flat = Arc::new(Image { width: 1, height: 1, rgba: vec![128, 128, 255, 255] });
    appearance.normal_texture = normal_map.then(|| flat.into());
    files::export(&[Solid::new("torus", mesh, Arc::new(appearance))], path)?;
    if normal_map {
        // An attribute whose name begins with an underscore is ignored.
        let mut glb = fs::read(path)?;
        let tangent = glb.windows(7).position(|word| word == b"TANGENT").ok_or("no tangents")?;
        glb[tangent] = b'_';
        fs::write(path, glb)?;
    }
    Ok(())
}

fn save(path: &std::path::Path) -> Result {
    let mut random = fastrand::Rng::with_seed(1);
    let mut stroke = || {
        let points = (0..200).map(|_| Vec3::new(random.f32(), random.f32(), random.f32()));
        let mut ribbon = Ribbon::default();
        ribbon.path = Path::polyline(points);
        Arc::new(Object::from(ribbon))
    };
    let mut objects: Vec<_> = (0..500).map(|serial| (Id::in_scene(serial), stroke())).collect();
    let (mut source, mut times) = (Source::default(), Vec::<Duration>::new());
    for changed in 0..=RUNS {
        objects[changed].1 = stroke();
        let document = Document::with_ids(Settings::default(), objects.clone())?;
        let start = Instant::now();
        source.save(&document, &Default::default(), path)?;
        times.push(start.elapsed());
    }
    times[1..].sort();
    let start = Instant::now();
    let mut opened = files::open(path)?;
    let opening = start.elapsed();
    opened.source.save(&opened.document, &opened.assets, path)?;
    println!("\n500 ribbons of 200 points, synced to disk:");
    println!("first save {:.0?}, after one change {:.0?}", times[0], times[1 + RUNS / 2]);
    println!("opening {opening:.0?}, first save after that {:.0?}", start.elapsed() - opening);
    Ok(())
}
