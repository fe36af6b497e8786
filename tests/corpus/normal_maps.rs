//! Khronos's normal maps, straight and bent, against the domes that they were baked from.

use crate::stage::{Stage, linear};
use lissom::geometry::{Bounds, Mesh, Vertex};
use lissom::glam::{UVec2, Vec3};
use lissom::scene::Scene;
use std::path::Path;

const BEND: &str = "[{ bend = { angle = 50, bottom = -1, top = 1 }, rotation = [0, 90, 0] }]";

fn open(stage: &mut Stage, corpus: &Path, name: &str, deform: &str) {
    let text = format!(
        "[[object]]\nmodel = 'models/{name}/{name}.gltf'\ndeform = {deform}\n\
         color = '#fff'\nshading = 'simple'"
    );
    let opened = lissom::files::parse(&text, name, corpus).unwrap();
    stage.show(&Scene::at(&opened, 0.0), &[]);
}

/// Points of each modelled dome, with the same points of each flat plate that maps that dome.
fn twins(mesh: &Mesh) -> Vec<[Vec3; 2]> {
    let points = || mesh.vertices.iter().map(|vertex| vertex.position);
    let plates = mesh.corners().map(Bounds::of).filter(|it| it.size().abs_diff_eq(PLATE, 0.01));
    let mut pairs = Vec::new();
    for middle in plates.map(Bounds::center).filter(|middle| middle.z > -0.005) {
        let in_row = |at: &Vec3| at.z > 0.0804 && (at.y - middle.y).abs() < 0.01;
        let to_the_left = points().filter(|at| in_row(at) && at.x < middle.x);
        let top = to_the_left.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
        let dome = points().filter(|at| at.z > 0.06 && at.distance(top) < 0.1);
        pairs.extend(dome.map(|at| [at, middle + (at - top).with_z(0.0)]));
    }
    pairs
}

const PLATE: Vec3 = Vec3::new(0.3, 0.3, 0.0);

pub fn shade_like_modelled_domes(corpus: &Path, name: &str) {
    let mut stage = Stage::new();
    stage.size = UVec2::new(1024, 768);
    stage.renderer.options.multisample = false;
    let mut pairs = Vec::new();
    for deform in ["[]", BEND] {
        open(&mut stage, corpus, name, deform);
        let item = stage.list.items[0].clone();
        if pairs.is_empty() {
            pairs = twins(item.mesh.as_ref().unwrap());
            assert!(pairs.len() > 500, "{}", pairs.len());
        }
        let moved = |at| item.form.apply(&Vertex::new(at, Vec3::Z));
        let Vertex { position, normal, .. } = moved(Vec3::ZERO);
        assert_eq!(normal.y.abs() > 0.3, deform == BEND);
        stage.camera = stage.camera.eye(position + 40.0 * normal).look_at(position).fov(3.2);
        for aside in [Vec3::X, Vec3::Y] {
            stage.settings().sun.direction = normal + aside;
            let shot = stage.shoot(name);
            let light = |at| linear(shot.at(moved(at).position)[1]);
            let worst = |of: &dyn Fn([Vec3; 2]) -> f32| {
                pairs.iter().map(|&pair| of(pair).abs()).fold(0.0, f32::max)
            };
            let error = worst(&|[dome, plate]| light(dome) - light(plate));
            let relief = worst(&|[dome, plate]| light(dome) - light(plate + Vec3::X * 0.13));
            assert!(error < 0.06 && relief > 0.25, "{error} of {relief}, with {deform}, {aside}");
        }
    }
}
